"""Finds whom a sentence is about, and the people and companies that texts name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from shoeleather.text.card import Card
from shoeleather.text.lexicon import (
    ADVERBIAL_OPENERS,
    COMPANY_NOUNS,
    COMPANY_ROLES,
    PUBLIC_BODIES,
    RELATIONS,
    STAFF,
    TITLES,
    any_of,
)
from shoeleather.text.name_matching import has_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form

_LEAD_WORDS = 7  # within which a sentence's subject begins
_LABEL_WORDS = 20  # a longer cell is prose
_ADVERBIAL = re.compile(rf"\W*(?:{any_of(ADVERBIAL_OPENERS)})\b(?:[^,]|,(?= ?\d)){{0,90}}, ", re.IGNORECASE)
_QUOTED = re.compile(r"“[^”]*(?:”|$)|\"[^\"]*(?:\"|$)")
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur|us)\b")
_THE_COMPANY = re.compile(rf"\b[Tt]he (?i:{any_of(COMPANY_NOUNS)})\b(?! of\b| [A-Z])")
_THE_ROLE = re.compile(rf"\b[Tt]he {any_of(COMPANY_ROLES)}\b")
_POINTER = re.compile(
    rf"\b(?:(?P<he>[Hh]e|[Hh]is)|(?P<she>[Ss]he|[Hh]er)|(?P<it>[Ii]ts?|[Tt]hey|[Tt]heir|{_THE_COMPANY.pattern}))\b"
)
_RELATION = rf"(?:[a-z-]+ ){{0,2}}?(?P<relation>{any_of(RELATIONS)})\b"
_OWNED = re.compile(rf"(?:['’]s?)? {_RELATION}(?!-)")
_OF = re.compile(rf"\W*(?:The|An?) {_RELATION}(?: company)? of (?:the )?")
_BEFORE_A_PLACE = re.compile(r"\b(?:in|at|near|on|of|from|to|for|with|by|an?) (?:the )?$", re.IGNORECASE)
_STAFF = re.compile(rf"\W*((?:[\w-]+ ){{1,5}}{any_of(STAFF)}) (?:of|at|with) (?:the )?(?:\S+-based )?", re.IGNORECASE)
_UNDERGOES = re.compile(r"\.?(?: \([^)]*\))?,? (?:was|were|ha(?:s|ve) been|pleaded|pled|admitted|faces?)\b")
_TITLED = re.compile(rf"\b({any_of(TITLES)})\.? $", re.IGNORECASE)

_BEFORE_AN_ADDRESS = re.compile(
    r"(?:\b(?:in|near|office|address|residence):?|(?<![\w,.])\d{1,3}[A-Za-z]?,?)[ \t]+(?:the\s+)?\Z", re.I
)
_RUN_ON = re.compile(r"(?<= Ltd| Inc| plc)\. ")  # into the next sentence
_PUBLIC_BODY_OR_PLACE = re.compile(
    r"\b(?:Court|Council|Committee|Commission|Department|Ministry|Government|Parliament|Senate|House|Assembly|Registry|"
    r"County|State|States|Kingdom|Islands?)\b|\s(?:Street|Road|Avenue|Lane|Act|Bill)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Opener:
    kind: Literal["name", "he", "she", "it", ""] = ""
    name: str = ""
    relation: str = ""
    """With one, such as "husband" or "rival", the sentence is about that party of theirs."""
    start: int = 0
    is_titled: bool = False
    """It is a person with a title, such as Mr or Councillor."""


def opener_of(text: str, names: Sequence[str]) -> Opener:
    """Returns who leads a sentence: a name, or a word that points back to someone named before.

    `names` are those in the text. Places and public bodies lead sentences that are about others, and are skipped.
    """
    start = 0
    while adverbial := _ADVERBIAL.match(text, start):
        start = adverbial.end()
    end = start + len(" ".join(text[start:].split(" ", _LEAD_WORDS)[:_LEAD_WORDS]))
    leads = []
    if pointer := _POINTER.search(text, start, end):
        kind: Literal["he", "she", "it"] = "he" if pointer["he"] else "she" if pointer["she"] else "it"
        owns = pointer[0].lower() in ("his", "her", "its", "their") or text.startswith(("'", "’"), pointer.end())
        leads.append(Opener(kind, "", relation_after(text, pointer.end()) if owns else "", pointer.start()))
    for name in names:
        at = text.find(name, start)
        if 0 <= at < end and _may_act(name, text[start:at], text[at + len(name) :]):
            owns = text.startswith(("'", "’"), at + len(name))
            leads.append(
                Opener(
                    "name", name, relation_after(text, at + len(name)) if owns else "", at, bool(title_before(text, at))
                )
            )
    return min(leads, key=lambda lead: lead.start, default=Opener())


def relation_after(text: str, offset: int) -> str:
    """Finds the "husband" of "Lin's husband", given the end of the name."""
    return found["relation"] if (found := _OWNED.match(text, offset)) else ""


def relation_before(text: str, offset: int) -> str:
    """Finds the "parent" of a sentence that opens "The parent company of Acme", given the start of the name."""
    return found["relation"] if (found := _OF.fullmatch(text, 0, offset)) else ""


def staff_before(text: str, start: int, end: int) -> str:
    """Finds "a former executive" in "A former executive of Acme was charged", given the place of the name."""
    found = _STAFF.fullmatch(text, 0, start)
    return found[1].lower() if found and _UNDERGOES.match(text, end) else ""


def is_called_a_company(text: str, name: str) -> bool:
    """Says whether the text calls it one, as in "Orrin, a Russian oil company"."""
    return bool(re.search(rf"{re.escape(name)}, an? (?:[\w-]+ ){{0,3}}{any_of(COMPANY_NOUNS)}\b", text))


def title_before(text: str, offset: int) -> str:
    return found[1].lower() if (found := _TITLED.search(text, max(offset - 20, 0), offset)) else ""


def without_quotations(text: str) -> str:
    """Drops what stands within quotation marks, where "we" is whoever is quoted."""
    return _QUOTED.sub("", text)


def says_we(text: str) -> bool:
    return bool(_WE.search(without_quotations(text)))


def in_third_person(text: str) -> str:
    return _WE.sub(lambda we: "the company's" if we[0].lower() == "our" else "the company", text)


def says_the_company(text: str) -> bool:
    return bool(_THE_COMPANY.search(text))


def says_its_role(text: str) -> bool:
    """Says whether it speaks of "the company", "the bidder" or the like."""
    return bool(_THE_COMPANY.search(text) or _THE_ROLE.search(text))


def party_of(text: str, lead: Opener, card: Card, voice: str) -> str:
    """Returns the party that a sentence is about by its own words and its document's card. `voice` is who "we" is."""
    we = _WE.search(text)
    if we and says_we(text) and not (lead.kind and lead.start < we.start()):
        return voice
    if lead.kind == "it" and _THE_COMPANY.match(text, lead.start) and not lead.relation:
        return card.terms.get(text[lead.start :].split()[1].strip(".,'’"), "")
    return "" if lead.relation else card.terms.get(lead.name, lead.name)


