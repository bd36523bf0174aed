"""Finds where a text names the subject, and what the words around the name say for or against its being theirs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import nameparser
from babel import Locale

from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.records.printable import plain
from shoeleather.rules.identity.identifiers import Day, Fit, birth_date, compact, compare_births, is_listed_form
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import STATE_CODES
from shoeleather.text.name_matching import Grade, NameMention, find_mentions
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import has_legal_form, terms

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

# People move, and many share an age. A number is one company's alone.
WEAK, STRONG, UNIQUE = 1, 2, 3

_BORN = re.compile(r"\b(?:born|b\.|date of birth|birth ?date|d\.?o\.?b)\b[^;|\n]{0,60}|\A \(\d{4} ?[-–] ?\d{4}\)", re.I)
_BORN_FIELD = re.compile(r"\| Born: ([^|\n]*[^|\s])")
_AGE_AFTER = re.compile(r"\A(?:, (?:aged? )?| \((?:aged? )?)(\d\d)(?=[,.)](?!\d))|(?:\n| \| )Age: +(\d\d)\b", re.I)
_AGE_BEFORE = re.compile(r"\b(\d\d)-year-old (?:[a-z]+ ){0,2}\Z")
_CODE = r"(?:[A-Z]{1,4}[- ]?)?\d(?:[\dA-Z./-]| (?=\d{3}\b))*(?<![./-])"
_REGISTRATION = r"(?:company|registration|registered|reg\.?|entity) (?:number|no\b\.?)|crn"
_NUMBER_NEARBY = re.compile(rf"(?:\A[^.;]{{0,60}}?|\n| \| )(?i:\b(?:{_REGISTRATION}))(?: is)?[\s:#]+({_CODE})")
_BARE_NUMBER = re.compile(rf"\A \(({_CODE})\)")
_MAY_IDENTIFY = re.compile(
    rf"{_BORN.pattern}|{_REGISTRATION}|(?:, |\()(?:aged? )?\d\d[,.)](?!\d)|\bage: "
    r"|-year-old|(?:\d{5}|[-–] ?\d{4})\)",
    re.IGNORECASE,
)
# Each match of that holds one of these, which are much quicker to look for.
_HINTS = re.compile(r"born|b\.|rth|d\.?o\.?b| n[uo]|crn|age: |-year|\d\d[,.)]")
_ROUGHLY = "about "  # before a year of birth that was worked out from an age
_PLACE = r"(?:the )?(?:State of )?((?-i:[A-Z])[\w.]*(?:,? (?:and )?(?-i:[A-Z])\w*){0,4})"
_JURISDICTION = re.compile(
    rf"(?:jurisdiction[^:|\n]*: +|\b(?:incorporated|registered|organi[sz]ed) in ){_PLACE}"
    rf"|\A,? \(?an? {_PLACE} (?:corporation|company|limited)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"(?:\b(?:address|resident in|residence|registered office): +)([^|\n]+)"
    r"|(?:\A, \d\d, (?:of|from)|\A, of(?= [^,]* (?:Street|Road|Lane|Avenue|Row|Close|Drive)\b)"
    r"|\b(?:lives|resides) (?:in|at)|\bregistered office is at) ((?:(?-i:[A-Z\d])[\w'’-]*,? ?)+)",
    re.IGNORECASE,
)
_IN_ANY_ADDRESS = set(terms("street st road rd lane avenue ave row close drive unit suite flat floor"))
_PARTS_OF_BRITAIN = ("uk", "england", "wales", "england and wales", "scotland", "northern ireland", "great britain")


@dataclass(frozen=True)
class SubjectMention:
    before: str
    after: str
    """As far as it is still about them."""
    other_name: str = ""
    """The name as it is given, if a middle name or a Jr. shows it to be someone else's."""


class MentionFinder:
    def __init__(self, subject: Subject) -> None:
        self._name, parsed = subject.name, nameparser.parse(subject.name)
        is_company = has_legal_form(subject.name) or {"registration", "lei"} & subject.identifiers.keys()
        self.is_person = bool(parsed.given and parsed.family) and (not is_company or "born" in subject.identifiers)
        self._surname = parsed.family if self.is_person else ""

    def may_be_in(self, text: str) -> bool:
        return any(find_mentions(self._surname or self._name, text)) or any(find_mentions(self._name, text))

    def mentions(self, sentence: Sentence) -> Iterator[SubjectMention]:
        text = sentence.unwrapped
        for found in self._places(text.replace("\n", "|")):  # no name runs on into a form's next line
            before, after = text[: found.start], text[found.end :]
            own = _own_fields(before, after) if sentence.is_record else (before, own_words(after))
            yield SubjectMention(*own, text[found.start : found.end] if found.grade == Grade.NAMESAKE else "")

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


@dataclass(frozen=True)
class Clue:
    weight: int
    fits: bool
    said: str


