"""Gathers the quotes about one accusation into a case, with its outcome and the responses to it.

A step or an answer joins a case only if it has the same accused and the same matter. In doubt it stands alone.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise

from shoeleather.records.reports import Allegation
from shoeleather.rules.allegations.accusations import read_accusations, read_responses
from shoeleather.rules.allegations.actors import Actor, names_of
from shoeleather.rules.allegations.phrases import OFFENCES, PROCEDURE, RESPONSES, STAGES
from shoeleather.rules.concepts import concept
from shoeleather.rules.quotes import QuoteInContext, Tokens, as_written, is_named, is_same_name, passage_of
from shoeleather.rules.timeline import Period, period_of, published_period
from shoeleather.text.dates import Date
from shoeleather.text.lexicon import AUTHORITIES, COMPANY_NOUNS
from shoeleather.text.name_matching import read_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form
from shoeleather.text.tokens import tidy

_KINDS = frozenset(OFFENCES.values())
_DATELINE = re.compile(r"\A[A-Z]{3}[^—–]{0,40}\s[—–]\s")

_USUAL_ORDER = ("investigated", "alleged", "charged", "settled", "penalised", "convicted", "dismissed")
_VERDICTS = ("penalised", "convicted")
_UNDOING = ("conviction", "convictions", "verdict", "appeal", "retrial", "overturned", "quashed", "exonerated")
_QUERY_WORDS = 3


@dataclass(eq=False)
class CaseMention:
    index: int
    quote: QuoteInContext
    sentence: Tokens
    status: str  # of an accusation, or the kind of a response
    actor: Actor
    name: str  # who is accused, or responds; or empty
    speaker: str = ""
    date: Date | None = None

    @cached_property
    def words(self) -> set[str]:
        return _matter_words(self.sentence)

    @property
    def kinds(self) -> set[str]:
        return self.words & _KINDS

    @property
    def offences(self) -> set[str]:
        """Narrower than kinds: theft is not embezzlement."""
        return {token.stem for token in self.sentence if token.key in OFFENCES}

    @property
    def when(self) -> Period | None:
        return period_of(self.date, self.quote.published) if self.date else None

    @cached_property
    def text(self) -> str:
        return passage_of(self.quote.text).text[self.sentence[0].start : self.sentence[-1].end]

    @cached_property
    def lead_up(self) -> str:
        return tidy(self.quote.before + passage_of(self.quote.text).text[: self.sentence[-1].end])

    @property
    def points_back(self) -> bool:
        return self.actor.kind == "pronoun" or (self.actor.kind == "definite" and self.actor.whole in COMPANY_NOUNS)

    def since(self, other: "CaseMention") -> str | None:
        """What follows the other, up to the end of this sentence. None unless it follows closely in one source."""
        _, found, between = self.lead_up.rpartition(other.text)
        return between if found and self.quote.source == other.quote.source else None

    def can_speak_of(self, status: str) -> bool:
        """ "The penalty" is no answer to an allegation, nor "the lawsuit" the end of a prosecution."""
        stages = [STAGES[token.key] for token in self.sentence if token.key in STAGES]
        return not stages or any(status in stage for stage in stages)

    def follows_unmistakably(self, other: "CaseMention") -> bool:
        """Says whether "he" or "the charges" can only be the other's: nobody else is named in it or since."""
        if (between := self.since(other)) is None or not self.points_back:
            return False
        if self.actor.kind == "definite" and other.name and other.actor.kind == "named":
            return False
        text = f"{_DATELINE.sub('', other.text)} {between}"
        others = (name for name in find_names(text) if not (other.name and is_same_name(name, other.name)))
        is_alone = not read_accusations(between.removesuffix(self.text))
        return is_alone and all(_is_no_party(name, text) for name in others)


@dataclass(frozen=True)
class Step:
    index: int
    status: str
    speaker: str  # who alleges, charges or rules, in the quote's words; or empty
    date: str  # likewise


@dataclass(frozen=True)
class Case:
    accused: str  # empty unless the quotes plainly say
    steps: list[Step]  # in order of events
    denials: list[int]  # before appeals, and those before refusals to comment
    status: str


@dataclass(eq=False)
class _File:
    steps: list[CaseMention]
    answers: list[CaseMention] = field(default_factory=list)

    @property
    def name(self) -> str:
        return max((step.name for step in self.steps), key=len)


def accusations_in(index: int, quote: QuoteInContext) -> Iterator[CaseMention]:
    """Yields one for each person accused, whose cases may end differently."""
    named = [(a, names_of(a.accused, quote, passage_of(quote.text).text)) for a in read_accusations(quote.text)]
    for found, names in named:
        # The "allegations" of "Acme paid to settle allegations" are no second case.
        same = (a for a, others in named if others and a.sentence is found.sentence)
        is_echo = any(found.status in (a.status, "alleged") for a in same)
        if is_echo and not names:
            continue
        for name in names or [""]:
            yield CaseMention(
                index, quote, found.sentence, found.status, found.accused, name, found.speaker, found.date
            )


