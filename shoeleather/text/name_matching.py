"""Whether two names are one party's, as a grade, and where a text gives a name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from shoeleather.text.lexicon import (
    ABBREVIATIONS,
    DISTINGUISHING,
    GENERATIONS,
    HONORIFICS,
    INITIALISMS,
    INSTITUTIONS,
    LEADING_FORM,
    LEGAL_FORM,
    LEGAL_FORMS,
    OF_A_RELATIVE,
    PARTICLES,
    SAME_NAME,
    any_of,
)
from shoeleather.text.terms import STOP_WORDS, search_spelling, stem_of, without_legal_form
from shoeleather.text.tokens import UNSPACED, fold

_LETTERS = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])++"
_WORD = re.compile(rf"(U\.[SK]\b(?:\.A\b)?|[&{UNSPACED}]|{_LETTERS}(?:['’‘`](?![sS]\b){_LETTERS})*+)(['’][sS]\b)?")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_FILLERS = frozenset(("the", "and", "of", "for"))
_OF_ORGANISATIONS = INSTITUTIONS - {"king", "hall", "church", "prince", "duke", "earl", "queen"}  # surnames too
_GENERATION = rf",? (?=[A-Z])(?i:{any_of(GENERATIONS)})\b"
_LAST_GENERATION = re.compile(rf"(?<=\w){_GENERATION}\.?$", re.IGNORECASE)
_ENDING = re.compile(
    rf"(?:(?:,| &| and)?\s(?=[A-Z]|plc|ltd|inc\b|llc)(?i:{LEGAL_FORM})(?![\w-])(?:\.(?=,| [a-z(]))?)*(?:{_GENERATION})?"
)
_LEADING_FORM = re.compile(rf"{LEADING_FORM}\.? (?=\W*\w)", re.IGNORECASE)
_FORM = re.compile(rf"\b{LEGAL_FORM}\b", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"(?:[^\S\n]|\n(?!\n)|[.,+/!\"“”«»‐‑–-])*")
_MOST_MIDDLE_NAMES = 2
_SHORTEST_JOINED = 7  # letters: "Wal-Mart" is "Walmart", but "Li Na" is not "Lina"


class Grade(IntEnum):
    """How surely two names are one party's. A caller asks for the least that it can accept."""

    DIFFERENT = 0
    """Acme Mining and Acme Mines."""
    NAMESAKE = 1
    """One name, with a detail that shows two people: another middle name, Jr. and Sr., or Mr and Mrs."""
    ALIKE = 2
    """One has every word of the other, but may be another's: Acme Ltd and Acme Inc, or Acme and Acme Holdings."""
    SHORT = 3
    """One is a usual short form of the other: its first words, a surname, initials, or no middle name."""
    FULL = 4
    """Only a legal form, title or middle initial is left out, or the words are spaced in another way."""
    SAME = 5
    """Only the spelling differs: case, accents, stops, "&", "Ltd" for "Limited", or "SURNAME, Given"."""


@dataclass(frozen=True, slots=True)
class _Word:
    key: str  # without case or accents
    spellings: frozenset[str]  # Müller may be written Muller or Mueller
    loose: str  # what search takes it for, which Muller and Mueller share, as do the cases of a Russian name


class _Placed(NamedTuple):
    found: re.Match[str]
    word: _Word


@dataclass(frozen=True)
class Name:
    """A name in its parts, as `read_name` gives it."""

    words: tuple[_Word, ...]
    """Those that tell it from others, with a given name first."""
    forms: frozenset[str]
    title: str
    generation: str
    written: tuple[str, ...]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(word.key for word in self.words)

    @property
    def is_organisation(self) -> bool:
        return bool(self.forms) or not _OF_ORGANISATIONS.isdisjoint(self.keys)


@dataclass(frozen=True)
class NameMention:
    start: int
    end: int
    grade: Grade


@lru_cache(maxsize=50_000)
def _read_word(spelling: str, possessive: str) -> tuple[_Word, ...]:
    if in_full := INITIALISMS.get(spelling.replace(".", "")):
        return tuple(word for part in in_full.split() for word in _read_word(part, ""))
    letters = re.sub("['’‘`ʼʻ]", "", normalize("NFC", spelling)).lower()
    key = SAME_NAME.get(fold(letters), fold(letters))
    spellings = {key, fold(letters.translate(_SPELLED_OUT)), key + possessive[1:].lower()}
    return (_Word(key, frozenset(spellings), search_spelling(key) if key.isascii() else stem_of(key)),) if key else ()


def _read_words(text: str) -> list[_Word]:
    return [word for found in _WORD.findall(text) for word in _read_word(*found)]


