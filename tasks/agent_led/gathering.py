"""One step for a question: a search, or the reading of some URLs, and then the best passages."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Attempt, Outcome, last_searches
from shoeleather.records.reports import Looked
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Passage
from shoeleather.text.plurals import counted
from shoeleather.text.terms import terms
from tasks.agent_led.casework import CYCLE, read_on, reopened
from tasks.agent_led.passages import index_of
from tasks.agent_led.state import Purpose, Step, revising, store_state
from tasks.answer.retrieve import rank_passages
from tasks.gather.searching import Search
from tasks.reading import Reading, with_members
from tasks.reasoning.counter_searches import STORED
from tasks.vetting import one_line
from tasks.workspace import Workspace

PASSAGES = 5
SHARING = "Only if the user agrees that their files may shape what is sent out, start with share_leads set to true."


@dataclass
class Gathered:
    step: Step
    attempts: list[Attempt] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    could_not_check: str | None = None


def gather(
    folder: JobFolder,
    settings: Settings,
    revision: int,
    question_id: str,
    purpose: Purpose,
    query: str | None,
    urls: Sequence[str],
) -> Gathered:
    query = one_line(query or "") or None
    if bool(query) == bool(urls):
        raise UsageError("Give either a query or URLs.")
    if query and not terms(query):
        raise UsageError("The query holds no word that can be searched for.")
    urls = Brief.of({"goal": "URLs", "urls": urls}).urls
    with revising(folder, revision) as state, reopened(folder, settings, state) as work:
        question = state.question(question_id)
        is_private = work.book.has_local_sources and not work.brief.share_leads
        if is_private and urls:
            raise UsageError(f"A URL could carry text from the user's files, so none was read. {SHARING}")
        if not work.limits.allows_search_or_read():
            raise ShoeleatherError("The job has reached its disk cap or is being stopped. Call complete_research.")
        gathered = Gathered(Step(purpose=purpose, query=query))
        files_left = read_on(work, state)
        if query:
            _search(work, query, gathered, files_left)
        else:
            _read(work, question.text, urls, gathered)
        gathered.step.is_counter_search = purpose == "counter_evidence" and bool(query) and not gathered.could_not_check
        state.work[question.id].steps.append(gathered.step)
        state.work[question.id].is_reviewed = False
        store_state(folder, state)
        doing = f"Searched for “{query}”" if query else f"Went to {counted(len(urls), 'URL')}"
        message = f"{doing} ({question.id}, {purpose.replace('_', '-')}). {gathered.could_not_check or ''}".strip()
        folder.log("agent", "gathered", message, "warning" if gathered.could_not_check else "info")
    return gathered


def read_urls(work: Workspace, urls: Sequence[str]) -> list[Reading]:
    """A page is read once. One that failed is tried again, and the new outcome takes the place of the old."""
    known = {url: work.recalled.page(url) for url in (url.partition("#")[0] for url in urls)}
    done = {url: reading for url, reading in known.items() if reading and reading.attempt.was_read}
    due = [url for url in known if url not in done]
    with ThreadPoolExecutor() as pool:
        fresh = with_members(pool.map(work.fetcher.read, due))
    book = work.book
    book.attempts = [a for a in book.attempts if a.action != "read" or (a.inside or a.address) not in due]
    book.file_readings(fresh)
    return with_members(done.values()) + fresh


def _search(work: Workspace, query: str, gathered: Gathered, files_left: int) -> None:
    problems = [f"{counted(files_left, 'file')} of the user's are yet to be read: search again."] if files_left else []
    if work.brief.web and work.book.keeps_private(work.brief):
        problems.append("The web was not searched, as the job now holds the user's files and may not share leads.")
    elif work.brief.web:
        search = _search_the_web(work, query)
        readings = read_urls(work, search.urls)
        gathered.attempts = search.attempts + [reading.attempt for reading in readings]
        last = last_searches(search.attempts).values()
        gathered.step.looked = [Looked(where=a.where, query=query, outcome=a.outcome) for a in last]
        if not search.was_answered:
            problems.append("No search provider answered. Send the query again later, or run `research setup`.")
        elif readings and not any(reading.source for reading in readings):
            problems.append("The search had results, and none could be read. Try again, or try another query.")
            gathered.step.looked[0].outcome = Outcome.UNREADABLE
    elif not work.book.index.size:
        problems.append("No source could be read, so there was nothing to search.")
    gathered.passages = [r.passage for r in rank_passages(work.library(), query, [], work.depth.hops)[:PASSAGES]]
    if not work.brief.web:
        found = Outcome.FOUND if gathered.passages else Outcome.EMPTY
        gathered.step.looked = [Looked(where=STORED, query=query, outcome=Outcome.UNAVAILABLE if problems else found)]
    gathered.could_not_check = " ".join(problems) or None


def _search_the_web(work: Workspace, query: str) -> Search:
    """What was answered is not paid for twice."""
    if (earlier := work.recalled.search(query, CYCLE)) and earlier.was_answered:
        return Search(query=query, attempts=earlier.attempts[-1:])
    search = work.searcher.search(query, work.depth.hits, CYCLE)
    work.book.file_attempts(search.attempts)
    return search


def _read(work: Workspace, question: str, urls: Sequence[str], gathered: Gathered) -> None:
    readings = read_urls(work, urls)
    gathered.attempts = [reading.attempt for reading in readings]
    sources = [reading.source for reading in readings if reading.source]
    with index_of(work.folder, sources) as index:
        ranked = [r.passage for r in rank_passages(replace(work.library(), index=index), question, [], hops=0)]
        openings = [passage for source in sources for passage in index.passages_of(source.sha256)[:1]]
    best_of_each = {passage.source: passage for passage in reversed(ranked + openings)}
    ordered = sorted(dict.fromkeys(ranked + openings), key=lambda passage: passage != best_of_each[passage.source])
    gathered.passages = ordered[:PASSAGES]
    if not sources:
        gathered.could_not_check = "None of the URLs could be read."