def find_allegations(
    quotes: Sequence[QuoteInContext], is_doubted: Callable[[CaseMention], bool] = lambda _: False
) -> list[Case]:
    """Gathers the quotes' accusations into cases. A step whose accused `is_doubted` is kept, and names nobody."""
    files: list[_File] = []
    steps = [mention for at, quote in enumerate(quotes) for mention in accusations_in(at, quote)]
    steps = [replace(step, name="", actor=Actor()) if step.name and is_doubted(step) else step for step in steps]
    # In a case's order, so that "the charges were dropped" meets every case that it might end.
    for step in sorted(steps, key=lambda step: (_rank(step), not step.name, not step.kinds)):
        if file := _best(step, files, _continues):
            file.steps.append(step)
        else:
            files.append(_File([step]))
    if not files:
        return []
    for at, quote in enumerate(quotes):
        for answer in _responses_in(at, quote):
            if file := _best(answer, files, _answers):
                file.answers.append(answer)
    return sorted(map(_case, files), key=lambda case: min(step.index for step in case.steps))


def outcome_query(quote: QuoteInContext, subjects: Sequence[str]) -> str:
    passage = passage_of(quote.text)
    offences = [token.key for token in passage.words if token.key in OFFENCES]
    others = [t.key for t in passage.words if t.spelling.islower() and t.is_content and _matter_words([t])]
    names = accused(quote)[:2] or list(subjects[:1])
    matter = list(dict.fromkeys(offences or others))[:_QUERY_WORDS]
    return " ".join([*names, *matter, "acquitted dismissed dropped denied"])


def accused(quote: QuoteInContext) -> list[str]:
    return list(dict.fromkeys(mention.name for mention in accusations_in(0, quote) if mention.name))


def may_be_of_namesake(allegation: Allegation) -> bool:
    """Returns whether only a name links it to the subject, and that is not a company's."""
    return bool(allegation.via and not has_legal_form(allegation.via))


def _is_no_party(name: str, text: str) -> bool:
    is_place = text.partition(name)[0].endswith((" in ", " at ", " near ", ", of ", ", from "))
    return is_place or bool(AUTHORITIES & set(read_name(name).keys))


def _responses_in(index: int, quote: QuoteInContext) -> Iterator[CaseMention]:
    for found in read_responses(quote.text):
        for name in names_of(found.responder, quote, passage_of(quote.text).text) or [""]:
            yield CaseMention(index, quote, found.sentence, found.kind, found.responder, name)


@cache
def _procedure() -> frozenset[str]:
    return frozenset(map(concept, PROCEDURE))


def _matter_words(tokens: Tokens) -> set[str]:
    words = {
        OFFENCES.get(t.key) or concept(t.key)
        for t in tokens
        if t.is_content and (t.spelling.islower() or t.key in OFFENCES)
    }
    return words - _procedure()


def _rank(step: CaseMention) -> int:
    return _USUAL_ORDER.index(step.status)


def _best(mention: CaseMention, files: list[_File], fit: Callable[[CaseMention, CaseMention], int]) -> _File | None:
    """None if two fit equally well: an outcome beside the wrong charge is worse than one that stands alone."""
    possible = (file for file in files if not _is_apart(mention, file))
    fits = sorted(((max(fit(mention, step) for step in f.steps), f) for f in possible), key=lambda pair: -pair[0])
    return fits[0][1] if fits and fits[0][0] > (fits[1][0] if fits[1:] else 0) else None


def _is_apart(mention: CaseMention, file: _File) -> bool:
    if mention.name and file.name and not is_same_name(mention.name, file.name):
        return True
    # An acquittal on one count leaves a conviction on another standing.
    undoes = any(token.key in _UNDOING for token in mention.sentence)
    if mention.status == "dismissed" and file.steps[-1].status == "convicted" and not undoes:
        return True
    kinds = set().union(*(step.kinds for step in file.steps))
    return bool(mention.kinds and kinds and not mention.kinds & kinds)