@dataclass(frozen=True)
class Written:
    """The years between which a source was written."""

    first: int
    last: int


def own_words(after: str) -> str:
    """Returns the words after a name, up to where the sentence turns to someone else."""
    ends = [found.start() for found in _ANOTHER.finditer(after)]
    for name in find_names(f"It {after}"):
        at = after.find(name)
        if at >= 0 and (has_legal_form(name) or (" " in name and not _BEFORE_A_PLACE.search(after[:at]))):
            ends.append(at)
    return after[: min(ends, default=None)]


def weigh(clues: Sequence[Clue]) -> Identity | None:
    heaviest = [clue for clue in clues if clue.weight == max(other.weight for other in clues)]
    if len({clue.fits for clue in heaviest}) != 1:
        return Identity(reason="the identifiers point both ways") if clues else None
    status = IdentityStatus.MATCH if heaviest[0].fits else IdentityStatus.NAMESAKE
    return Identity(status=status, reason="; ".join(dict.fromkeys(plain(clue.said) for clue in heaviest)))


def clues_in(mention: SubjectMention, identifiers: Mapping[str, str], written: Written) -> Iterator[Clue]:
    if mention.other_name:
        yield Clue(STRONG, False, f"it gives the name {mention.other_name}")
    text = _words_of(mention)
    for key, value in identifiers.items():
        if key == "born":
            yield from _birth(text, mention, value, written)
        elif key == "jurisdiction":
            yield from _jurisdiction(text, value)
        elif key == "address":
            yield from _address(text, value)
        elif is_code(key, value):
            yield from _code(text, key, value)
        else:
            yield from _other(text, key, value)


def is_code(key: str, value: str) -> bool:
    return key not in ("born", "address") and sum(map(str.isdigit, value)) >= 4 and not re.search(r"[a-z]{5}", value)


def holds_code(text: str, value: str) -> bool:
    return compact(value) in {compact(code) for code in re.findall(rf"(?<![\w£$€]){_CODE}", text)}


def may_identify(text: str) -> bool:
    """Returns whether the text may give someone's birth or age, or a company's number."""
    return bool(_HINTS.search(text.lower()) and _MAY_IDENTIFY.search(text))


def identifiers_in(mention: SubjectMention, written: Written, source_text: str) -> dict[str, str]:
    """Returns the date of birth and company number that the words around a name give. Only these never change."""
    text, found = _words_of(mention), {}
    if day := next(_birth_dates(text), None):
        found["born"] = "-".join(f"{part:02}" for part in (day.year, day.month, day.day) if part)
    elif (age := _age(text, mention)) and _when_aged(mention, written) == Written(written.last, written.last):
        found["born"] = f"{_ROUGHLY}{written.last - age}"
    if number := _NUMBER_NEARBY.search(text):
        found["registration"] = number[1]
    elif bare := _BARE_NUMBER.search(text):
        # A number with no label counts if the source labels another of the same shape.
        shape = re.sub(r"\d", r"\\d", re.escape(bare[1]))
        if re.search(rf"(?i:{_REGISTRATION})[\s:#]+{shape}\b", source_text):
            found["registration"] = bare[1]
    return {key: value for key, value in found.items() if key == "born" or is_code(key, value)}


def agree(key: str, one: str, other: str) -> bool:
    """Says whether two values that `identifiers_in` gave may be one party's."""
    if key != "born":
        return _is_same_number(one, other)
    (ours, our_slack), (theirs, their_slack) = _read_birth(one), _read_birth(other)
    return _is_same_birth(ours, theirs, our_slack + their_slack)


def are_apart(one: str, other: str) -> bool:
    """Says whether both are known countries or US states, and neither lies in the other."""
    ours, theirs = _places(one), _places(other)
    return bool(ours and theirs) and not any(a.startswith(b) or b.startswith(a) for a in ours for b in theirs)


def is_place(name: str) -> bool:
    """Says whether it is the name of a country or a US state."""
    return len(name) > 2 and bool(_places(name))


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


def _words_of(mention: SubjectMention) -> str:
    fields = mention.before.rpartition("\n")[0]  # a form's, above the name
    return f"{mention.after}\n{fields}"


def _read_birth(value: str) -> tuple[Day, int]:
    """The date, and by how many years it may be out."""
    return birth_date(value.removeprefix(_ROUGHLY)) or (0, None, None), 2 if value.startswith(_ROUGHLY) else 0


def _is_same_birth(ours: Day, theirs: Day, slack: int) -> bool:
    return abs(ours[0] - theirs[0]) <= slack and all(
        a == b for a, b in zip(ours[1:], theirs[1:], strict=True) if a and b
    )


def _birth_dates(text: str) -> Iterator[Date]:
    for found in _BORN.finditer(text):
        yield from islice((date for date in ParsedText([found[0]]).dates if date.year), 1)


