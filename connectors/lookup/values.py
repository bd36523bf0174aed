"""Small conversions that many connectors need."""

import html
import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator

_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote|pre)\b[^<>]*>", re.IGNORECASE)
_CELL_TAG = re.compile(r"</?(?:td|th|dt|dd|sup|sub)\b[^<>]*>", re.IGNORECASE)  # or two figures would run together
_TAG = re.compile(r"</?[a-z][\w:-]*(?:\s[^<>]*)?/?>", re.IGNORECASE)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value is None else [value]


Texts = Annotated[list[str], BeforeValidator(_listed)]
"""A field that may be one string, several or null."""


def dollars(amount: float | Decimal | str | None) -> str | None:
    """Zero is an amount, and None is not."""
    if amount is None or amount == "":
        return None
    exact = Decimal(str(amount))
    places = 0 if exact == exact.to_integral_value() else 2
    return f"{'-' if exact < 0 else ''}${abs(exact):,.{places}f}"


def day_of(text: str | None) -> date | None:
    """Of a text that begins with a whole ISO date. A year alone is no date: give it as a fact."""
    try:
        return date.fromisoformat((text or "")[: 8 if (text or "")[:8].isdigit() else 10])
    except ValueError:
        return None


def plain(markup: str | None) -> str:
    """The text of a field that holds HTML. A whole page is for the job to read, as a `document_url`."""
    return html.unescape(_TAG.sub("", _CELL_TAG.sub(" ", _BLOCK_TAG.sub("\n\n", markup or "")))).strip()


def joined(*parts: str | None, by: str = ", ") -> str:
    return by.join(filter(None, parts))