def _continues(step: CaseMention, earlier: CaseMention) -> int:
    """How well it fits as the same or a later step of the other's case; 0 if it may not be."""
    shared = step.words & earlier.words
    if (step.quote.source, step.text) == (earlier.quote.source, earlier.text):
        is_unnamed = not step.name and not earlier.name and step.status == earlier.status
        return 9 if is_unnamed or is_same_name(step.name, earlier.name) else 0
    if _is_out_of_order(step, earlier):
        return 0
    if not (step.name and earlier.name):
        is_retold = step.status == earlier.status and len(shared) >= max(
            3, min(len(step.words), len(earlier.words)) / 2
        )
        is_elsewhere = step.quote.source != earlier.quote.source
        is_next = not step.name and step.follows_unmistakably(earlier)
        return 1 + len(shared) if is_next or (is_retold and step.name == earlier.name and is_elsewhere) else 0
    is_near = step.since(earlier) is not None or earlier.since(step) is not None
    if step.status == "dismissed":
        is_bare = not step.kinds and not any(token.key in ("over", "about", "concerning") for token in step.sentence)
        fits = (bool(shared) or is_bare) and step.can_speak_of(earlier.status)
    elif step.status in (*_VERDICTS, "settled") and earlier.status in ("investigated", "alleged"):
        # One word in common must not prove an allegation.
        fits = len(shared) >= (1 if is_near else 3)
    else:
        fits = bool(step.offences & earlier.offences) or len(shared) >= 2 - is_near or (is_near and not step.words)
    return 2 + len(shared) + is_near if fits else 0


def _is_out_of_order(step: CaseMention, earlier: CaseMention) -> bool:
    """A verdict of 2010 is not the end of a charge of 2024, nor the same as a verdict of 2015."""
    ours = step.when or published_period(step.quote.published)
    theirs = earlier.when or (
        published_period(earlier.quote.published) if step.when and step.status in _VERDICTS else None
    )
    if step.status == earlier.status != "alleged" and step.when and earlier.when:
        return bool(step.when.gap(earlier.when))
    is_before = bool(ours and theirs and ours.last < theirs.first)
    return is_before and step.status != earlier.status and (bool(earlier.when) or step.since(earlier) is None)


def _answers(answer: CaseMention, step: CaseMention) -> int:
    """How well it fits as a response to that step; 0 if it may be another's, or to something else."""
    if step.status == "dismissed" or not answer.can_speak_of(step.status):
        return 0
    if answer.status == "appeal" and step.status not in _VERDICTS:
        return 0
    shared = answer.words & step.words
    is_near = answer.since(step) is not None
    # "Denied the allegations" says nothing of its own; "denied that he would stand for mayor" does.
    is_general = answer.status != "denial" or not answer.words or _names_the_case(answer)
    if answer.name and step.name:
        is_only = answer.quote.source == step.quote.source and not read_accusations(answer.quote.before)
        is_specific = bool(answer.kinds & step.kinds) or len(shared) >= (1 if is_near else 2)
        fits = is_specific or (is_general and (is_near or is_only or _recalls(answer, step)))
    elif is_near and not step.name and shared and answer.status == "denial":
        fits = answer.actor.kind != "unknown"
    else:
        is_its_own = is_near and is_named(answer.name, step.text)
        is_its_own &= answer.name in answer.quote.organisations and answer.name not in step.speaker.split(" of ")[0]
        fits = (is_general or bool(shared)) and (is_its_own or answer.follows_unmistakably(step))
    return 1 + len(shared) + 2 * is_near if fits else 0


def _names_the_case(answer: CaseMention) -> bool:
    keys = [token.key for token in answer.sentence]
    is_its_own = any(key.startswith("den") and following == "that" for key, following in pairwise(keys))
    return not is_its_own and any(key in STAGES or key == "wrongdoing" for key in keys)


def _recalls(answer: CaseMention, step: CaseMention) -> bool:
    """Says whether its own source has just named that step's authority or offence."""
    lead_up = passage_of(f"{answer.quote.title}.\n\n{answer.lead_up}")
    speaker = {key for name in find_names(step.speaker) for key in read_name(name).keys}
    is_named = bool(speaker) and speaker <= {token.key.removesuffix("'s") for token in lead_up.words}
    return is_named or bool(step.kinds & _matter_words(lead_up.words))


def _case(file: _File) -> Case:
    # Two quotes may overlap, and one sentence may say a thing twice.
    distinct = {(step.quote.source, step.text, step.status): step for step in reversed(file.steps)}.values()
    once = {(step.index, step.status): step for step in distinct}.values()
    mentions = [step for step in file.steps if step in once]
    steps = [
        Step(
            m.index,
            m.status,
            as_written(m.speaker, m.quote.text),
            as_written(m.date.spelling, m.quote.text) if m.date else "",
        )
        for m in mentions
    ]
    answers = sorted(file.answers, key=lambda answer: list(RESPONSES).index(answer.status))
    # A subject that denies an allegation which names it, and no culprit, takes it to be against itself.
    denying = [a.name for a in answers if a.status == "denial" and a.name in a.quote.organisations]
    alleging = " ".join(step.text for step in file.steps if steps[-1].status == "alleged")
    name = file.name or next((own for own in denying if is_named(own, alleging)), "")
    return Case(name, steps, list(dict.fromkeys(answer.index for answer in answers)), steps[-1].status)
