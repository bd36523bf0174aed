"""Decides what of a job may leave this machine. Every export is made from this, so the rules stand in one place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from shoeleather.records import CORPUS, Attempt, Job, Origin, Quote, Record, Report, ReviewStatus, Source
from shoeleather.records.changes import REWORDED, Changes, FindingChange
from shoeleather.report.render import render_report
from shoeleather.report.signoff import signed_off, signed_off_changes, with_reviews
from shoeleather.store.files import read_record, sha256
from shoeleather.store.folder import JobFolder

EXCERPT_NOTE = "[The rest of this earlier version is left out of the export.]"

RecordT = TypeVar("RecordT", bound=Record)


_SEPARATOR = r"(?:[\\/]|%(?:25)?(?:2F|5C))+"
# Evidence is never changed, even where it names a path itself.
_EVIDENCE = frozenset({"quotes", "statements", "claim", "places", "before", "after", "added", "removed", "cells"})


class SharedJob(JobFolder):
    """A job's folder, read with nothing rejected, none of the user's files that are not cited, and no local path."""

    def __init__(self, folder: JobFolder, own_folders: Iterable[Path], include_history: bool = False) -> None:
        super().__init__(folder.path)
        self._whole = folder
        self._attempts = folder.coverage()
        self.paths = _PathHider(
            [*self._corpus_folders(), *(_steps_of(str(own)) for own in (folder.path, *own_folders))]
        )
        whole = folder.report()
        self._report = self._shared_report(whole)
        self._gaps = {gap.target for gap in whole.gaps}
        self._cited_urls = {source.url for source in _without_private_leads(whole).sources}
        self.excerpts: dict[str, tuple[Source, str]] = {}
        """Sources that are made for the export, with their text."""
        self._changes = self._shared_changes(changes) if (changes := signed_off_changes(folder)) else None
        earlier = sorted((folder.path / "report.history").glob("[0-9]*.json")) if include_history else []
        self.history = {path.stem: self._earlier_report(read_record(path, Report)) for path in earlier}

    def job(self) -> Job:
        return self._hidden(self._whole.job().model_copy(update={"error": None}))

    def report(self) -> Report:
        return self._report

    def changes(self) -> Changes | None:
        return self._changes

    def source(self, sha256: str) -> Source:
        source = self.excerpts[sha256][0] if sha256 in self.excerpts else self._whole.source(sha256)
        return self._hidden(_placeless(source))

    def text(self, sha256: str) -> str:
        return self.excerpts[sha256][1] if sha256 in self.excerpts else super().text(sha256)

    def sources(self) -> Iterator[Source]:
        """Those of the report, of its earlier versions, and of the quotes in a watch's changes."""
        listed = [source.sha256 for report in (self._report, *self.history.values()) for source in report.sources]
        quoted = [quote.source for quote in self._changes.quotes()] if self._changes else []
        return map(self.source, dict.fromkeys(listed + quoted))

    def coverage(self) -> list[Attempt]:
        """For the report to count. It prints the name of no file from here."""
        return [self._hidden(attempt) if attempt.where != CORPUS else attempt for attempt in self._attempts]

    def listed_coverage(self) -> list[Attempt]:
        """Of the user's files, only those that are cited or are a gap."""
        rows = []
        for row in self._attempts:
            if row.where == CORPUS:
                is_cited = row.url in self._cited_urls
                if not (is_cited or (row.fell_short and row.what in self._gaps)):
                    continue
                source = row.source if is_cited else None
                row = row.model_copy(update={"url": _relative_url(row.what), "inside": None, "source": source})
            rows.append(self._hidden(row))
        return rows

    def markdown(self, links_citations: bool = False) -> str:
        return render_report(self._report, self.coverage(), links_citations)

    def earlier_markdown(self, report: Report) -> str:
        return render_report(report, [attempt for attempt in self.coverage() if attempt.when <= report.created_at])

    def _corpus_folders(self) -> list[list[str]]:
        given = read_record(self.intake_file, _Intake).brief.corpus if self.intake_file.exists() else []
        names = {attempt.what for attempt in self._attempts if attempt.where == CORPUS}
        return [steps[:-1] if steps and steps[-1] in names else steps for steps in map(_steps_of, given)]

    def _hidden(self, record: RecordT) -> RecordT:
        return type(record).model_validate(self.paths.within(record.model_dump()))

    def _shared_report(self, whole: Report) -> Report:
        report = _without_private_leads(whole)
        report.sources = list(map(_placeless, report.sources))
        report = self._hidden(report)
        for earlier in report.earlier_jobs:
            earlier.job_id = ""  # it spells out another investigation's goal
        for review in (finding.review for finding in report.findings if finding.review):
            if review.status == ReviewStatus.REOPENED:
                review.note = ""  # it repeats the earlier words, which may be the rejected ones
        return report

    def _earlier_report(self, stored: Report) -> Report:
        report = signed_off(stored, with_reviews(self._whole, stored.findings))
        report.rejected_findings += stored.rejected_findings
        return self._shared_report(report)

    def _shared_changes(self, whole: Changes) -> Changes:
        names = {attempt.url: attempt.what for attempt in self._attempts if attempt.where == CORPUS}
        cited = {source.sha256 for source in self._report.sources}

        def is_withheld(quote: Quote) -> bool:
            """An earlier version of the user's file holds what they have since taken out of it."""
            return quote.source not in cited and self._whole.source(quote.source).origin != Origin.PUBLIC

        def is_open(url: str | None) -> bool:
            return not _is_local(url) or url in self._cited_urls

        def shown(url: str | None) -> str | None:
            return _relative_url(names.get(url, "")) if _is_local(url) else url

        def is_shared(change: FindingChange) -> bool:
            is_needed = not change.was_lead and change.kind != REWORDED
            if change.before and is_withheld(change.before) and not is_needed:
                return False
            return is_open(change.before_url) and is_open(change.after_url)

        changes = whole.model_copy(deep=True)
        changes.findings = list(filter(is_shared, changes.findings))
        changes.reworded, changes.moving = list(filter(is_shared, changes.reworded)), {}
        for change in changes.findings + changes.reworded:
            # An earlier answer may be from a file that is not shared.
            change.moved = [move for move in change.moved if change.before and move.was in change.before.text]
            change.before_url, change.after_url = shown(change.before_url), shown(change.after_url)
            change.before, change.after = (
                self._excerpted(quote) if quote and is_withheld(quote) else quote
                for quote in (change.before, change.after)
            )
        changes.sources = [source for source in changes.sources if is_open(source.url)]
        for source in changes.sources:
            source.url = shown(source.url) or ""
            source.added = [quote for quote in source.added if not is_withheld(quote)]
            source.removed = [quote for quote in source.removed if not is_withheld(quote)]
        if len(changes.quotes()) < len(whole.quotes()) or len(changes.sources) < len(whole.sources):
            changes.caveat = (
                f"{changes.caveat} This export leaves out what the run noted of files that the report does not cite, "
                "and of passages that were taken out of a file and never cited."
            ).strip()
        return self._hidden(changes)

    def _excerpted(self, quote: Quote) -> Quote:
        """Gives the quote a source that holds nothing else, so that a pack still verifies."""
        text = f"{quote.text}\n\n{EXCERPT_NOTE}\n"
        file, digest = self._whole.source(quote.source), sha256(text)
        excerpt = Source(
            sha256=digest,
            text_sha256=digest,
            extractor="excerpt",
            origin=file.origin,
            url=file.url,
            name=file.name,
            title=f"One passage of an earlier version of {file.name or file.url}",
            extension="txt",
            retrieved_at=file.retrieved_at,
            places=[(0, quote.where)] if quote.where else [],
        )
        self.excerpts[digest] = excerpt, text
        return Quote.cut(excerpt, text, 0, len(quote.text), quote.is_record)


