"""The typed relations that an English sentence states outright, such as who owns or sued whom."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from shoeleather.rules.checks.clauses import read_clauses
from shoeleather.text.lexicon import any_of
from shoeleather.text.lexicon.parties import OFFICES
from shoeleather.text.lexicon.questions import PAST_HOLDERS
from shoeleather.text.lexicon.stances import ATTRIBUTION
from shoeleather.text.name_matching import Grade, compare_names, name_key
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import STOP_WORDS, has_legal_form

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
