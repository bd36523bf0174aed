"""Catch names that have changed places: who did what to whom."""

from collections.abc import Iterator
from dataclasses import dataclass

from shoeleather.checks.wording import meaning
from shoeleather.text.lexicon.grammar import BE, IRREGULAR_VERBS, MUTUAL_VERBS, PREPOSITIONS
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import Name, is_possessive, spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Token

_REACH = 14  # tokens between two names that one verb can join


@dataclass(frozen=True)
class _Act:
    agent: Name
    verb: str
    patient: Name


def role_faults(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    yield from _swapped_parties(text, quotes)
    yield from _wrong_subjects(text, quotes)
    yield from _stand_ins(text, quotes)


def _swapped_parties(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    quoted_acts: dict[str, list[_Act]] = {}
    for act, _ in _acts(quotes):
        quoted_acts.setdefault(act.verb, []).append(act)
    for act, verb in _acts(text):
        alike = quoted_acts.get(act.verb, [])
        kept = any(same_party(act.agent, other.agent) and same_party(act.patient, other.patient) for other in alike)
        if not kept and any(
            same_party(act.agent, other.patient) and same_party(act.patient, other.agent) for other in alike
        ):
            yield f'the names on either side of "{verb.spelling}" have the opposite roles in the quotes'


def _wrong_subjects(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    quoted_subjects: dict[tuple[str, bool], list[list[Name]]] = {}
    for verb, passive, subjects in subjects_of_verbs(quotes):
        quoted_subjects.setdefault((meaning(verb), passive), []).append(subjects)
    for verb, passive, subjects in subjects_of_verbs(text):
        uses = quoted_subjects.get((meaning(verb), passive), [])
        # Where the quotes say "it" or "the firm", code cannot tell who is meant.
        if uses and all(uses):
            for name in subjects:
                if not any(same_party(name, other) for others in uses for other in others):
                    yield f'the quotes say "{verb.spelling}" of someone other than "{spell(name, text.text)}"'


def _stand_ins(text: ParsedText, quotes: ParsedText) -> Iterator[str]:
    """Names set among the very words that surround another name in the quotes."""
    holders: dict[tuple[str, ...], list[Name]] = {}
    for name in quotes.names:
        holders.setdefault(_setting(name, quotes), []).append(name)
    for name in text.names:
        others = holders.get(_setting(name, text), [])
        if others and not any(same_party(name, other) for other in others):
            yield f'"{spell(name, text.text)}" stands where the quotes have "{spell(others[0], quotes.text)}"'


def _setting(name: Name, passage: ParsedText) -> tuple[str, ...]:
    start = passage.place(name[0].start)
    around = passage.tokens[max(0, start - 3) : start + len(name) + 3]
    return tuple(token.key for token in around if token not in name and token.sentence == name[0].sentence)


def same_party(one: Name, other: Name) -> bool:
    """A fault is only found where the two cannot be one party."""
    first, second = (" ".join(token.spelling for token in name if token.key != ".") for name in (one, other))
    return compare_names(first.replace(" ,", ","), second.replace(" ,", ",")) >= Grade.ALIKE


def _is_verb(token: Token) -> bool:
    inflected = token.key.endswith(("ed", "s")) or token.key in IRREGULAR_VERBS or token.key in ("beat", "hit")
    return inflected and token.is_content and token.spelling.islower() and token.key not in MUTUAL_VERBS


def _acts(passage: ParsedText) -> Iterator[tuple[_Act, Token]]:
    """Each verb between two names, with passives turned round. "The owner of" counts as a verb."""
    names, tokens = passage.names, passage.tokens
    for at, first in enumerate(names):
        start = passage.place(first[-1].end)
        for second in names[at + 1 : at + 4]:
            end = passage.place(second[0].start)
            if end - start > _REACH or second[0].sentence != first[0].sentence:
                break
            for place in range(start, end):
                word, rest = tokens[place], [token.key for token in tokens[place + 1 : end]]
                if _is_verb(word) or (word.is_content and word.spelling.islower() and rest[:1] == ["of"]):
                    agent, patient = (second, first) if _is_passive(rest) else (first, second)
                    yield _Act(agent, meaning(word), patient), word


def _is_passive(rest: list[str]) -> bool:
    """ "By" names the agent, but not in "beat by 3 goals"."""
    return any(key == "by" and not "".join(rest[at + 1 : at + 2])[:1].isdigit() for at, key in enumerate(rest))


def subjects_of_verbs(passage: ParsedText) -> Iterator[tuple[Token, bool, list[Name]]]:
    """Each verb, whether it is passive, and the names next to it. An object counts as the subject of a passive."""
    tokens = passage.tokens
    starting_at = {passage.place(name[0].start): name for name in passage.names}
    ending_at = {start + len(name) - 1: name for start, name in starting_at.items()}
    for place, verb in enumerate(tokens):
        if not _is_verb(verb) or (verb.key.endswith("s") and place + 1 < len(tokens) and tokens[place + 1].key in BE):
            continue
        at = before_helpers(tokens, place)
        passive = any(token.key in BE for token in tokens[at + 1 : place])
        yield (
            verb,
            passive,
            _name_in_aside(tokens, at, ending_at) or _names_before(tokens, _skip_aside(tokens, at), ending_at),
        )
        if not passive and not verb.key.endswith("s") and (objects := _names_after(tokens, place + 1, starting_at)):
            yield verb, True, objects


def before_helpers(tokens: list[Token], verb: int) -> int:
    at = verb - 1
    while at >= max(0, verb - 4) and _may_precede_verb(tokens[at]):
        at -= 1
    return at


def _name_in_aside(tokens: list[Token], at: int, ending_at: dict[int, Name]) -> list[Name]:
    """As in "Its director, Jo Lin, was"."""
    name = ending_at.get(at - 1) if at > 0 and tokens[at].key == "," else None
    if not name or (noun := at - len(name) - 2) < 0 or tokens[noun + 1].key != ",":
        return []
    return [name] if tokens[noun].is_content and tokens[noun].spelling.islower() else []


def _skip_aside(tokens: list[Token], at: int) -> int:
    """From the end of an aside, as in "Okafor, 45, was", to the word before it."""
    if at >= 0 and (opening := {",": ",", ")": "("}.get(tokens[at].key)):
        for back in range(at - 1, max(0, at - _REACH), -1):
            if tokens[back].key == opening and tokens[back].sentence == tokens[at].sentence:
                return back - 1
    return at


def _names_before(tokens: list[Token], at: int, ending_at: dict[int, Name]) -> list[Name]:
    names: list[Name] = []
    while (name := ending_at.get(at)) and name[0].sentence == tokens[at + 1].sentence:
        names.append(name)
        at -= len(name)
        if at >= 0 and tokens[at].key in PREPOSITIONS:
            return []  # "the head of Acme resigned"
        if at < 0 or tokens[at].key not in ("and", ","):
            break
        at -= 2 if at and tokens[at - 1].key == "," else 1
    return names


def _names_after(tokens: list[Token], at: int, starting_at: dict[int, Name]) -> list[Name]:
    names: list[Name] = []
    while (name := starting_at.get(at)) and not is_possessive(name[-1]):
        at += len(name)
        link = [token.key for token in tokens[at : at + 2]]
        if link and tokens[at].is_content:
            break  # "hired Acme director Jo Lin"
        names.append(name)
        if link[:1] not in (["and"], [","]):
            break
        at += 2 if link == [",", "and"] else 1
    return names


def _may_precede_verb(token: Token) -> bool:
    helper = token.key in BE or token.key in ("has", "have", "had", "also", "then", "later", "not", "never")
    return token.spelling.islower() and (helper or token.key.endswith("ly"))
