"""The tasks in which a model reads and writes."""

from collections.abc import Sequence

from shoeleather.records.reports import Hypothesis
from tasks.analyst.drafting import Desk
from tasks.analyst.packs import Pack
from tasks.analyst.page import Conclusion, conclude
from tasks.analyst.reading import Reading, read
from tasks.analyst.sections import Body, write_body
from tasks.answer.evidence import Excerpt
from tasks.caching import uncached_task
from tasks.intake.planning import Inquiry, asked_for
from tasks.synthesis.sections import Section
from tasks.workspace import Workspace, workspace


def desk_of(work: Workspace) -> Desk:
    subject = "\n".join(work.book.plan.subjects)
    return Desk(work.assistant, work.checker, work.book.index.documents, asked_for(work.brief), subject)


@uncached_task("read with the model")
def read_pack(job_id: str, given: tuple[Pack, Sequence[Inquiry], Sequence[Excerpt]]) -> Reading:
    work, (pack, questions, stated) = workspace(job_id), given
    reading = read(work.assistant, asked_for(work.brief), questions, pack, stated)
    if reading.passages:  # a local model takes minutes, and someone may be watching
        work.folder.log("gather", "selected", f"The model read {len(pack.sentences):,} sentences.")
    return reading


@uncached_task("write and check: {batch[0].question.text}")
def write_sections(job_id: str, batch: list[Section]) -> Body:
    work = workspace(job_id)
    body = write_body(desk_of(work), batch, work.settings.min_score, work.settings.max_iterations)
    work.folder.log("synthesis", "written", f"Wrote up: {batch[0].question.text}{' And more.' if batch[1:] else ''}")
    return body


@uncached_task("write and check the first page")
def write_first_page(job_id: str, hypotheses: list[Hypothesis]) -> Conclusion:
    work = workspace(job_id)
    return conclude(desk_of(work), list(work.book.sections.values()), work.book.namesakes, hypotheses)
