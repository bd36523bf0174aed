"""Chooses which answers a report states, and how much each weighs. The rest go to its appendix."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from shoeleather.text.sentences import Sentence
from tasks.answer.candidates import Candidate, Candidates
from tasks.answer.evidence import Excerpt
from tasks.answer.library import Library
from tasks.answer.salience import Salience
from tasks.answer.topics import GRAVEST, RED_FLAG, Match

WORDS_A_FINDING = 220  # times the depth's findings: what a report may quote, before its key facts and the replies
LEADS = 3
GRAVEST_CREDIT = 1.5  # a conviction or a bankruptcy comes with no sum, and must not lose to one
SAME_AMOUNT = 0.02
LASTING = 4  # the seriousness from which a matter does not go out of date, and each new sum is a new matter

# What an answer loses, so that a report tells many things before it tells one thing often.
REPEAT_COST = 2.4  # for each earlier answer to its question
OVERLAP_COST = 8.0  # for having all the rare words of an earlier one
OUTDATED_COST = 2.0  # for each later annual report


@dataclass(eq=False)
class Entry:
    match: Match
    topic: int
    weight: float = 0.0

    @property
    def sentence(self) -> Sentence:
        return self.match.candidate.sentence

    @property
    def is_lasting(self) -> bool:
        return self.match.ask.seriousness >= LASTING


def choose(
    library: Library, entries: Iterable[Entry], candidates: Candidates, salience: Salience, limit: int
) -> tuple[list[Entry], list[Entry]]:
    """Returns those to state, the weightiest first, and the leads."""
    entries = _each_once(entries)
    answering = [entry for entry in entries if entry.match.answers]
    sums = sorted(filter(None, (_amount(entry.sentence) for entry in answering if entry.match.is_flag)))
    for entry in answering:
        entry.weight = _weight(entry.match, salience, sums[len(sums) * 9 // 10] if sums else 0)
        age = min(candidates.reports_since(entry.match.candidate), 3)
        entry.weight -= age * (OUTDATED_COST / 6 if entry.is_lasting else OUTDATED_COST)
    stated = _within_room(_varied(library, answering), limit)
    unstated = sorted((entry for entry in answering if entry not in stated), key=lambda entry: -entry.weight)
    near = sorted((e for e in entries if e.match.is_near and not e.match.answers), key=lambda e: -e.match.score)
    open_topics = sorted({entry.topic for entry in near} - {entry.topic for entry in stated})
    return stated, unstated + [one for topic in open_topics for one in [e for e in near if e.topic == topic][:LEADS]]


def _each_once(entries: Iterable[Entry]) -> list[Entry]:
    """A sentence goes under the question that it answers best, or the gravest where it answers several well."""

    def claim(entry: Entry) -> tuple[bool, float]:
        match = entry.match
        return match.answers, match.score + (match.ask.seriousness if match.is_flag else 0)

    best: dict[Candidate, Entry] = {}
    for entry in sorted(entries, key=claim, reverse=True):
        best.setdefault(entry.match.candidate, entry)
    return list(best.values())


def _weight(match: Match, salience: Salience, large_sum: float) -> float:
    """How much a reader needs it: by what it is, how surely, how large, and how much the sources make of it."""
    candidate = match.candidate
    amount = _amount(candidate.sentence)
    size = min(max(2.5 + math.log10(amount / large_sum), 0.5), 2.5) if amount and large_sum else 0.0
    seriousness = match.ask.seriousness if match.is_flag else min(match.ask.seriousness, RED_FLAG - 1)
    gravity = 1.5 * seriousness + (GRAVEST_CREDIT if seriousness == GRAVEST else 0)
    return gravity + min(match.score, 8) / 2 + size + salience.of(candidate) + candidate.standing.is_own


def _varied(library: Library, entries: Sequence[Entry]) -> list[Entry]:
    """Takes the weightiest again and again, each time marking down what it has already told."""
    keywords = {entry: library.keywords(entry.sentence.terms) for entry in entries}
    own, repeats = {entry: entry.weight for entry in entries}, dict.fromkeys(entries, 0.0)
    overlaps = dict.fromkeys(entries, 0.0)
    waiting, taken = list(entries), []
    while waiting:
        best = max(waiting, key=lambda entry: entry.weight)
        taken.append(best)
        waiting = [entry for entry in waiting if entry is not best and not _retells(entry, best)]
        for entry in waiting:
            if entry.match.ask is best.match.ask:
                repeats[entry] += REPEAT_COST / 5 if entry.is_lasting and _amount(entry.sentence) else REPEAT_COST / 2
                repeats[entry] += 0 if entry.is_lasting else REPEAT_COST / 2
            overlaps[entry] = max(overlaps[entry], keywords[entry].coverage(best.sentence.terms) ** 2)
            entry.weight = own[entry] - repeats[entry] - OVERLAP_COST * overlaps[entry]
    return taken


def _within_room(ordered: Sequence[Entry], limit: int) -> list[Entry]:
    """Each narrow question's best answer comes before any question's second."""
    firsts = {id(entry.match.ask): entry for entry in reversed(ordered)}.values()
    stated: list[Entry] = []
    quoted: list[Excerpt] = []
    room = WORDS_A_FINDING * limit
    for entry in sorted(ordered, key=lambda entry: entry not in firsts):
        excerpt = entry.match.candidate.excerpt(0, qualified=entry.match.is_flag)
        is_told = any(
            excerpt.overlaps(other) and other.start <= excerpt.start <= excerpt.end <= other.end for other in quoted
        )
        most = limit if (entry.match.is_flag and entry.is_lasting) or entry.match.is_whole_topic else max(limit // 4, 1)
        has_room = room > 0 or entry.match.is_whole_topic
        if has_room and not is_told and sum(other.match.ask is entry.match.ask for other in stated) < most:
            stated.append(entry)
            quoted.append(excerpt)
            room -= len(excerpt.text.split())
    return sorted(stated, key=lambda entry: -entry.weight)


def _retells(one: Entry, other: Entry) -> bool:
    """Whether it gives the same sum for the same kind of thing. One that differs may be a dispute, and is kept."""
    ours, theirs = _amount(one.sentence), _amount(other.sentence)
    are_alike = one.match.ask is other.match.ask or (one.is_lasting and other.is_lasting)
    is_same_party = one.match.candidate.standing.other == other.match.candidate.standing.other
    return bool(ours) and abs(ours - theirs) <= SAME_AMOUNT * ours and are_alike and is_same_party


def _amount(sentence: Sentence) -> float:
    sums = (figure for figure in sentence.figures if figure.is_money and isinstance(figure.number, Fraction))
    return next((abs(float(figure.number)) for figure in sums), 0.0)
