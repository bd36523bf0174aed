"""Reads one quote's accusations (their status, who is accused, by whom and when) and the responses to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from shoeleather.rules.allegations.actors import (
    Actor,
    Units,
    actor_of,
    object_of,
    owner_of,
    place_of,
    represented,
    spelled,
    subject_of,
    units_of,
)
from shoeleather.rules.allegations.phrases import (
    ADVERBS,
    CONDUCT,
    CUES,
    DEEDS,
    DOUBTED,
    ENDED,
    RESPONSES,
    STAGES,
    UNREAL,
    WRONGS,
    compiled,
)
from shoeleather.rules.concepts import REPORTING
from shoeleather.rules.quotes import Tokens, passage_of, sentence_tokens
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import AUTHORITIES, AUXILIARIES, BE, COMPANY_NOUNS, CONTRASTS, DETERMINERS, PREPOSITIONS
from shoeleather.text.names import is_possessive
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token, plain
from shoeleather.text.word_lists import word_set

_DONE_BY_THE_ACCUSED = word_set("allegations.done_by_the_accused")
_BEFALLS_THE_ACCUSED = ("under", "subject", "target")
_TAKES_A_CLAUSE = ("allege", "alleged", "alleges", "alleging", "claim", "claims", "claimed")
_NOUNS = ("allegation", "allegations", "accusation", "accusations", "acquittal", "suspicion")
_ON_OR_AGAINST = ("imposed", "levied", "filed", "brought", "laid", "launched", "lodged")
_BORNE_BY_THE_ACCUSED = ("conviction", "convictions", "sentence", "fine", "penalty", "acquittal", "indictment")
_NEED_NO_OBJECT = ("sued", "sues", "suing", "prosecuted", "investigated", "investigating", "raided", "hit")
_BECAME = frozenset(("came", "became", "remains", "remained", "placed"))
_INTO = ("into", "against", "of")
_LONGEST_SENTENCE = 150  # tokens

_Cast = tuple[Actor, Units]  # the accused, and the words for who accuses


@dataclass(frozen=True)
class Accusation:
    status: str
    sentence: Tokens
    accused: Actor
    speaker: str = ""
    date: Date | None = None


@dataclass(frozen=True)
class Response:
    kind: str
    sentence: Tokens
    responder: Actor


@lru_cache(maxsize=2000)
def read_accusations(text: str) -> list[Accusation]:
    passage = passage_of(text)
    found = []
    for sentence in sentence_tokens(passage):
        cues = dict(sorted(_cues(passage, sentence), reverse=True, key=lambda cue: list(CUES).index(cue[1])))
        units = units_of(passage, sentence) if cues else []
        for at in (places := sorted(cues)):
            place = place_of(units, sentence[at])
            read = _suspect if cues[at] == "investigated" else _cast
            if place is not None and (cast := read(passage, units, place, cues[at])):
                date = _date(passage, sentence, at, places)
                found.append(Accusation(cues[at], sentence, cast[0], spelled(passage, cast[1]), date))
    return found


@lru_cache(maxsize=2000)
def read_responses(text: str) -> list[Response]:
    passage = passage_of(text)
    found = []
    for sentence in sentence_tokens(passage):
        for kind, patterns in RESPONSES.items():
            for at, _ in (match for pattern in patterns for match in _matches(passage, sentence, pattern)):
                units = units_of(passage, sentence)
                place = place_of(units, sentence[at])
                if place is not None and (responder := _responder(passage, units, place)):
                    found.append(Response(kind, sentence, responder))
    return found


def _matches(passage: ParsedText, sentence: Tokens, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    """With the place in the sentence of each one's "verb". A question asserts nothing."""
    text = plain(passage.text[sentence[0].start : sentence[-1].end]).replace("\n", " ")
    if len(sentence) > _LONGEST_SENTENCE or text.endswith("?"):
        return
    for match in compiled(pattern).finditer(text):
        start = sentence[0].start + match.start("verb")
        yield from ((at, match) for at, token in enumerate(sentence) if token.start == start)


def _cues(passage: ParsedText, sentence: Tokens) -> Iterator[tuple[int, str]]:
    for status, patterns in CUES.items():
        for at, match in (found for pattern in patterns for found in _matches(passage, sentence, pattern)):
            before = match.string[: match.start("verb")]
            # When an appeal against a conviction is dismissed, the conviction stands.
            is_appeal = status == "dismissed" and re.search(r"\b(?:appeal|challenge)\s(?:against|to|of)\b", before)
            if (
                _has_happened(sentence, at)
                and not is_appeal
                and (status == "alleged" or not compiled(DOUBTED).search(before))
            ):
                yield at, status


