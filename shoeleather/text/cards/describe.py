"""Fills in the card of a document from its blocks."""

import re
from dataclasses import replace

from shoeleather.text.blocks import Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.cards.covers import court_card, filing_card
from shoeleather.text.cards.defined_terms import defined_terms
from shoeleather.text.cards.issuers import announcer_in, author_of, issuer_of, reporter_in, site_of
from shoeleather.text.cards.opening import Opening, opening_of
from shoeleather.text.cards.own_date import approved_on, own_date, period_covered
from shoeleather.text.cards.titles import title_of
from shoeleather.text.document import Document
from shoeleather.text.lexicon import KINDS_BY_EXTENSION

_NEVER_A_COURTS = ("press release", "digest", "contract", "transcript", *KINDS_BY_EXTENSION.values())
_WORD_PROCESSED = ("doc", "docx", "odt", "rtf")
_CONTRACT = re.compile(
    r"\b(?:agreement|contract|deed|lease)\b[^.]{0,300}\b(?:between|among)\b.*[“\"]"
    r"|\bthis (?:[\w-]+ ){0,6}(?:agreement|contract|deed|lease) \((?:the |this )?[“\"]",
    re.IGNORECASE,
)

# Each is looked for in the lines above a document's first paragraph. An earlier one wins.
_KIND_PATTERNS = {
    "press release": r"for immediate release|(?:press|news|media) (?:release|statement|advisory)",
    "annual report": r"annual report|report and (?:accounts|financial statements)",
    "accounts": r"^(?:(?:(?:un)?audited|abridged|abbreviated|annual|consolidated|dormant|micro-entity) )*"
    r"(?:financial statements|(?<= )accounts)(?: for\b.*)?$",
    "transcript": r"transcript|deposition of",
    "minutes": r"minutes of\b|\bminutes\W*$|^present:$",
    "agenda": r"^(?:meeting )?agenda$",
    "judgment": r"^\W*(?:(?:approved )?judgment|memorandum opinion|opinion of the court)\b| v\.? .*\(defendant",
    "memo": r"^\W*(?:internal )?memo(?:randum)?\W*$",
    "contract": r"^[^.,]{0,80}\b(?:agreement|contract|deed|lease|indenture)\W*$",
    "invoice": r"^\W*(?:tax )?invoice\b",
    "notice": r"^[^.,]{0,40}\bnotices?\b",
    "letter": r"^dear\b|^to whom it may concern",
}

_KINDS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KIND_PATTERNS.items()}


def describe(document: Document) -> Card:
    """Returns a document's card.

    What the file declares is kept, unless it is a program's default. A title that only the name gives is empty.
    """
    blocks, declared = document.blocks, document.card
    if filing := filing_card(blocks):
        return replace(filing, terms=defined_terms(blocks))
    opening = opening_of(blocks)
    stories = list(dict.fromkeys(block.story for block in blocks if block.story))
    # A page that is titled for its first story is that story, with teasers for others.
    is_one_story = document.extension == "html" and stories and stories[0].title and stories[0].title in declared.title
    is_collection = len(stories) > 1 and not is_one_story
    kind = declared.kind or KINDS_BY_EXTENSION.get(document.extension) or _kind_of(document, opening, is_collection)
    if kind not in _NEVER_A_COURTS and not declared.kind and (court := court_card(blocks)):
        return replace(court, terms=defined_terms(blocks))
    period = declared.period or period_covered(opening, kind)
    site = site_of(declared, opening) if document.extension == "html" and kind != "accounts" else declared.issuer
    card = Card(
        title=declared.title,
        kind=kind,
        date=(declared.date or stories[0].date) if is_one_story else _date_of(document, opening, kind, period),
        period=period,
        author=author_of(opening, declared.author),
        issuer=issuer_of(opening, kind, site),
        terms=defined_terms(blocks),
    )
    is_article = not kind and card.author and card.date and document.extension in ("html", "txt", "md")
    return replace(card, title=title_of(opening, card, is_collection), kind="article" if is_article else kind)


def _date_of(document: Document, opening: Opening, kind: str, period: str) -> str:
    """A word processor declares when the file was made, which may be years after the date that it prints."""
    if kind == "accounts":
        return approved_on(document.blocks, period)
    if document.extension in _WORD_PROCESSED:
        return own_date(opening, document.blocks, kind) or document.card.date
    return document.card.date or own_date(opening, document.blocks, kind)


def _kind_of(document: Document, opening: Opening, is_collection: bool) -> str:
    if is_collection:
        return "digest"
    if any(_CONTRACT.search(paragraph) for paragraph in opening.lede[:2]):
        return "contract"
    lines = [line.text for line in opening.lines]
    for kind, pattern in _KINDS.items():
        # An article's headline may end in "agreement" too, but nobody signs it.
        if any(map(pattern.search, lines)) and (kind != "contract" or "hereby" in document.text):
            return kind
    # A newspaper may use the same headline, but it prints no warning about the company's forecasts.
    disclaimers = (block.text.lower() for block in document.blocks if block.role == Role.DISCLAIMER)
    if announcer_in(opening) or (reporter_in(opening) and any("forward-looking" in text for text in disclaimers)):
        return "press release"
    turns = sum(block.kind in (Kind.TURN, Kind.QUESTION) for block in document.blocks)
    return "transcript" if turns > len(document.blocks) / 2 else ""
