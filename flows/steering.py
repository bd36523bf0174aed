"""The agent strategy: a model decides when to search, analyse and write, with the pipeline's steps as its tools."""

from itertools import count, islice

from flows.collecting import rank_all, search_web, take_in_pages
from flows.critique import critique
from flows.fanning import each, stage
from flows.gather import gather
from flows.intake import inbox
from flows.synthesis import synthesis
from prompts.signatures import Move
from tasks.intake.planning import Inquiry
from tasks.steering.notes import Notebook
from tasks.steering.steps import best_evidence, choose_move, search_files, search_results, steerable, vetted_query
from tasks.workspace import Workspace, workspace

WASTED_MOVES_IN_A_ROW = 3
MOVES_A_CYCLE = 12


def investigate_by_agent(work: Workspace, cycles: "count[int]") -> bool:
    """Returns whether its moves ran out. However it steers, no question goes unsearched and a report is written."""
    job_id, notebook = work.folder.path.name, work.book.notebook
    for cycle in islice(cycles, work.depth.cycles):
        if work.arrivals(cycle):
            inbox(job_id, cycle)
        last = steer(job_id, cycle)
        gather(job_id, cycle, rounds=1)
        synthesis(job_id, cycle)
        if last == "finish" or work.limits.cut_short:
            break
        notebook.tell("The writer drafted the report.")
    if not work.limits.cut_short:
        critique(job_id, cycle, is_last=True)
    return last != "finish"


@stage("let the agent search and analyse, cycle {cycle}")
def steer(job_id: str, cycle: int) -> str:
    """Until it asks for the report, has spent this cycle's moves, or gets nowhere. Returns `write` or `finish`."""
    work, made, wasted = workspace(job_id), list[Move](), 0
    notebook = work.book.notebook
    rank_all(job_id)
    while len(made) < MOVES_A_CYCLE and wasted < WASTED_MOVES_IN_A_ROW and work.limits.allows_search_or_read():
        [move] = each(choose_move, job_id, [list(notebook.journal)])
        if not move or move.tool in ("write", "finish"):
            return move.tool if move else "finish"
        was_useful = move not in made[-1:] and _make(work, move, cycle, notebook)
        made.append(move)
        wasted = 0 if was_useful else wasted + 1
        if not was_useful:
            notebook.tell(f"That {move.tool} was a repeat, or had a wrong number or query. Make another move.")
    return "write" if len(made) == MOVES_A_CYCLE else "finish"


def _make(work: Workspace, move: Move, cycle: int, notebook: Notebook) -> bool:
    if move.tool == "read":
        return notebook.read(move.note, move.entry)
    if not (question := dict(enumerate(steerable(work), 1)).get(move.question)):
        return False
    if move.tool == "search":
        return _search(work, question, move, cycle, notebook)
    if move.tool == "cite":
        if excerpt := notebook.cite(move.note, move.entry):
            work.book.reading.picks[question.id].append(excerpt)
        return bool(excerpt)
    summary, entries = best_evidence(work, question)
    notebook.keep(f"Analysed question {move.question}: {summary}.", entries)
    return True


def _search(work: Workspace, question: Inquiry, move: Move, cycle: int, notebook: Notebook) -> bool:
    job_id, book, before = work.folder.path.name, work.book, len(work.book.attempts)
    if not ((query := vetted_query(work, move.query, notebook.journal)) and book.add_hints(question.id, [query])):
        return False
    if work.brief.web and book.frontier.pages_left:
        searches = search_web(job_id, book.frontier.replace_queries(question.id, query), cycle)
        book.frontier.add_results(searches)
        take_in_pages(job_id, book.frontier.take_pages())
    rank_all(job_id)
    summary, entries = search_results(work, book.attempts[before:]) if work.brief.web else search_files(work, query)
    notebook.keep(f"Searched for “{query}”, for question {move.question}: {summary}.", entries)
    return True
