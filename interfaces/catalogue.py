"""Every connector and web search provider, as their specs describe them."""

from pydantic import BaseModel

from connectors.lookup import Connector, Family
from connectors.lookup.access import Access
from connectors.lookup.discovery import discover
from connectors.search import PROVIDERS
from shoeleather.settings import Settings


class Entry(BaseModel):
    name: str
    family: str
    publisher: str
    description: str
    tested: str
    lack: str
    """What this user must set before it can be used."""
    keys: list[str] = []
    options: dict[str, str] = {}
    price_usd: float = 0.0
    opt_in: str = ""


def catalogue(settings: Settings) -> list[Entry]:
    specs = sorted(discover().connectors.values(), key=lambda spec: list(Family).index(spec.family))
    return [_entry(spec, settings) for spec in (*specs, *PROVIDERS.values())]


def _entry(spec: Connector, settings: Settings) -> Entry:
    names = ("name", "family", "publisher", "description", "tested", "price_usd", "opt_in")
    shared = {name: getattr(spec, name) for name in names}
    keys = [key.variable for key in spec.keys]
    return Entry(lack=Access(spec, settings).lack, keys=keys, options=spec.option_values, **shared)
