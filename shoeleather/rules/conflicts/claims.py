"""Read a quote once, into the claims that can be compared with another's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from shoeleather.rules.conflicts import lexicon
from shoeleather.rules.conflicts.clauses import Tokens, sentences_of, split_attribution, split_clauses, without_brackets
from shoeleather.rules.conflicts.parties import Setting, party_of, setting_of
from shoeleather.rules.conflicts.referents import company_meant
from shoeleather.rules.conflicts.said import Said
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import (
    ALLEGATION,
    ATTRIBUTION,
    DENIALS,
    HEDGES,
    NEGATORS,
    NOT_NEGATIONS,
    PLAIN_NEGATORS,
    PREPOSITIONS,
    RELATIVES,
    any_of,
)
from shoeleather.text.name_matching import Name
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, stem

# Several times any real quote or clause; the limits keep the work linear.
LONGEST_QUOTE = 3000
_LONGEST_CLAUSE = 90

CORE = "core"
_SLOTS = {"by": CORE, "at": "in", "near": "in", "across": "in", "over": "for", "after": "for", "during": "for"}
_STAND_IN = re.compile(rf"\b(?:the {any_of(lexicon.STAND_INS)}|{any_of(lexicon.SELF)})\b", re.IGNORECASE)
_NO_DOUBT = (ATTRIBUTION, "estimate", "association")


@dataclass(frozen=True, slots=True)
class Item:
    """A word, name, figure, date or mark of a clause."""

    key: str  # a word's concept; a function word or mark as it is; otherwise empty
    spelling: str
    slot: str  # the preposition that it follows
    is_word: bool = False
    party: Name | None = None
    figure: Figure | None = None
    date: Date | None = None


@dataclass(eq=False)
class Claim:
    said: Said
    items: list[Item] = field(default_factory=list)
    implied: list[Name] = field(default_factory=list)  # named by the title, the speaker or the rest of the quote
    outer_dates: list[Date] = field(default_factory=list)  # those of the sentence's first clause
    negations: int = 0
    doubts: set[str] = field(default_factory=set)  # kinds of hedge
    is_alleged: bool = False  # or denied
    is_attributed: bool = False
    keys: frozenset[str] = frozenset()  # every token, as it is


@cache
def _concepts_by_stem() -> dict[str, str]:
    return {stem(word): name for word, name in lexicon.CONCEPTS.items() if word not in lexicon.ONLY_AS_SPELLED}


def concept(word: str) -> str:
    """What a word shares with its other forms and with the words that reports use in its place."""
    if word == "found":
        return "find"
    return lexicon.CONCEPTS.get(word) or _concepts_by_stem().get(stem(word), stem(word))


@lru_cache(maxsize=2000)
def passage_of(text: str) -> ParsedText:
    return ParsedText([text[:LONGEST_QUOTE]])


@lru_cache(maxsize=2000)
def read_claims(said: Said, subjects: tuple[str, ...]) -> list[Claim]:
    setting = setting_of(said.title, subjects)
    if said.before and said.organisations and _STAND_IN.search(said.text) and not company_meant(said):
        setting = replace(setting, stand_in=(), titled=())
    return list(_read_record(said, setting) if said.is_record else _read_prose(said, said.text, setting))


def _read_record(said: Said, setting: Setting) -> Iterator[Claim]:
    """Each field is a claim about whoever the first names. A label that repeats belongs to nobody for certain."""
    fields = [line.partition(":") for line in said.text[:LONGEST_QUOTE].splitlines() if "|" not in line]
    labels = Counter(label for label, _, _ in fields)
    owner = _parties(passage_of(fields[0][2]))[:1] if fields else []
    for label, _, value in fields:
        if value.strip() and labels[label] == 1:
            for claim in _read_prose(said, f"{label.lower().strip('-*• ')} {value.strip('* ')}", setting):
                claim.items[:0] = [Item("", "", CORE, party=party) for party in owner or setting.stand_in]
                yield claim


def _read_prose(said: Said, text: str, setting: Setting) -> Iterator[Claim]:
    passage = passage_of(text)
    starts = _items_by_start(passage)
    everyone = [*_parties(passage), *setting.titled]
    topic: Sequence[Name] = setting.stand_in
    for sentence in sentences_of(passage):
        speaker, rest = split_attribution(without_brackets(sentence))
        first: Claim | None = None
        speakers = [party for token in speaker if (party := starts.get(token.start, _NOTHING)[1].party)]
        if speakers and (not setting.subjects or setting.is_subject(speakers[0])):
            topic = speakers[:1]
        for clause in split_clauses(rest):
            if len(clause) > _LONGEST_CLAUSE:
                continue
            claim = Claim(said, implied=everyone, is_attributed=bool(speaker))
            claim.keys = frozenset(token.key for token in (*clause, *speaker))
            claim.items = list(_read_items(clause, starts, topic))
            _read_stance(claim, clause, speaker, sentence)
            if first:
                _inherit(claim, first, clause, starts, rest)
            first = first or claim
            leading = next((item for item in claim.items if item.party or item.is_word), None)
            if claim is first and leading and leading.party and leading.slot == CORE:
                topic = [leading.party]
            yield claim


def _parties(passage: ParsedText) -> list[Name]:
    return [party_of(name, passage.text) for name in passage.names]


_NOTHING = (0, Item("", "", ""))


def _items_by_start(passage: ParsedText) -> dict[int, tuple[int, Item]]:
    """Each name, figure and date, with the offset at which it ends."""
    found = {}
    for name in passage.names:
        if len(name) > 1 or name[0].key not in lexicon.CONCEPTS:
            spelling = passage.text[name[0].start : name[-1].end]
            found[name[0].start] = name[-1].end, Item("", spelling, "", party=party_of(name, passage.text))
    for figure in passage.figures:
        found[figure.start] = figure.end, Item("", figure.spelling, "", figure=figure)
    for date in passage.dates:
        found[date.start] = date.end, Item("", date.spelling, "", date=date)
    return found


def _read_items(clause: Tokens, starts: dict[int, tuple[int, Item]], topic: Sequence[Name]) -> Iterator[Item]:
    keys = [token.key for token in clause]
    slot, until = CORE, 0
    for at, token in enumerate(clause):
        if token.start < until:
            continue
        phrase = next((p for size in (3, 2) if (p := tuple(keys[at : at + size])) in lexicon.PHRASES), None)
        if phrase:
            until = clause[at + len(phrase) - 1].end
            if name := lexicon.PHRASES[phrase]:
                yield Item(name, " ".join(phrase).replace(" - ", "-"), slot, is_word=True)
        elif token.start in starts:
            until, item = starts[token.start]
            yield Item("", item.spelling, slot, party=item.party, figure=item.figure, date=item.date)
            slot = CORE if item.date else slot
        elif token.key in lexicon.SELF or (token.key in lexicon.STAND_INS and keys[at - 1] in ("the", "our")):
            yield from (Item("", "", slot, party=party) for party in topic)
        elif _is_telling(token):
            yield Item(concept(token.key), token.spelling, slot, is_word=True)
        else:
            if token.key == "," or (token.key in PREPOSITIONS and token.key != "of"):
                slot = CORE if token.key == "," else _SLOTS.get(token.key, token.key)
            yield Item(token.key, token.spelling, slot)


def _is_telling(token: Token) -> bool:
    is_light = token.key in lexicon.LIGHT or token.key in lexicon.STAND_INS
    return token.is_content and not is_light and not _is_negator(token.key)


def _is_negator(key: str) -> bool:
    return key in PLAIN_NEGATORS or key.endswith("n't")


def _read_stance(claim: Claim, clause: Tokens, speaker: Tokens, sentence: Tokens) -> None:
    bounds = [item.figure for item in claim.items if item.figure]
    tokens = [t for t in (*speaker, *clause) if not any(bound.start <= t.start < bound.end for bound in bounds)]
    for token, following in zip(tokens, [*(token.key for token in tokens[1:]), ""], strict=False):
        if token.spelling.istitle() and (token is not sentence[0] or token.key in ("may", "will")):
            continue
        pair = f"{token.key} {following}"
        hedge = HEDGES.get(pair) or HEDGES.get(token.key)
        if token.key in DENIALS or hedge == ALLEGATION:
            claim.is_alleged = True
        elif hedge and hedge not in _NO_DOUBT:
            claim.doubts.add(hedge)
        elif _is_negator(token.key) and token in speaker:
            claim.doubts.add("unsaid")
        elif pair in ("failed to", "yet to") or (_is_negator(token.key) and pair not in NOT_NEGATIONS):
            claim.negations += token.key != "nor"
        elif (token.key in NEGATORS or pair in NEGATORS) and concept(token.key) != "reject":
            claim.doubts.add("negative")
    if sentence[-1].key == "?":
        claim.doubts.add("question")


def _inherit(claim: Claim, first: Claim, clause: Tokens, starts: dict[int, tuple[int, Item]], rest: Tokens) -> None:
    """A later clause is about the name before its "which", or else about what the sentence began with."""
    claim.outer_dates = [item.date for item in first.items if item.date]
    claim.is_alleged |= first.is_alleged
    if clause[0].key in RELATIVES:
        end = rest[rest.index(clause[0]) - 2].end
        owners = [item.party for until, item in starts.values() if until == end and item.party]
    elif clause[1:] and not any(item.party or item.is_word for item in claim.items[:2]) and clause[1].key != "the":
        owners = [item.party for item in first.items if item.party and item.slot == CORE][:1]
    else:
        owners = []
    claim.items[:0] = [Item("", "", CORE, party=party) for party in owners]
