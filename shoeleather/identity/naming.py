"""Where a text names the subject, and which of its words are then about them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import nameparser

from shoeleather.identity.records import Subject
from shoeleather.text.flat import is_record
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form, without_legal_form

_CAPITALISED = r"(?-i:[A-Z])[\w'’-]*"
_TITLE = re.compile(r"(?:\A|[^\w.\s] *|\n|\. +|\b(?:[a-z]\w*|M[rs]s?|Miss|Dr|Sir|Dame|Judge|But|And|When)\.? )\Z")
_ANOTHER = re.compile(
    r"\b(?:sons?|daughters?|child|children|wife|husband|father|mother|brother|sister|partner|parent|subsidiary"
    r"|successor|predecessor|auditors?|victim|whose)\b|\A['’]s (?!date of birth|company n|regist)",
    re.IGNORECASE,
)
_BEFORE_A_PLACE = re.compile(r"(?:\b(?:in|of|at|near|a|an|the|\d+\w?)|,|:)\s+\Z", re.IGNORECASE)
_PARTY_FIELD = re.compile(
    r"\b(?:name|director|secretary|officer|owner|shareholder|parent|agent|spouse)\b[^:|\n]*:", re.I
)


@dataclass(frozen=True)
class Mention:
    before: str
    after: str
    """As far as it is still about them."""
    other_name: str = ""
    """The name as it is given, if a middle name or a Jr. shows it to be someone else's."""


class Namer:
    def __init__(self, subject: Subject) -> None:
        self._person = parsed = nameparser.parse(subject.name)
        is_company = has_legal_form(subject.name) or {"registration", "lei"} & subject.identifiers.keys()
        self.is_person = bool(parsed.given and parsed.family) and (not is_company or "born" in subject.identifiers)
        if self.is_person:
            given, family = _words(parsed.given), _words(parsed.family)
            middle = rf"(?:{_CAPITALISED}\.?\s+){{0,2}}"
            full = rf"(?:{given}|{_words(parsed.given[0])}\.)\s+{middle}{family}(?:,? (?:Jr|Sr|III?)\b)?"
            pattern = rf"(?P<full>{full}|{family},? +{given})|{family}(?! {_CAPITALISED})"
        else:
            longer = rf"(?: {_CAPITALISED}|,? (?:ltd|inc|llc|plc|limited)\b\.?)*"
            pattern = rf"(?P<full>{_words(without_legal_form(subject.name))}(?P<more>{longer}))"
        self._pattern = re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)

    def may_be_in(self, text: str) -> bool:
        return bool(self._pattern.search(_unaccented(text)))

    def mentions(self, sentence: str) -> Iterator[Mention]:
        is_form = is_record(sentence)
        text = sentence if is_form else sentence.replace("\n", " ")
        for match in self._pattern.finditer(_unaccented(text)):
            before, after = text[: match.start()], text[match.end() :]
            if self._is_ours(match, before):
                own = _own_fields(before, after) if is_form else (before, own_words(after))
                yield Mention(*own, self._other_name(match["full"] or ""))

    def _is_ours(self, match: re.Match[str], before: str) -> bool:
        """Dora Marsh is not Mr Marsh, and Acme Holdings is not Acme."""
        if self.is_person:
            return bool(match["full"] or _TITLE.search(before[-30:]))
        return not match["more"] or without_legal_form(f"Name{match['more']}") == "Name"

    def _other_name(self, spelling: str) -> str:
        ours, theirs = self._person, nameparser.parse(spelling)
        pairs = (ours.middle[:1], theirs.middle[:1]), (ours.generation.strip("."), theirs.generation.strip("."))
        return spelling if self.is_person and any(a and b and a.lower() != b.lower() for a, b in pairs) else ""


def own_words(after: str) -> str:
    """Up to where the sentence turns to someone else."""
    ends = [found.start() for found in _ANOTHER.finditer(after)]
    for name in find_names(f"It {after}"):
        at = after.find(name)
        if at >= 0 and (has_legal_form(name) or (" " in name and not _BEFORE_A_PLACE.search(after[:at]))):
            ends.append(at)
    return after[: min(ends, default=None)]


def _own_fields(before: str, after: str) -> tuple[str, str]:
    """A record's other fields are about whoever it names first."""
    *earlier, own = re.split(r"\n| \| ", before)
    rest = re.split(r"\n| \| ", after, maxsplit=1)[0]
    if any(_PARTY_FIELD.search(field) or has_legal_form(field) for field in earlier):
        if " | " in before:
            return own, rest
        earlier = []
    following = _PARTY_FIELD.search(after, len(rest)) if "\n" in after else None
    return "\n".join([*earlier, own]), after[: following.start() if following else None]


def _words(name: str) -> str:
    parts = re.findall(r"[^\W_]+|&", _unaccented(name))
    return r"[\s.,'’-]*".join("(?:and|&)" if part.lower() in ("and", "&") else re.escape(part) for part in parts)


def _unaccented(text: str) -> str:
    """A letter for a letter, so that offsets hold."""
    return text if text.isascii() else "".join(unicodedata.normalize("NFD", char)[0] for char in text)
