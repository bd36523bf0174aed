"""Reads the covers that have a set form: a court paper's caption, and the first page of a form filed with the SEC."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from shoeleather.text.blocks import Block, Role
from shoeleather.text.card import Card
from shoeleather.text.cards.issuers import as_name, is_name
from shoeleather.text.cards.opening import Opening, OpeningLine, is_prose, lines_of
from shoeleather.text.cards.own_date import dates_in, own_date, period_end_in, signed_on
from shoeleather.text.dates import spelled_day
from shoeleather.text.lexicon import COURT_PAPERS, LITIGANTS, PARTY_PAPERS, any_of
from shoeleather.text.terms import has_legal_form, without_legal_form

_CAPTION_BLOCKS = 60
_LONGEST_CAPTION_BLOCK = 400
_LONGEST_PARTY = 100
_COURT = re.compile(r"(?:in the )?((?:[\w.'’-]+ ){0,5}(?:court|tribunal)\b[^:]{0,70})", re.IGNORECASE)
_SEAT = re.compile(r"(?:for the )?(?:\w+ circuit|(?:\w+ )?district of [\w ]+)|\(.* (?:division|chamber)\)", re.I)
_LITIGANT = re.compile(rf"\(?\b(?:first |second |cross-)?{any_of(LITIGANTS)}s?\b\)?", re.IGNORECASE)
_VERSUS = re.compile(r"(?:^|\s)(?:-\s?[vV]\s?-|vs?[.,]?|^V[Ss]?\.?$|versus|-against-)(?:\s|$)")
_IN_RE = re.compile(r"in (?:re|the matter of)\b:? *", re.IGNORECASE)
_PAPER = re.compile(rf"\b{any_of([*COURT_PAPERS, *PARTY_PAPERS])}\b", re.IGNORECASE)
# The stamp of the United States courts' filing system puts the month first.
_FILING_STAMP = re.compile(r"Case:? ?\d.{0,120}?\b(\d\d)/(\d\d)/(?:20)?(\d\d)\b")
_COLUMN_RULE = re.compile(r"(?:^|\s)[)\]§:]+(?:\s|$)")
_EDGES = " ,;:-–—()[]§_*"

_COVER_BLOCKS = 60
_COMMISSION = re.compile(r"securities and exchange commission", re.IGNORECASE)
_FORM = re.compile(r"\b(?i:form) ?((?:\d{1,2}-[A-Z]{1,3}|[A-Z]{1,2}-\d{1,2})(?:/A)?)\b")
_REGISTRANT = re.compile(r"([^\n]{2,120}?)\s*\( ?(?:exact name|translation) of (?:the )?(?:registrant|issuer)", re.I)
_REGISTRANTS = re.compile(r"exact name of registrants?\b.{0,500}", re.IGNORECASE | re.DOTALL)
_CAPITALS = re.compile(r"\b[A-Z][A-Z&.,'-]+(?: [A-Z&][A-Z&.,'-]*(?![a-z]))+")
_REPORT_DATE = re.compile(r"date of report\b.{0,120}", re.IGNORECASE)
_ANNUAL = ("10-K", "20-F", "40-F", "11-K")


def court_card(blocks: Sequence[Block]) -> Card | None:
    """Reads a court paper's caption.

    The court is not the issuer of what a party files, in which "we" is that party.
    """
    lines = list(_caption(blocks))
    texts = [line.text for line in lines]
    if not (court := _court(texts)) or not (case := _case_name(lines)):
        return None
    if not any(_LITIGANT.search(text) or re.search(r"\bNo\.|(?i:\bcase n)", text) for text in texts):
        return None
    named = (_PAPER.search(text) for text in texts if text.isupper() or _PAPER.match(text))
    paper = next((found[0].lower() for found in named if found), "")
    is_a_partys = paper in PARTY_PAPERS or any(re.match(r"Attorneys? for", text) for text in texts)
    day = _stamped(blocks) or own_date(Opening(lines, []), [], "judgment")
    title = ", ".join(filter(None, [case, paper, spelled_day(day)]))
    if is_a_partys:
        return Card(title, "court filing", day)
    return Card(title, "judgment" if paper else "court paper", day, issuer=court)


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


def _caption(blocks: Sequence[Block]) -> Iterator[OpeningLine]:
    for block in blocks[:_CAPTION_BLOCKS]:
        if is_prose(block) and len(block.text) > _LONGEST_CAPTION_BLOCK // 2:
            return
        if block.role != Role.MARGIN and len(block.text) <= _LONGEST_CAPTION_BLOCK:
            yield from lines_of(block)


def _court(texts: Sequence[str]) -> str:
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        found = _COURT.fullmatch(text)
        if found and is_name(name := as_name(found[1])) and not re.search(r"(?i)\b(?:from|clerk)\b", name):
            return (
                f"{name} {as_name(following.upper())}".replace(" For ", " for ") if _SEAT.fullmatch(following) else name
            )
    return ""


def _case_name(lines: Sequence[OpeningLine]) -> str:
    """The parties stand in a caption's first column, beside the case's number and judge."""
    firsts = (line.text for at, line in enumerate(lines) if not (at and _is_beside(line, lines[at - 1])))
    own = [_COLUMN_RULE.split(text)[0] for text in firsts]
    between = next(
        (at for at, text in enumerate(own) if re.fullmatch(r"between\W*", text.replace(" ", ""), re.I)), None
    )
    for at, text in enumerate(own):
        is_and = between is not None and at > between and text.strip(_EDGES).lower() == "and"
        sides = ["", ""] if is_and else _VERSUS.split(text, maxsplit=1)
        if len(sides) == 2:
            above = own[between + 1 : at] if between is not None and between < at else _upwards(own[:at])
            first, second = _party([sides[0], *above[:4]]), _party([sides[1], *own[at + 1 : at + 4]])
            if first and second:
                return f"{first} v. {second}"
    for at, text in enumerate(own):
        if (found := _IN_RE.match(text)) and (party := _party([text[found.end() :], *own[at + 1 : at + 2]])):
            return f"In re {party}"
    return ""


def _upwards(texts: Sequence[str]) -> list[str]:
    """Leaves out each line that goes on from a comma, as the second of "JO LIN," and "WARDEN," does."""
    return [text for above, text in pairwise(["", *texts]) if not above.endswith(",")][::-1]


def _is_beside(line: OpeningLine, before: OpeningLine) -> bool:
    return line.block is before.block and "\n" not in line.block.text


def _party(texts: Sequence[str]) -> str:
    """Returns the first name, less its role and what follows a comma."""
    for text in texts:
        for part in _LITIGANT.split(re.sub(r"^(?i:re): |^\(\d\) |\b(?:Case )?No\. \S+", "", text)):
            name = re.split(r"[,;(\[\])]| et al", part.strip(_EDGES))[0].strip(_EDGES)
            is_only_a_form = " " not in name and has_legal_form(f"A {name}")
            if name[:1].isupper() and len(name) <= _LONGEST_PARTY and not is_only_a_form:
                return as_name(name)
    return ""


def _stamped(blocks: Sequence[Block]) -> str:
    stamp = next(filter(None, (_FILING_STAMP.search(block.text[:200]) for block in blocks[:3])), None)
    with suppress(ValueError):
        return date(2000 + int(stamp[3]), int(stamp[1]), int(stamp[2])).isoformat() if stamp else ""
    return ""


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
