"""Writes an evidence pack: a job folder that holds only what the report rests on, with every file sealed."""

import stat
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from shoeleather.records import Record
from shoeleather.report.artifacts import artifacts_of
from shoeleather.report.changes.render import render_changes
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.report.render import render
from shoeleather.store.checksums import checksum_lines
from shoeleather.store.files import read_bytes, sha256
from shoeleather.store.packs import IS_PACK, ORIGINAL_WITHHELD, TIMESTAMP_FILE

FASTEST = 1

Trimmer = Callable[[bytes, Collection[str]], bytes | None]
"""From a message and the hashes of the pack's sources, to what may be shown of it; None if that is all of it."""

Stamper = Callable[[bytes], bytes]
"""From the checksums to a time stamp over them."""

_Entry = tuple[str, str | bytes | tuple[Path, str]]
"""A name, with its content or with a stored file and the hash that this must have."""


def write_pack(job: SharedJob, html: str, trim: Trimmer, stamp: Stamper | None, stream: IO[bytes]) -> None:
    digests, written = {}, job.report().created_at.timetuple()[:6]
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=FASTEST, strict_timestamps=False) as archive:

        def add(name: str, content: str | bytes) -> None:
            entry = ZipInfo(name, written)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED, FASTEST)

        for name, content in chain(_report_entries(job, html, bool(stamp)), _source_entries(job, trim)):
            if isinstance(content, tuple):
                archive.write(content[0], name)
            else:
                add(name, content)
            digests[name] = content[1] if isinstance(content, tuple) else sha256(content)
        checksums = checksum_lines(digests).encode()
        if stamp:  # first, so that a stream which was cut short here does not verify
            add(TIMESTAMP_FILE, stamp(checksums))
        add("SHA256SUMS", checksums)


def _report_entries(job: SharedJob, html: str, is_stamped: bool) -> Iterator[_Entry]:
    report = job.report()
    holds = {"is_watch": bool(job.changes()), "has_history": bool(job.history), "is_stamped": is_stamped}
    yield "README.md", render("pack.md", report=report, **holds)
    yield "job.json", _json(job.job().model_copy(update={IS_PACK: True}))
    yield "report.html", html
    yield "report.md", job.markdown()
    yield "report.json", _json(report)
    for name, content in artifacts_of(job, report, with_users_table=False).items():
        yield f"artifacts/{name}", content
    if changes := job.changes():
        yield "changes.md", render_changes(changes, report.goal)
        yield "changes.json", _json(changes)
    for number, earlier in job.history.items():
        yield f"report.history/{number}.md", job.earlier_markdown(earlier)
        yield f"report.history/{number}.json", _json(earlier)
    sources = {source.sha256: source for source in report.sources}
    for finding in report.findings:
        readable = render("finding.md", finding=finding, source=sources[finding.quotes[0].source])
        yield f"findings/{finding.id}.md", readable
        yield f"findings/{finding.id}.json", _json(finding)


def _source_entries(job: SharedJob, trim: Trimmer) -> Iterator[_Entry]:
    sources = {source.sha256: source for source in job.sources()}
    for digest, source in sources.items():
        original = job.original_file(source)
        if digest in job.excerpts:
            yield f"sources/originals/{original.name}", job.excerpts[digest][1]
            yield f"sources/{digest}.md", job.excerpts[digest][1]
            yield f"sources/{digest}.json", _json(source)
            continue
        is_mail = source.extension in ("eml", "emlx", "msg")
        trimmed = trim(read_bytes(original), sources) if is_mail and original.exists() else None
        if trimmed is not None:
            source = source.model_copy(update={ORIGINAL_WITHHELD: "It holds attachments that are not cited."})
        if trimmed:
            yield f"sources/without-attachments/{digest}.eml", trimmed
        if not getattr(source, ORIGINAL_WITHHELD, ""):
            yield f"sources/originals/{original.name}", (original, digest)
        yield f"sources/{digest}.md", (job.text_file(digest), source.text_sha256)
        if (blocks := job.blocks_file(digest)).exists():
            yield f"sources/blocks/{digest}.json", read_bytes(blocks)
        yield f"sources/{digest}.json", _json(source)


def _json(record: Record) -> str:
    return record.model_dump_json(indent=2) + "\n"
