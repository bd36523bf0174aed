"""Cuts a sentence out of a passage, with enough context to stand alone."""

import re
from collections.abc import Iterable, Sequence

from shoeleather.store.index import Passage
from shoeleather.text.blocks import Kind
from shoeleather.text.lexicon import LIMITING
from shoeleather.text.sentences import Sentence, Span
from shoeleather.text.terms import words
from tasks.evidence import Excerpt

MAX_WITH_CONTEXT = 600  # characters
MAX_WORDS = 40  # of a short answer

# News stories give each sentence its own paragraph, so a person's pronoun may reach back across a break.
_NEEDS_A_PERSON = re.compile(r"[\"“‘']?(?:He|She|They|His|Her|Their|But|However)\b")
_LEANS_ON_PARAGRAPH = re.compile(
    r"[\"“‘']?(?:It|Its|This|That|These|Those|Both|Such|Instead)\b|\S+ (?:[a-z]+ ){0,3}(?:he|she|him|his|her)\b"
)
# A quote that stopped before one of these would say the opposite of its source.
_TAKES_BACK = re.compile(
    r"(?:But|However|Yet)\b|(?:He|She|It|They|This|That|The \w+)\b[^.]{0,40}"
    r"\b(?:den(?:y|ies|ied)|false|untrue|overturned|quashed|withdrawn|retracted|dismissed|acquitted)\b"
)


def cut(passage: Passage, position: int, score: float, qualified: bool = False) -> Excerpt:
    """Cuts one sentence. `qualified` keeps a next one that limits it, such as the waiver of a breach."""
    sentences, own = passage.sentences, passage.sentences[position]
    span = own.span
    for following in sentences[position + 1 :]:
        is_listed = following.block.kind == Kind.ITEM and (own.is_heading or own.text.endswith(":"))
        takes_back = following is sentences[position + 1] and (
            _TAKES_BACK.match(following.text) or (qualified and _qualifies(following))
        )
        if not (_goes_with(following, own) and (is_listed or takes_back)):
            break
        span = _widened(span, following.span)
    for at in range(position, max(position - 2, 0), -1):
        first, earlier = sentences[at], sentences[at - 1]
        leans = _LEANS_ON_PARAGRAPH.match(first.text) and not first.opens_block
        if not (leans or _NEEDS_A_PERSON.match(first.text)) or not _goes_with(earlier, own):
            break
        span = _widened(span, earlier.span)
    text = span.of(passage.document.text)
    return Excerpt(
        source=passage.source, start=span.start, end=span.end, text=text, score=round(score, 4), is_record=own.is_record
    )


def without_overlaps(excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Best first. One that overlaps a better one is merged into it, so that no sentence is lost or repeated."""
    kept: list[Excerpt] = []
    for excerpt in sorted(excerpts, key=lambda excerpt: (not excerpt.answers, -excerpt.score, excerpt.key)):
        overlapping = [at for at, other in enumerate(kept) if other.overlaps(excerpt)]
        if not overlapping:
            kept.append(excerpt)
        elif len(overlapping) == 1 and excerpt.answers:
            kept[overlapping[0]] = _merged(kept[overlapping[0]], excerpt)
    return kept


def clipped(words: Sequence[str], most: int) -> str:
    """Joins the first words, with an ellipsis if any are left out."""
    return " ".join(words[:most]) + ("…" if len(words) > most else "")


def _qualifies(following: Sentence) -> bool:
    return not following.opens_block and not LIMITING.isdisjoint(words(following.text))


def _goes_with(other: Sentence, sentence: Sentence) -> bool:
    return other.is_statement and other.block.speaker == sentence.block.speaker


def _merged(better: Excerpt, other: Excerpt) -> Excerpt:
    first, second = sorted((better, other), key=lambda excerpt: excerpt.start)
    text = first.text + second.text[first.end - second.start :]
    if len(text) > MAX_WITH_CONTEXT:
        return better
    return better.model_copy(update={"start": first.start, "end": first.start + len(text), "text": text})


def _widened(span: Span, neighbour: Span) -> Span:
    wider = Span(min(span.start, neighbour.start), max(span.end, neighbour.end))
    return wider if wider.length <= MAX_WITH_CONTEXT else span
