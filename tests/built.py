"""A finished job, built in this process, for tests of what happens to one afterwards."""

from itertools import pairwise
from uuid import uuid4

from connectors.readers.base import NO_AIDS
from shoeleather.brief import Brief
from shoeleather.records import CORPUS, Finding, Method, Question, Quote, Report, Statement
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.snapshots import Readers, snapshot_of
from shoeleather.report.signoff import inherit_decisions
from shoeleather.store.checksums import write_checksums
from shoeleather.store.documents import store_document
from shoeleather.store.files import write_record
from shoeleather.text.structure.plain_text import looks_like_record
from tasks.collect.reading import Item, SourceReader, with_members
from tasks.plan.intake import Intake
from tasks.publish.ending import end
from tasks.publish.files import write_changes, write_html, write_report
from tasks.runtime.folders import new_job

CORPUS_FOLDER = "/home/reporter/secret-project/files"
HOSTILE = (
    "<script>document.title='ran'</script> <img src=http://127.0.0.1:9/x onerror=alert(1)> </blockquote></template>"
    " [link](javascript:alert(1)) ![a](http://127.0.0.1:9/y) [[1]](#f000009) {{ 7*7 }} {% raw %} =SUM(A1) &amp;"
)


def built_job(settings, sources, quotes, goal="Who owns Tarnwick Ferries?", watch=None, **options):
    """`sources` are text or bytes, by file name or URL. Each of `quotes` is stated, from the first source with it."""
    brief = Brief(goal=goal, corpus=[CORPUS_FOLDER], web=False, **options)
    folder = new_job(Intake(brief=brief), settings, uuid4(), watch)
    return continued(folder, settings, sources, quotes)


def continued(folder, settings, sources, quotes, after_stage=lambda: None):
    """Runs a job once more, with these sources and quotes besides those that it has."""
    job = folder.update_job(status="running", runs=folder.job().runs + 1)
    folder.checksums_file.unlink(missing_ok=True)
    folder.log("research", "started", "Started.", run=uuid4().hex)
    after_stage()
    folder.log("research", "stage", "Reading.")
    readings = with_members(SourceReader(folder, NO_AIDS).read(_item(*pair)) for pair in sources.items())
    folder.store_coverage([*folder.coverage(), *(reading.attempt for reading in readings)])
    texts = [(folder.source(r.source.sha256), folder.text(r.source.sha256)) for r in readings if r.source]
    for number, quote in enumerate(quotes, len(folder.finding_files()) + 1):
        folder.store_finding(finding := _finding(number, quote, texts), finding.claim)
    findings = list(folder.findings())
    quoted = dict.fromkeys(finding.quotes[0].source for finding in findings)
    stated = {"section": "findings", "question_id": "q1", "checks": [], "independent_sources": 1, "verbatim": True}
    report = Report(
        job_id=folder.path.name,
        goal=job.goal,
        status="complete",
        questions=[Question(id="q1", text=job.goal, status="answered", finding_ids=[f.id for f in findings])],
        statements=[Statement(id=f"s{f.id}", text=f.claim, finding_ids=[f.id], **stated) for f in findings],
        findings=findings,
        sources=[folder.source(digest).as_cited() for digest in quoted],
        gaps=[],
        method=Method(depth="quick", sources_read=len(folder.source_files())),
    )
    inherit_decisions(folder, findings)
    write_report(folder, report, folder.coverage())
    write_html(folder, settings)
    write_checksums(folder)
    end(folder, "completed", "Finished.", completion_reason="goal_complete")
    return folder


def watch_runs(settings, *versions, watch="w"):
    """Returns a watch's runs, oldest first. Each version is the sentences of one file, and all are stated."""
    runs = [built_job(settings, {"notes.txt": " ".join(quotes)}, quotes, watch=watch) for quotes in versions]
    for before, job in pairwise(runs):
        comparison = compare(snapshot_of(before), snapshot_of(job), Readers(None, lambda *_: ""))
        for version in comparison.older:
            store_document(job, version.source, version.document, version.original)
        write_record(job.changes_file, comparison.changes)
        write_changes(job)
        write_checksums(job)
    return runs


def _item(name, content):
    item = Item.at("web", name, name) if "://" in name else Item.at(CORPUS, name, f"file://{CORPUS_FOLDER}/{name}")
    return Item(item.attempt, item.url, content.encode() if isinstance(content, str) else content)


def _finding(number, quote, texts):
    source, text = next(pair for pair in texts if quote in pair[1])
    cut = Quote.cut(source, text, text.index(quote), text.index(quote) + len(quote), looks_like_record(quote))
    return Finding(id=f"{number:06}", claim=" ".join(quote.split()), quotes=[cut], origin=source.origin)
