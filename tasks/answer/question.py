"""Takes a question apart: the kind of answer that it wants, about whom, and for when."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from shoeleather.settings.playbooks import load_synonyms
from shoeleather.text.lexicon import (
    AMOUNT_NOUNS,
    AUXILIARIES,
    COMPANY_NOUNS,
    FILLERS,
    LIGHT_VERBS,
    MEASURES,
    MONEY_NOUNS,
    POSTS,
    RELATIONS,
    SAME_LINE,
    SPEECH_VERBS,
    any_of,
)
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.names import find_names
from shoeleather.text.sentences import Span, split_prose
from shoeleather.text.terms import has_legal_form, mentions, name_terms, terms, without_legal_form
from tasks.answer.library import Keywords, Library

SYNONYM_CREDIT = 0.8
# A name that this share of the sources hold is what the whole case is about.
SUBJECT_SHARE = 0.2

# The parts of a total answer it, though none of them says "total".
_ASKS_TO_ADD = re.compile(r" (?:in total|in all(?=\?)|altogether|the (?:total|sum) of(?= the\b))(?!\w)", re.IGNORECASE)


class Wanted(StrEnum):
    NAME = "name"
    DATE = "date"
    AMOUNT = "amount"
    PLACE = "place"
    YES_OR_NO = "yes or no"
    SUPPORT = "support"  # it is no question, but a statement to be backed
    WORDS = "words"


_AUXILIARY = any_of(AUXILIARIES)
_OPENS = r"(?:^|, )(?:(?:and|by|to|for|in|on|of|at|from|with|since|until|as of) )?"
# The first that matches decides.
_KINDS = {
    Wanted.AMOUNT: r"\bhow (?:many|much|old|long|large|big|often)\b|\bwhat (?:percent\w*|share|proportion|amount)\b",
    Wanted.NAME: rf"{_OPENS}who(?:m|se)?\b",
    Wanted.DATE: rf"{_OPENS}when\b|\b(?:what|which) (?:year|date|day|month)\b|\bwhat (?:is|was) the (?:\w+ )?date\b",
    Wanted.PLACE: rf"{_OPENS}where\b",
    Wanted.YES_OR_NO: rf"^(?:(?:in|as of|for|during|according to) [^,]+, )?{_AUXILIARY}(?:n['’]t)? ",
}
_ASKS_A_VALUE = re.compile(
    rf"\bwhat (?:is|was|are|were) (?:(?!(?:of|for|in|that|behind)\b)\S+ ){{0,7}}?{any_of(AMOUNT_NOUNS)}s?"
    r"(?= (?:of|in|for|at|as|on|over|from|during|per)\b|\W*$)",
    re.IGNORECASE,
)
_QUESTION_WORD = re.compile(r"(?:wh(?:at|ich|om?|ose|en|ere|y)|how|list|name)\b", re.IGNORECASE)
_PRESENT = re.compile(
    r"^(?:who |where |which \w+ |how (?:many|much) (?:\w+ )?|what )?(?:is|are|does|do)\b|^who \w+[^a]s\b", re.I
)
_EXPLAIN = re.compile(r"\b(?:why|how|explain|describe|difference|meaning|purpose)\b", re.IGNORECASE)
_LATEST = re.compile(r"\b(?:now|still|current(?:ly)?|latest|today)\b", re.IGNORECASE)
# In "the 1993 scandal" the year names a thing, and is no period.
_PERIOD = re.compile(r"\bFY ?['’]?(\d\d)\b|(?:\bFY ?|(?<![\w$£€.,])(?<!\bthe )(?<!\bits ))((?:19|20)\d\d)\b(?![,.]\d)")
_OPEN_PERIOD = re.compile(r"\b(?:since|before|after|until|by|prior to) (?:\w+ ){0,2}(?:19|20)\d\d\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:\baccording to| based on) [^,?]*|\bhow long\b|\bthe date of\b"
    r"|\bthe end of(?= (?:FY|\d{4}))|\bthis (?:contract|agreement)\b",
    re.IGNORECASE,
)
_IN_THIS_DOCUMENT = re.compile(r" (?:under|in) this \w+(?=\?)")
_INITIALS = re.compile(r"\b[A-Z](?:[&n]?[A-Z]){1,4}\b")
_NO_NAME = re.compile(r"(?:FY|[QH][1-4]\b).*|[A-Z][a-z]+(?:ish|ese|ench)|(?:The )?(?:Company|Group|Agreement)")
_BEFORE_THE_PARTY = re.compile(rf"\b(?:{_AUXILIARY}|of|for|at|owns|controls|runs|leads) (?P<the>the )?$", re.IGNORECASE)
_TAKEN_FOR_A_NAME = re.compile(rf"^{_AUXILIARY} ", re.IGNORECASE)
_DESCRIBED = re.compile(
    rf"\bthe (?:{any_of(COMPANY_NOUNS)}|person|man|woman) (?:that|who|which) (?P<clause>[^,?]+)(?=\??$)"
    rf"|(?P<relation>(?:[A-Z][\w&.-]* )*[A-Z][\w&.-]*['’]s (?:{any_of(RELATIONS)}|owner)(?: company)?)\b"
)
_WHO_SAID = re.compile(rf"\bwho (?:first )?{any_of(SPEECH_VERBS)}\b", re.IGNORECASE)
_FILLER_TERMS = frozenset(terms(" ".join(FILLERS)))
_CHOICE = re.compile(r"\b(?:[a-z]+, )*[a-z'’]+,? or [a-z]+")
_MONEY_NOUN = re.compile(rf"\b({any_of(MONEY_NOUNS)})(?:e?s)?\b")
_POST = re.compile(rf"\b((?:vice|deputy|assistant)[ -])?({any_of(POSTS)})\b", re.IGNORECASE)
_STATEMENT_WORDS = 6


@dataclass(frozen=True)
class ParsedQuestion:
    """What a question asks for, in the form in which every later step needs it."""

    text: str
    """The sentence that asks, without any instructions around it."""
    wanted: Wanted
    names: tuple[str, ...]
    party: str
    """The one of `names` whose act or state is asked about, if any."""
    years: tuple[int, ...]
    """Of the period asked about, in order."""
    keywords: Keywords
    """What it asks, apart from its party and years."""
    statements: tuple[str, ...] = ()
    """The words of each financial statement that it names, or whose figures it needs."""

    @property
    def wants_latest(self) -> bool:
        return not self.years and bool(_PRESENT.search(self.text) or _LATEST.search(self.text))

    @property
    def wants_explanation(self) -> bool:
        """Such an answer has many true parts, and is seldom a few words that the reader can point at."""
        return self.wanted == Wanted.WORDS and bool(_EXPLAIN.search(self.text))

    @property
    def wants_speaker(self) -> bool:
        return bool(_WHO_SAID.search(self.text))

    @property
    def verb(self) -> str:
        """The term for what was done, as in "Who bought…" or "When did Acme pay…", where that can be told."""
        party = rf"{_AUXILIARY} (?:the )?{re.escape(self.party)}(?: first| ever| still)?" if self.party else "(?!)"
        found = re.search(rf"(?:^who(?: was| were)?|\b{party}) ((?-i:[a-z]+))\b", self.text, re.IGNORECASE)
        own = terms(found[1]) if found and found[1] not in LIGHT_VERBS else []
        return own[0] if own and own[0] in self.keywords.shares else ""

    @cached_property
    def matter(self) -> Keywords:
        """Its keywords apart from all names: what a sentence must say of them."""
        return self.keywords.without(terms(" ".join([*self.names, *LIGHT_VERBS]))).rescaled()

    @cached_property
    def money_words(self) -> frozenset[str]:
        """The names of the line of the accounts that it asks for, if any."""
        nouns = set(_MONEY_NOUN.findall(self.text)) if self.wanted == Wanted.AMOUNT else set()
        return frozenset(word for line in SAME_LINE if line & nouns for word in line)

    @cached_property
    def posts(self) -> list[str]:
        """Those whose holder it asks for."""
        return posts_in(self.text) if re.match(r"who (?:is|was)\b", self.text, re.IGNORECASE) else []

    @property
    def wants_owner(self) -> bool:
        return bool(self.party and re.fullmatch(rf"who owns {re.escape(self.party)}\W*", self.text, re.IGNORECASE))

    @property
    def party_acts(self) -> bool:
        """Whether the party is the subject of the verb, so that another's act of the same kind is no answer."""
        return bool(re.search(rf"\b{_AUXILIARY} (?:the )?{re.escape(self.party)} ", self.text, re.IGNORECASE))

    @property
    def first_hop(self) -> tuple[str, str] | None:
        """A party that it only describes, as in "the firm that owns Acme", with the question that finds its name."""
        found = _DESCRIBED.search(self.text)
        if not found or set(terms(self.text)) <= set(terms(found[0])) | _FILLER_TERMS:
            return None
        return found[0], f"Who {found['clause'] or 'is ' + found['relation']}?"

    @property
    def to_issuer(self) -> str:
        """The question as it would be put to the party's own report, which seldom repeats its name."""
        if not self.party:
            return self.text
        return re.sub(rf"(?:\b[Tt]he )?{re.escape(self.party)}(?!\w)", "the company", self.text, flags=re.I)

    def shares_a_word(self, found: Sequence[str]) -> bool:
        return not set(found).isdisjoint(terms(self.text)) or (bool(self.keywords.shares) and self.coverage(found) > 0)

    def coverage(self, found: Iterable[str], of: Keywords | None = None) -> float:
        """The share of its keywords that are among these terms. A synonym counts for most of one."""
        keywords = of or self.keywords
        if not keywords.shares:
            return SYNONYM_CREDIT  # "Who is Jo Lin?" has no keyword to lack
        present = set(found)
        exact = keywords.coverage(present)
        lacking = keywords.without(present).shares
        chosen = {term for choice in self._choices if choice & present for term in choice}
        return exact + SYNONYM_CREDIT * sum(
            share for term, share in lacking.items() if term in chosen or synonyms(term) & present
        )

    @cached_property
    def _choices(self) -> list[set[str]]:
        """In "books, records or premises", any one will do."""
        return [set(terms(found)) for found in _CHOICE.findall(self.text)]


