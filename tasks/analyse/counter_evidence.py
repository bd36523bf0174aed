"""Searches against a conclusion, for another figure or date, a denial or the end of a case, and records where."""

from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel

from shoeleather.records import Attempt, Outcome, last_searches
from shoeleather.records.reports import CounterSearch, Looked
from shoeleather.rules.allegations.accusations import read_accusations
from shoeleather.rules.allegations.cases import accused, find_allegations, outcome_query
from shoeleather.rules.allegations.phrases import OUTCOME_WORDS
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.store.index import Index, Passage
from shoeleather.text.names import find_names
from shoeleather.text.plurals import counted
from shoeleather.text.terms import STOP_WORDS, name_terms, terms, words
from tasks.analyse.conclusions import Conclusion, charges, main_conclusions
from tasks.analyse.matters import as_said, subjects_of
from tasks.answer.answers import Answers
from tasks.answer.excerpts import cut
from tasks.answer.library import Library
from tasks.collect.collector import Collector
from tasks.evidence import Evidence, Excerpt, Key
from tasks.plan.questions import Inquiry, Plan
from tasks.run import Run
from tasks.vetting import is_instruction, one_line

AGAINST = "disputed OR denied OR corrected"
QUERY_WORDS = 4
PASSAGES = 30
SENTENCES = 25
MAX_FOUND = 4
PAGES_AGAINST_EACH = 2
STORED = "sources already read"


class Countered(BaseModel):
    question_id: str
    conclusion: Key
    query: str
    found: list[Excerpt]


def search_the_web_against(collector: Collector, plan: Plan, answers: Answers, cycle: int) -> int:
    """Returns the number of new sources."""
    frontier, index, queries = collector.frontier, collector.sources.index_as_read, []
    for question, conclusion in targets(plan, answers.shareable, index):
        queries.append(query_against(question, conclusion, plan, index))
        frontier.asked_against[question.id][queries[-1]] = None
    searches = collector.search(frontier.mark_searched(queries), cycle)
    frontier.note_unanswered(searches)
    return collector.take_in_pages(frontier.take_now(url for one in searches for url in one.urls[:PAGES_AGAINST_EACH]))


def challenge_conclusions(run: Run, library: Library, plan: Plan, answers: Answers) -> tuple[Answers, list[Countered]]:
    """Searches the sources already read against each conclusion, and states what it finds with the answers."""
    if not (conclusions := targets(plan, answers.evidence, library.index)):
        return answers, []

    def search_against() -> list[Countered]:
        return [counter(library, plan, question, excerpt) for question, excerpt in conclusions]

    countered = run.runner.one("search against the conclusions", search_against)
    # Copies, because the shareable evidence may be the same objects, and this search saw local files.
    evidence = {one.question_id: answers.evidence[one.question_id].model_copy() for one in countered}
    for one in countered:
        _state(evidence[one.question_id], one)
    tested, hits = counted(len(conclusions), "conclusion"), sum(bool(one.found) for one in countered)
    run.folder.log("gather", "countered", f"Tested {tested}, and found something against {hits}.")
    return answers.with_evidence(evidence), countered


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


def _state(evidence: Evidence, countered: Countered) -> None:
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


def counter_searches(
    searched: Sequence[Countered],
    ids: Mapping[Key, str],
    asked_against: Mapping[str, Iterable[str]],
    attempts: Sequence[Attempt],
) -> list[CounterSearch]:
    """Records where the job looked. `ids` are the stated findings', so a conclusion that was dropped is left out."""
    latest = {frozenset(words(query)): attempt for query, attempt in last_searches(attempts).items()}
    records = []
    for countered in (countered for countered in searched if countered.conclusion in ids):
        found = list(dict.fromkeys(ids[excerpt.key] for excerpt in countered.found if excerpt.key in ids))
        asked = list(asked_against.get(countered.question_id, ()))
        # A conclusion from a local file has no query of its own: the web was asked about its question's public one.
        queries = [countered.query] if countered.query in asked else asked[-1:]
        sent = filter(None, (latest.get(frozenset(words(query))) for query in queries))
        searches = [Looked(where=STORED, query=countered.query, outcome=Outcome.FOUND if found else Outcome.EMPTY)]
        searches += [Looked(where=attempt.where, query=attempt.what, outcome=attempt.outcome) for attempt in sent]
        conclusion = ids[countered.conclusion]
        records.append(
            CounterSearch(question_id=countered.question_id, finding_id=conclusion, searches=searches, found=found)
        )
    return records
