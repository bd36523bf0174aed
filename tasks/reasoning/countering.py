"""Searching against a conclusion: for another figure or date, a denial, or the end of a case."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from shoeleather.rules.allegations.accusations import read_accusations
from shoeleather.rules.allegations.cases import accused, find_allegations, outcome_query
from shoeleather.rules.allegations.phrases import OUTCOME_WORDS
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.store.index import Index, Passage
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, name_terms, terms, words
from tasks.answer.evidence import Evidence, Excerpt, Key
from tasks.answer.excerpts import cut
from tasks.answer.library import Library
from tasks.intake.planning import Inquiry, Plan
from tasks.reasoning.conclusions import Conclusion, charges, main_conclusions
from tasks.reasoning.matters import as_said, subjects_of
from tasks.vetting import is_instruction, one_line

AGAINST = "disputed OR denied OR corrected"
QUERY_WORDS = 4
PASSAGES = 30
SENTENCES = 25
MAX_FOUND = 4


class Countered(BaseModel):
    question_id: str
    conclusion: Key
    query: str
    found: list[Excerpt]


def targets(plan: Plan, evidence: Mapping[str, Evidence], index: Index) -> list[Conclusion]:
    both = main_conclusions(plan, evidence) + charges(plan, evidence, index)
    return list({excerpt.key: (question, excerpt) for question, excerpt in both}.values())


def query_against(question: Inquiry, conclusion: Excerpt, plan: Plan, index: Index) -> str:
    """It holds the conclusion's words, so only one that may be shared can give a query for the web."""
    subjects = subjects_of(question, conclusion) or find_names(conclusion.text)
    if is_instruction(conclusion.text):
        return one_line(" ".join([*subjects_of(question, conclusion)[:2], AGAINST]))
    if read_accusations(conclusion.text):
        return one_line(outcome_query(as_said([conclusion], subjects, plan, index)[0], subjects))
    named = set(words(" ".join([*subjects, *find_names(conclusion.text)])))
    plain = [w for w in words(conclusion.text) if w.isalpha() and len(w) > 3 and w not in STOP_WORDS | named]
    return one_line(" ".join([*subjects[:2], *list(dict.fromkeys(plain))[:QUERY_WORDS], AGAINST]))


def counter(library: Library, plan: Plan, question: Inquiry, conclusion: Excerpt) -> Countered:
    """Among the sources already read, those that name its subject."""
    subjects = subjects_of(question, conclusion)
    wanted = terms(conclusion.text)
    about = {source for name in subjects for source in library.sources_with(name_terms(name))} | {conclusion.source}
    near = [
        p for p in library.search(wanted + terms(" ".join(subjects)), PASSAGES) if p.source in about or not subjects
    ]
    candidates = _sentences(library, near, wanted, conclusion)
    clashes = find_clashes(as_said([conclusion, *candidates], subjects, plan, library.index), subjects)
    # An older figure is no evidence against a newer one.
    against = [c.second for c in clashes if c.first == 0] + [
        c.first for c in clashes if not c.second and not c.is_update
    ]
    found = [candidates[place - 1] for place in against] + _outcomes(library, plan, conclusion, subjects)
    return Countered(
        question_id=question.id,
        conclusion=conclusion.key,
        query=query_against(question, conclusion, plan, library.index),
        found=list({excerpt.key: excerpt for excerpt in found}.values())[:MAX_FOUND],
    )


def state(evidence: Evidence, countered: Countered) -> None:
    """Puts what was found among the answers to its question."""
    for place, excerpt in enumerate(countered.found):
        if stated := next((other for other in evidence.answering if other.overlaps(excerpt)), None):
            countered.found[place] = stated
        else:
            others = [other for other in evidence.excerpts if not other.overlaps(excerpt)]
            at = max((at for at, other in enumerate(others, 1) if other.answers), default=0)
            evidence.excerpts = [*others[:at], excerpt, *others[at:]]


def _outcomes(library: Library, plan: Plan, charge: Excerpt, subjects: list[str]) -> list[Excerpt]:
    if not read_accusations(charge.text):
        return []
    [said] = as_said([charge], subjects, plan, library.index)
    endings = terms(" ".join(OUTCOME_WORDS))
    names = list(filter(None, map(name_terms, dict.fromkeys([*accused(said), *subjects]))))
    about = {source for name in names for source in library.sources_with(name)} | {charge.source}
    passages = [passage for name in names for passage in library.search(endings, PASSAGES, phrase=name)]
    passages += [passage for passage in library.search(endings, 4 * PASSAGES) if passage.source in about]
    candidates = _sentences(library, passages, endings, charge)
    cases = find_allegations(as_said([charge, *candidates], subjects, plan, library.index))
    places = []
    for case in (case for case in cases if any(step.index == 0 for step in case.steps)):
        places += [step.index for step in reversed(case.steps) if step.status != case.steps[0].status] + case.denials
    return [candidates[place - 1] for place in places if place]


def _sentences(library: Library, passages: Sequence[Passage], wanted: list[str], conclusion: Excerpt) -> list[Excerpt]:
    """Those with most of the wanted words, ready to be stated under the conclusion."""
    keywords = library.keywords(wanted)
    scored = [
        (keywords.coverage(sentence.terms), passage, position)
        for passage in {passage.id: passage for passage in passages}.values()
        for position, sentence in enumerate(passage.sentences)
        if sentence.is_statement
    ]
    best = sorted((entry for entry in scored if entry[0]), key=lambda entry: -entry[0])[:SENTENCES]
    excerpts = {e.key: e for e in (cut(passage, position, 0.0) for _, passage, position in best)}.values()
    return [
        e.model_copy(update={"answers": True, "via": conclusion.via}) for e in excerpts if not e.overlaps(conclusion)
    ]
