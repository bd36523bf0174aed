"""Where each provider's server is, which models it lists, and what it says when it refuses a call."""

import ipaddress
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import AliasChoices, AliasPath, BaseModel, Field, OnErrorOmit, SecretStr, ValidationError

from connectors.errors import ChangedShape, ConnectorError, NeedsKey, Unavailable
from connectors.http import HttpClient, without_credentials
from connectors.models.catalogue import Facts
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.settings.models import Price, Provider, model_providers
from shoeleather.settings.schema import endpoint

LISTING_TIMEOUT = 10
# One passing fault must not fail a scheduled job before it starts.
LISTING_RETRIES = 2

MAX_MESSAGE_CHARACTERS = 300
SHORTEST_REAL_KEY = 8
# Gemini and xAI answer a wrong key with status 400.
_WRONG_KEY = re.compile(r"valid API key|API key not valid|Incorrect API key|API key expired", re.IGNORECASE)

# Patterns, since a body is kept only in part and so may not parse. OpenRouter passes its provider's words on in `raw`.
_MESSAGE = re.compile(r'"(?:message|error|detail|raw)"\s*:\s*("(?:[^"\\]|\\.)+")', re.IGNORECASE)

ReplyT = TypeVar("ReplyT", bound=BaseModel)


class ModelUnusable(ShoeleatherError):
    """A configured model cannot be used. The message gives the remedy."""


