"""Jobs that are built by hand and compared in this process. A sentence in *stars* is a stated finding."""

import json
import re
from uuid import uuid4

from connectors.readers import read_document
from shoeleather.records import (
    CORPUS,
    Answer,
    Attempt,
    Finding,
    Lead,
    Method,
    Question,
    Quote,
    Report,
    Source,
    Statement,
)
from shoeleather.records.changes import Baseline
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.snapshots import Readers, baseline_of, snapshot_of
from shoeleather.store.documents import facts_of, store_document
from shoeleather.store.files import sha256, write_record
from shoeleather.store.jobs import create_job
from shoeleather.text.structure.compose import over_text
from shoeleather.text.structure.plain_text import looks_like_record

NO_READERS = Readers(None, lambda source, original: "")


def build_job(root, extractor="1", *, files=None, moved_to=None, flags=(), facts=None, answer=None, **pages):
    """A page is its text or markup, or the status with which it failed. `files` are local, by name.

    A finding that holds one of `flags` is a red flag. One that holds `answer` or a value of `facts` backs it.
    """
    folder = create_job(root, "goal", uuid4())
    reads = [
        (Attempt(action="read", where="site.example", what=f"https://site.example/{name}", outcome="found"), marked)
        for name, marked in pages.items()
    ]
    folder.intake_file.write_text(
        json.dumps({"brief": {"urls": [read.what for read, _ in reads if "/a" in read.what]}})
    )
    for name, marked in (files or {}).items():
        reads.append(
            (Attempt(action="read", where=CORPUS, what=name, url=f"file:///c/{name}", outcome="found"), marked)
        )
    findings, sources = [], []
    for read, marked in reads:
        if isinstance(marked, int):
            read.outcome, read.http_status = "unavailable", marked
            continue
        original = marked.replace("*", "")
        name = "page.html" if original.startswith("<") else read.what
        document = read_document(original.encode(), name) if name.endswith((".html", ".csv")) else over_text(original)
        known = facts_of(document) | {"extractor": extractor, "title": original[:9], "extension": "txt"}
        origin = "local" if read.url else "public"
        source = Source(**known, sha256=sha256(original), origin=origin, url=moved_to or read.address)
        sources.append(store_document(folder, source, document, original.encode()))
        read.source = source.sha256
        for starred in re.findall(r"\*([^*]+)\*", marked):
            start = document.text.index(starred)
            quote = Quote.cut(source, document.text, start, start + len(starred), looks_like_record(starred))
            findings.append(Finding(id=str(len(findings)), claim=uuid4().hex, quotes=[quote]))
    folder.store_coverage([read for read, _ in reads])
    folder.store_report(report_of(folder.path.name, findings, sources, flags, facts, answer), "")
    return snapshot_of(folder)


def report_of(job_id, findings, sources, flags=(), facts=None, answer=None):
    def holding(words):
        return next(finding.id for finding in findings if words in finding.quotes[0].text)

    leads = {holding(value): Lead(part="key_fact", label=label, value=value) for label, value in (facts or {}).items()}
    leads |= {holding(words): Lead(part="red_flag", label="Crime") for words in flags}
    said = {"section": "findings", "question_id": "q1", "checks": [], "independent_sources": 1}
    short = answer and Answer(text=answer, finding_ids=[holding(answer)])
    return Report(
        job_id=job_id,
        goal="goal",
        status="complete",
        questions=[Question(id="q1", text="What of Acme?", answer=short)],
        statements=[
            Statement(id=f.id, text=f.claim, finding_ids=[f.id], lead=leads.get(f.id), **said) for f in findings
        ],
        findings=findings,
        sources=sources,
        gaps=[],
        red_flags=list(map(holding, flags)),
        method=Method(sources_read=len(sources)),
    )


def changes(before, after, reread=None, outside=""):
    return compare(before, after, Readers(reread, lambda source, original: outside)).changes


def watched(snapshots, readers=NO_READERS):
    """Gives the changes of each run after the first. Each run stores its baseline, as a watch's does."""
    found, before = [], None
    for snapshot in snapshots:
        comparison = compare(before, snapshot, readers)
        for version in comparison.older:
            store_document(snapshot.folder, version.source, version.document, version.original)
        write_record(snapshot.folder.baseline_file, Baseline(places=comparison.places))
        found.append(comparison.changes)
        before = baseline_of(snapshot.folder)
    return found[1:]


def kinds(changed):
    return [change.kind for change in changed]
