"""The tasks that the gather flow calls."""

from connectors.models.gate import ModelFailed
from shoeleather.errors import BudgetSpent
from shoeleather.store.files import sha256
from tasks.answer.evidence import Evidence
from tasks.caching import cached_task, uncached_task
from tasks.gather.leads import Leads, model_leads
from tasks.gather.ranking import rank_batch
from tasks.gather.searching import Search
from tasks.intake.planning import Inquiry
from tasks.reading import Reading
from tasks.tables.pointing import point_at_values
from tasks.workspace import Workspace, workspace


@cached_task("search: {query}", version=2)
def search(job_id: str, query: str, cycle: int) -> Search:
    """`cycle` lets a later one ask again what no provider could answer."""
    work = workspace(job_id)
    return work.searcher.search(query, work.depth.hits, cycle)


@cached_task("read {url}", version=5)
def read_page(job_id: str, url: str) -> Reading:
    return workspace(job_id).fetcher.read(url)


@cached_task("rank evidence for: {batch[0].text}", version=5)
def rank(job_id: str, batch: list[Inquiry], public_only: bool, state: str) -> dict[str, Evidence]:
    """`state` is the workspace's `ranking_state`."""
    work = workspace(job_id)
    try:
        return rank_batch(work, batch, public_only)
    except (ModelFailed, BudgetSpent) as error:
        work.do_without_embeddings(error)
        return rank_batch(work, batch, public_only)


def ranking_state(work: Workspace) -> str:
    """A digest of all that a ranking depends on besides its questions."""
    hints = sorted((question_id, queries) for question_id, queries in work.book.hints.items() if queries)
    return sha256(ascii([list(work.book.index.sources), hints, work.rankers, work.depth, work.book.ownership]))


@uncached_task("follow up: {question.text}")
def suggest_queries(job_id: str, question: Inquiry) -> Leads:
    work = workspace(job_id)
    evidence = work.book.shareable[question.id]
    return model_leads(work.assistant, work.brief.goal, question, evidence, work.depth.queries)


@uncached_task("fill: {row.text}")
def fill_row(job_id: str, row: Inquiry) -> Evidence:
    work = workspace(job_id)
    return point_at_values(work.assistant, row, work.book.evidence[row.id])
