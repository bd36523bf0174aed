"""Reads a quote once, into the claims that can be compared with another's: one for each clause."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from shoeleather.rules.concepts import (
    CONCEPTS,
    LIGHT,
    PHRASES,
    REPORTING,
    REPORTING_WITH_THAT,
    SELF,
    STAND_INS,
    concept,
)
from shoeleather.rules.quotes import (
    LONGEST_QUOTE,
    QuoteInContext,
    Tokens,
    company_meant,
    is_among,
    passage_of,
    sentence_tokens,
)
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.lexicon import (
    ALLEGATION,
    ATTRIBUTION,
    AUXILIARIES,
    CONTRASTS,
    DENIALS,
    HEDGES,
    NEGATORS,
    NOT_NEGATIONS,
    PLAIN_NEGATORS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    any_of,
)
from shoeleather.text.name_matching import Name, has_name, read_name
from shoeleather.text.names import name_runs, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, tidy, tokenise

_LONGEST_TITLE = 200

_LONGEST_CLAUSE = 90

CORE = "core"
_SLOTS = {"by": CORE, "at": "in", "near": "in", "across": "in", "over": "for", "after": "for", "during": "for"}
_STAND_IN = re.compile(rf"\b(?:the {any_of(STAND_INS)}|{any_of(SELF)})\b", re.IGNORECASE)
_NO_DOUBT = (ATTRIBUTION, "estimate", "association")

_LONGEST_TAG = 10  # tokens in ", a spokesman for the company said"


@dataclass(frozen=True)
class Setting:
    subjects: tuple[Name, ...]
    titled: tuple[Name, ...]  # the names in the source's title
    stand_in: tuple[Name, ...]  # who "the company" is until the quote names another

    def is_subject(self, party: Name) -> bool:
        return is_among(party, self.subjects)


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
class QuotedClaim:
    quote: QuoteInContext
    items: list[Item] = field(default_factory=list)
    implied: list[Name] = field(default_factory=list)  # named by the title, the speaker or the rest of the quote
    outer_dates: list[Date] = field(default_factory=list)  # those of the sentence's first clause
    negations: int = 0
    doubts: set[str] = field(default_factory=set)  # kinds of hedge
    is_alleged: bool = False  # or denied
    is_attributed: bool = False
    keys: frozenset[str] = frozenset()  # every token, as it is


_NOTHING = (0, Item("", "", ""))


@lru_cache(maxsize=2000)
def read_claims(quote: QuoteInContext, subjects: tuple[str, ...]) -> list[QuotedClaim]:
    setting = _setting_of(quote.title, subjects)
    if quote.before and quote.organisations and _STAND_IN.search(quote.text) and not company_meant(quote):
        setting = replace(setting, stand_in=(), titled=())
    return list(_read_record(quote, setting) if quote.is_record else _read_prose(quote, quote.scaled_text, setting))


def _party_of(name: Sequence[Token], text: str) -> Name:
    return read_name(spell(name, text))


@lru_cache(maxsize=2000)
def _setting_of(title: str, subjects: tuple[str, ...]) -> Setting:
    known = tuple(name for name in map(read_name, subjects) if name.words)
    title = tidy(title[:_LONGEST_TITLE])
    tokens = tokenise(title)
    names = list(name_runs(title, tokens))
    titled = tuple(_party_of(name, title) for name in names)
    named = [subject for subject in known if has_name(title, subject.keys[0])]
    companies = [name for name in titled if name.forms]
    # A title that is only a name, as an encyclopedia's is, says what its page is about.
    whole = [titled[0] for name in names[:1] if title[name[-1].end :].lstrip()[:1] in ("", "(", ",")]
    is_topic = whole and names[0][0].start <= len("The ") and not known
    return Setting(known, titled, tuple((named or companies or (whole if is_topic else known))[:1]))


def _read_record(quote: QuoteInContext, setting: Setting) -> Iterator[QuotedClaim]:
    """Each field is a claim about whoever the first names. A label that repeats belongs to nobody for certain."""
    fields = [line.partition(":") for line in quote.text[:LONGEST_QUOTE].splitlines() if "|" not in line]
    labels = Counter(label for label, _, _ in fields)
    owner = _parties(passage_of(fields[0][2]))[:1] if fields else []
    for label, _, value in fields:
        if value.strip() and labels[label] == 1:
            for claim in _read_prose(quote, f"{label.lower().strip('-*• ')} {value.strip('* ')}", setting):
                claim.items[:0] = [Item("", "", CORE, party=party) for party in owner or setting.stand_in]
                yield claim


def _read_prose(quote: QuoteInContext, text: str, setting: Setting) -> Iterator[QuotedClaim]:
    passage = passage_of(text)
    starts = _items_by_start(passage)
    everyone = [*_parties(passage), *setting.titled]
    topic: Sequence[Name] = setting.stand_in
    for sentence in sentence_tokens(passage):
        speaker, rest = _split_attribution(_without_brackets(sentence))
        first: QuotedClaim | None = None
        speakers = [party for token in speaker if (party := starts.get(token.start, _NOTHING)[1].party)]
        if speakers and (not setting.subjects or setting.is_subject(speakers[0])):
            topic = speakers[:1]
        for clause in _split_clauses(rest):
            if len(clause) > _LONGEST_CLAUSE:
                continue
            claim = QuotedClaim(quote, implied=everyone, is_attributed=bool(speaker))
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
    return [_party_of(name, passage.text) for name in passage.names]


def _items_by_start(passage: ParsedText) -> dict[int, tuple[int, Item]]:
    """Each name, figure and date, with the offset at which it ends."""
    found = {}
    for name in passage.names:
        if len(name) > 1 or name[0].key not in CONCEPTS:
            spelling = passage.text[name[0].start : name[-1].end]
            found[name[0].start] = name[-1].end, Item("", spelling, "", party=_party_of(name, passage.text))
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
        phrase = next((p for size in (3, 2) if (p := tuple(keys[at : at + size])) in PHRASES), None)
        if phrase:
            until = clause[at + len(phrase) - 1].end
            if name := PHRASES[phrase]:
                yield Item(name, " ".join(phrase).replace(" - ", "-"), slot, is_word=True)
        elif token.start in starts:
            until, item = starts[token.start]
            yield Item("", item.spelling, slot, party=item.party, figure=item.figure, date=item.date)
            slot = CORE if item.date else slot
        elif token.key in SELF or (token.key in STAND_INS and keys[at - 1] in ("the", "our")):
            yield from (Item("", "", slot, party=party) for party in topic)
        elif _is_telling(token):
            yield Item(concept(token.key), token.spelling, slot, is_word=True)
        else:
            if token.key == "," or (token.key in PREPOSITIONS and token.key != "of"):
                slot = CORE if token.key == "," else _SLOTS.get(token.key, token.key)
            yield Item(token.key, token.spelling, slot)


def _is_telling(token: Token) -> bool:
    is_light = token.key in LIGHT or token.key in STAND_INS
    return token.is_content and not is_light and not _is_negator(token.key)


def _is_negator(key: str) -> bool:
    return key in PLAIN_NEGATORS or key.endswith("n't")


def _read_stance(claim: QuotedClaim, clause: Tokens, speaker: Tokens, sentence: Tokens) -> None:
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


def _inherit(
    claim: QuotedClaim, first: QuotedClaim, clause: Tokens, starts: dict[int, tuple[int, Item]], rest: Tokens
) -> None:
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


def _without_brackets(tokens: Tokens) -> list[Token]:
    """Brackets hold last year's figure, a conversion or a gloss."""
    kept, depth = [], 0
    for token in tokens:
        depth += token.key in ("(", "[")
        if not depth:
            kept.append(token)
        depth -= bool(depth) and token.key in (")", "]")
    return kept