def _has_happened(sentence: Tokens, at: int) -> bool:
    if sentence[0].key in ("nobody", "neither", "none", "no") and not any(t.key in CONTRASTS for t in sentence[:at]):
        return False
    for token in reversed(sentence[max(0, at - 4) : at]):
        if token.key in CONTRASTS or token.key in (",", ";", "and", "that"):
            break
        if (token.key in UNREAL and not (token.key == "may" and token.spelling == "May")) or token.key.endswith("n't"):
            return False
    return True


def _date(passage: ParsedText, sentence: Tokens, at: int, cues: list[int]) -> Date | None:
    """A date of the step itself, and not of the deed: "charged in May with taking bribes in 2019"."""
    verb = sentence[at]
    following = min((sentence[place].start for place in cues if place > at), default=sentence[-1].end)
    previous = max((sentence[place].end for place in cues if place < at), default=None)
    for date in passage.dates:
        if not (date.year or date.month) or date.relation or not sentence[0].start <= date.start < following:
            continue
        place = passage.place(date.start) - passage.place(sentence[0].start)
        if place and sentence[place - 1].key not in ("on", "in"):
            continue
        if date.start < verb.start:
            if previous is None and (place <= 1 or passage.text[date.end : verb.start].strip(" ,") == ""):
                return date
        elif not any(_opens_deed(token) for token in sentence[at + 1 : place]):
            is_deed = verb.key in (*_TAKES_A_CLAUSE, *_NOUNS, "allegedly") and place > at + 2
            return None if is_deed else date
    return None


def _opens_deed(token: Token) -> bool:
    is_deed = token.spelling.islower() and token.key.endswith("ing") and token.key not in ("hearing", "laundering")
    return is_deed or token.key in ("that", "after", "which", "who", "over", "committed", "when", ";", "but")


def _suspect(passage: ParsedText, units: Units, at: int, status: str) -> _Cast | None:
    """Much is investigated that is nobody's wrongdoing, so this step counts only with a party and an authority."""
    verb, after = units[at].key, units[at + 1 :]
    if verb in _BEFALLS_THE_ACCUSED:
        start = next((place for place in range(at - 1, max(at - 4, 0), -1) if units[place].key in BE | _BECAME), None)
        subject = subject_of(units, start + (units[start].key in BE)) if start else None
        cast = (actor_of(passage, subject.phrase), _agent(after[1:])) if subject else None
    elif verb in ("arrested", "investigated", "investigating", "raided"):
        cast = _cast(passage, units, at, status)
        is_official = any(
            t.key in AUTHORITIES or t.spelling.isupper() for unit in units for t in unit.tokens if t.key[1:]
        )
        if verb != "arrested" and not is_official and WRONGS.isdisjoint(unit.key for unit in units):
            return None
    else:
        target = next(place for place, unit in enumerate([*after, None]) if not unit or unit.key in _INTO)
        cast = _looked_into(passage, after[target + 1 :]), subject_of(units, at).phrase
    return (
        cast
        if cast and (cast[0].kind in ("named", "we") or cast[0].whole in {*COMPANY_NOUNS, "he", "she", "it"})
        else None
    )


def _looked_into(passage: ParsedText, matter: Units) -> Actor:
    is_owned = bool(matter) and matter[0].kind == "name" and is_possessive(matter[0].tokens[-1])
    owned = takewhile(lambda unit: unit.key not in PREPOSITIONS, matter[1:6])
    if is_owned and any(unit.key in CONDUCT for unit in owned):
        return owner_of(passage, matter[0])
    return actor_of(passage, object_of(matter))


