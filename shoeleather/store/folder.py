"""A job's folder, which is the whole truth about it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock
from pydantic import BaseModel, RootModel

from shoeleather.errors import ShoeleatherError
from shoeleather.records import FORMAT, Attempt, Event, Finding, Job, JobStatus, Report, Source
from shoeleather.records.changes import Changes
from shoeleather.store.files import (
    DamagedFile,
    append_line,
    last_changes,
    read_bytes,
    read_lines,
    read_record,
    sha256,
    write_atomically,
    write_record,
)

Level = Literal["debug", "info", "warning", "error"]
Stage = Literal["plan", "synthesis", "critique"]

_Coverage = RootModel[list[Attempt]]


class JobFolder:
    """Reads and writes a job's files. Any thread or process may store sources in it, and it is pickled as its path."""

    _lock = threading.Lock()  # for job.json and the log. It is shared, since one folder may be opened many times

    def __init__(self, path: Path) -> None:
        self.path = path
        self.job_file = path / "job.json"
        self.intake_file = path / "intake.json"
        self.agent_file = path / "agent.json"
        self.events_file = path / "events.jsonl"
        self.ledger_file = path / "ledger.jsonl"
        self.coverage_file = path / "coverage.json"
        self.report_file = path / "report.json"
        self.markdown_file = path / "report.md"
        self.html_file = path / "report.html"
        self.history_dir = path / "report.history"
        self.review_file = path / "review.jsonl"
        self.unreviewed_file = path / "synthesis" / "report.json"
        self.checksums_file = path / "SHA256SUMS"
        self.changes_file = path / "changes.json"
        self.baseline_file = path / "baseline.json"
        self.users_table_file = path / "plan" / "table.json"
        self.recalled_file = path / "plan" / "recalled.json"
        self.probes_file = path / "plan" / "probes.jsonl"
        self.outbound_file = path / "outbound.jsonl"
        self.artifacts_dir = path / "artifacts"
        self.replies_file = path / "synthesis" / "replies.jsonl"
        self._sources_dir = path / "sources"
        self._tally = _SourceTally(self._sources_dir)
        self.on_event: Callable[[Event], None] = lambda event: None

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path,)

    @property
    def finished_file(self) -> Path:
        """The journal of a job that has not ended. It is no part of the format, and is neither sealed nor synced."""
        return self.path / ".finished.jsonl"

    def job(self) -> Job:
        job = read_record(self.job_file, Job)
        if job.format > FORMAT:
            raise ShoeleatherError(f"{self.path} has format {job.format}. Upgrade Shoeleather to open it.")
        return job

    def update_job(self, **changes: Any) -> Job:
        with self._lock:
            job = self.job().model_copy(update=changes)
            write_record(self.job_file, job)
        return job

    def update_running_job(self, **changes: Any) -> None:
        with self._lock:
            if (job := self.job()).status == JobStatus.RUNNING:
                write_record(self.job_file, job.model_copy(update=changes))

    def log(self, actor: str, kind: str, message: str, level: Level = "info", **details: Any) -> None:
        event = Event(level=level, actor=actor, kind=kind, payload={"message": message, **details})
        with self._lock:
            append_line(self.events_file, event)
        self.on_event(event)

    def events(self, offset: int = 0) -> tuple[list[Event], int]:
        return read_lines(self.events_file, Event, offset)

    def source_file(self, sha256: str) -> Path:
        return self._sources_dir / f"{sha256}.json"

    def text_file(self, sha256: str) -> Path:
        return self._sources_dir / f"{sha256}.md"

    def blocks_file(self, sha256: str) -> Path:
        return self._sources_dir / "blocks" / f"{sha256}.json"

    def original_file(self, source: Source) -> Path:
        return self._sources_dir / f"originals/{source.sha256}.{source.extension}"

    def store_source(self, source: Source, text: str, original: bytes, blocks: str = "") -> Source:
        """Returns the record that the folder holds. The same bytes are stored once, and their text never changes."""
        with self._tally.changing(self._paths_of(source)):
            if self.source_file(source.sha256).exists():
                return self.source(source.sha256)
            write_atomically(self.original_file(source), original)
            write_atomically(self.text_file(source.sha256), text)
            if blocks:
                write_atomically(self.blocks_file(source.sha256), blocks)
            else:
                self.blocks_file(source.sha256).unlink(missing_ok=True)  # a killed process may have left another text's
            write_record(self.source_file(source.sha256), source)  # last, so that a record always has its files
        return source

    def store_response(self, content: bytes, extension: str) -> str:
        """Keeps a service's answer that gave no source, as the proof of what it said. Returns the file's name."""
        file = self._sources_dir / "responses" / f"{sha256(content)}.{extension}"
        with self._tally.changing([file]):
            write_atomically(file, content)
        return file.name

    @property
    def source_bytes(self) -> int:
        """The size of sources/, whichever processes have stored them."""
        return self._tally.total()

    def delete_source(self, source: Source) -> None:
        with self._tally.changing(self._paths_of(source)):
            for path in self.files_of(source):
                path.unlink()

    def files_of(self, source: Source) -> list[Path]:
        """Lists a source's files. The record comes first, which is the order in which to delete them."""
        *files, blocks = self._paths_of(source)
        return [*files, blocks] if blocks.exists() else files

    def _paths_of(self, source: Source) -> list[Path]:
        digest = source.sha256
        return [self.source_file(digest), self.text_file(digest), self.original_file(source), self.blocks_file(digest)]

    def update_source(self, source: Source) -> None:
        with self._tally.changing([record := self.source_file(source.sha256)]):
            write_record(record, source)

    def amend_source(self, sha256: str, **changes: Any) -> None:
        with self._tally.changing([record := self.source_file(sha256)]):
            write_record(record, self.source(sha256).model_copy(update=changes))

    def source(self, sha256: str) -> Source:
        return read_record(self.source_file(sha256), Source)

    def source_files(self) -> list[Path]:
        return sorted(self._sources_dir.glob("[0-9a-f]*.json"))

    def sources(self) -> Iterator[Source]:
        return (read_record(path, Source) for path in self.source_files())

    def text(self, sha256: str) -> str:
        try:
            return read_bytes(self.text_file(sha256)).decode()
        except UnicodeDecodeError as error:
            raise DamagedFile(f"{self.text_file(sha256)} is damaged: it is not UTF-8.") from error

    def store_finding(self, finding: Finding, markdown: str) -> None:
        write_atomically(self.path / "findings" / f"{finding.id}.md", markdown)
        write_record(self.path / "findings" / f"{finding.id}.json", finding)

    def finding_files(self) -> list[Path]:
        return sorted((self.path / "findings").glob("[0-9]*.json"))

    def findings(self) -> Iterator[Finding]:
        return (read_record(path, Finding) for path in self.finding_files())

    def coverage(self) -> list[Attempt]:
        return read_record(self.coverage_file, _Coverage).root if self.coverage_file.exists() else []

    def store_coverage(self, attempts: Iterable[Attempt]) -> None:
        write_record(self.coverage_file, _Coverage(list(attempts)))

    def version_file(self, stage: Stage, number: int) -> Path:
        return self.path / stage / f"{number:04}.json"

    def store_version(self, stage: Stage, number: int, record: BaseModel, markdown: str) -> None:
        write_atomically(self.version_file(stage, number).with_suffix(".md"), markdown)
        write_record(self.version_file(stage, number), record)

    def report(self) -> Report:
        if not self.report_file.exists():
            raise ShoeleatherError(f"Job {self.path.name} has no report: its status is {self.job().status}.")
        return read_record(self.report_file, Report)

    def changes(self) -> Changes | None:
        """Only a watch's run has them."""
        return read_record(self.changes_file, Changes) if self.changes_file.exists() else None

    def store_report(self, report: Report, markdown: str) -> None:
        """An earlier version that says something else goes to the history."""
        if self.report_file.exists() and _substance(self.report()) != _substance(report):
            self.add_to_history(self.markdown_file, self.report_file)
        write_atomically(self.markdown_file, markdown)
        write_record(self.report_file, report)

    def add_to_history(self, markdown: Path, record: Path) -> None:
        number = len(list(self.history_dir.glob("[0-9]*.json"))) + 1
        for earlier in (markdown, record):
            write_atomically(self.history_dir / f"{number:04}{earlier.suffix}", read_bytes(earlier))