def read_question(library: Library, asked: str) -> ParsedQuestion:
    """Parses a question. The sources say which of its words are names, and how rare each keyword is."""
    asked = " ".join(asked.split())
    sentences = [span.of(asked) for span in split_prose(asked, Span(0, len(asked)))]
    text = asked[: asked.index("?") + 1] if "?" in asked and sentences and "?" in "".join(sentences[:-1]) else asked
    text = _INITIALS.sub(lambda found: _spelled_out(library, found[0]), _IN_THIS_DOCUMENT.sub("", text))
    wanted = _wanted(text)
    spelled = (_TAKEN_FOR_A_NAME.sub("", name) for name in find_names(text) or _uncapitalised(library, text))
    spelled = (name for name in spelled if not _POST.fullmatch(name))
    names = [name for name in spelled if not _NO_NAME.fullmatch(name) and not re.search(rf"{re.escape(name)}\d", text)]
    party = "" if wanted == Wanted.SUPPORT else _party(library, text, names)
    years = sorted({int(long or f"20{short}") for short, long in _PERIOD.findall(_OPEN_PERIOD.sub("", text))})
    if wanted == Wanted.SUPPORT:
        return ParsedQuestion(text, wanted, tuple(names), party, (), library.keywords(terms(text)))
    apart = _FILLER_TERMS | set(terms(party))
    keywords = [
        term for term in terms(_PERIOD.sub("", _ASIDE.sub("", _ASKS_TO_ADD.sub("", text)))) if term not in apart
    ]
    names = [name for name in names if name == party or not _is_ordinary(library, name)]
    statements = dict.fromkeys(lines for measure, lines in MEASURES.items() if mentions(terms(asked), terms(measure)))
    return ParsedQuestion(
        text, wanted, tuple(names), party, tuple(years), library.keywords(keywords), tuple(statements)
    )