def _cast(passage: ParsedText, units: Units, at: int, status: str) -> _Cast | None:
    """None where the word reports no step of a case, as in "people convicted of fraud" or "the accused"."""
    verb, after, subject = units[at].key, units[at + 1 :], subject_of(units, at)
    keys = [unit.key for unit in units]
    previous, following = keys[at - 1] if at else "", keys[at + 1] if after else ""
    actor = actor_of(passage, subject.phrase)
    if subject.auxiliaries & {"was", "is", "has"} and len(actor.names) > 1:
        actor = replace(actor, names=(actor.whole,))
    if not verb or subject.auxiliaries & UNREAL or (status == "convicted" and following in AUXILIARIES):
        return None
    if verb == "convicted" and subject.auxiliaries == {"is"}:  # a contract's condition, and no news
        return None
    if verb in _NOUNS or previous in DETERMINERS | PREPOSITIONS | {"co"}:
        is_told = verb in _NOUNS or (verb in ("alleged", "allegedly", "alleging") and not WRONGS.isdisjoint(keys))
        return (_bearer(passage, units, at), []) if is_told else None
    if verb == "allegedly":
        is_doer = _is_deed(after) and not subject.auxiliaries & BE
        return (actor if is_doer else Actor(), []) if not WRONGS.isdisjoint(keys) else None
    if verb in _DONE_BY_THE_ACCUSED or status == "settled":
        is_done_to_them = bool(subject.auxiliaries & BE) and not verb.endswith("ing")  # "Lin was paid a settlement"
        is_collected = verb == "received" and "from" not in keys[at:] and "for" not in keys[at:]
        return None if is_done_to_them or is_collected else (actor, [])
    is_passive = bool(subject.auxiliaries & BE) and not verb.endswith("ing")
    is_headline = not is_passive and verb not in _TAKES_A_CLAUSE and following in PREPOSITIONS | {"guilty"}
    # In "Lin sued for libel" and "Lin sentenced on Monday two men", Lin is not the accused.
    if (verb in _NEED_NO_OBJECT and following != "by") or (
        following in ("on", "in", "at") and _is_prose(passage, units)
    ):
        is_headline = False
    speaker = _agent(after) if is_passive or is_headline else subject.phrase
    if verb in ENDED:
        is_ruling = any(token.key in AUTHORITIES for unit in speaker for token in unit.tokens)
        # "Acme dismissed the claims" is a denial.
        is_opinion = verb.startswith("dismiss") and ("as" in keys[at : at + 6] or (speaker and not is_ruling))
        return None if is_opinion else (_bearer(passage, units, at), speaker)
    if verb in _TAKES_A_CLAUSE:
        return (actor if _is_deed(after[1:]) else Actor(), speaker) if is_passive else (_doer(passage, after), speaker)
    if verb in _ON_OR_AGAINST and (is_passive or is_headline):
        return _bearer(passage, units, at), speaker
    if is_passive or is_headline:
        return (actor, speaker) if is_passive or actor.kind == "named" else None
    if verb in _ON_OR_AGAINST or (verb == "issued" and "against" in keys[at:]):
        towards = ("on", "against") if status == "penalised" else ("against",)
        target = next(
            (p for p, unit in enumerate(after[:12]) if unit.key in towards),
            len(after),
        )
        after = after[target + 1 :]
    return actor_of(passage, object_of(after)), speaker


def _is_prose(passage: ParsedText, units: Units) -> bool:
    """A headline ends with no full stop."""
    return passage.text.startswith(".", units[-1].tokens[-1].end)


def _agent(after: Units) -> Units:
    for at, unit in enumerate(after[:12]):
        if unit.key == "by":
            return object_of(after[at + 1 :])
        if _opens_deed(unit.tokens[0]) or unit.key in ("for", "with", "of"):
            break
    return []


def _bearer(passage: ParsedText, units: Units, at: int) -> Actor:
    """Whom a case is against. "Acme's conviction" says so too, but "Acme's claim" does not."""
    nouns = [p for p, unit in enumerate(units) if unit.key in STAGES]
    noun = min(nouns, key=lambda p: abs(p - at), default=at)
    for place in range(noun + 1, min(noun + 7, len(units))):
        if units[place].key == "against":
            return actor_of(passage, object_of(units[place + 1 :]))
        is_filed = any(unit.key in _ON_OR_AGAINST for unit in units[place : place + 3])  # "was filed against"
        if units[place].key in {"that", "by", "after", ","} or (units[place].key in AUXILIARIES and not is_filed):
            break
    if units[noun].key in _NOUNS and noun and units[noun - 1].key in ("faces", "faced", "facing", "denied", "denies"):
        return actor_of(passage, subject_of(units, noun - 1).phrase)
    is_borne = units[noun].key in _BORNE_BY_THE_ACCUSED
    for place in range(max(0, noun - 2), noun):
        is_alone = not place or units[place - 1].key not in PREPOSITIONS
        if is_borne and is_alone and units[place].kind == "name" and is_possessive(units[place].tokens[-1]):
            named = owner_of(passage, units[place])
            return Actor() if any(token.stem in AUTHORITIES for token in units[place].tokens) else named
    is_known = any(unit.key in ("the", "all", "both", "his", "her", "its") for unit in units[max(0, noun - 2) : noun])
    return Actor("pronoun", start=units[noun].tokens[0].start) if is_known else Actor()


def _doer(passage: ParsedText, clause: Units) -> Actor:
    """In "alleged that Lin stole", but not in "alleged that Lin suffered abuse"."""
    clause = clause[1:] if clause and clause[0].key == "that" else clause
    verb = next((at for at, unit in enumerate(clause) if unit.key in DEEDS | AUXILIARIES or unit.is_past), 0)
    return actor_of(passage, clause[:verb]) if _is_deed(clause[verb:]) else Actor()


def _is_deed(verbs: Units) -> bool:
    keys = [unit.key for unit in verbs[:8] if unit.key not in ADVERBS | {"has", "have", "had"}]
    keys = [key for key in keys if key in DEEDS or not key.endswith("ly")]
    is_bribe = keys[:1] in (["took"], ["taken"], ["accepted"], ["paid"]) and bool({"bribe", "bribes"} & set(keys))
    return is_bribe or (bool(keys) and keys[0] in DEEDS)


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
