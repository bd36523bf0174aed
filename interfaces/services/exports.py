"""A job's report in the forms that are handed to others. Every interface exports through this."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Literal

from pydantic_core import to_json
from slugify import slugify

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.report.exports.bundle import bundle_parts
from shoeleather.report.exports.pack import write_pack
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.report.exports.tables import table_csv, table_name
from shoeleather.report.html.page import WebReport
from shoeleather.report.signoff import decisions_in
from shoeleather.settings import Settings
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import JobIsBusy, is_owned
from shoeleather.store.verification import verify
from shoeleather.text.plurals import counted

ExportKind = Literal["zip", "md-bundle", "json", "pdf", "docx", "csv"]
_Writer = Callable[[IO[bytes]], object]

MAX_NAMED = 5
MAX_NAME = 100

_FILE_TYPES = {
    "zip": ("zip", "application/zip"),
    "md-bundle": ("md", "text/markdown; charset=utf-8"),
    "json": ("json", "application/json"),
    "pdf": ("pdf", "application/pdf"),
    "docx": ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    "csv": ("csv", "text/csv; charset=utf-8"),
}


@dataclass(frozen=True)
class Export:
    filename: str
    media_type: str
    write: _Writer
    """To a binary stream, which need not be seekable. A pack may be gigabytes."""
    warning: str = ""
    """What to know before handing it on."""


def export_job(
    folder: JobFolder,
    settings: Settings,
    kind: ExportKind,
    *,
    table: str | None = None,
    include_history: bool = False,
    timestamp: bool = False,
) -> Export:
    """A wrong request raises `UsageError`. Whatever else can be foreseen fails here too, before a byte is written."""
    if table is not None and kind != "csv":
        raise UsageError("A table is named only in an export as csv.")
    if include_history and kind not in ("zip", "md-bundle", "json"):
        raise UsageError("The history goes only into an export as zip, md-bundle or json.")
    if timestamp and kind != "zip":
        raise UsageError("A time stamp goes only into an evidence pack (zip).")
    filename = export_filename(folder, kind, table)
    folder.report()  # says why, if there is none
    if problems := verify(folder).problems:
        if is_owned(folder):
            raise JobIsBusy(folder)
        raise ShoeleatherError(f"The job does not verify, so it was not exported. {problems[0]}")
    job = SharedJob(folder, [settings.home, Path.home()], include_history)
    warning = _rejected_text(job) if kind in ("zip", "md-bundle") else ""
    return Export(filename, _FILE_TYPES[kind][1], _writer(job, settings, kind, table or "", timestamp), warning)


def export_filename(folder: JobFolder, kind: ExportKind, table: str | None = None) -> str:
    return slugify(f"{folder.job().id[:100]} {table_name(table or '')[:100]}") + f".{_FILE_TYPES[kind][0]}"


def _rejected_text(job: SharedJob) -> str:
    """Says which of the sources that go in whole hold the words of a rejected finding."""
    latest = {decision.subject: decision.status for decision in decisions_in(job)}
    rejected = {words for (_, words), status in latest.items() if status == ReviewStatus.REJECTED}
    found, names = set(), []
    for source in job.sources() if rejected else []:
        text = plain(job.excerpts[source.sha256][1] if source.sha256 in job.excerpts else job.text(source.sha256))
        if held := {words for words in rejected if words in text}:
            found |= held
            names.append(f"“{plain(source.name or source.title)[:MAX_NAME]}”")
    if not found:
        return ""
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return (
        f"This holds text that was rejected. Each cited source goes in whole, and the words of "
        f"{counted(len(found), 'rejected finding')} are in {', '.join(names[:MAX_NAMED])}{more}. "
        "A PDF or Word document holds only the quotes."
    )


def _writer(job: SharedJob, settings: Settings, kind: ExportKind, table: str, timestamp: bool) -> _Writer:
    """Each kind imports what only it needs, which is slow to load."""
    match kind:
        case "zip":
            from connectors.timestamp_authority import request_timestamp
            from tasks.publish.files import web_report

            stamp = partial(request_timestamp, settings) if timestamp else None
            return partial(write_pack, job, web_report(job, settings).render(), _trimmed_message, stamp)
        case "md-bundle":
            return lambda stream: stream.writelines(part.encode() for part in bundle_parts(job))
        case "json":
            history = {"history": list(job.history.values())} if job.history else {}
            content = to_json(job.report().model_copy(update=history), indent=2) + b"\n"
        case "csv":
            content = table_csv(job, table)
        case "docx":
            from shoeleather.report.exports.word import word_document

            content = word_document(job)
        case "pdf":
            from connectors.browser.printing import print_to_pdf

            # The pictures of pages belong to the receipts, which are not printed.
            content = print_to_pdf(WebReport(job, paint=lambda *_: {}).render(), settings.browser)
    return lambda stream: stream.write(content)


def _trimmed_message(mail: bytes, packed: Collection[str]) -> bytes | None:
    """A message's original holds its attachments, and each of those is a file that the report may not use."""
    from connectors.errors import Unreadable
    from connectors.readers import members_of
    from connectors.readers.mail.formats import as_mail, without_attachments

    if all(not member.problem and sha256(member.data) in packed for member in members_of(mail, "message.eml")):
        return None
    try:
        saved = as_mail(mail, "message.eml")
        return without_attachments(saved.message if saved else mail)
    except Unreadable:
        return b""
