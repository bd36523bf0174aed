"""Writing a job's report files. The pipeline, sign-off and archiving all do so here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Attempt, Quote, Report, Source
from shoeleather.records.changes import Changes
from shoeleather.report.artifacts import artifacts_of
from shoeleather.report.changes.render import render_changes
from shoeleather.report.html.page import WebReport
from shoeleather.report.html.pictures import Picture
from shoeleather.report.render import render_report
from shoeleather.report.signoff import signed_off, signed_off_changes, unreviewed_report, with_reviews
from shoeleather.settings import Settings
from shoeleather.store.checksums import hash_file, read_checksums, resealing
from shoeleather.store.files import write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import all_or_nothing
from tasks.collect.extracting import basic_aids


def write_report(folder: JobFolder, unreviewed: Report, attempts: Sequence[Attempt]) -> None:
    """Without report.html, which takes longer, and would be out of date."""
    # Their archive links may have come since.
    unreviewed.sources = [folder.source(s.sha256).as_cited(s.source_class) for s in unreviewed.sources]
    if folder.review_file.exists():
        write_record(folder.unreviewed_file, unreviewed)
    report = signed_off(unreviewed, with_reviews(folder, unreviewed.findings))
    folder.html_file.unlink(missing_ok=True)
    for name, content in artifacts_of(folder, report).items():
        write_atomically(folder.artifacts_dir / name, content)
    folder.store_report(report, render_report(report, attempts))


def write_changes(folder: JobFolder) -> Changes | None:
    """Writes a watch's changes.md, without what was rejected, and returns what it says."""
    if changes := signed_off_changes(folder):
        write_atomically(folder.changes_file.with_suffix(".md"), render_changes(changes, folder.job().goal))
    return changes


def web_report(folder: JobFolder, settings: Settings) -> WebReport:
    def paint(source: Source, original: bytes, quotes: Mapping[int, Sequence[Quote]]) -> dict[int, Picture]:
        from connectors.readers.page_pictures import pictures_of  # slow to import

        return pictures_of(basic_aids(settings), settings.data_dir / "cache" / "pictures", source, original, quotes)

    return WebReport(folder, paint)


def write_html(folder: JobFolder, settings: Settings) -> None:
    write_atomically(folder.html_file, web_report(folder, settings).render())


@contextmanager
def rewriting(folder: JobFolder, settings: Settings, also: Iterable[Path] = ()) -> Iterator[None]:
    """The block changes the job's decisions, or the files in `also`, and the report follows. It is all or nothing."""
    report = unreviewed_report(folder)
    _refuse_if_altered(folder)
    pages = folder.html_file, folder.changes_file.with_suffix(".md")
    covered = [*_inputs(folder), *pages, folder.history_dir, folder.artifacts_dir, *also]
    with (resealing if folder.checksums_file.exists() else all_or_nothing)(folder, covered):
        yield
        write_report(folder, report, folder.coverage())
        write_changes(folder)
        write_html(folder, settings)


def _inputs(folder: JobFolder) -> list[Path]:
    return [folder.report_file, folder.unreviewed_file, folder.review_file, folder.markdown_file]


def _refuse_if_altered(folder: JobFolder) -> None:
    """New checksums must not cover up damage, nor a new report.md replace one that someone has edited."""
    sealed = read_checksums(folder) if folder.checksums_file.exists() else {}
    for path in _inputs(folder) if sealed else []:
        name = path.relative_to(folder.path).as_posix()
        if path.exists() and sealed.get(name) != hash_file(path):
            remedy = "`research resume --force` writes the report again."
            raise ShoeleatherError(f"{name} has changed since the job was sealed, so it was left as it is. {remedy}")