@lru_cache(maxsize=20_000)
def read_name(text: str) -> Name:
    text = " ".join(text.split())
    rest = without_legal_form(text)
    forms = _FORM.findall(text[len(rest) :])
    if leading := _LEADING_FORM.match(rest):
        rest, forms = rest[leading.end() :], [*forms, *_FORM.findall(leading[0])]
    generation = ""
    if found := _LAST_GENERATION.search(rest):
        rest, generation = rest[: found.start()], GENERATIONS[found[0].strip(", .").lower()]
    words = _read_words(rest)
    if rest.count(",") == 1 and not forms and not any(word.key in _FILLERS | _OF_ORGANISATIONS for word in words):
        words = _read_words(" ".join(reversed(rest.split(","))))
    title = ""
    while len(words) > 1 and words[0].key in HONORIFICS and not forms:
        title = words.pop(0).key
    telling = [word for word in words if word.key not in _FILLERS] or words
    kinds = frozenset(LEGAL_FORMS.get(form.lower(), form.lower()) for form in forms)
    return Name(tuple(telling), kinds, title, generation, tuple(word.key for word in _read_words(text)))


def compare_names(first: str | Name, second: str | Name) -> Grade:
    """Grades how surely two names are one party's.

    The order of the two does not matter. No word is stemmed, and no misspelling or nickname is followed.
    """
    ours, theirs = (read_name(name) if isinstance(name, str) else name for name in (first, second))
    if not ours.words or not theirs.words:
        return Grade.DIFFERENT
    if ours.written == theirs.written:
        return Grade.SAME
    short, long = sorted((ours, theirs), key=lambda name: len(name.words))
    grade = _compare_words(short, long)
    return grade and min(grade, _compare_details(ours, theirs))


def _compare_details(ours: Name, theirs: Name) -> Grade:
    titles = {ours.title, theirs.title}
    if "mr" in titles and titles & {"mrs", "ms", "miss"}:
        return Grade.NAMESAKE
    if ours.generation != theirs.generation:
        return Grade.NAMESAKE if ours.generation and theirs.generation else Grade.ALIKE
    forms = [name.forms - {"company"} for name in (ours, theirs)]  # any company may be called one
    if not (forms[0] <= forms[1] or forms[1] <= forms[0]):
        return Grade.ALIKE
    return Grade.SAME if ours.forms == theirs.forms and len(titles) == 1 else Grade.FULL


def _compare_words(short: Name, long: Name) -> Grade:
    few, many = short.words, long.words
    if _are_same(few, many):
        return Grade.SAME
    joined = "".join(short.keys)
    if joined == "".join(long.keys) and (len(joined) >= _SHORTEST_JOINED or len(many[0].key) == 1):
        return Grade.FULL
    if not (OF_A_RELATIVE | DISTINGUISHING) & (set(long.keys) ^ set(short.keys)):
        if len(few) > 1 and not (short.is_organisation or long.is_organisation) and (grade := _as_people(few, many)):
            return grade
        # Doyle Ltd is neither Doyle Haulage Ltd nor Marek Doyle, and a company's name ends in its trade.
        is_end = not long.forms and _are_same(few, many[-len(few) :])
        is_acronym = len(many) > 1 and short.keys == ("".join(key[0] for key in long.keys),)
        if not short.forms and (is_end or is_acronym or _are_same(few, many[: len(few)])):
            return Grade.SHORT
    is_alike = _has_every_word(many, few) or (len(few) == len(many) and _has_every_word(few, many))
    return Grade.ALIKE if is_alike else Grade.DIFFERENT


def _as_people(few: Sequence[_Word], many: Sequence[_Word]) -> Grade:
    """Compares a given name, middle names and a surname, of which all but the last may be initials."""
    if not _are_same(few[-1:], many[-1:]) or not _may_stand_for(few[0], many[0]):
        return Grade.DIFFERENT
    is_given_in_full = _are_same(few[:1], many[:1]) and len(few[0].key) > 1
    ours, theirs = few[1:-1], many[1:-1]
    if len(theirs) > len(ours) + _MOST_MIDDLE_NAMES:
        return Grade.DIFFERENT
    remaining = iter(theirs)
    if not all(any(_may_stand_for(word, other) for other in remaining) for word in ours):
        return Grade.NAMESAKE if is_given_in_full else Grade.DIFFERENT
    is_whole = len(ours) == len(theirs) or all(len(word.key) == 1 for word in theirs)
    return Grade.FULL if is_given_in_full and is_whole else Grade.SHORT


def _are_same(ours: Sequence[_Word], theirs: Sequence[_Word]) -> bool:
    return len(ours) == len(theirs) and all(a.spellings & b.spellings for a, b in zip(ours, theirs, strict=True))


def _may_stand_for(one: _Word, other: _Word) -> bool:
    is_initial = one.key == other.key[0] or other.key == one.key[0]
    return bool(one.spellings & other.spellings) or (is_initial and one.key[0].isalpha())


def _has_every_word(words: Sequence[_Word], wanted: Sequence[_Word]) -> bool:
    """Muller counts for Mueller only beside another word of the name, for Gust is not Guest."""
    spellings, loose = {one for word in words for one in word.spellings}, {word.loose for word in words}
    return all(
        word.spellings & spellings or (word.loose in loose and (len(wanted) > 1 or not word.key.isascii()))
        for word in wanted
    )