@dataclass(frozen=True)
class Server:
    provider: str
    row: Provider
    api_url: str
    """The base of its OpenAI-compatible routes."""
    key: SecretStr = field(repr=False)

    def call(self, client: HttpClient, url: str, body: dict[str, Any] | None, **options: Any) -> bytes:
        """A POST if it has a body. A failure's message ends with the provider's own."""
        key = self.key.get_secret_value()
        templates = (not body and self.row.listing_headers) or self.row.headers
        headers = {name: value.replace("{key}", key) for name, value in templates.items()} if key else {}
        try:
            return client.call("POST" if body else "GET", url, json=body, headers=headers, **options).content
        except ConnectorError as error:
            if error.status == 401 or (error.status == 400 and _WRONG_KEY.search(error.body)):
                remedy = f" Set {self.row.key_variable}." if self.row.key_variable else ""
                raise NeedsKey(f"The model server at {self.address} wants a valid key.{remedy}", status=401) from error
            if said := own_words(error.body, key):
                error.args = (f"{error} It said: {said}",)
            raise

    @property
    def native_url(self) -> str:
        return self.api_url.removesuffix("/v1")

    @property
    def address(self) -> str:
        return f"{without_credentials(self.api_url)} ({self.row.url_variable})"

    @property
    def is_local(self) -> bool:
        """On the user's own machine or network, and so free of charge."""
        if self.row.charges != "unless_private":
            return self.row.charges == "never"
        return self.has_private_address

    @property
    def is_vendors(self) -> bool:
        """Not some other server that speaks the vendor's protocol."""
        return self.row.charges == "always" or (self.api_url == self.row.url and not self.is_local)

    @property
    def has_private_address(self) -> bool:
        host = urlsplit(self.api_url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_private
        except ValueError:
            return host == "localhost"


def server_for(provider: str, settings: Settings) -> Server:
    row = model_providers()[provider]
    url = endpoint(settings.variable(row.url_variable) or _shipped_url(provider, row, settings))
    return Server(provider, row, url.removesuffix(row.path) + row.path, SecretStr(settings.variable(row.key_variable)))


def own_words(body: str, key: str) -> str:
    """The messages in a JSON error. A word that holds the start or the end of the key is left out."""
    messages = []
    for quoted in _MESSAGE.findall(body):
        with suppress(ValueError):
            messages.append(json.loads(quoted, strict=False))
    words = " ".join(dict.fromkeys(messages)).split()
    if len(key) >= SHORTEST_REAL_KEY:
        ends = (key[:SHORTEST_REAL_KEY], key[-SHORTEST_REAL_KEY:], f"*{key[-4:]}")
        words = ["[key]" if any(end in word for end in ends) else word for word in words]
    elif key:
        words = [re.sub(rf"\b{re.escape(key)}\b", "[key]", word) for word in words]
    text = "".join(filter(str.isprintable, " ".join(words)))
    return text if len(text) <= MAX_MESSAGE_CHARACTERS else f"{text[:MAX_MESSAGE_CHARACTERS]}…"


def _shipped_url(provider: str, row: Provider, settings: Settings) -> str:
    if not row.url:
        raise ModelUnusable(f"{provider} needs the address of your resource. Set {row.url_variable}.")
    values = {name: settings.variable(name) for name in re.findall(r"\{(\w+)\}", row.url)}
    for name, value in values.items():
        # With a dot or a slash, the key would go to another host.
        if not re.fullmatch(r"[A-Za-z0-9-]+", value):
            raise ModelUnusable(f"{provider} needs {name}, in letters, digits and hyphens, or {row.url_variable}.")
    return row.url.format_map(values).replace("//global-", "//")  # Google's global host has no prefix


class _OllamaModel(BaseModel):
    name: str
    context_length: int | None = None


class _OllamaModels(BaseModel):
    models: list[_OllamaModel]


class _OllamaDetails(BaseModel):
    capabilities: list[str] = ["completion"]


class _Prices(BaseModel):
    """Dollars for one token. A router whose price is not known beforehand gives -1."""

    prompt: float = 0
    completion: float = 0
    overrides: list["_Prices"] = []

    def highest(self) -> Price | None:
        steps = [self, *self.overrides]
        if any(min(step.prompt, step.completion) < 0 for step in steps):
            return None
        return Price.per_token(max(step.prompt for step in steps), max(step.completion for step in steps))


class _Model(BaseModel):
    id: str
    type: str = "llm"
    state: str = ""
    aliases: list[str] | None = None  # xAI
    canonical_slug: str | None = None  # OpenRouter
    loaded_context_length: int | None = None  # LM Studio
    context_length: int | None = None  # OpenRouter
    max_model_len: int | None = None  # vLLM
    max_input_tokens: int | None = None  # Anthropic
    max_output: int | None = Field(None, validation_alias=AliasPath("top_provider", "max_completion_tokens"))
    retires: date | None = Field(None, validation_alias=AliasChoices("shutdown_date", "expiration_date"))
    pricing: Any = None


class _Models(BaseModel):
    data: list[OnErrorOmit[_Model]] | None  # null from an Ollama with no models


def loaded_chat_model(client: HttpClient, server: Server, timeout: float = LISTING_TIMEOUT) -> Facts | None:
    """The first chat model that a local server has in memory."""
    if server.provider == "lmstudio":
        models = _ask(client, server, f"{server.native_url}/api/v0/models", _Models, timeout).data or []
        return next((_listed(server, m) for m in models if m.state == "loaded" and m.type in ("llm", "vlm")), None)
    for model in _ask(client, server, f"{server.native_url}/api/ps", _OllamaModels, timeout).models:
        details = _ask(client, server, f"{server.native_url}/api/show", _OllamaDetails, timeout, {"model": model.name})
        if "completion" in details.capabilities:
            return Facts(model.name, context=model.context_length)
    return None


def list_models(client: HttpClient, server: Server) -> list[Facts] | None:
    """None when the server is up but publishes no list, or is known to have none."""
    if server.row.lists_models == "none":
        return None
    routes = [f"{server.native_url}/api/v0/models"] if server.provider == "lmstudio" else []
    for route in [*routes, f"{server.api_url}/models{server.row.listing_query}"]:
        try:
            models = _ask(client, server, route, _Models, LISTING_TIMEOUT, retries=LISTING_RETRIES).data
            return [_listed(server, model) for model in models or []]
        except ChangedShape:
            continue
    return None


def _listed(server: Server, model: _Model) -> Facts:
    name = model.id.removeprefix("models/") if server.provider == "gemini" else model.id
    # Ollama takes a name without its usual tag, and Anthropic one without its date.
    aliases = [re.sub(r"(:latest|-\d{8})$", "", name), model.canonical_slug, *(model.aliases or [])]
    priced = server.provider == "openrouter" and model.pricing
    return Facts(
        name,
        context=model.loaded_context_length or model.context_length or model.max_model_len or model.max_input_tokens,
        max_output=model.max_output,
        price=_Prices.model_validate(model.pricing).highest() if priced else None,
        retires=model.retires,
        aliases=tuple(filter(None, aliases)),
    )


def _ask(
    client: HttpClient,
    server: Server,
    url: str,
    kind: type[ReplyT],
    timeout: float,
    body: dict[str, str] | None = None,
    retries: int = 0,
) -> ReplyT:
    try:
        return kind.model_validate_json(server.call(client, url, body, timeout=timeout, retries=retries))
    except ValidationError as error:
        raise ChangedShape(f"The server at {server.address} did not answer as {server.provider} does.") from error
    except Unavailable as error:
        if error.status in (404, 405, 501):
            raise ChangedShape(f"The server at {server.address} does not list its models.") from error
        raise