def posts_in(text: str) -> list[str]:
    """Returns the posts that a text names, such as director. A deputy's post is another post."""
    found = _POST.findall(" ".join(text.lower().split()))
    return list(dict.fromkeys(("deputy " if deputy else "") + POSTS[post] for deputy, post in found))


def _spelled_out(library: Library, initials: str) -> str:
    """Gives the one issuer that has these initials, unless another's documents use them."""
    documents = library.index.documents
    using = library.sources_with(terms(initials))
    issuers = {without_legal_form(documents[source].card.issuer) for source in using or library.sources}
    if using and len(issuers) > 1:
        return initials
    letters = re.findall("[A-Z]", initials)
    fitting = [issuer for issuer in issuers if re.findall(r"\b[A-Z]", issuer.removeprefix("The ")) == letters]
    return fitting[0] if len(fitting) == 1 else initials


def _is_ordinary(library: Library, name: str) -> bool:
    """Whether the sources write it without capitals, as they do the "Net Sales" of a question."""
    return any(f" {name.lower()} " in passage.text for passage in library.search([], 5, phrase=terms(name)))


def _wanted(text: str) -> Wanted:
    is_sentence = text.rstrip("\"”')").endswith(".") and len(text.split()) >= _STATEMENT_WORDS
    if is_sentence and not _QUESTION_WORD.match(text):
        return Wanted.SUPPORT
    for wanted, pattern in _KINDS.items():
        if re.search(pattern, text, re.IGNORECASE):
            return wanted
    return Wanted.AMOUNT if _ASKS_A_VALUE.search(text) else Wanted.WORDS


