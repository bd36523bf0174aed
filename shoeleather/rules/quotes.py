"""A quote with what is known of its source, and whom its names and its stand-ins stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from shoeleather.text.captions import in_scale
from shoeleather.text.lexicon import AUTHORITIES, COMPANY_NOUNS, PUBLICATIONS, ROLES, TITLES, any_of
from shoeleather.text.name_matching import Grade, Name, compare_names, read_name
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import split_text
from shoeleather.text.terms import has_legal_form
from shoeleather.text.tokens import Token

LEAD_UP = 1200  # characters

# Several times any real quote or clause; the limits keep the work linear.
LONGEST_QUOTE = 3000

Tokens = Sequence[Token]

_ANOTHER = re.compile(
    rf"\b(?:an?|another|its|rival)\s(?:[\w-]+\s){{0,2}}?(?:{any_of(COMPANY_NOUNS)}|contractor|supplier|subsidiary|parent)\b",
    re.IGNORECASE,
)
_APPOSED = re.compile(r"(?:,|\sis|\swas)\s\Z")
_BEFORE_NO_COMPANY = re.compile(rf"\b(?:in|at|on|near|{any_of(TITLES | ROLES)})[.,]?\s(?:the\s)?\Z", re.IGNORECASE)
_AFTER_NO_COMPANY = re.compile(rf",\s(?:who|\d\d,)|\sand\s(?:[A-Z]\w+\s){{1,2}}(?i:{any_of(AUTHORITIES)})\b")
_AFTER_A_PLACE = re.compile(r"\b(?:in|at|on|near)\s(?:[A-Z]\w+\s)?[A-Z]\w+,\s\Z")


@dataclass(frozen=True)
class QuoteInContext:
    text: str  # one to three sentences, or "Label: value" lines
    source: str
    title: str = ""
    published: str = ""  # ISO-like, or empty
    before: str = ""  # the end of what leads up to it in its source
    organisations: tuple[str, ...] = ()  # the subjects that "the company" could stand for
    is_record: bool = False
    headings: frozenset[str] = frozenset()  # those in `before`
    issuer: str = ""  # who "we" is
    scale: str = ""  # that a note above it gives its bare sums

    @property
    def scaled_text(self) -> str:
        return in_scale(self.text, self.scale)


def as_written(spelling: str, text: str) -> str:
    """Returns a spelling with the line breaks that `text` gives it, or nothing if hidden characters split it there."""
    found = re.search(r"\s+".join(map(re.escape, spelling.split())), text)
    return spelling if spelling in text else found[0] if found else ""


def is_same_name(first: str | Name, second: str | Name) -> bool:
    """Says whether two names are one party's.

    Within one matter, a short form is enough: Doyle is Marek Doyle, but Doyle Ltd is not.
    """
    return compare_names(first, second) >= Grade.SHORT


def is_named(name: str, text: str) -> bool:
    return any(is_same_name(name, other) for other in find_names(text))


def is_among(party: str | Name, parties: Sequence[str | Name]) -> bool:
    return any(is_same_name(party, other) for other in parties)


@lru_cache(maxsize=2000)
def passage_of(text: str) -> ParsedText:
    return ParsedText([text[:LONGEST_QUOTE]])


def sentence_tokens(passage: ParsedText) -> list[list[Token]]:
    return [list(tokens) for _, tokens in groupby(passage.tokens, key=lambda token: token.sentence)]


@lru_cache(maxsize=2000)
def company_meant(quote: QuoteInContext, lead_up: str = "") -> str:
    """Returns the subject that was named last, or in the title, if no other company has come up with it or since."""
    text, others = quote.before + lead_up, []
    titled = [name for name in quote.organisations if is_named(name, quote.title)]
    for sentence in reversed(split_text(text) if quote.organisations else []):
        named = [name for name in quote.organisations if is_named(name, sentence)]
        if _brings_another(sentence, named):
            return ""
        if sentence not in quote.headings:
            others += _maybe_companies(sentence, named)
        if named:
            return named[0] if len(named) == 1 and not others else ""
    is_own = len(titled) == 1 and _is_own(titled[0], quote.title)
    return titled[0] if is_own or (len(titled) == 1 and not others + _maybe_companies(quote.title, titled)) else ""


def _is_own(name: str, title: str) -> bool:
    """Its accounts or its site: one part of the title is its name alone."""
    return any(compare_names(part, name) >= Grade.FULL for part in re.split(r"[:|]|\s[-–—]\s", title))


def _brings_another(sentence: str, named: list[str]) -> bool:
    if any(has_legal_form(other) and not is_among(other, named) for other in find_names(sentence)):
        return True
    return any(not (named and _APPOSED.search(sentence, 0, found.start())) for found in _ANOTHER.finditer(sentence))


def _maybe_companies(sentence: str, named: list[str]) -> list[str]:
    """Its names, but for those that are plainly places, people, authorities or papers."""
    found = []
    for name in find_names(sentence):
        before, _, after = sentence.partition(name)
        is_other = _BEFORE_NO_COMPANY.search(before) or _AFTER_A_PLACE.search(before)
        is_body = (AUTHORITIES | PUBLICATIONS) & set(read_name(name).keys)
        if not (
            is_other or is_body or _AFTER_NO_COMPANY.match(after) or is_among(name, named) or re.match(r"-\d", after)
        ):
            found.append(name)
    return found
