"""The agent's turn, and what its tools tell it."""

from collections.abc import Sequence

from prompts.signatures import Move
from prompts.steps import next_move
from shoeleather.records import Attempt, Origin
from shoeleather.text.plurals import counted
from shoeleather.text.terms import terms
from tasks.caching import uncached_task
from tasks.intake.planning import Inquiry
from tasks.steering.notes import Result
from tasks.vetting import vet_label
from tasks.workspace import Workspace, workspace


@uncached_task("choose the next move")
def choose_move(job_id: str, journal: list[str]) -> Move | None:
    work = workspace(job_id)
    questions = [f"{question.text} ({work.book.shareable[question.id].status})" for question in steerable(work)]
    return next_move(work.assistant, work.brief.goal, questions, journal)


def steerable(work: Workspace) -> list[Inquiry]:
    return [question for question in work.book.plan.questions if not question.is_private]


def vetted_query(work: Workspace, query: str, journal: Sequence[str]) -> str | None:
    """Like any model's: with no address, and no figure that it was not shown."""
    known = [work.brief.goal, *(question.text for question in steerable(work)), *journal]
    return vet_label("query", query, known, work.book.rejected)


def search_results(work: Workspace, attempts: Sequence[Attempt]) -> tuple[str, list[Result]]:
    index, is_private = work.book.index, work.book.keeps_private(work.brief)
    sources = [index.sources[digest] for digest in dict.fromkeys(a.source for a in attempts if a.source)]
    shown = [source for source in sources if source.origin == Origin.PUBLIC or not is_private]
    failures = sum(attempt.fell_short for attempt in attempts)
    openings = [Result(f"{s.title}: {passage.body}") for s in shown for passage in index.passages_of(s.sha256)[:1]]
    return counted(len(shown), "new source") + f", and {failures} could not be checked" * bool(failures), openings


def search_files(work: Workspace, query: str) -> tuple[str, list[Result]]:
    """Whoever they are about. The model that reads is shown them too, and says whose matter each is."""
    work.book.reading.searches.append(query)
    passages, sources = work.library().search(terms(query), work.depth.hits), work.book.index.sources
    return counted(len(passages), "passage"), [Result(f"{p.body} ({sources[p.source].title})") for p in passages]


def best_evidence(work: Workspace, question: Inquiry) -> tuple[str, list[Result]]:
    evidence, sources = work.book.shareable[question.id], work.book.index.sources
    summary = f"it is {evidence.status}, with {counted(len(evidence.answering), 'passage')}"
    return summary, [Result(f"{e.text} ({sources[e.source].title})", e) for e in evidence.excerpts]
