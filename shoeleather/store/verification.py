"""Checks a job offline: its hashes, its quotes, its citations and its calculations."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, Field, computed_field

from shoeleather.records import Finding, JobStatus, Quote, Report, Source, Statement
from shoeleather.records.printable import plain
from shoeleather.rules.calculations.recheck import calculation_faults
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.rules.checks.statement import Comparison
from shoeleather.rules.registers.stakes import ownership_faults, tells_its_stake
from shoeleather.store.checksums import hash_file, packed_files, read_checksums, sealed_files
from shoeleather.store.documents import open_document
from shoeleather.store.files import DamagedFile, read_bytes, read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import recovered
from shoeleather.store.packs import (
    IS_PACK,
    ORIGINAL_WITHHELD,
    TIMESTAMP_FILE,
    BadTimestamp,
    Timestamp,
    check_timestamp,
    unpack,
)
from shoeleather.text.document import Document

DOCUMENTS_IN_MEMORY = 16


class Verification(BaseModel):
    job_id: str
    sources: int = 0
    quotes: int = 0
    statements: int = 0
    calculations: int = 0
    files: int = 0
    withheld: list[str] = Field([], description="In a pack: the messages whose original is not there to check")
    timestamp: Timestamp | None = Field(None, description="In a pack: by when its files existed, and who says so")
    problems: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.problems


def verify(folder: JobFolder, timestamp_roots: Path | None = None) -> Verification:
    return _Verifier(recovered(folder), timestamp_roots).run()


def verify_pack(pack: Path, timestamp_roots: Path | None = None) -> Verification:
    with TemporaryDirectory() as scratch:
        try:
            folder = JobFolder(unpack(pack, Path(scratch)))
        except DamagedFile as error:
            return Verification(job_id=pack.name, problems=[str(error)])
        try:
            result = _Verifier(folder, timestamp_roots, is_pack=True).run()
        except DamagedFile as error:  # its job.json
            result = Verification(job_id=pack.name, problems=[str(error)])
    result.problems = [problem.replace(f"{folder.path}{os.sep}", "") for problem in result.problems]
    return result


class _Verifier:
    def __init__(self, folder: JobFolder, timestamp_roots: Path | None, is_pack: bool = False) -> None:
        self._folder = folder
        self._timestamp_roots = timestamp_roots
        self._job = folder.job()
        self._is_pack = is_pack or bool(getattr(self._job, IS_PACK, False))
        self._result = Verification(job_id=self._job.id)
        self._sources: dict[str, Source] = {}
        self._named_files: set[Path] = set()
        self._document = lru_cache(DOCUMENTS_IN_MEMORY)(self._open)

    def run(self) -> Verification:
        for path in self._folder.source_files():
            with self._noting_damage(path):
                self._check_source(path, read_record(path, Source))
        findings: dict[str, Finding] = {}
        for path in self._folder.finding_files():
            with self._noting_damage(path):
                findings[path.stem] = read_record(path, Finding)
        for finding in (finding for finding in findings.values() if not finding.quotes):
            self._problem(f"Finding {finding.id} has no quote.")
        self._check_quotes((f"Finding {f.id}", quote) for f in findings.values() for quote in f.quotes)
        with self._noting_damage(self._folder.changes_file):
            if changes := self._folder.changes():
                self._check_quotes(("changes.json", quote) for quote in changes.quotes())
        with self._noting_damage(self._folder.report_file):
            self._check_report(read_record(self._folder.report_file, Report), findings)
        if self._is_pack or self._job.status == JobStatus.COMPLETED or self._folder.checksums_file.exists():
            with self._noting_damage(self._folder.checksums_file):
                self._check_seal()
        if self._result.problems:  # it vouches for the files that were packed, and these may not be they
            self._result.timestamp = None
        return self._result

    def _check_source(self, record: Path, source: Source) -> None:
        self._result.sources += 1
        self._sources[record.stem] = source
        parts = [
            ("stored original", self._folder.original_file(source), record.stem),
            ("stored text", self._folder.text_file(record.stem), source.text_sha256),
        ]
        if self._is_pack and hasattr(source, ORIGINAL_WITHHELD) and not parts[0][1].exists():
            self._result.withheld.append(_describe(source))
            del parts[0]
        for part, path, expected in parts:
            if not path.is_file() or hash_file(path) != expected:
                state = "has changed" if path.is_file() else "is missing"
                self._problem(f"{_describe(source)}: its {part} {state} ({self._relative(path)}).", path)

    def _check_quotes(self, held: Iterable[tuple[str, Quote]]) -> None:
        """Each comes with the name of what holds it."""
        by_source: dict[str, list[tuple[str, Quote]]] = {}
        for holder, quote in held:
            by_source.setdefault(quote.source, []).append((holder, quote))
        for sha256, quotes in by_source.items():
            self._result.quotes += len(quotes)
            if not (source := self._sources.get(sha256)):
                self._problem(f"{quotes[0][0]} quotes source {sha256}, whose record is missing or damaged.")
                continue
            with self._noting_damage(self._folder.text_file(sha256)):
                text = self._folder.text(sha256)
                for holder, quote in quotes:
                    if not _is_exact(quote, source, text):
                        self._problem(f"{holder}: its quote is not at its place in {_describe(source)}.")

    def _check_report(self, report: Report, stored: dict[str, Finding]) -> None:
        findings = {finding.id: finding for finding in report.findings}
        listed = {source.sha256 for source in report.sources}
        for finding in report.findings:
            if finding.id not in stored or stored[finding.id].quotes != finding.quotes:
                self._problem(f"Finding {finding.id} in report.json differs from findings/{finding.id}.json.")
            if any(quote.source not in listed for quote in finding.quotes):
                self._problem(f"Finding {finding.id} quotes a source that the report does not list.")
        for question in report.questions:
            answering = question.answer.finding_ids if question.answer else []
            for missing in sorted({*question.finding_ids, *answering} - set(findings)):
                self._problem(f"Question {question.id} cites finding {missing}, which is not in the report.")
            if question.answer and not answering:
                self._problem(f"The answer to question {question.id} cites no finding.")
        # A subject's name may hold a figure, and a job may have taken several subjects from its goal.
        subjects = [
            report.goal,
            *(one.subject for one in report.questions),
            report.subject.name if report.subject else "",
        ]
        for statement in report.statements:
            self._result.statements += 1
            if not statement.stake:
                self._check_statement(statement, findings, "\n".join(filter(None, subjects)))
            elif not tells_its_stake(statement, report.ownership):
                self._problem(f"Statement {statement.id} is not the stake that the ownership gives.")
        if report.ownership:
            self._result.calculations += len(report.ownership.stakes)
            titles = {sha256: source.title for sha256, source in self._sources.items()}
            for fault in ownership_faults(report.ownership, findings, titles):
                self._problem(f"The ownership fails its check: {fault}.")
        for cell in (cell for table in report.tables for part in table.parts for cell in part.cells):
            quotes = findings[cell.finding_id].quotes if cell.finding_id in findings else []
            if not any(plain(cell.value) in plain(quote.text) for quote in quotes):
                self._problem(f"A table's cell, {cell.value}, is not in the quote of finding {cell.finding_id}.")
        with self._noting_damage(self._folder.markdown_file):
            self._check_markers(read_bytes(self._folder.markdown_file).decode(errors="replace"))

    def _check_statement(self, statement: Statement, findings: dict[str, Finding], subject: str) -> None:
        if not statement.finding_ids or not set(statement.finding_ids) <= set(findings):
            self._problem(f"Statement {statement.id} cites no finding, or one that is not in the report.")
            return
        quotes = [quote for finding_id in statement.finding_ids for quote in findings[finding_id].quotes]
        if statement.calculation:
            self._result.calculations += 1
            cited = {one: self._in_place(findings[one].quotes) for one in statement.finding_ids}
            for fault in calculation_faults(statement.text, statement.calculation, cited, subject):
                self._problem(f"Statement {statement.id} fails the calculation check: {fault}.")
        if statement.verbatim and statement.text.split() not in [quote.text.split() for quote in quotes]:
            self._problem(f"Statement {statement.id} is given as a quote, but differs from it.")
        elif not statement.verbatim and not statement.calculation:
            # The other checks rest on word lists, which grow. Running them again could fail a report that was sound.
            for check in Comparison(Claim(statement.text, self._in_place(quotes), subject=subject)).figure_checks():
                if not check.passed:
                    self._problem(f"Statement {statement.id} fails the {check.name} check: {check.detail}.")

    def _in_place(self, quotes: Iterable[Quote]) -> list[Cited]:
        return [Cited(quote.text, quote.source, self._document(quote.source), quote.start) for quote in quotes]

    def _open(self, sha256: str) -> Document | None:
        """A source that is missing or damaged is a problem of its own."""
        with self._noting_damage(self._folder.text_file(sha256)):
            if source := self._sources.get(sha256):
                return open_document(self._folder, source)
        return None

    def _check_markers(self, markdown: str) -> None:
        entries = set(re.findall(r"^\[(\d+)\] ", markdown, re.MULTILINE))
        for number in sorted(set(re.findall(r"(?<= )\[(\d+)\]", markdown)) - entries):
            self._problem(f"report.md cites [{number}], which is not among its sources.")

    def _check_seal(self) -> None:
        expected, present = (
            read_checksums(self._folder),
            (packed_files if self._is_pack else sealed_files)(self._folder),
        )
        self._result.files = len(expected)
        if self._is_pack and (stamp := present.pop(TIMESTAMP_FILE, None)):
            try:
                checksums = read_bytes(self._folder.checksums_file)
                self._result.timestamp = check_timestamp(read_bytes(stamp), checksums, self._timestamp_roots)
            except BadTimestamp as error:
                self._problem(f"The time stamp {error}.")
        for name in sorted(expected.keys() | present.keys()):
            if self._folder.path / name in self._named_files:
                continue
            if name not in present:
                self._problem(f"{name} is in SHA256SUMS, but is missing.")
            elif name not in expected:
                self._problem(f"{name} is not in SHA256SUMS.")
            elif hash_file(present[name]) != expected[name]:
                self._problem(f"{name} has changed since SHA256SUMS was written.")

    @contextmanager
    def _noting_damage(self, path: Path) -> Iterator[None]:
        try:
            yield
        except DamagedFile as error:
            if path not in self._named_files:
                self._problem(str(error), path)

    def _problem(self, message: str, path: Path | None = None) -> None:
        self._result.problems.append(message)
        if path:
            self._named_files.add(path)

    def _relative(self, path: Path) -> str:
        return path.relative_to(self._folder.path).as_posix()


def _is_exact(quote: Quote, source: Source, text: str) -> bool:
    in_place = 0 <= quote.start < quote.end <= len(text) and text[quote.start : quote.end] == quote.text
    located = (
        source.page_at(quote.start),
        source.place_of(quote.start, quote.end),
        source.ocr_of(quote.start, quote.end),
    )
    return in_place and quote.text_sha256 == source.text_sha256 and (quote.page, quote.place, quote.ocr) == located


def _describe(source: Source) -> str:
    return f"{source.name or source.url} ({source.title})"