class _Brief(Record):
    corpus: list[str] = []


class _Intake(Record):
    brief: _Brief


class _PathHider:
    """Takes this machine's folders out of text. A folder's name can give away a story or a source."""

    def __init__(self, folders: Iterable[Sequence[str]]) -> None:
        """Each is given as its steps. Its parents are hidden too, short of the likes of /home."""
        hidden = {tuple(steps[:end]) for steps in folders if steps for end in range(min(2, len(steps)), len(steps) + 1)}
        choices = "|".join(map(_pattern, sorted(hidden, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?:file(?::|%3A)|(?<![\w./\\])|(?=//|%))(?:{choices})(?![\w-])", re.IGNORECASE)

    def in_text(self, text: str) -> str:
        return self._pattern.sub("…", text)

    def within(self, value: Any) -> Any:
        """In every string of a record's dump."""
        if isinstance(value, dict):
            return {key: part if key in _EVIDENCE else self.within(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [self.within(part) for part in value]
        return self.in_text(value) if isinstance(value, str) else value


def _is_local(url: str | None) -> bool:
    return (url or "").startswith("file:")


def _placeless(source: Source) -> Source:
    url = _relative_url(source.name) if _is_local(source.url) else source.url
    return source.model_copy(update={"url": url, "also_at": []})


def _without_private_leads(whole: Report) -> Report:
    """Being the nearest passage to an open question is no reason to hand a file over."""
    stated = {finding_id for statement in whole.statements for finding_id in statement.finding_ids}
    shared = {quote.source for finding in whole.findings if finding.id in stated for quote in finding.quotes}
    shared |= {source.sha256 for source in whole.sources if source.origin == Origin.PUBLIC}
    findings = {f.id: f for f in whole.findings if all(quote.source in shared for quote in f.quotes)}
    questions = [
        question.model_copy(update={"finding_ids": [one for one in question.finding_ids if one in findings]})
        for question in whole.questions
    ]
    sources = [source for source in whole.sources if source.sha256 in shared]
    return whole.model_copy(update={"findings": list(findings.values()), "questions": questions, "sources": sources})


def _steps_of(path: str) -> list[str]:
    """A job may have run on another system."""
    return [step for step in re.split(r"[\\/]", path) if step]


def _relative_url(name: str) -> str:
    return f"file:./{quote(name)}"


def _pattern(steps: Sequence[str]) -> str:
    spelt = _SEPARATOR.join(map(_spellings, steps))
    start = r"(?:[\\/]|%(?:25)?(?:2F|5C)){1,4}"
    return f"(?:{start})?{spelt}" if steps[0].endswith(":") else start + spelt  # a drive needs no slash before it


def _spellings(step: str) -> str:
    encoded = quote(step, errors="replace")
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys([step, encoded, quote(encoded)])))})"