def _split_attribution(sentence: Tokens) -> tuple[Tokens, Tokens]:
    """The words that say who speaks, and what is said."""
    keys = [token.key for token in sentence]
    commas = [at for at, key in enumerate(keys) if key == ","]
    for at, key in enumerate(keys):
        before = max((comma for comma in commas if comma < at), default=0)
        following = keys[at + 1 : at + 7]
        if key == "according" and following[:1] == ["to"]:
            end = min((comma for comma in commas if comma > at), default=len(keys) - 1) + 1
            return sentence[at:end], [*sentence[:at], *sentence[end:]]
        if not sentence[at].spelling.islower() or (key not in REPORTING and key not in REPORTING_WITH_THAT):
            continue
        ends = not any(token.is_word for token in sentence[at + 1 :])
        if before and at - before <= _LONGEST_TAG and (ends or (key in ("said", "says") and _opens_tag(keys, at))):
            return sentence[before:], sentence[:before]
        if "that" in following and (key in REPORTING or following[0] in ("that", "on", "in")):
            end = at + following.index("that") + 2
            return sentence[:end], sentence[end:]
        if at and not ends and key in ("said", "says", "say", "insisted", "insists"):
            return sentence[: at + 1], sentence[at + 1 :]
    return [], sentence


def _opens_tag(keys: list[str], at: int) -> bool:
    return keys[at - 1] == '"' or (keys[at - 1] == "," and '"' in keys[:at])


def _split_clauses(tokens: Tokens) -> Iterator[list[Token]]:
    """Main clauses, each followed by the relative clauses that interrupt it. These open with their pronoun."""
    main: list[Token] = []
    asides: list[list[Token]] = []
    current = main
    for at, token in enumerate(tokens):
        previous = tokens[at - 1].key if at else ""
        following = tokens[at + 1].key if at + 1 < len(tokens) else ""
        if token.key in RELATIVES and previous == ",":
            asides.append(current := [])
        elif current is not main and token.key == ",":
            current = main
        elif main and _starts_clause(previous, token.key, following):
            yield from (main, *asides)
            current, asides = [], []
            main = current
        current.append(token)
    yield from filter(None, (main, *asides))


def _starts_clause(previous: str, key: str, following: str) -> bool:
    if key == "and":
        return following in AUXILIARIES or following in PRONOUNS or (previous == "," and following == "the")
    if key == "as":
        return previous == "," and following not in ("of", "at")
    return key == ";" or (key in CONTRASTS and following != ",")
