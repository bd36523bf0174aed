"""Gather the quotes about one accusation into a case, with its outcome and the answers to it.

A step or an answer joins a case only if it has the same accused and the same matter. In doubt it stands alone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from shoeleather.records.reports import Allegation
from shoeleather.rules.conflicts.accusations import read_accusations
from shoeleather.rules.conflicts.actors import Actor
from shoeleather.rules.conflicts.claims import passage_of
from shoeleather.rules.conflicts.legal_lexicon import OFFENCES, RESPONSES, STAGES
from shoeleather.rules.conflicts.mentions import Mention, accusations_in, matter_words, responses_in
from shoeleather.rules.conflicts.parties import is_named, is_same_name
from shoeleather.rules.conflicts.periods import published_period
from shoeleather.rules.conflicts.said import Said, as_written
from shoeleather.text.name_matching import read_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import has_legal_form

_USUAL_ORDER = ("investigated", "alleged", "charged", "settled", "penalised", "convicted", "dismissed")
_VERDICTS = ("penalised", "convicted")
_UNDOING = ("conviction", "convictions", "verdict", "appeal", "retrial", "overturned", "quashed", "exonerated")
_QUERY_WORDS = 3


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
    steps: list[Mention]
    answers: list[Mention] = field(default_factory=list)

    @property
    def name(self) -> str:
        return max((step.name for step in self.steps), key=len)


def find_allegations(said: Sequence[Said], is_doubted: Callable[[Mention], bool] = lambda _: False) -> list[Case]:
    """A step whose accused `is_doubted` is kept, and names nobody."""
    files: list[_File] = []
    steps = [mention for at, quote in enumerate(said) for mention in accusations_in(at, quote)]
    steps = [replace(step, name="", actor=Actor()) if step.name and is_doubted(step) else step for step in steps]
    # In a case's order, so that "the charges were dropped" meets every case that it might end.
    for step in sorted(steps, key=lambda step: (_rank(step), not step.name, not step.kinds)):
        if file := _best(step, files, _continues):
            file.steps.append(step)
        else:
            files.append(_File([step]))
    for at, quote in enumerate(said if files else []):
        for answer in responses_in(at, quote):
            if file := _best(answer, files, _answers):
                file.answers.append(answer)
    return sorted(map(_case, files), key=lambda case: min(step.index for step in case.steps))


def outcome_query(said: Said, subjects: Sequence[str]) -> str:
    passage = passage_of(said.text)
    offences = [token.key for token in passage.words if token.key in OFFENCES]
    others = [t.key for t in passage.words if t.spelling.islower() and t.is_content and matter_words([t])]
    names = accused(said)[:2] or list(subjects[:1])
    matter = list(dict.fromkeys(offences or others))[:_QUERY_WORDS]
    return " ".join([*names, *matter, "acquitted dismissed dropped denied"])


def accused(said: Said) -> list[str]:
    return list(dict.fromkeys(mention.name for mention in accusations_in(0, said) if mention.name))


def _rank(step: Mention) -> int:
    return _USUAL_ORDER.index(step.status)


def _best(mention: Mention, files: list[_File], fit: Callable[[Mention, Mention], int]) -> _File | None:
    """None if two fit equally well: an outcome beside the wrong charge is worse than one that stands alone."""
    possible = (file for file in files if not _is_apart(mention, file))
    fits = sorted(((max(fit(mention, step) for step in f.steps), f) for f in possible), key=lambda pair: -pair[0])
    return fits[0][1] if fits and fits[0][0] > (fits[1][0] if fits[1:] else 0) else None


def _is_apart(mention: Mention, file: _File) -> bool:
    if mention.name and file.name and not is_same_name(mention.name, file.name):
        return True
    # An acquittal on one count leaves a conviction on another standing.
    undoes = any(token.key in _UNDOING for token in mention.sentence)
    if mention.status == "dismissed" and file.steps[-1].status == "convicted" and not undoes:
        return True
    kinds = set().union(*(step.kinds for step in file.steps))
    return bool(mention.kinds and kinds and not mention.kinds & kinds)


def _continues(step: Mention, earlier: Mention) -> int:
    """How well it fits as the same or a later step of the other's case; 0 if it may not be."""
    shared = step.words & earlier.words
    if (step.said.source, step.text) == (earlier.said.source, earlier.text):
        is_unnamed = not step.name and not earlier.name and step.status == earlier.status
        return 9 * (is_unnamed or is_same_name(step.name, earlier.name))
    if _is_out_of_order(step, earlier):
        return 0
    if not (step.name and earlier.name):
        is_retold = step.status == earlier.status and len(shared) >= max(
            3, min(len(step.words), len(earlier.words)) / 2
        )
        is_elsewhere = step.said.source != earlier.said.source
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
    return (2 + len(shared) + is_near) * fits


