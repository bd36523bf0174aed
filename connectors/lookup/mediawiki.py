"""The MediaWiki Action API, whose one allowance Wikipedia, Wikidata, Wikisource and Commons share."""

from typing import Any, TypeVar

from connectors.errors import Blocked, Unavailable
from connectors.lookup.answers import Shape
from connectors.lookup.limits import per_minute
from connectors.lookup.service import Service

RATE_GROUP = "wikimedia"
RATES = [per_minute(10)]
IDENTIFIED_RATES = [per_minute(200)]
PAGE_SIZE = 50

_NOT_CONTENT = """//style | //script | //*[contains(translate(@style, ' ', ''), 'display:none')]
    | //*[contains(@class, 'ws-noexport') or contains(@class, 'mw-editsection')]"""

ShapeT = TypeVar("ShapeT", bound=Shape)


class Totals(Shape):
    totalhits: int


class _Error(Shape):
    code: str


class _Envelope(Shape):
    error: _Error | None = None
    warnings: dict[str, dict[str, str]] = {}


def ask(
    service: Service, params: dict[str, Any], shape: type[ShapeT], host: str = "", path: str = "/w/api.php"
) -> ShapeT:
    answer = service.get(path, {**params, "format": "json"}, host=host)
    envelope = answer.json(_Envelope)
    if envelope.error:  # errors come with status 200
        kind = Blocked if envelope.error.code == "ratelimited" else Unavailable
        raise kind(f"{service.spec.publisher} answered with the error {envelope.error.code}.")
    if warning := " ".join(envelope.warnings.get("search", {}).values()):  # such as that the search ran out of time
        service.shortfalls.append(f"{service.spec.publisher} warned: {warning}")
    return answer.json(shape)


def visible_text(markup: str) -> str:
    """Without what templates hide for machines to read, and the navigation that editors add."""
    from connectors.readers.html.parts import lay_out
    from connectors.readers.html.tree import parse

    page = parse(f"<html><body>{markup}</body></html>")
    for element in page.xpath(_NOT_CONTENT):
        element.drop_tree()
    return lay_out(page)
