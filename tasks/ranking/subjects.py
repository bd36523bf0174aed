"""A source's sentences in their setting, and the ways in which one may name a subject."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from shoeleather.index import Passage
from shoeleather.text.flat import is_heading, starts_paragraph
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form, name_terms, terms


@dataclass
class Sentence:
    passage: Passage
    position: int
    heading: str
    paragraph: int
    """Counted from the start of the source."""
    names_subject: bool = False
    via: str | None = None
    """The surname, when its source never gives more of the name."""

    @cached_property
    def text(self) -> str:
        return self.passage.sentences[self.position].of(self.passage.text)

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @property
    def context_terms(self) -> list[str]:
        return self.passage.title_terms + terms(self.heading)


class Subject:
    def __init__(self, name: str, nouns: Sequence[str] = (), is_person: bool = False) -> None:
        """With `nouns`, such as "bill", the name may be a description that no source repeats word for word."""
        self.name = name
        self.terms = name_terms(name)
        self.noun = self.terms[-1] if self.terms and self.terms[-1] in terms(" ".join(nouns)) else None
        self.is_person = is_person
        first, last = (re.escape(self.terms[at]) if self.terms else "" for at in (0, -1))
        # Two words may have middle names between them, or be turned round as in a register.
        spellings = [re.escape(" ".join(self.terms))]
        spellings += [rf"{first}(?: \w+){{1,2}} {last}", f"{last} {first}"] * (len(self.terms) == 2)
        self._in_full = re.compile(rf"\b(?:{'|'.join(spellings)})\b")

    def named_in_full(self, text_terms: list[str]) -> bool:
        return bool(self.terms) and bool(self._in_full.search(" ".join(text_terms)))

    def named(self, sentence: Sentence) -> bool:
        """In full, or by the start or end of the name standing alone, as in "Acme said" or "Ms Okafor"."""
        if self.named_in_full(sentence.terms) or self.noun in sentence.terms:
            return True
        if not self.terms or not {self.terms[0], self.terms[-1]} & set(sentence.terms):
            return False
        by_end = not has_legal_form(self.name)  # a company's name ends in its trade
        return any(
            short and (short == self.terms[: len(short)] or (by_end and short == self.terms[-len(short) :]))
            for short in map(name_terms, find_names(sentence.text.replace("\n", " ")))
        )


def sentences_of(passages: Sequence[Passage]) -> Iterator[Sentence]:
    heading, paragraph = "", 0
    for passage in passages:
        for position, span in enumerate(passage.sentences):
            paragraph += position == 0 or starts_paragraph(passage.text, span)
            if is_heading(span.of(passage.text)):
                heading = span.of(passage.text)
            yield Sentence(passage, position, heading, paragraph)
