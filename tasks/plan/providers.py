"""Which search providers a job uses, and at what price."""

from collections.abc import Sequence
from dataclasses import replace

from connectors.lookup import Connector
from connectors.lookup.spec import Access
from connectors.search import PROVIDERS
from shoeleather.brief import Brief
from shoeleather.errors import ConfigError
from shoeleather.settings import Settings

AUTO = "auto"
LAST_RESORTS = ("duckduckgo", "wikipedia")

_GOOGLE = "Google Custom Search is not offered: it takes no new customers and ends on 2027-01-01."
_GEMINI = "Gemini grounding is not offered: its terms forbid collecting its links to choose pages to read."
_LEFT_OUT = {"google": _GOOGLE, "gemini": _GEMINI}

NO_SEARCH = (
    "No dependable web search is set up: DuckDuckGo commonly refuses programs, and Wikipedia is one site. "
    "Run `research setup`, or give --search keenable, a free service that sees the names searched."
)


def search_providers(settings: Settings, wanted: Sequence[str] = ()) -> dict[str, Connector]:
    """In the order in which they are tried. `wanted` overrides the settings' list."""
    origin = "--search" if wanted else "RESEARCH_SEARCH"
    for name in settings.search_prices:
        _check_name(name, "search_prices")
    chosen = []
    for name in wanted or settings.search or [AUTO]:
        if name == AUTO:
            chosen += [spec for spec in PROVIDERS.values() if not (spec.opt_in or Access(spec, settings).lack)]
            continue
        _check_name(name, origin)
        if lack := Access(PROVIDERS[name], settings).lack:
            raise ConfigError(f"{origin} names {name}. {lack}")
        chosen.append(PROVIDERS[name])
    prices = settings.search_prices
    return {spec.name: replace(spec, price_usd=prices.get(spec.name, spec.price_usd)) for spec in chosen}


def lacks_search(brief: Brief, settings: Settings) -> bool:
    """Whether the job wants the web, and has only the providers that cannot be relied on for it."""
    return brief.web and set(search_providers(settings, brief.search)) <= {*LAST_RESORTS, *brief.exclude_sources}


def _check_name(name: str, origin: str) -> None:
    if name not in PROVIDERS:
        reasons = [reason for word, reason in _LEFT_OUT.items() if word in name]
        reason = reasons[-1] if reasons else f"there is no provider '{name}'."
        raise ConfigError(f"{origin}: {reason} Choose from {', '.join(PROVIDERS)}.")
