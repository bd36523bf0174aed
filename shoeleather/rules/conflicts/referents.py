"""Whom "the company" and "we" stand for. Another company that might be meant leaves them standing for nobody."""

import re
from functools import lru_cache

from shoeleather.rules.conflicts.actors import Actor
from shoeleather.rules.conflicts.legal_lexicon import AUTHORITIES, PUBLICATIONS, ROLES
from shoeleather.rules.conflicts.parties import is_named, is_same_name
from shoeleather.rules.conflicts.said import Said
from shoeleather.text.about import lead_of
from shoeleather.text.lexicon import COMPANY_NOUNS, RELATIONS, TITLES, any_of
from shoeleather.text.name_matching import Grade, compare_names, read_name
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Span, split_prose, split_text
from shoeleather.text.terms import has_legal_form

_ANOTHER = re.compile(
    rf"\b(?:an?|another|its|rival)\s(?:[\w-]+\s){{0,2}}?(?:{any_of(COMPANY_NOUNS)}|contractor|supplier|subsidiary|parent)\b",
    re.IGNORECASE,
)
_APPOSED = re.compile(r"(?:,|\sis|\swas)\s\Z")
_BEFORE_NO_COMPANY = re.compile(rf"\b(?:in|at|on|near|{any_of(TITLES | ROLES)})[.,]?\s(?:the\s)?\Z", re.IGNORECASE)
_AFTER_NO_COMPANY = re.compile(rf",\s(?:who|\d\d,)|\sand\s(?:[A-Z]\w+\s){{1,2}}(?i:{any_of(AUTHORITIES)})\b")
_AFTER_A_PLACE = re.compile(r"\b(?:in|at|on|near)\s(?:[A-Z]\w+\s)?[A-Z]\w+,\s\Z")
_AN_AUTHORITY = re.compile(rf"\b(?:an?|the) (?:\S+ ){{0,2}}?(?i:{any_of(AUTHORITIES)})\b")
# Whatever has an article may be a person, since no list holds every trade.
_SOMEONE = re.compile(
    rf"\b(?:an?|(?<!in )the|his|her|its|their|another|by|with|one|some\w*|who|{any_of(ROLES | RELATIONS)})\b|[\"“]",
    re.IGNORECASE,
)
_VERSUS = re.compile(r"\svs?\.?\s")


def names_of(actor: Actor, said: Said, lead_up: str) -> list[str]:
    """`lead_up` is the text that the actor's offset counts in."""
    if actor.kind == "named":
        is_one = any(compare_names(actor.whole, name) >= Grade.FULL for name in said.organisations)
        return [_in_full(name, said) for name in ([actor.whole] if is_one else actor.names)]
    lead_up = lead_up[: actor.start]
    if actor.kind == "we":  # within quotation marks it is whoever is quoted
        paragraph = f"{said.before}{lead_up}".rpartition("\n\n")[2]
        if re.search('["“]', paragraph):
            return []
        if said.issuer:
            return [_in_full(said.issuer, said)]
        name = company_meant(said, lead_up)
        return [name] if name and is_named(name, said.title) else []
    if actor.kind == "pronoun":
        name = _only_party(lead_up) if actor.whole in ("he", "she", "him", "it") else ""
        is_company = has_legal_form(name) or _is_any(name, list(said.organisations))
        return [_in_full(name, said)] if name and is_company == (actor.whole == "it") else []
    if actor.kind != "definite":
        return []
    if actor.whole in ("defendant", "respondent"):
        sued = find_names("".join(_VERSUS.split(said.title)[1:2]))
        return [name for name in said.organisations if len(sued) == 1 and is_same_name(name, sued[0])][:1]
    name = company_meant(said, lead_up)
    return [name] if name and (actor.whole in COMPANY_NOUNS or actor.whole in read_name(name).keys[1:]) else []


@lru_cache(maxsize=2000)
def company_meant(said: Said, lead_up: str = "") -> str:
    """The subject that was named last, or in the title, if no other company has come up with it or since."""
    text, others = said.before + lead_up, []
    titled = [name for name in said.organisations if is_named(name, said.title)]
    for sentence in reversed(split_text(text) if said.organisations else []):
        named = [name for name in said.organisations if is_named(name, sentence)]
        if _brings_another(sentence, named):
            return ""
        if sentence not in said.headings:
            others += _maybe_companies(sentence, named)
        if named:
            return named[0] if len(named) == 1 and not others else ""
    is_own = len(titled) == 1 and _is_own(titled[0], said.title)
    return titled[0] if is_own or (len(titled) == 1 and not others + _maybe_companies(said.title, titled)) else ""


def _only_party(lead_up: str) -> str:
    """Whom "he" stands for: the name that leads its sentence, if nobody else has come up since."""
    spans = split_prose(lead_up, Span(0, len(lead_up)))
    text = " ".join(spans[-1].of(lead_up).split()) if spans else ""
    lead = lead_of(text, find_names(text))
    if lead.kind != "name" or text[: lead.start][-2:] not in ("", ", ") or text.endswith((".", "!", "?")):
        return ""
    rest = _AN_AUTHORITY.sub("", text[lead.start + len(lead.name) :])
    others = [name for name in find_names(f"It{rest}") if f" in {name}" not in rest]
    return "" if others or _SOMEONE.search(rest) else lead.name


def _in_full(name: str, said: Said) -> str:
    """ "Acme" is the subject Acme Foods Ltd, unless its source has another Acme."""
    for subject in (subject for subject in said.organisations if is_same_name(name, subject)):
        namesakes = (n for n in find_names(f"{said.title}.\n\n{said.before}{said.text}") if is_same_name(n, name))
        is_shorter = len(read_name(name).words) <= len(read_name(subject).words)
        if is_shorter and all(is_same_name(other, subject) for other in namesakes):
            return subject
    return name


def _is_own(name: str, title: str) -> bool:
    """Its accounts or its site: one part of the title is its name alone."""
    return any(compare_names(part, name) >= Grade.FULL for part in re.split(r"[:|]|\s[-–—]\s", title))


def _brings_another(sentence: str, named: list[str]) -> bool:
    if any(has_legal_form(other) and not _is_any(other, named) for other in find_names(sentence)):
        return True
    return any(not (named and _APPOSED.search(sentence, 0, found.start())) for found in _ANOTHER.finditer(sentence))


def _is_any(name: str, names: list[str]) -> bool:
    return any(is_same_name(name, other) for other in names)


def _maybe_companies(sentence: str, named: list[str]) -> list[str]:
    """Its names, but for those that are plainly places, people, authorities or papers."""
    found = []
    for name in find_names(sentence):
        before, _, after = sentence.partition(name)
        is_other = _BEFORE_NO_COMPANY.search(before) or _AFTER_A_PLACE.search(before)
        is_body = (AUTHORITIES | PUBLICATIONS) & set(read_name(name).keys)
        if not (
            is_other or is_body or _AFTER_NO_COMPANY.match(after) or _is_any(name, named) or re.match(r"-\d", after)
        ):
            found.append(name)
    return found
