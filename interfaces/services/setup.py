"""The user's settings: trying new ones before they are saved, and showing those in force without their secrets."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, SecretStr

from connectors.http import HttpClient
from connectors.lookup.discovery import discover
from connectors.models.gate import Gate, ModelFailed
from connectors.models.protocol import ChatRequest
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from interfaces.services.lookups import BUDGET_USD, probe
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.settings.environment import USER_FILE, users_yaml, variable_layers
from shoeleather.settings.loading import SHIPPED, read_yaml
from shoeleather.settings.models import Tier, model_providers
from shoeleather.settings.schema import variable_name
from shoeleather.store.files import write_atomically
from shoeleather.store.ledger import Ledger

NO_CHAT_MODEL = "embedded"
MASK = "********"
DEFAULT = "default"


def try_search(settings: Settings, provider: str) -> None:
    """Searches for something that has nothing to do with the user's work, and raises if that fails."""
    with HttpClient(allow_hosts=settings.allow_hosts, contact=settings.contact) as client:
        [result] = probe(client, settings, [provider])
    if result.state != "ok":
        raise ShoeleatherError(result.detail.partition(": ")[2])


def try_model(settings: Settings) -> None:
    """Makes the check with which a job starts and one short call, and raises if either fails."""
    with HttpClient() as client, tempfile.TemporaryDirectory() as scratch:
        ledger = Ledger(Path(scratch, "ledger.jsonl"), BUDGET_USD, warn=lambda message: None)
        gate = Gate(client, settings, choose_models(client, settings), ledger, Replies(Path(scratch, "replies")))
        try:
            gate.chat(Tier.GENERAL, ChatRequest([{"role": "user", "content": "Reply with the one word: ready"}]))
        except ModelFailed as error:
            raise ShoeleatherError(str(error)) from error


def models_file(settings: Settings, provider: str, model: str) -> Path:
    """Each model has a file of its own, so that a watch keeps the model with which it was made."""
    path = settings.data_dir / "setup" / f"{provider}-{re.sub(r'[^A-Za-z0-9._-]', '-', model)[:100]}.yaml"
    write_atomically(path, yaml.safe_dump({"tiers": {"general": {"provider": provider, "model": model}}}))
    return path


class Setting(BaseModel):
    name: str
    value: Any
    origin: str


def settings_in_force(settings: Settings) -> list[Setting]:
    """Lists every setting, and those variables of connectors and model providers that are set."""
    given = {name: value and origin for origin, layer in variable_layers().items() for name, value in layer.items()}
    origins = {name: origin for name, origin in given.items() if origin}  # an empty value unsets one
    files = {USER_FILE: users_yaml(settings.home), "defaults.yaml": read_yaml(SHIPPED / "defaults.yaml")}
    in_files = {origin: dict(_leaves(content)) for origin, content in files.items()}
    rows = {}
    for path, value in _leaves(settings.model_dump()):
        variable = variable_name(path)
        in_file = (name for name, has in in_files.items() if path in has and path != "home")
        origin = origins.get(variable) or next(in_file, DEFAULT)
        name = path if "." in path or isinstance(value, dict) else variable
        rows[name] = Setting(name=name, value=_masked(name, value), origin=origin)
    for name, is_key in sorted(_other_variables().items()):
        if name not in rows and (text := settings.variable(name)):
            rows[name] = Setting(name=name, value=MASK if is_key else _masked(name, text), origin=origins[name])
    return list(rows.values())


def _leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if value and isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _other_variables() -> dict[str, bool]:
    """Returns the variables of connectors and model providers, with whether each is a key."""
    providers, specs = model_providers().values(), discover().connectors.values()
    addresses = [name for row in providers for name in (row.url_variable, *re.findall(r"\{(\w+)\}", row.url))]
    addresses += [spec.url_variable(host) for spec in specs for host in spec.endpoints]
    keys = [row.key_variable for row in providers] + [key.variable for spec in specs for key in spec.keys]
    return dict.fromkeys(addresses, False) | dict.fromkeys(keys, True)


def _masked(name: str, value: Any) -> Any:
    if isinstance(value, SecretStr) or (value and name.endswith(".args")):  # a command line may hold a key
        return MASK
    if not isinstance(value, str) or not ("://" in value or name.endswith(("_URL", "_ENDPOINT"))):
        return value
    scheme, rest = re.split(r"(?<=://)", value, maxsplit=1) if re.match(r"[\w+.-]+://", value) else ("", value)
    # People paste passwords without encoding them, so the host begins after the last @.
    credentials, at, rest = rest.rpartition("@")
    if "?" in credentials:  # no telling a password with a ? from a query with an @
        return scheme + MASK
    address, *query = re.split(r"([?#])", rest, maxsplit=1)
    # Some gateways take their token as a step of the path.
    address = re.sub(r"(?<=/)(?=[^/]*\d)[^/]{20,}", MASK, address)
    return scheme + (MASK + at if at else "") + address + (query[0] + MASK if query else "")
