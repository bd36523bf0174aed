"""A question taken apart: whom it names, and what it asks about them."""

import re
from dataclasses import dataclass
from functools import cache

from config.synonyms import load_synonyms
from shoeleather.text.names import find_names
from shoeleather.text.terms import name_terms, terms
from tasks.answer.library import Keywords, Library

SYNONYM_CREDIT = 0.8
# A name that this share of the sources hold is what the whole case is about.
SUBJECT_SHARE = 0.2
SHORT_QUESTION_TERMS = 4
LONG_QUESTION_TERMS = 8

_SAYS_NOTHING = frozenset(terms("many much company firm name anyone anything ever currently know tell there get"))
_NATIONALITY = re.compile(r"[A-Z][a-z]+(?:an|ish|ese|ench)")
_WANTS_A_NUMBER = re.compile(
    r"\b(?:how (?:many|much|old|long|large|big)|when|what (?:year|date|percentage|share))\b", re.I
)
_WANTS_AN_AMOUNT = re.compile(r"\bhow (?:many|much)\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:in|for|of|since|by) (?:19|20)\d\d\b(?![,.]\d)")
# The parts of a total answer it, though none of them says "total".
_ASKS_TO_ADD = re.compile(r" (?:in total|in all(?=\?)|altogether|the (?:total|sum) of(?= the\b))(?!\w)", re.IGNORECASE)
_WANTS_A_NAME = re.compile(r"\bwhom?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Asked:
    """What a question asks, in words that do not favour a sentence merely for repeating a name."""

    text: str
    keywords: Keywords

    def coverage(self, found: list[str]) -> float:
        present = set(found)
        return sum(
            share * (1.0 if term in present else SYNONYM_CREDIT * bool(synonyms(term) & present))
            for term, share in self.keywords.shares.items()
        )

    def has_right_kind(self, sentence: str) -> bool:
        if _WANTS_AN_AMOUNT.search(self.text):
            sentence = _YEAR.sub("", sentence)
        if _WANTS_A_NUMBER.search(self.text):
            return bool(
                re.search(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen)\b", sentence)
            )
        return not _WANTS_A_NAME.search(self.text) or any(
            not sentence.startswith(n) or " " in n for n in find_names(sentence)
        )


def asked_apart_from(library: Library, question: str, names: list[str]) -> Asked:
    question = _ASKS_TO_ADD.sub("", question)
    for name in sorted(names, key=len, reverse=True):
        pattern = rf"\b{re.escape(name)}(?!\w)(['’]s)?"
        question = re.sub(pattern, lambda match: "its" if match[1] else "it", question, flags=re.IGNORECASE)
    return Asked(question, library.keywords(term for term in terms(question) if term not in _SAYS_NOTHING))


def subject_of(library: Library, question: str) -> str | None:
    """The name that a question is about, when many sources share it and so it cannot tell them apart."""
    names = [
        name for name in find_names(question) or _uncapitalised(library, question) if not _NATIONALITY.fullmatch(name)
    ]
    counts = {name: len(library.sources_with(name_terms(name))) for name in names}
    is_short = (
        len(names) == 1 and len(asked_apart_from(library, question, names).keywords.shares) <= SHORT_QUESTION_TERMS
    )
    shared = [
        name
        for name, count in counts.items()
        if count >= max(SUBJECT_SHARE * len(library.index.sources), 1) or (is_short and count >= 3)
    ]
    if len(terms(question)) > LONG_QUESTION_TERMS and (len(shared) < len(names) or question.endswith(".")):
        return None  # a rarer name, or the wording of a whole statement, does tell the sources apart
    return min(shared, key=counts.__getitem__, default=None)


def is_unknown(library: Library, name: str) -> bool:
    return not all(library.search([term], 1) for term in name_terms(name))


@cache
def synonyms(term: str) -> frozenset[str]:
    return frozenset(other for group in _groups() if term in group for other in group)


@cache
def _groups() -> list[frozenset[str]]:
    return [frozenset(terms(" ".join(group))) for group in load_synonyms()]


def _uncapitalised(library: Library, question: str) -> list[str]:
    """The case's subject, in a question that was typed without capitals."""
    passages = library.search(terms(question), 5)
    spelled = {name for passage in passages for name in find_names(f"{passage.title}\n{passage.text}")}
    typed = [name for name in spelled if re.search(rf"\b{re.escape(name)}(?!\w)", question, re.IGNORECASE)]
    typed += [
        word for name in spelled if " " in name and (word := name.split()[0]).lower() in re.findall(r"\w+", question)
    ]
    least = max(SUBJECT_SHARE * len(library.index.sources), 2)
    common = [name for name in typed if len(library.sources_with(name_terms(name))) >= least]
    titles = {term for source in library.index.sources.values() for term in terms(source.title)} if common else set()
    return sorted((name for name in common if set(name_terms(name)) <= titles), key=lambda name: (-len(name), name))[:1]