class _SourceTally:
    """Lets one thread or process at a time change sources/, and keeps count of its size.

    The count is in a hidden file, so it is never sealed, exported or synced. It is kept with the times at which the
    folders last changed, so that a change which was not counted, such as a pull or a crash, leads to a new count.
    """

    _WIDTH = 120  # the file is overwritten in place, which is several times as quick as replacing it

    def __init__(self, sources: Path) -> None:
        self._sources = sources
        self._folders = [sources, sources / "originals", sources / "blocks", sources / "responses"]
        self._file = sources.with_name(".sources.size")

    def total(self) -> int:
        with self._locked():
            if (total := self._read()) is None:
                total = _size_of(self._sources.rglob("*"))
                self._write(total)
            return total

    @contextmanager
    def changing(self, files: Sequence[Path]) -> Iterator[None]:
        with self._locked():
            if (total := self._read()) is None:
                yield
                return
            others = total - _size_of(files)
            try:
                yield
            finally:
                self._write(others + _size_of(files))

    def _locked(self) -> FileLock:
        return FileLock(self._file.with_suffix(".lock"), poll_interval=0.002)

    def _read(self) -> int | None:
        try:
            total, _, stamp = self._file.read_bytes().rstrip().partition(b" ")
            return int(total) if stamp == self._stamp().encode() else None
        except (FileNotFoundError, ValueError):
            return None

    def _write(self, total: int) -> None:
        with suppress(OSError), self._file.open("r+b" if self._file.exists() else "wb") as file:  # the disk may be full
            file.write(f"{total} {self._stamp()}".ljust(self._WIDTH).encode())

    def _stamp(self) -> str:
        return last_changes(self._folders)


def _size_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def _substance(report: Report) -> dict[str, Any]:
    return report.model_dump(include={"cycle", "status", "questions", "statements", "gaps"})