def _age(text: str, mention: SubjectMention) -> int | None:
    aged = _AGE_AFTER.search(text) or _AGE_BEFORE.search(mention.before)
    return int(aged[aged.lastindex or 1]) if aged else None


def _when_aged(mention: SubjectMention, written: Written) -> Written:
    """In "Lin, 24, was elected in 1992" the age may be that of 1992."""
    years = map(int, re.findall(r"\b(?:19|20)\d\d\b", f"{mention.before} {mention.after}"))
    return Written(min([written.first, *years]), written.last)


def _birth(text: str, mention: SubjectMention, value: str, written: Written) -> Iterator[Clue]:
    born, slack = _read_birth(value)
    if not slack and (field := _BORN_FIELD.search(text)) and is_listed_form(field[1]):
        # A list gives several dates, ranges and guesses, of which the first alone would make a namesake.
        if (fit := compare_births(value, field[1].split("; "))[0]) != Fit.UNKNOWN:
            yield Clue(STRONG, fit == Fit.AGREES, f"it gives a birth in {field[1]}")
        return
    for day in _birth_dates(text):
        fits = _is_same_birth(born, (day.year or 0, day.month, day.day), slack)
        yield Clue(STRONG, fits, f"it gives a birth in {day.spelling}")
    if age := _age(text, mention):
        then = _when_aged(mention, written)
        if not then.first - age - 2 - slack <= born[0] <= then.last - age + 1 + slack:
            when = f"in {then.first}" if then.first == then.last else f"in {then.first} or later"
            yield Clue(STRONG, False, f"it gives the age {age}, {when}")
        elif written.first == written.last and abs(written.last - age - born[0]) <= 2 + slack:
            yield Clue(WEAK, True, f"it gives the age {age}, in {written.first}")


def _is_same_number(one: str, other: str) -> bool:
    """One register's number may be written with its prefix or without."""
    if one[0].isalpha() and other[0].isalpha():
        return compact(one) == compact(other)
    return compact(re.sub(r"\D", "", one)) == compact(re.sub(r"\D", "", other))


def _code(text: str, key: str, value: str) -> Iterator[Clue]:
    label = _REGISTRATION if key == "registration" else rf"{re.escape(key)}(?: number| no\b\.?)?"
    found = re.search(rf"(?i:\b(?:{label}))(?: is)?[\s:#]+({_CODE})", text)
    if holds_code(text, value):
        yield Clue(UNIQUE, True, f"it gives the {key} {value}")
    elif found and not _is_same_number(found[1], value):
        yield Clue(UNIQUE, False, f"it gives the {key} {found[1]}")


def _jurisdiction(text: str, value: str) -> Iterator[Clue]:
    for found in _JURISDICTION.finditer(text):
        said = found[1] or found[2]
        ours, theirs = _places(value), _places(said.partition(",")[0])
        if terms(value) == terms(said) or (ours and ours == theirs):
            yield Clue(WEAK, True, f"it gives the jurisdiction {said}")
        elif are_apart(value, said.partition(",")[0]):
            yield Clue(STRONG, False, f"it gives the jurisdiction {said}")


def _places(typed: str) -> set[str]:
    """DE is Germany, and Delaware too."""
    name = typed.lower().replace(".", "").replace("_", "-").strip()
    return {code for spelling, code in _place_codes() if spelling == name}


@cache
def _place_codes() -> list[tuple[str, str]]:
    countries = {name: code for code, name in Locale("en").territories.items() if code.isalpha()}
    states = {name: f"US-{code}" for name, code in STATE_CODES.items()}
    pairs = [
        (spelling, code) for name, code in [*countries.items(), *states.items()] for spelling in (name, code[-2:], code)
    ]
    return [(name.lower(), code) for name, code in [*pairs, ("usa", "US"), *((n, "GB") for n in _PARTS_OF_BRITAIN)]]


def _address(text: str, value: str) -> Iterator[Clue]:
    ours = set(terms(value)) - _IN_ANY_ADDRESS
    if ours <= set(terms(text)):
        yield Clue(WEAK, True, f"it gives the address {value}")
    elif found := _ADDRESS.search(text):
        said = (found[1] or found[2]).strip(", ")
        theirs = set(terms(said)) - _IN_ANY_ADDRESS
        if theirs and (theirs <= ours or not any(map(str.isalpha, theirs & ours))):
            yield Clue(WEAK, theirs <= ours, f"it gives the address {said}")


def _other(text: str, key: str, value: str) -> Iterator[Clue]:
    if set(terms(value)) <= set(terms(text)):
        yield Clue(WEAK, True, f"it gives the {key} {value}")
    for said in re.findall(rf"(?:\n| \| ){re.escape(key)}: +([^|\n]+)", text, re.IGNORECASE):
        if not set(terms(said)) & set(terms(value)):
            yield Clue(WEAK, False, f"it gives the {key} {said}")
