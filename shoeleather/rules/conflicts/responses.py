"""Read a denial, an appeal or a refusal to comment, and whose it is."""

from dataclasses import dataclass
from functools import lru_cache

from shoeleather.rules.conflicts.accusations import matches
from shoeleather.rules.conflicts.actors import Actor, Units, place_of, represented, subject_of, units_of
from shoeleather.rules.conflicts.claims import passage_of
from shoeleather.rules.conflicts.clauses import Tokens, sentences_of
from shoeleather.rules.conflicts.legal_lexicon import AUTHORITIES, RESPONSES
from shoeleather.rules.conflicts.lexicon import REPORTING
from shoeleather.text.lexicon import BE
from shoeleather.text.parsed import ParsedText


@dataclass(frozen=True)
class Response:
    kind: str
    sentence: Tokens
    responder: Actor


@lru_cache(maxsize=2000)
def read_responses(text: str) -> list[Response]:
    passage = passage_of(text)
    found = []
    for sentence in sentences_of(passage):
        for kind, patterns in RESPONSES.items():
            for at, _ in (match for pattern in patterns for match in matches(passage, sentence, pattern)):
                units = units_of(passage, sentence)
                place = place_of(units, sentence[at])
                if place is not None and (responder := _responder(passage, units, place)):
                    found.append(Response(kind, sentence, responder))
    return found


def _responder(passage: ParsedText, units: Units, at: int) -> Actor | None:
    """None for "was denied a visa", "did not deny" and "the judge denied the motion"."""
    subject, verb = subject_of(units, at), units[at].key
    is_negated = any(unit.key in ("not", "never", "nor") for unit in units[max(0, at - 2) : at])
    if (subject.auxiliaries & BE and verb.endswith("ed") and verb != "reached") or (
        is_negated and verb not in ("accept", "respond", "reply", "reached")
    ):
        return None
    if subject.phrase and subject.phrase[-1].tokens[-1].key in AUTHORITIES:
        return None
    actor = represented(passage, subject.phrase)
    told = next((place for place in range(at - 1, 0, -1) if units[place].key in REPORTING), None)
    if actor.kind in ("pronoun", "we") and told:  # "Acme said that it would appeal"
        return represented(passage, subject_of(units, told).phrase)
    return actor
