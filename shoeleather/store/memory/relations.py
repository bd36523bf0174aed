"""The names in a report's quotes, and how each quote relates them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

from shoeleather.records import Finding, Question, QuestionStatus, Report, Section
from shoeleather.records.identity import IdentityStatus
from shoeleather.report.markdown import plain
from shoeleather.rules.checks.clauses import read_clauses
from shoeleather.store.memory.wordings import relations_in
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.parties import OFFICES
from shoeleather.text.name_matching import name_key
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import party_names_in
from shoeleather.text.sentences import Span, split_prose, unwrapped
from shoeleather.text.terms import STOP_WORDS, has_legal_form, words

MENTIONED, MENTIONED_WITH, IS_A, CONTRADICTS, ABOUT = "mentioned", "mentioned_with", "is_a", "contradicts", "about"
NAME, CLASS, CLAIM = "name", "class", "claim"
MOST_NAMES = 6  # in one quote; more make a list, whose members have nothing to do with each other

_OFFICE = any_of(OFFICES)
# What a form calls another party.
_ROLES = {
    "owns": "shareholder|owner|parent(?: company)?",
    "officer_of": f"(?:managing |finance )?(?:{_OFFICE})",
    "founded": "founder",
    "customer_of": "customer",
    "former_name_of": "(?:previous|former) name",
    "former_officer_of": f"former (?:{_OFFICE})",
}
_TAKES_BACK = re.compile(r"(?:But|However|Yet)\b|.*\b(?:den(?:y|ies|ied)|false|untrue|overturned|quashed)\b")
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
    links = list(_all_links(report))
    typed = {_pair(link) for link in links if link.relation != MENTIONED_WITH}
    return (link for link in links if link.relation != MENTIONED_WITH or _pair(link) not in typed)


def _pair(link: Link) -> frozenset[str]:
    return frozenset((link.subject.key, link.object.key))


def _all_links(report: Report) -> Iterator[Link]:
    findings = {finding.id: finding for finding in report.findings}
    subjects = {question.id: question.subject for question in report.questions}
    stated: dict[str, Finding] = {}
    named = (name for finding in report.findings for name in find_names(plain(finding.quotes[0].text)))
    companies = {name_key(name) for name in named if has_legal_form(name)}
    for statement in (statement for statement in report.statements if statement.section == Section.FINDINGS):
        is_doubtful = statement.via and not has_legal_form(statement.via) and statement.identity != IdentityStatus.MATCH
        subject = subjects.get(statement.question_id or "")
        is_described = bool(statement.about and statement.about[0].islower())  # such as "the husband of Jo Lin"
        about = subject if is_described else statement.about or statement.via or subject
        # A report from before `about` was recorded did not check whom "we" or "she" stood for.
        speaker = about if "about" in statement.model_fields_set and not is_described else None
        for finding_id in [] if is_doubtful or statement.calculation else statement.finding_ids:
            stated[finding_id] = findings[finding_id]
            yield from _links_of(findings[finding_id], about, speaker or "", companies)
    for statement in report.statements:
        lead, subject = statement.lead, subjects.get(statement.question_id or "")
        if lead and lead.value and subject and (finding := stated.get(statement.finding_ids[0])):
            fields = "\n".join(f"{lead.label}: {name}" for name in _leading_names(lead.value))
            facts = _in_form(fields, subject, _leading_names(lead.value))
            yield from (Link(Entity(name), relation, other, finding) for name, relation, other in facts)
    for question in report.questions:
        if question.answer and (finding := stated.get(next(iter(question.answer.finding_ids), ""))):
            yield from (Link(Entity(a), relation, Entity(b), finding) for a, relation, b in _answered(question))
    for dispute in (found for found in report.disagreements if not found.is_update):
        sides = [findings[side.finding_ids[0]] for side in dispute.sides]
        claims = [(Entity(plain(finding.quotes[0].text), CLAIM), finding) for finding in sides]
        for (first, finding), (second, _) in permutations(claims, 2):
            yield Link(first, CONTRADICTS, second, finding)
        for name in filter(None, {subjects.get(question_id) for question_id in dispute.question_ids}):
            yield from (Link(claim, ABOUT, Entity(name), finding) for claim, finding in claims)


def _answered(question: Question) -> Iterator[tuple[str, str, str]]:
    """With its answer in the place of "Who", a question is a sentence like any other."""
    if question.status != QuestionStatus.ANSWERED or not question.answer or not question.text.startswith("Who "):
        return
    asked = set(map(name_key, find_names(question.text)))
    for name in _leading_names(question.answer.text):
        said = f"{name} {question.text.removeprefix('Who ').removesuffix('?')}."
        yield from relations_in(said, question.subject or "", companies=asked)


def _leading_names(answer: str) -> list[str]:
    """A short answer leads with its name, or lists several with semicolons between them."""
    items = (item.removeprefix("the ") for item in answer.split("; "))
    return [name for item in items for name in find_names(item) if item.startswith(name)]


def _links_of(finding: Finding, about: str | None, speaker: str, companies: set[str]) -> Iterator[Link]:
    quote, is_record = finding.quotes[0].text, finding.quotes[0].is_record
    is_headline = not is_record and _is_in_title_case(quote)
    names = [
        name
        for name in party_names_in([unwrapped(quote, is_record)], known=[])
        if has_legal_form(name) or not (is_headline or _is_place(name, quote))
    ]
    others = [name for name in names if not about or name_key(name) != name_key(about)]
    for name in [*filter(None, [about]), *others]:
        yield Link(Entity(name), MENTIONED, Entity(name), finding)
    if not is_record:
        typed = list(_in_prose(plain(quote), names, about or "", speaker, companies))
    else:
        typed = list(_in_form(quote, about, others)) if about and has_legal_form(about) else []
    yield from (Link(Entity(first), relation, second, finding) for first, relation, second in typed)
    if len(names) > MOST_NAMES:
        return
    for pair in [(about, name) for name in others] if about else combinations(names, 2):
        if len(set(map(name_key, pair))) > 1:
            first, second = sorted(pair, key=name_key)
            yield Link(Entity(first), MENTIONED_WITH, Entity(second), finding)


def _is_in_title_case(quote: str) -> bool:
    """In such a headline, every word looks like a name."""
    return not re.search(r"[.!?]\W*$", quote) and set(re.findall(r"\b[a-z]+", quote)) <= STOP_WORDS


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


def _in_prose(
    quote: str, names: list[str], about: str, speaker: str, companies: set[str]
) -> Iterator[tuple[str, str, Entity]]:
    sentences = [span.of(quote) for span in split_prose(quote, Span(0, len(quote)))]
    if any(map(_TAKES_BACK.match, sentences[1:])):
        return
    for at, text in enumerate(sentences):
        # After the first sentence, a pronoun may stand for someone in it.
        stated = relations_in(text, about, "" if at else speaker, companies)
        for first, relation, second in stated:
            fuller = [name for name in names if name.endswith(f" {first}")]
            yield fuller[0] if len(fuller) == 1 else first, relation, Entity(second)
        if not any(clause.markers for clause in read_clauses(ParsedText([text]))):
            kinds = ((name, _CLASS.match(text, text.find(name) + len(name))) for name in names if name in text)
            yield from ((name, IS_A, Entity(kind[1], CLASS)) for name, kind in kinds if kind)
