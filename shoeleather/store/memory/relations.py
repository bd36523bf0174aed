"""Finds the names in a report's quotes, and the relations that the quotes state, such as who owns or sued whom."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations

from shoeleather.records import Finding, Question, QuestionStatus, Report, Section
from shoeleather.records.evidence import IdentityStatus
from shoeleather.records.printable import plain
from shoeleather.rules.checks.hedges import read_clauses
from shoeleather.text.lexicon import ATTRIBUTION, OFFICES, PAST_HOLDERS, any_of
from shoeleather.text.name_matching import Grade, compare_names, name_key
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.parties import party_names_in
from shoeleather.text.sentences import Span, split_prose, unwrapped
from shoeleather.text.terms import STOP_WORDS, has_legal_form, words

MENTIONED, MENTIONED_WITH, IS_A, CONTRADICTS, ABOUT = "mentioned", "mentioned_with", "is_a", "contradicts", "about"
NAME, CLASS, CLAIM = "name", "class", "claim"
MOST_NAMES = 6  # in one quote; more make a list, whose members have nothing to do with each other

# What a form calls another party.
_ROLES = {
    "owns": "shareholder|owner|parent(?: company)?",
    "officer_of": f"(?:managing |finance )?(?:{any_of(OFFICES)})",
    "founded": "founder",
    "customer_of": "customer",
    "former_name_of": "(?:previous|former) name",
    "former_officer_of": f"former (?:{any_of(OFFICES)})",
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
    """Yields the links in what a report states. What may be about a namesake is left out."""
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
        if is_doubtful or statement.calculation:
            continue
        for finding_id in statement.finding_ids:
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


# The relations that one English sentence states outright

# Each name is overwritten with this character, so offsets stay as they were.
_NAME = "\ue000"
_SHORT_SENTENCE = 7  # words
_OFFICE = rf"(?:(?:executive|senior|vice|deputy|managing|finance|co)[ -])*{any_of(OFFICES)}"
_PARTS = {
    "A": rf"(?P<first>{_NAME}+)",
    "B": rf"(?P<second>{_NAME}+)",
    "THE": rf"(?:the )?(?:(?:{_NAME}+|\w+)-(?:based|owned) |(?:troubled|rival) )?",
    "IS": r"(?:, \d\d)?(?:,| [-–—](?= which| who))? (?:(?:which|who) )?(?:(?:is|was|are|were|has been|has|had) )?"
    r"(?:(?!formerly|previously)\w+ly |also |now )?",
    "AN": r"(?:(?:an?|the|its) )?",
    "OWN": r"(?:['’]s?)? ",
    "POST": rf"{_OFFICE}(?:(?:,|,? and| or| &) {_OFFICE})*",
    "TAKES": "(?:(?:became|becomes|serves as|served as|remains|named|elected|appointed) )?",
    "FORMER": rf"{any_of(PAST_HOLDERS)}[ -]",
    "STAKE": r"(?:(?:an?|about|approximately) )?[\d.]+(?:%|[ -]per ?cent)(?: \w+){0,3}?",
    "SUIT": r"(?:an? )?(?:[\w-]+ ){0,3}?(?:suit|lawsuit|complaint|action|claim)s?",
    "WHEN": r"(?: (?:in|on) [\w ,]{0,14}\d{4})?",
}
# A is the relation's subject and B its object. Of two wordings over the same names, the first counts.
_WORDINGS = {
    "former_officer_of": [
        "{A}{IS}{AN}{FORMER}{POST} (?:of|at) {THE}{B}",
        "{A}{IS}(?:formerly|previously) {AN}{POST} (?:of|at) {THE}{B}",
        "{FORMER}{B} {POST},? {A}",
        "{B}{OWN}{POST},? {A},? (?:has )?(?:resigned|retired|stepped down|quit)",
        "{B}{OWN}{FORMER}{POST},? (?:is |was )?{A}",
        "{A} (?:resigned|retired|stepped down|was (?:ousted|dismissed|fired)) as {AN}{POST} (?:of|at) {THE}{B}",
        "{A} (?:was|served as) {AN}{POST} (?:of|at) {THE}{B}",
    ],
    "officer_of": [
        "{A}{IS}{TAKES}{AN}{POST} (?:of|at) {THE}{B}",
        "{B}{OWN}{POST},? (?:is )?{A}",
        "{A}{IS}(?:(?:serves|served) as )?{B}{OWN}{POST}(?=[.,;]| since| from| in)",
        "{A}{IS}(?:leads|runs|chairs) {THE}{B}",
        "{B}{IS}(?:led|run|chaired) by {A}",
    ],
    "subsidiary_of": [
        r"{A}{IS}{AN}(?:[\w-]+ ){{0,3}}?(?:subsidiary|unit|division) of {THE}{B}",
        r"{B}{OWN}(?:[\w-]+ ){{0,2}}?subsidiary,? {A}",
        "{A}(?:{OWN}| and its )parent(?: company)?,? (?:is )?{THE}{B}",
    ],
    "owns": [
        "{A}{IS}(?:owns?|owns or controls|acquired|bought|controls|{AN}(?:owner|parent(?: company)?) of) {THE}{B}",
        "{A}{IS}(?:owns?|holds?|acquired|bought) {STAKE} (?:of|in) {THE}{B}",
        "{A}['’]s (?:\\(\\w+\\) )?{STAKE} in {THE}{B}",
        "{B}{IS}(?:{STAKE}[ -]|(?:wholly|majority)[ -])?(?:owned|acquired|controlled){WHEN} by {THE}{A}",
        "{B}{OWN}(?:sole |main |largest )?(?:shareholder|owner),? (?:is )?{THE}{A}",
    ],
    "founded": ["{A}{IS}(?:founded|{AN}founder of) {THE}{B}", "{B}{IS}founded{WHEN} by {A}", "{B}{OWN}founder,? {A}"],
    "employed_by": [
        r"{A}{IS}(?:work(?:s|ed) (?:for|at)|employed by|{AN}(?:spokes\w+|lawyer|analyst) (?:for|at|with)) {THE}{B}",
        r"{B}{OWN}spokes\w+,? {A}",
        "{B} employs {A}",
    ],
    "sued": [
        "{A}{IS}(?:sued|(?:filed|brought) {SUIT}{WHEN} against) {THE}{B}",
        "{B}{IS}sued{WHEN} by {THE}{A}",
        "{SUIT} (?:was )?(?:filed |brought )?by {THE}{A} against {THE}{B}",
        "{SUIT} (?:was )?(?:filed |brought )?against {THE}{B} by {THE}{A}",
    ],
    "fined_by": [r"{A}{IS}fined(?: \S*\w){{0,3}}? by {THE}{B}", "{B}{IS}fined {THE}{A}"],
    "investigated_by": ["{A}{IS}(?:being investigated|under investigation) by {THE}{B}", "{B} is investigating {A}"],
    "settled_with": [
        r"{A}{IS}(?:settled|(?:reached|entered into) an? (?:\S+ ){{0,2}}?settlement(?: agreement)?) with {THE}{B}"
    ],
    "auditor_of": [
        "{B}{IS}audited by {A}",
        r"{B}{OWN}(?:consolidated )?(?:financial statements|accounts|internal control over financial reporting)"
        r"(?: (?:as of|for) [\w ,]{{1,40}}?)?,? (?:ha(?:s|ve) been|was|were|is|are) audited by {A}",
        "{B}{OWN}auditors?,? (?:is |are )?{A}",
        "{A}{IS}(?:audits|the auditor of) {B}",
    ],
    "paid": ["{A}{IS}paid {THE}{B}", "{B}{IS}paid by {THE}{A}"],
    "supplies": ["{A}{IS}(?:supplies|{AN}supplier (?:to|of)) {THE}{B}", "{B}{IS}supplied by {THE}{A}"],
    "customer_of": [r"{B}{OWN}(?:sole |main |largest )?customer,? (?:is )?{THE}{A}"],
    "married_to": ["{A}{IS}(?:married(?: to)?|{AN}(?:wife|husband) of) {B}", "{A}{OWN}(?:wife|husband),? {B}"],
}
_PATTERNS = [
    (relation, re.compile(rf"(?<!{_NAME}){wording.format(**_PARTS)}(?!{_NAME}|['’]s?\s|-)", re.IGNORECASE))
    for relation, wordings in _WORDINGS.items()
    for wording in wordings
]
_POSTS = re.compile(rf"\b(?:former|{_OFFICE})\b", re.IGNORECASE)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|[Tt]he Company)\b")
_OPENING_PRONOUN = re.compile(
    r"(?:(?:In|On|Since) [\w ,]{0,14}\d{4},? )?\b(He|She|It|Its|His|Her|he|she|it|its|his|her)\b"
)
_OBJECT_OF = re.compile(rf"(?:\b(?:of|for|in|at|with)|{_NAME} and) (?:the )?$")
_DESCRIBED_OBJECT = re.compile(rf"\bof (?:[\w{_NAME}-]+ ){{1,4}}$")
_NO_PARTY = re.compile(r"(?:\w+ )?[A-Z][a-z]+(?:ish|ese|ench|[ir]ian|sian|dian|lian|ican|pean)|Company")
_ASIDE = re.compile(r"['’]|,(?! (?:is|was|are|were|has|had)\b)")
_PERSONAL = ("officer_of", "former_officer_of", "married_to", "employed_by")


def relations_in(
    text: str, subject: str = "", speaker: str = "", companies: Container[str] = ()
) -> Iterator[tuple[str, str, str]]:
    """A short form of `subject` is given in full. `speaker` is whom "we" or an opening "she" stands for, if known.

    `companies` are the keys of names that are known to be companies'.
    """
    if len(text.split()) > _SHORT_SENTENCE and len(re.findall(r"\b[a-z]", text)) < len(text.split()) / 4:
        return  # in a headline, every word looks like a name
    names = _placed_names(text, speaker)
    masked = list(text)
    for start, end in names:
        masked[start:end] = _NAME * (end - start)
    skeleton, seen = "".join(masked), set()
    for relation, pattern in _PATTERNS:
        for found in pattern.finditer(skeleton):
            spans = found.span("first"), found.span("second")
            if frozenset(spans) in seen or not all(span in names for span in spans):
                continue
            if _is_anothers(found, relation) or _describes(text, max(spans)) or found.end() > _first_doubt(text):
                continue
            seen.add(frozenset(spans))
            first, second = (_in_full(names[span], subject, names.values()) for span in spans)
            # One word beside a post is as often a department or a country, as in "Director of Marketing".
            is_vague = relation.endswith("officer_of") and second.istitle() and " " not in second
            if is_vague and second != subject and name_key(second) not in companies:
                continue
            if first != second and not (relation in _PERSONAL and has_legal_form(first)):
                yield first, relation, second


def _is_anothers(found: re.Match[str], relation: str) -> bool:
    """In "the owner of Acme sued Beta", it was not Acme that sued."""
    start, end = min(found.span("first"), found.span("second"))
    if found.start() < start or _ASIDE.match(found.string, end):
        return False
    before = found.string[max(start - 60, 0) : start]
    return bool(_OBJECT_OF.search(before) or (relation not in _PERSONAL and _DESCRIBED_OBJECT.search(before)))


def _describes(text: str, span: tuple[int, int]) -> bool:
    """In "a spokesman for the Lin campaign", the name only describes the party."""
    following = re.match(r" ([a-z]+)\b", text[span[1] :])
    is_noun = following and following[1] not in STOP_WORDS and not following[1].endswith("ed")
    return bool(is_noun) and text.endswith("the ", 0, span[0]) and " " not in text[span[0] : span[1]]


def _placed_names(text: str, speaker: str) -> dict[tuple[int, int], str]:
    """A post in capitals is no part of the names on either side of it."""
    without_posts = _POSTS.sub(lambda post: "," * len(post[0]), text)
    placed: dict[tuple[int, int], str] = {}
    names = (name for name in find_names(without_posts) if not _NO_PARTY.fullmatch(name))
    for name in sorted(names, key=len, reverse=True):
        for found in re.finditer(rf"(?<!\w)(?:(?:Mr|Mrs|Ms|Dr)\.? )?{re.escape(name)}(?!\w)", without_posts):
            if not any(start < found.end() and found.start() < end for start, end in placed):
                placed[found.span()] = name
    for found in _WE.finditer(text):
        placed = {span: name for span, name in placed.items() if not found.start() <= span[0] < found.end()}
        if speaker and not re.search('["“]|``', text):
            placed[found.span()] = speaker
    if speaker and (pronoun := _OPENING_PRONOUN.match(text)):
        placed[pronoun.span(1)] = speaker
    return placed


@lru_cache(maxsize=16)
def _first_doubt(text: str) -> int:
    """What follows a denial, an allegation or a plan is no relation. Who said it casts no doubt."""
    parsed = ParsedText([text])
    markers = (marker for clause in read_clauses(parsed) for marker in clause.markers if marker.kind != ATTRIBUTION)
    if not (places := [marker.place for marker in markers]):
        return len(text)
    # A doubt that closes the sentence, as in ", the suit alleges", covers all of it.
    is_closing = max(places) >= len(parsed.tokens) - 3
    return 0 if is_closing else parsed.tokens[min(places)].start


def _in_full(name: str, subject: str, others: Iterable[str]) -> str:
    if subject and compare_names(name, subject) >= Grade.SHORT:
        return subject
    return next((full for full in others if full.endswith(f" {name}") and " " not in name), name)
