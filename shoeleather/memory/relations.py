"""The names in a report's quotes, and how each quote relates them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

from shoeleather.checks.clauses import read_clauses
from shoeleather.identity.records import IdentityStatus
from shoeleather.markdown import plain
from shoeleather.records import Finding, Report, Section
from shoeleather.text.name_matching import name_key
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import party_names_in
from shoeleather.text.plain import is_record
from shoeleather.text.sentences import unwrapped
from shoeleather.text.terms import has_legal_form, words

MENTIONED, MENTIONED_WITH, IS_A, CONTRADICTS, ABOUT = "mentioned", "mentioned_with", "is_a", "contradicts", "about"
NAME, CLASS, CLAIM = "name", "class", "claim"
MOST_NAMES = 6  # in one quote; more make a list, whose members have nothing to do with each other

_IS = r",? ?(?:which |who )?(?:(?:is|was|are|were|has been|has|had) )?(?:an? |the |its )?(?:(?!former)[a-z-]+ )?"
_OFFICE = "director|chief executive|ceo|chair(?:man|woman)?|president|secretary|treasurer|officer"
# What stands between two names, when the relation runs from the first to the second and when it runs back.
_BETWEEN = {
    "owns": ("owns|acquired|bought|controls|(?:owner|parent(?: company)?) of", "(?:owned|acquired) by|subsidiary of"),
    "founded": ("founded|founder of", r"founded(?: in \d{4})? by"),
    "officer_of": (f"(?:{_OFFICE}) (?:of|at)|leads|runs|chairs", "(?:led|run|chaired) by"),
    "employed_by": ("works (?:for|at)|employed by", "employs"),
    "sued": ("sued", "sued by"),
    "paid": ("paid", "paid by"),
    "supplies": ("supplies|supplier (?:to|of)", "supplied by"),
    "married_to": ("married(?: to)?|(?:wife|husband) of", "(?:his wife|her husband),?"),
}
# What a form, or a sentence about the subject, calls another party.
_ROLES = {
    "owns": "shareholder|owner|parent(?: company)?",
    "officer_of": f"(?:managing |finance )?(?:{_OFFICE})",
    "founded": "founder",
    "customer_of": "customer",
    "former_name_of": "(?:previous|former) name",
    "former_officer_of": f"former (?:{_OFFICE})",
}
_CLASS = re.compile(
    r",? (?:is |was )?an? ((?:[a-z-]+ ){0,2}?[a-z-]+)(?=[.,;]| (?:in|of|that|which|who|with|from|based)\b)"
)


@dataclass(frozen=True)
class Entity:
    name: str
    kind: str = NAME

    @property
    def key(self) -> str:
        return name_key(self.name) if self.kind == NAME else f"{self.kind}:{' '.join(words(self.name))}"


@dataclass(frozen=True)
class Link:
    subject: Entity
    relation: str
    object: Entity
    finding: Finding


def links_in(report: Report) -> Iterator[Link]:
    """Of what is stated. What may be about a namesake is left out."""
    findings = {finding.id: finding for finding in report.findings}
    subjects = {question.id: question.subject for question in report.questions}
    for statement in (statement for statement in report.statements if statement.section == Section.FINDINGS):
        is_doubtful = statement.via and not has_legal_form(statement.via) and statement.identity != IdentityStatus.MATCH
        for finding_id in [] if is_doubtful or statement.calculation else statement.finding_ids:
            yield from _links_of(findings[finding_id], statement.via or subjects.get(statement.question_id or ""))
    for dispute in (found for found in report.disagreements if not found.is_update):
        sides = [findings[side.finding_ids[0]] for side in dispute.sides]
        claims = [(Entity(plain(finding.quotes[0].text), CLAIM), finding) for finding in sides]
        for (first, finding), (second, _) in permutations(claims, 2):
            yield Link(first, CONTRADICTS, second, finding)
        for name in filter(None, {subjects.get(question_id) for question_id in dispute.question_ids}):
            yield from (Link(claim, ABOUT, Entity(name), finding) for claim, finding in claims)


def _links_of(finding: Finding, about: str | None) -> Iterator[Link]:
    quote = finding.quotes[0].text
    names = [
        name
        for name in party_names_in([unwrapped(quote, is_record(quote))], known=[])
        if has_legal_form(name) or not _is_place(name, quote)
    ]
    others = [name for name in names if not about or name_key(name) != name_key(about)]
    for name in [*filter(None, [about]), *others]:
        yield Link(Entity(name), MENTIONED, Entity(name), finding)
    if len(names) > MOST_NAMES:
        return
    if not is_record(quote):
        typed = list(_in_prose(plain(quote), about, names, others))
    else:
        typed = list(_in_form(quote, about, others)) if about and has_legal_form(about) else []
    yield from (Link(Entity(first), relation, second, finding) for first, relation, second in typed)
    linked = {frozenset((name_key(first), second.key)) for first, _, second in typed}
    for pair in [(about, name) for name in others] if about else combinations(names, 2):
        if len(keys := frozenset(map(name_key, pair))) > 1 and keys not in linked:
            first, second = sorted(pair, key=name_key)
            yield Link(Entity(first), MENTIONED_WITH, Entity(second), finding)


def _is_place(name: str, quote: str) -> bool:
    """As in "on Cinder Quay", or a town with the start of its postcode."""
    return bool(re.search(rf"\b(?:at|on) {re.escape(name)}(?!['’]s)|{re.escape(name)}\d", plain(quote)))


def _in_form(quote: str, about: str, others: list[str]) -> Iterator[tuple[str, str, Entity]]:
    fields = [plain(field).partition(": ")[::2] for field in re.split(r"\n| \| ", quote)]
    for label, value in fields:
        if label.lower() in ("type", "company type"):
            yield about, IS_A, Entity(value.lower(), CLASS)
        for relation in (relation for relation, role in _ROLES.items() if re.fullmatch(role, label, re.IGNORECASE)):
            yield from ((name, relation, Entity(about)) for name in others if value.startswith(name))


def _in_prose(text: str, about: str | None, names: list[str], others: list[str]) -> Iterator[tuple[str, str, Entity]]:
    if any(clause.markers for clause in read_clauses(ParsedText([text]))):
        return  # what is denied, alleged or only planned is no relation
    placed = sorted((text.find(name), name) for name in names if name in text)
    for at, name in placed:
        if kind := _CLASS.match(text, at + len(name)):
            yield name, IS_A, Entity(kind[1], CLASS)
        for relation, role in _ROLES.items() if about and name in others else ():
            if about and re.search(rf"\b(?:its|our|one|the sole) (?:{role})(?:,| is)? \Z", text[:at], re.IGNORECASE):
                yield name, relation, Entity(about)
    for (at, first), (end, second) in pairwise(placed):
        between = text[at + len(first) : end]
        for relation, wordings in _BETWEEN.items():
            for wording, (start, finish) in zip(wordings, [(first, second), (second, first)], strict=True):
                if re.fullmatch(rf"{_IS}(?:{wording}) (?:the )?", between, re.IGNORECASE):
                    yield start, relation, Entity(finish)
