"""The cover of a form filed with the SEC, whose wording the forms themselves lay down."""

import re
from collections.abc import Sequence

from shoeleather.text.blocks import Block
from shoeleather.text.card import Card
from shoeleather.text.cards.dating import dates_in, period_end_in, signed_on
from shoeleather.text.cards.issuers import as_name
from shoeleather.text.places import spelled_day
from shoeleather.text.terms import has_legal_form, without_legal_form

_COVER_BLOCKS = 60
_COMMISSION = re.compile(r"securities and exchange commission", re.IGNORECASE)
_FORM = re.compile(r"\b(?i:form) ?((?:\d{1,2}-[A-Z]{1,3}|[A-Z]{1,2}-\d{1,2})(?:/A)?)\b")
_REGISTRANT = re.compile(r"([^\n]{2,120}?)\s*\( ?(?:exact name|translation) of (?:the )?(?:registrant|issuer)", re.I)
_REGISTRANTS = re.compile(r"exact name of registrants?\b.{0,500}", re.IGNORECASE | re.DOTALL)
_CAPITALS = re.compile(r"\b[A-Z][A-Z&.,'-]+(?: [A-Z&][A-Z&.,'-]*(?![a-z]))+")
_REPORT_DATE = re.compile(r"date of report\b.{0,120}", re.IGNORECASE)
_ANNUAL = ("10-K", "20-F", "40-F", "11-K")


def filing_card(blocks: Sequence[Block]) -> Card | None:
    cells = (cell.strip() for block in blocks[:_COVER_BLOCKS] for cell in block.text[:600].split("|"))
    cover = "\n".join(filter(None, cells))
    flat = " ".join(cover.split())
    if not _COMMISSION.search(flat, 0, 1000):
        return None
    form, issuer = _FORM.search(flat.replace("‑", "-").replace("–", "-")), as_name(_registrant(cover))
    if not (form and issuer):
        return None
    reported = [day for found in _REPORT_DATE.findall(flat)[:1] for day, _ in dates_in(found)]
    period = "" if reported else period_end_in(flat)
    # A current report is dated by its earliest event, and may be signed some days later.
    date = signed_on(blocks, after=period or min(reported, default="")[:8]) or max(reported, default="")
    when = _fiscal_year(period) if period and form[1].startswith(_ANNUAL) else spelled_day(period or date)
    short = without_legal_form(issuer).removeprefix("The ")
    return Card(title=f"{short} {form[1]}, {when}".strip(", "), kind=form[1], date=date, period=period, issuer=issuer)


def _registrant(cover: str) -> str:
    """Its name stands above the label. Joint filers are listed under it, with the parent first."""
    if above := _REGISTRANT.search(cover):
        return re.sub(r".*\d-\d+\s|.*\b(?:19|20)\d\d\)?\s", "", above[1])
    column = _REGISTRANTS.search(cover)
    for words in (found.split() for found in _CAPITALS.findall(column[0] if column else "")):
        if name := next(filter(has_legal_form, (" ".join(words[:end]) for end in range(2, len(words) + 1))), ""):
            return name
    return ""


def _fiscal_year(period: str) -> str:
    """Companies differ on what to call a year that ends in January."""
    return period[:4] if period[5:7] >= "06" else f"year to {spelled_day(period)}"