def _party(library: Library, text: str, names: list[str]) -> str:
    """An owner ("Acme's debt"), the subject of the verb ("did Acme pay"), or else a company that is named."""
    acting = []
    for name in names:
        at = text.lower().find(name.lower())
        before = _BEFORE_THE_PARTY.search(text[:at])
        describes = before and before["the"] and " " not in name  # as in "the Hull contract"
        if text.startswith(("'s", "’s"), at + len(name)) or (before and not describes):
            acting.append(name)
    issuers = [name for name in names if issued_by(library, name)]
    owners = [name for name in acting if re.search(rf"(?:\bdid|\bdoes) {re.escape(name)}|{re.escape(name)}['’]s", text)]
    return next(iter(owners + issuers + acting + list(filter(has_legal_form, names))), "")


def issued_by(library: Library, name: str) -> list[str]:
    """Returns the sources in which "we" is this party."""
    documents = library.index.documents
    issuers = {source: documents[source].card.issuer for source in library.sources_with(name_terms(name))}
    own = {issuer for issuer in set(issuers.values()) if issuer and compare_names(issuer, name) >= Grade.SHORT}
    return [source for source, issuer in issuers.items() if issuer in own]


def is_unknown(library: Library, name: str) -> bool:
    return not all(library.search([term], 1) for term in name_terms(name))


@cache
def synonyms(term: str) -> frozenset[str]:
    return frozenset(other for group in _groups() if term in group for other in group)


@cache
def _groups() -> list[frozenset[str]]:
    return [frozenset(terms(" ".join(group))) for group in load_synonyms()]


def _uncapitalised(library: Library, question: str) -> list[str]:
    """The case's subject, in a question that was typed without capitals."""
    passages = library.search(terms(question), 5)
    spelled = {name for passage in passages for name in find_names(f"{passage.title}\n{passage.text}")}
    typed = [name for name in spelled if re.search(rf"\b{re.escape(name)}(?!\w)", question, re.IGNORECASE)]
    typed += [
        word for name in spelled if " " in name and (word := name.split()[0]).lower() in re.findall(r"\w+", question)
    ]
    least = max(SUBJECT_SHARE * len(library.index.sources), 2)
    common = [name for name in typed if len(library.sources_with(name_terms(name))) >= least]
    titles = {term for source in library.index.sources.values() for term in terms(source.title)} if common else set()
    return sorted((name for name in common if set(name_terms(name)) <= titles), key=lambda name: (-len(name), name))[:1]
