"""Trying what the user gives to `research setup`, before it is saved."""

import re
import tempfile
from pathlib import Path

import yaml

from connectors.http import HttpClient
from connectors.models.choosing import choose_models
from connectors.models.gate import Gate, ModelFailed
from connectors.models.replies import Replies
from connectors.models.wire import ChatRequest
from interfaces.looking import BUDGET_USD, probe
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.settings.models import Tier
from shoeleather.store.files import write_atomically
from shoeleather.store.ledger import Ledger

NO_CHAT_MODEL = "embedded"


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
