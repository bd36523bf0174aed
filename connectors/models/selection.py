"""From what the user configured to the model, context and price of each tier, checked before any work starts."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from connectors.errors import ConnectorError, NeedsKey
from connectors.http import HttpClient
from connectors.models.catalogue import Facts, catalogued, price_now
from connectors.models.servers import ModelUnusable, Server, list_models, loaded_chat_model, server_for
from shoeleather.errors import UsageError
from shoeleather.records import now
from shoeleather.settings import Settings
from shoeleather.settings.models import (
    ASSUMED_CONTEXT,
    VENDORS_ASSUMED_CONTEXT,
    WHICHEVER_IS_LOADED,
    Model,
    Price,
    Tier,
    load_tiers,
)

DETECTION_TIMEOUT = 2
FREE = Price(input=0, output=0)


def choose_models(
    client: HttpClient,
    settings: Settings,
    models_config: str | None = None,
    chat_model: str | None = None,
    is_private: bool = False,
) -> dict[Tier, Model]:
    """With nothing configured, the chat model is the one already loaded in a local server, if there is one."""
    configured = models_config or settings.models_config
    if not (configured or chat_model):
        chat_model = _detect_loaded_model(client, settings)
    tiers = load_tiers(configured or "embedded", chat_model)
    if is_private and (cloud := cloud_models(tiers, settings)):
        raise UsageError(f"--private rules out {cloud[0]}. Choose a local model, or --models-config embedded.")
    return confirm_models(client, settings, tiers)


def confirm_models(client: HttpClient, settings: Settings, tiers: dict[Tier, Model]) -> dict[Tier, Model]:
    """Asks each model's server for it, and fills in its limits and price."""

    @cache
    def listing(provider: str) -> list[Facts] | None:
        return list_models(client, server_for(provider, settings))

    @cache
    def complete(model: Model) -> Model:
        if not model.on_a_server:
            return model
        fallback = complete(model.fallback) if model.fallback else None
        server = server_for(model.provider, settings)
        if server.is_vendors and not server.key:
            raise ModelUnusable(f"{server.provider} needs a key. Set {server.row.key_variable}.")
        try:
            listed = _find(client, server, model.model, listing(model.provider))
        except NeedsKey as error:
            raise ModelUnusable(str(error)) from error
        except ConnectorError as error:
            if fallback:
                return fallback
            remedy = "Start it" if server.is_local else "Check the address and your account"
            raise ModelUnusable(
                f"The model server at {server.address} is not answering: {str(error).rstrip('.')}. "
                f"{remedy}, or run with --models-config embedded."
            ) from error
        known = catalogued(server.row, listed.name)
        assumed = VENDORS_ASSUMED_CONTEXT if server.is_vendors else ASSUMED_CONTEXT
        found = {
            "model": listed.name,
            "context": min(filter(None, (model.context, listed.context, known.context)), default=assumed),
            "max_output": model.max_output or listed.max_output or known.max_output,
            "price": _price(server, model, listed, known),
        }
        return model.model_copy(update=found | {"fallback": fallback})

    return {tier: complete(model) for tier, model in tiers.items()}


def cloud_models(tiers: dict[Tier, Model], settings: Settings) -> list[str]:
    """Those that are not plainly on the user's own network. Ollama passes a model named `cloud` on to its own."""
    models = [model for first in tiers.values() for model in first.with_fallbacks() if model.on_a_server]
    servers = {model.label: server_for(model.provider, settings) for model in models}
    return [
        label
        for label, server in servers.items()
        if not (server.is_local and server.has_private_address) or label.endswith(("-cloud", ":cloud"))
    ]


def _detect_loaded_model(client: HttpClient, settings: Settings) -> str | None:
    for provider in ("lmstudio", "ollama"):
        with suppress(ConnectorError):
            if loaded := loaded_chat_model(client, server_for(provider, settings), DETECTION_TIMEOUT):
                return f"{provider}/{loaded.name}"
    return None


def _find(client: HttpClient, server: Server, name: str, listing: list[Facts] | None) -> Facts:
    if (name == WHICHEVER_IS_LOADED and server.is_local) or server.provider == "ollama":
        with suppress(ConnectorError):
            loaded = loaded_chat_model(client, server)
            if loaded and (name == WHICHEVER_IS_LOADED or loaded.name in (name, f"{name}:latest")):
                return loaded if name == WHICHEVER_IS_LOADED else replace(loaded, name=name)
    if name == WHICHEVER_IS_LOADED:
        raise ModelUnusable(
            f"No chat model is loaded at {server.address}. Load one, or give --model {server.provider}/NAME "
            f"(it has: {_nearest(name, listing)})."
        )
    if listed := _listed_as(server, name, listing or []):
        _refuse_retired(server, listed)
        return replace(listed, name=name)
    # A provider that still lists a model knows better than a catalogue, so this comes second.
    if server.is_vendors:
        _refuse_retired(server, catalogued(server.row, name))
    # Any other compatible server may take names that it does not list.
    if (
        listing is not None
        and server.row.lists_models == "all"
        and (server.is_vendors or server.row.charges == "never")
    ):
        remedy = f"Run `ollama pull {name}`" if server.provider == "ollama" else "Name one that it has"
        raise ModelUnusable(f"{server.provider} has no model '{name}' (it has: {_nearest(name, listing)}). {remedy}.")
    return Facts(name)


def _listed_as(server: Server, name: str, listing: list[Facts]) -> Facts | None:
    """A name outranks an alias, which OpenRouter's free and paid entries share."""
    for suffix in server.row.unlisted_suffixes:
        name = name.replace(suffix, "")
    named = [model for model in listing if model.name.lower() == name.lower()]
    aliased = sorted((model for model in listing if name in model.aliases), key=lambda model: ":" in model.name)
    return next(iter(named + aliased), None)


def _nearest(name: str, listing: list[Facts] | None) -> str:
    return ", ".join(get_close_matches(name, [model.name for model in listing or []], n=8, cutoff=0)) or "none"


def _refuse_retired(server: Server, model: Facts) -> None:
    if model.retires and model.retires < now().date():
        successor = model.successor or catalogued(server.row, model.name).successor
        remedy = f"Its successor is {server.provider}/{successor}" if successor else "Name another with --model"
        raise ModelUnusable(f"{server.provider}/{model.name} was retired on {model.retires}. {remedy}.")


def _price(server: Server, model: Model, listed: Facts, known: Facts) -> Price:
    """The user's or the server's; failing those, the catalogues'. Of two, the higher, so that the budget holds."""
    prices = [price for price in (model.price, listed.price) if price]
    if not prices:
        # genai-prices goes by parts of a name, which a local model may share.
        current = None if server.is_local else price_now(server.row, listed.name)
        prices = [price for price in (known.price, current) if price]
    if prices:
        return Price(input=max(price.input for price in prices), output=max(price.output for price in prices))
    if server.is_local:
        return FREE
    raise ModelUnusable(
        f"No price is known for {model.label}, so the budget could not hold. Check its name, or give it a `price` in a "
        "models file (--models-config FILE)."
    )
