"""Who a verb's subject or object is. Only plain grammar is read, because a wrong name beside a crime is a libel."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from shoeleather.reasoning.clauses import Tokens
from shoeleather.reasoning.legal_lexicon import ADVERBS, AUTHORITIES, REPRESENTATIVES, ROLES
from shoeleather.reasoning.lexicon import REPORTING
from shoeleather.text.lexicon.capitals import INSTITUTIONS, TITLES, WEEKDAYS
from shoeleather.text.lexicon.grammar import (
    AUXILIARIES,
    BE,
    CONTRASTS,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from shoeleather.text.names import find_names, is_possessive
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

Kind = Literal["name", "date", "figure", "word"]

_OPENS_CLAUSE = CONTRASTS | REPORTING | {";", ":", "that", "after", "when", "before", "until", "heard"}
_FRONTED = PREPOSITIONS | CONTRASTS - {"but"} | ADVERBS | {"according", "when", "if", "last", "following"}
_OPENS_ASIDE = RELATIVES | DETERMINERS | PREPOSITIONS | ADVERBS | {"aged", "formerly", "former", "one"}
_BREAKS = (",", "-", "—", "(", ")")
_BACK = ("he", "she", "they", "it", "him", "her", "them")
_LONGEST_SPEAKER = 12


@dataclass(frozen=True)
class Unit:
    """A whole name or date, or any other token."""

    kind: Kind
    tokens: Tokens

    @property
    def key(self) -> str:
        return self.tokens[0].key if self.kind == "word" else ""

    @property
    def is_past(self) -> bool:
        return self.key.endswith("ed") and self.tokens[0].spelling.islower()


Units = Sequence[Unit]


@dataclass(frozen=True)
class Actor:
    kind: Literal["named", "definite", "we", "pronoun", "unknown"] = "unknown"
    names: tuple[str, ...] = ()
    whole: str = ""  # "Marks and Spencer" may be one name; for "the company", its noun
    start: int = 0


@dataclass(frozen=True)
class Subject:
    phrase: Units
    auxiliaries: frozenset[str]  # of its verb, or of the verb that it is joined to


def units_of(passage: ParsedText, sentence: Tokens) -> list[Unit]:
    spans: dict[int, tuple[Kind, int]] = {name[0].start: ("name", name[-1].end) for name in passage.names}
    spans |= {figure.start: ("figure", figure.end) for figure in passage.figures}
    spans |= {date.start: ("date", date.end) for date in passage.dates}
    units, at = [], 0
    while at < len(sentence):
        kind, end = spans.get(sentence[at].start, ("word", 0))
        size = 1 + sum(token.end <= end for token in sentence[at + 1 : at + 30])
        # A hyphen within a word is no dash.
        is_hyphen = sentence[at].key == "-" and at and sentence[at - 1].end == sentence[at].start
        if not (is_hyphen and sentence[at].spelling == "-") and sentence[at].key not in ('"', "."):
            units.append(Unit(kind, sentence[at : at + size]))
        at += size
    return units


def place_of(units: Units, token: Token) -> int:
    return next(at for at, unit in enumerate(units) if token in unit.tokens)


def subject_of(units: Units, at: int) -> Subject:
    start = at
    while start and _is_in_verb_group(units[start - 1]):
        start -= 1
    auxiliaries = frozenset(unit.key for unit in units[start:at]) & AUXILIARIES
    before = units[:start]
    joint = before[-1].key if before else ""
    if joint in ("and", "but"):
        return _shared_subject(before[:-1], auxiliaries)
    if joint in ("who", "which"):
        return Subject(_antecedent(before[:-1]), auxiliaries)
    return Subject(_head(before), auxiliaries)


def _is_in_verb_group(unit: Unit) -> bool:
    return unit.key in AUXILIARIES | ADVERBS | {"not"} or unit.key.endswith("ly")


def _shared_subject(before: Units, auxiliaries: frozenset[str]) -> Subject:
    """As in "Doyle was arrested in May and charged". No other clause may come between."""
    for at in range(len(before) - 1, 0, -1):
        unit, previous = before[at], before[at - 1]
        if unit.key in RELATIVES | REPORTING | {"that", ";", "saw", "heard"}:
            break
        if unit.is_past or unit.key in AUXILIARIES or (unit.key == "found" and previous.key in BE):
            first = subject_of(before, at)
            return Subject(first.phrase, auxiliaries or first.auxiliaries | {unit.key} & AUXILIARIES)
    return Subject([], auxiliaries)


def _antecedent(before: Units) -> Units:
    """Not "the son of Bert Newton, who", where it may be either."""
    while before and (before[-1].key == "," or before[-1].kind == "figure"):
        before = before[:-1]
    if len(before) == 2 and before[0].key == "the":
        return before
    *earlier, last = _segments(before)
    if len(last) == 1 and earlier and earlier[-1][0].key not in _FRONTED and _is_aside(last, earlier[-1]):
        return []
    clause = _clause(last)
    is_clear = clause and clause[-1].kind == "name" and not any(unit.key in PREPOSITIONS for unit in clause[-4:])
    return clause[-1:] if is_clear else []


def _segments(units: Units) -> list[Units]:
    return [list(part) for is_break, part in groupby(units, lambda unit: unit.key in _BREAKS) if not is_break] or [[]]


def _head(before: Units) -> Units:
    """Without what opens the sentence, or is set off by commas: "In May, Jo Lin, 40, of Leeds,"."""
    segments = _segments(before)
    if not before or before[-1].key not in _BREAKS:
        return _clause(segments[-1])
    while len(segments) > 2 and segments[0][0].key in _FRONTED:
        segments.pop(0)
    while len(segments) > 1 and _is_aside(segments[-1], segments[-2]):
        segments.pop()
    return _clause(segments[-1])


def _is_aside(segment: Units, previous: Units) -> bool:
    if (
        len(segment) == 1 and segment[0].kind == "name"
    ):  # "its director, Jo Lin," but not "a man from Leeds, Yorkshire,"
        keys = {unit.key for unit in previous}
        return not keys & (ROLES | TITLES) or bool(keys & {"from", "in", "near"}) or previous[0].key == "of"
    return segment[0].key in _OPENS_ASIDE | ROLES or segment[0].kind in ("figure", "date")


def _clause(segment: Units) -> Units:
    opening = max((at for at, unit in enumerate(segment) if unit.key in _OPENS_CLAUSE), default=-1)
    if any(unit.key in RELATIVES - {"when"} for unit in segment[: opening + 1]):
        return []
    rest = segment[opening + 1 :]
    if opening > 0 and segment[opening].key == "that" and not (rest and _could_act(rest[0])):
        return []  # "the driver that hit director Jo Lin"
    if rest[1:] and rest[0].key in ("on", "in") and _is_a_day(rest[1]):
        rest = rest[2:]
    while rest and (rest[0].key in ADVERBS | {"and"} or rest[0].kind == "date"):
        rest = rest[1:]
    return rest


def _is_a_day(unit: Unit) -> bool:
    return unit.kind == "date" or unit.key in WEEKDAYS


def _could_act(unit: Unit) -> bool:
    return unit.kind == "name" or unit.key in DETERMINERS | PRONOUNS | TITLES | AUTHORITIES


def object_of(after: Units) -> Units:
    for at, unit in enumerate(after):
        ends = unit.key in PREPOSITIONS | AUXILIARIES | CONTRASTS | RELATIVES | ADVERBS or unit.is_past
        if ends or unit.kind in ("figure", "date") or unit.key in (*_BREAKS, ";", "not", "guilty", "liable", "last"):
            return after[:at]
        if at and unit.key in ("a", "an"):
            return after[:at]
    return after


def actor_of(passage: ParsedText, phrase: Units) -> Actor:
    keys = [unit.key for unit in phrase]
    if len(keys) == 1 and keys[0] in (*_BACK, "we"):
        return Actor("we" if keys[0] == "we" else "pronoun", whole=keys[0], start=phrase[0].tokens[0].start)
    if len(keys) == 2 and keys[0] == "the" and keys[1].isalpha():
        return Actor("definite", whole=keys[1], start=phrase[0].tokens[0].start)
    parts = [list(part) for is_and, part in groupby(phrase, lambda unit: unit.key == "and") if not is_and]
    names = [_name(passage, part) for part in parts]
    if not names or not all(names):
        return Actor()
    whole = passage.text[parts[0][-1].tokens[0].start : phrase[-1].tokens[-1].end]
    return Actor("named", tuple(names), " ".join(whole.split()))


def _name(passage: ParsedText, part: Units) -> str:
    """The name that ends a phrase, after nothing but a role: not the employer in "a director of Acme"."""
    *modifiers, last = part
    keys = [unit.key for unit in modifiers]
    if last.kind != "name" or is_possessive(last.tokens[-1]) or any(token.key in AUTHORITIES for token in last.tokens):
        return ""
    is_clause = any(unit.is_past or unit.key in PREPOSITIONS | AUXILIARIES | RELATIVES for unit in modifiers)
    if is_clause or (keys not in ([], ["the"]) and keys[-1] not in ROLES | TITLES and keys[-1][:-1] not in ROLES):
        return ""
    tokens = last.tokens
    for at, (token, following) in enumerate(pairwise(tokens), 1):
        if following.key == "of" and token.key not in INSTITUTIONS:  # "Jo Lin of Acme"
            tokens = tokens[:at] if at > 1 else []
            break
    spelled = passage.text[tokens[0].start : tokens[-1].end] if tokens else ""
    is_ordinary = len(tokens) == 1 and (spelled not in find_names(passage.text) or tokens[0].key in ROLES)
    return "" if is_ordinary else " ".join(spelled.split())


def represented(passage: ParsedText, phrase: Units) -> Actor:
    """Whoever speaks, or is spoken for: "a lawyer for Acme", "the company's spokesman"."""
    at = next((at for at, unit in enumerate(phrase) if unit.key in REPRESENTATIVES), None)
    if at is None:
        return actor_of(passage, phrase)
    if phrase[at + 1 :] and phrase[at + 1].key in ("for", "representing"):
        return actor_of(passage, phrase[at + 2 :])
    if at and phrase[at - 1].kind == "name":
        return owner_of(passage, phrase[at - 1])
    if at == 1 and phrase[0].key in ("his", "her"):
        return Actor("pronoun", start=phrase[0].tokens[0].start)
    noun = phrase[at - 1].key.removesuffix("'s") if at == 2 else ""
    return Actor("definite", whole=noun, start=phrase[0].tokens[0].start) if noun else Actor()


def owner_of(passage: ParsedText, name: Unit) -> Actor:
    spelled = passage.text[name.tokens[0].start : name.tokens[-1].end - 2 * is_possessive(name.tokens[-1])]
    return Actor("named", (" ".join(spelled.split()),))


def spelled(passage: ParsedText, phrase: Units) -> str:
    """A noun phrase as the quote has it, or nothing if it may be more than that."""
    if len(phrase) > 2 and phrase[-2].key in ("on", "in") and _is_a_day(phrase[-1]):
        phrase = phrase[:-2]
    if not phrase or phrase[0].is_past or not any(token.is_content for unit in phrase for token in unit.tokens):
        return ""
    is_clause = any(unit.key in AUXILIARIES | RELATIVES | {*_BACK[:-2], "them", "us", "i", "we"} for unit in phrase)
    has_verb = any(unit.is_past and before.key not in DETERMINERS for before, unit in pairwise(phrase))
    if is_clause or has_verb or len(phrase) > _LONGEST_SPEAKER or phrase[-1].key in DETERMINERS:
        return ""
    return passage.text[phrase[0].tokens[0].start : phrase[-1].tokens[-1].end]