def has_name(text: str, name: str) -> bool:
    """Says whether the text has every word of the name but a legal form or title, in any order and any spelling."""
    wanted = read_name(name).words
    return _has_every_word(_read_words(text), [word for word in wanted if word.key not in STOP_WORDS] or wanted)


def says_no_more(name: str, known: str) -> bool:
    """Says whether the name is the known one or a short form of it, and adds no word, initial or legal form."""
    ours, theirs = read_name(name), read_name(known)
    letters = [sum(len(min(word.spellings, key=len)) > 1 for word in one.words) for one in (ours, theirs)]
    is_shorter = len(ours.words) <= len(theirs.words) and letters[0] <= letters[1] and ours.forms <= theirs.forms
    is_acronym = len(ours.words) < len(theirs.words) and not has_name(known, name) and len(ours.words) == 1
    return is_shorter and not is_acronym and compare_names(ours, theirs) >= Grade.SHORT


def name_key(name: str) -> str:
    """Returns what the spellings of a name share, with or without a legal form, for filing things under it."""
    read = read_name(name)
    keys = map(search_spelling, read.keys) if len(read.words) > 1 else (max(w.spellings, key=len) for w in read.words)
    return " ".join([*keys, read.generation]).strip()


def find_mentions(name: str, text: str, initials: bool = False) -> Iterator[NameMention]:
    """Finds each place that gives the name in full, in any case, or with `initials` as "J. Marsh".

    It may stand within a longer name. For short forms, compare the names that `find_names` gives.
    """
    wanted = read_name(name)
    if not wanted.words:
        return
    placed = [_Placed(found, word) for found in _WORD.finditer(text) for word in _read_word(found[1], found[2] or "")]
    joined, until = "".join(wanted.keys), 0
    for at, (found, word) in enumerate(placed):
        is_first = _is_like(word, wanted.words[0]) or (initials and found[0] == joined[0].upper())
        is_last = _is_like(word, wanted.words[-1])
        if found.start() < until or not (is_first or is_last or joined.startswith(word.key)):
            continue
        run = _unbroken(placed[at : at + len(wanted.written) + _MOST_MIDDLE_NAMES + 1], wanted)
        # "Grace Lin, Jo Smith" does not name Jo Lin.
        is_turned = is_last and not (at and placed[at - 1].found[0].istitle() and _gap(*placed[at - 1 : at + 1]) == " ")
        sizes = (size for size in range(1, len(run) + 1) if _may_spell(run[:size], wanted, is_first, is_turned))
        ends = [_end_of(run[size - 1], wanted) for size in sizes]
        graded = [NameMention(found.start(), end, compare_names(wanted, text[found.start() : end])) for end in ends]
        if (best := max(graded, key=lambda mention: mention.grade, default=None)) and best.grade:
            until = best.end
            yield best


def _is_like(one: _Word, other: _Word) -> bool:
    return one.loose == other.loose or not one.spellings.isdisjoint(other.spellings)


def _gap(before: _Placed, after: _Placed) -> str:
    return before.found.string[before.found.end() : after.found.start()]


def _unbroken(run: Sequence[_Placed], wanted: Name) -> list[_Placed]:
    """The words up to the end of a sentence or paragraph, less any "and" or "of" that the name may have."""
    has_fillers = wanted.is_organisation or len(wanted.written) > len(wanted.words)
    kept = [run[0]]
    for before, after in pairwise(run):
        is_abbreviated = len(before.word.key) == 1 or before.found[0].lower() in ABBREVIATIONS or "." in before.found[0]
        gap = _gap(before, after)
        if not _BETWEEN_WORDS.fullmatch(gap) or (re.search(r"\.\W", gap) and not is_abbreviated):
            break
        if not (has_fillers and after.word.key in _FILLERS and after.word not in wanted.words):
            kept.append(after)
    return kept


def _may_spell(run: Sequence[_Placed], wanted: Name, is_first: bool, is_turned: bool) -> bool:
    """Says whether the words are the name's in other spacing, turned round, or with other middle names."""
    words = [one.word for one in run]
    if "".join(word.key for word in words) == "".join(wanted.keys):
        return True
    if (is_first or is_turned) and len(words) == len(wanted.words) and _has_every_word(words, wanted.words):
        return True
    if wanted.is_organisation or len(wanted.words) < 2 or len(words) < 2 or run[0].found[0].islower():
        return False
    if is_turned and len(run) == 2 and _is_like(words[1], wanted.words[0]):
        return "," in _gap(*run)
    text = run[0].found.string[run[0].found.start() : run[-1].found.end()]
    are_middle_names = all(not one.found[0].islower() or one.word.key in PARTICLES for one in run[1:-1])
    is_list = bool(re.search(r"[,&/]|\band\b", text))
    return is_first and _is_like(words[-1], wanted.words[-1]) and are_middle_names and not is_list


def _end_of(last: _Placed, wanted: Name) -> int:
    """A mention takes in a legal form or a Jr., and a possessive only if that is part of the name."""
    end = last.found.end() if f"{last.word.key}s" in wanted.words[-1].spellings else last.found.end(1)
    ending = _ENDING.match(last.found.string, end)
    return ending.end() if ending else end
