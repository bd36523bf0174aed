"""Where a text names the subject, and which of its words are then about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import nameparser

from shoeleather.records.evidence import Subject
from shoeleather.text.name_matching import Grade, NameMention, find_mentions
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import has_legal_form

_GOES_ON = re.compile(" [A-Z]")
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
        self._name, parsed = subject.name, nameparser.parse(subject.name)
        is_company = has_legal_form(subject.name) or {"registration", "lei"} & subject.identifiers.keys()
        self.is_person = bool(parsed.given and parsed.family) and (not is_company or "born" in subject.identifiers)
        self._surname = parsed.family if self.is_person else ""

    def may_be_in(self, text: str) -> bool:
        return any(find_mentions(self._surname or self._name, text)) or any(find_mentions(self._name, text))

    def mentions(self, sentence: Sentence) -> Iterator[Mention]:
        text = sentence.unwrapped
        for found in self._places(text.replace("\n", "|")):  # no name runs on into a form's next line
            before, after = text[: found.start], text[found.end :]
            own = _own_fields(before, after) if sentence.is_record else (before, own_words(after))
            yield Mention(*own, text[found.start : found.end] if found.grade == Grade.NAMESAKE else "")

    def _places(self, text: str) -> list[NameMention]:
        """Dora Marsh is not Mr Marsh, and Acme Holdings is not Acme."""
        full = list(find_mentions(self._name, text, initials=self.is_person))
        if not self.is_person:
            return [found for found in full if not _GOES_ON.match(text, found.end)]
        surnames = [
            found
            for found in find_mentions(self._surname, text)
            if _TITLE.search(text[max(found.start - 30, 0) : found.start])
            and not _GOES_ON.match(text, found.end)
            and not any(other.start <= found.start < other.end for other in full)
        ]
        return sorted(full + surnames, key=lambda found: found.start)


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
