"""What earlier jobs found under the names in a brief. It is all leads: only what this job reads can be cited."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pydantic import BaseModel

from connectors.http.urls import is_excluded
from shoeleather.errors import ShoeleatherError
from shoeleather.records import CORPUS, EarlierJob, Origin, Source
from shoeleather.report.render import render
from shoeleather.store.documents import open_document, store_document
from shoeleather.store.files import read_bytes, read_record, sha256, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.memory.database import Memory, Receipt
from shoeleather.store.memory.relations import MENTIONED
from shoeleather.text.name_matching import name_key
from shoeleather.text.names import find_names
from shoeleather.text.plurals import counted
from tasks.collect.frontier import Frontier
from tasks.collect.memory import with_memory
from tasks.collect.reading import Item, Reading
from tasks.collect.sources import Sources
from tasks.run import Run
from tasks.vetting import is_instruction

FACTS_A_NAME = 50
MOST_NAMES = 20
LEAST_CONFIDENCE = 0.1


class Recalled(Receipt):
    name: str
    """From this job's brief."""
    linked: str = ""
    """Another name that the quote ties to it."""


class Recall(BaseModel):
    """plan/recalled.json. It is made once, so that a resumed job goes the same way."""

    leads: list[Recalled] = []


def recall(
    run: Run, subjects: Sequence[str], sources: Sources, frontier: Frontier, has_cloud_model: bool
) -> list[Reading]:
    """Queues the public sources to be read again, and returns the user's earlier files that may be used."""
    file = run.folder.recalled_file
    if not file.exists():
        found = with_memory(run.settings, lambda memory: _recall(run, subjects, memory), lambda message: None)
        if found.leads:
            write_atomically(file.with_suffix(".md"), render("recalled.md", leads=found.leads))
        write_record(file, found)
    leads = read_record(file, Recall).leads
    if leads:
        jobs = counted(len({lead.job_id for lead in leads}), "earlier job")
        run.folder.log("intake", "recalled", f"Recalled {counted(len(leads), 'finding')} from {jobs}, as leads.")
    if not run.brief.web:  # which reads only what it was given
        return []
    _follow(run, frontier, [lead for lead in leads if lead.origin == Origin.PUBLIC])
    # Consent to share leads, or to a cloud model, is about this job's own files.
    may_use_files = not (run.brief.share_leads or has_cloud_model)
    return (
        _earlier_files(run, sources, [lead for lead in leads if lead.origin == Origin.LOCAL]) if may_use_files else []
    )


def earlier_jobs(folder: JobFolder, cited: Iterable[Source]) -> list[EarlierJob]:
    """Says how many leads each earlier job gave, and how many of them the report cites."""
    file, by_job = folder.recalled_file, defaultdict(list)
    for lead in read_record(file, Recall).leads if file.exists() else []:
        by_job[lead.job_id].append(lead)
    known = {name for source in cited for name in (source.sha256, source.url)}
    return [
        EarlierJob(job_id=job, leads=len(leads), cited=sum(bool({one.source, one.place} & known) for one in leads))
        for job, leads in by_job.items()
    ]


def _recall(run: Run, subjects: Sequence[str], memory: Memory) -> Recall:
    brief, leads = run.brief, dict[tuple[str, str], Recalled]()
    typed = [name for text in (brief.goal, *brief.questions) for name in find_names(f"On {text}")]
    for name in list(dict.fromkeys(filter(None, [brief.subject, *subjects, *typed])))[:MOST_NAMES]:
        own = []
        for found in memory.relations(name_key(name)) if name_key(name) else []:
            other = found.object if found.keys[0] == name_key(name) else found.subject
            for receipt in found.findings if found.confidence >= LEAST_CONFIDENCE else []:
                is_link = found.relation != MENTIONED and other in receipt.quote and other != receipt.quote
                own.append(Recalled(name=name, linked=other * is_link, **receipt.model_dump()))
        fresh = {(lead.place, lead.quote): lead for lead in reversed(own) if lead.job_id != run.folder.path.name}
        leads |= dict(list(reversed(fresh.items()))[:FACTS_A_NAME])
    return Recall(leads=list(leads.values()))


def _follow(run: Run, frontier: Frontier, leads: list[Recalled]) -> None:
    # A record is looked up again by the plan, and a page is read as it is today.
    online = (lead for lead in leads if lead.place.startswith(("http://", "https://")))
    pages = [lead.place for lead in online if not _is_record(run, lead)]
    frontier.add_pages(url for url in pages if not is_excluded(url, run.brief.exclude_domains))
    queries = [f"{lead.name} {lead.linked}" for lead in leads if lead.linked and not is_instruction(lead.quote)]
    frontier.add_queries("recalled", list(dict.fromkeys(queries))[: run.depth.queries])


def _is_record(run: Run, lead: Recalled) -> bool:
    """A record's page may be that of a company that this job has not chosen."""
    with suppress(ShoeleatherError):  # its job has been deleted since
        return bool(JobFolder(run.settings.jobs_dir / lead.job_id).source(lead.source).connector)
    return False


def _earlier_files(run: Run, sources: Sources, leads: list[Recalled]) -> list[Reading]:
    """The latest version of each, unless this job has read that file itself."""
    readings = []
    known = {attempt.url for attempt in sources.attempts} | set(sources.index.sources)
    for lead in sorted(leads, key=lambda lead: lead.confirmed, reverse=True):
        with suppress(ShoeleatherError):  # its job has been deleted since
            earlier = JobFolder(run.settings.jobs_dir / lead.job_id)
            source = earlier.source(lead.source)
            if source.name and not {source.url, source.sha256} & known:
                known |= {source.url, source.sha256}
                original, document = read_bytes(earlier.original_file(source)), open_document(earlier, source)
                if (sha256(original), sha256(document.text)) == (source.sha256, source.text_sha256):
                    name = f"earlier job/{source.name.removeprefix('earlier job/')}"
                    stored = store_document(run.folder, source.model_copy(update={"name": name}), document, original)
                    attempt = Item.at(CORPUS, name, source.url).attempt.model_copy(update={"source": source.sha256})
                    readings.append(Reading(attempt=attempt, source=stored.as_cited()))
    return readings
