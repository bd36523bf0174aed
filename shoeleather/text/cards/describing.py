"""Fills in the card of a document from its blocks."""

import re
from dataclasses import replace

from shoeleather.text.blocks import Kind
from shoeleather.text.card import Card
from shoeleather.text.cards.dating import own_date, period_covered
from shoeleather.text.cards.defined_terms import defined_terms
from shoeleather.text.cards.filings import filing_card
from shoeleather.text.cards.issuers import announcer_in, author_of, issuer_of
from shoeleather.text.cards.opening import Opening, opening_of
from shoeleather.text.cards.titles import title_of
from shoeleather.text.document import Document
from shoeleather.text.lexicon.documents import KINDS, KINDS_BY_EXTENSION

_KINDS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in KINDS.items()}
_CONTRACT = re.compile(r"\b(?:agreement|contract|deed|lease)\b[^.]{0,300}\b(?:between|among)\b.*[“\"]", re.IGNORECASE)


def describe(document: Document) -> Card:
    """What the file declares is kept, unless it is a program's default. A title that only the name gives is empty."""
    blocks, declared = document.blocks, document.card
    if filing := filing_card(blocks):
        return replace(filing, terms=defined_terms(blocks))
    opening = opening_of(blocks)
    is_collection = len({block.story for block in blocks} - {None}) > 1
    kind = declared.kind or KINDS_BY_EXTENSION.get(document.extension) or _kind_of(document, opening, is_collection)
    card = Card(
        title=declared.title,
        kind=kind,
        date=declared.date or own_date(opening, blocks, kind),
        period=period_covered(opening, kind),
        author=author_of(opening, declared.author),
        issuer=issuer_of(opening, kind, declared.title if document.extension == "html" else ""),
        terms=defined_terms(blocks),
    )
    is_article = not kind and card.author and card.date and document.extension in ("html", "txt", "md")
    return replace(card, title=title_of(opening, card, is_collection), kind="article" if is_article else kind)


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
    if announcer_in(opening):
        return "press release"
    turns = sum(block.kind in (Kind.TURN, Kind.QUESTION) for block in document.blocks)
    return "transcript" if turns > len(document.blocks) / 2 else ""
