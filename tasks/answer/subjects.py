"""A source's sentences in their setting, and the ways in which one may name a subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shoeleather.index import Passage
from shoeleather.text import sentences
from shoeleather.text.name_matching import Grade, find_mentions, has_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form, mentions, name_terms, terms


@dataclass
class Sentence:
    passage: Passage
    position: int
    paragraph: int
    """Counted from the start of the source."""
    names_subject: bool = False
    via: str | None = None
    """The surname, when its source never gives more of the name."""

    @property
    def own(self) -> sentences.Sentence:
        return self.passage.sentences[self.position]

    @property
    def text(self) -> str:
        return self.own.text

    @property
    def terms(self) -> list[str]:
        return self.own.terms

    @property
    def heading(self) -> str:
        return "".join(self.own.block.section[-1:])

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

    def named_in_full(self, text: str) -> bool:
        if self.noun:
            return mentions(terms(text), self.terms)
        return any(mention.grade >= Grade.ALIKE for mention in find_mentions(self.name, text))

    def named(self, sentence: Sentence) -> bool:
        """In full, or by the start or end of the name standing alone, as in "Acme said" or "Ms Okafor"."""
        if self.noun in sentence.terms or self.named_in_full(sentence.text):
            return True
        if not self.terms or not {self.terms[0], self.terms[-1]} & set(sentence.terms):
            return False
        names = find_names(sentence.text.replace("\n", " "))
        return any(has_name(self.name, name) and self._is_cut_to(name) for name in names)

    def _is_cut_to(self, name: str) -> bool:
        short, by_end = name_terms(name), not has_legal_form(self.name)  # a company's name ends in its trade
        return short == self.terms[: len(short)] or (by_end and short == self.terms[-len(short) :])


def sentences_of(passages: Sequence[Passage]) -> Iterator[Sentence]:
    paragraph = 0
    for passage in passages:
        for position, sentence in enumerate(passage.sentences):
            paragraph += position == 0 or sentence.opens_block
            yield Sentence(passage, position, paragraph)