def _is_out_of_order(step: Mention, earlier: Mention) -> bool:
    """A verdict of 2010 is not the end of a charge of 2024, nor the same as a verdict of 2015."""
    ours = step.when or published_period(step.said.published)
    theirs = earlier.when or (
        published_period(earlier.said.published) if step.when and step.status in _VERDICTS else None
    )
    if step.status == earlier.status != "alleged" and step.when and earlier.when:
        return bool(step.when.gap(earlier.when))
    is_before = bool(ours and theirs and ours.last < theirs.first)
    return is_before and step.status != earlier.status and (bool(earlier.when) or step.since(earlier) is None)


def _answers(answer: Mention, step: Mention) -> int:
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
        is_only = answer.said.source == step.said.source and not read_accusations(answer.said.before)
        is_specific = bool(answer.kinds & step.kinds) or len(shared) >= (1 if is_near else 2)
        fits = is_specific or (is_general and (is_near or is_only or _recalls(answer, step)))
    elif is_near and not step.name and shared and answer.status == "denial":
        fits = answer.actor.kind != "unknown"
    else:
        is_its_own = is_near and is_named(answer.name, step.text)
        is_its_own &= answer.name in answer.said.organisations and answer.name not in step.speaker.split(" of ")[0]
        fits = (is_general or bool(shared)) and (is_its_own or answer.follows_unmistakably(step))
    return (1 + len(shared) + 2 * is_near) * fits


def _names_the_case(answer: Mention) -> bool:
    keys = [token.key for token in answer.sentence]
    is_its_own = any(key.startswith("den") and following == "that" for key, following in pairwise(keys))
    return not is_its_own and any(key in STAGES or key == "wrongdoing" for key in keys)


def _recalls(answer: Mention, step: Mention) -> bool:
    """Whether its own source has just named that step's authority or offence."""
    lead_up = passage_of(f"{answer.said.title}.\n\n{answer.lead_up}")
    speaker = {key for name in find_names(step.speaker) for key in read_name(name).keys}
    is_named = bool(speaker) and speaker <= {token.key.removesuffix("'s") for token in lead_up.words}
    return is_named or bool(step.kinds & matter_words(lead_up.words))


def _case(file: _File) -> Case:
    # Two quotes may overlap, and one sentence may say a thing twice.
    distinct = {(step.said.source, step.text, step.status): step for step in reversed(file.steps)}.values()
    once = {(step.index, step.status): step for step in distinct}.values()
    mentions = [step for step in file.steps if step in once]
    steps = [
        Step(
            m.index,
            m.status,
            as_written(m.speaker, m.said.text),
            as_written(m.date.spelling, m.said.text) if m.date else "",
        )
        for m in mentions
    ]
    answers = sorted(file.answers, key=lambda answer: list(RESPONSES).index(answer.status))
    # A subject that denies an allegation which names it, and no culprit, takes it to be against itself.
    denying = [a.name for a in answers if a.status == "denial" and a.name in a.said.organisations]
    alleging = " ".join(step.text for step in file.steps if steps[-1].status == "alleged")
    name = file.name or next((own for own in denying if is_named(own, alleging)), "")
    return Case(name, steps, list(dict.fromkeys(answer.index for answer in answers)), steps[-1].status)


def may_be_of_namesake(allegation: Allegation) -> bool:
    """Returns whether only a name links it to the subject, and that is not a company's."""
    return bool(allegation.via and not has_legal_form(allegation.via))
