"""Archiving a job's cited pages on a thread of its own, so that the archive never holds up the research."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from connectors.http import HttpClient
from shoeleather.errors import Aborted
from shoeleather.records import ArchiveStatus, Origin, Report
from shoeleather.settings import Settings
from shoeleather.store.checksums import resealing
from shoeleather.store.folder import JobFolder
from tasks.collect.archive import Archive
from tasks.outbound import Outbound


class Archiver:
    def __init__(self, folder: JobFolder, settings: Settings) -> None:
        self._folder = folder
        self._client = HttpClient(
            allow_hosts=settings.allow_hosts, contact=settings.contact, on_request=Outbound(folder, settings)
        )
        self._archive = Archive(self._client, settings)
        self._due: dict[str, float] = {}
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self.taken: set[str] = set()

    def take(self, report: Report) -> None:
        for sha256 in (sha256 for sha256 in cited_pages(report) if sha256 not in self.taken):
            if self._folder.source(sha256).archive_status != ArchiveStatus.ARCHIVED:
                self._amend(
                    sha256,
                    archive_status=ArchiveStatus.PENDING,
                    archive_reason="It is yet to be sent, or the archive has not answered.",
                )
                with self._changed:
                    self.taken.add(sha256)
                    self._due[sha256] = 0.0
                    self._changed.notify_all()
        if self.taken and not self._thread.ident:
            self._thread.start()

    def finish(self, seconds: float) -> None:
        """Waits for what can be done in that time. The rest stays pending."""
        deadline = time.monotonic() + seconds
        with self._changed:
            self._changed.wait_for(lambda: all(due > deadline for due in self._due.values()), seconds)
        self.close()

    def close(self) -> None:
        with self._changed:
            self._client.abort()
            self._changed.notify_all()

    def _amend(self, sha256: str, **changes: Any) -> None:
        # A job that has ended must go on verifying.
        with self._changed, resealing(self._folder, [self._folder.source_file(sha256)]):
            self._folder.amend_source(sha256, **changes)

    def _work(self) -> None:
        with self._client, suppress(Aborted):
            while sha256 := self._next():
                changes, seconds = self._archive.step(self._folder.source(sha256))
                with self._changed:
                    if self._client.aborted.is_set():
                        return  # the folder may be sealed by now
                    self._amend(sha256, **changes)
                    del self._due[sha256]
                    self._due |= {} if seconds is None else {sha256: time.monotonic() + seconds}
                    self._changed.notify_all()

    def _next(self) -> str | None:
        with self._changed:
            while not self._client.aborted.is_set():
                first = min(self._due, key=self._due.__getitem__, default=None)
                wait = self._due[first] - time.monotonic() if first else None
                if wait is not None and wait <= 0:
                    return first
                self._changed.wait(wait)
        return None


def cited_pages(report: Report) -> Iterable[str]:
    stated = {finding_id for statement in report.statements for finding_id in statement.finding_ids}
    cited = {quote.source for finding in report.findings if finding.id in stated for quote in finding.quotes}
    # A record whose address ends in a fragment has no page of its own.
    pages = (s for s in report.sources if s.origin == Origin.PUBLIC and not (s.connector and "#" in s.url))
    return [source.sha256 for source in pages if source.sha256 in cited]