def party_names_in(texts: Sequence[str], known: Iterable[str]) -> list[str]:
    """Returns the people and companies that unwrapped texts name in full, companies first.

    Places and public bodies lead everywhere, and are left out.
    """
    seen = [*known, *place_names(texts)]
    names = []
    for name in (name for text in texts for name in _parties_in(text)):
        if not any(has_name(other, name) for other in seen):
            seen.append(name)
            names.append(" ".join(name.split()))
    return sorted(names, key=lambda name: not has_legal_form(name))


def _parties_in(text: str) -> list[str]:
    """A row that a party heads may give their career, whose capitals are mostly posts and divisions."""
    names = [name for run in find_names(text) for name in _RUN_ON.split(run) if is_party(name)]
    cells = text.split(" | ")
    if not (names and cells[1:] and cells[0].strip() == names[0]):
        return names
    labels = [cell for cell in cells if len(cell.split()) <= _LABEL_WORDS]
    return [name for name in names if has_legal_form(name) or any(name in label for label in labels)]


def place_names(texts: Iterable[str]) -> list[str]:
    """Returns the names that follow "in" or a house number, or open a story as its dateline."""
    places = []
    for text in texts:
        for name in find_names(text):
            at = max(text.find(name), 0)
            is_dateline = at == 0 and name.isupper() and re.match(r".{0,20}?(?:[–—]| - )", text[len(name) :])
            if not has_legal_form(name) and (is_dateline or _BEFORE_AN_ADDRESS.search(text[max(at - 40, 0) : at])):
                places.append(name)
    return places


def is_party(name: str) -> bool:
    is_full_name = len(name.split()) > 1 and not any(char.isdigit() for char in name)
    return has_legal_form(name) or (is_full_name and not _PUBLIC_BODY_OR_PLACE.search(name))


def _may_act(name: str, before: str, after: str) -> bool:
    if has_legal_form(name):
        return not _BEFORE_A_PLACE.search(before)
    if _TITLED.search(before):
        return True
    is_body = PUBLIC_BODIES.intersection(name.lower().split())
    # "The Houston court" and "The Settlement Agreement" name nobody who acts.
    is_described = before.lower().endswith("the ") and not name.isupper()
    is_dateline = not before and re.match(r"(?:,[^,]{0,20})? ?(?:[–—(]|--? )", after)
    return not (is_body or is_described or is_dateline or _BEFORE_A_PLACE.search(before) or after.startswith("-"))
