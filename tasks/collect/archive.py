"""Finding or making a Wayback capture of one source, within limits that hold across the jobs on this machine."""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from filelock import FileLock
from pydantic import RootModel

from connectors.errors import Blocked, ConnectorError
from connectors.http import HttpClient, Page
from connectors.wayback import Capture, TryLater, Wayback, may_be_archived
from shoeleather.records import ArchiveStatus, Source, now
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, write_record

# A capture this near to our own reading stands for it.
NEAR = timedelta(days=3)
POLL_SECONDS = 3
DAY_SECONDS = 86_400

_Times = RootModel[list[float]]

Step = tuple[dict[str, Any], float | None]
"""Changes to the source's record, and the seconds until its next step if it has one."""


class Archive:
    def __init__(self, client: HttpClient, settings: Settings) -> None:
        access, secret = settings.wayback_access_key, settings.wayback_secret_key
        keys = (access.get_secret_value(), secret.get_secret_value()) if access and secret else None
        self._client = client
        self._wayback = Wayback(client, settings.wayback_url, keys)
        self._is_users_own = bool(settings.wayback_url)
        self._saves_file = settings.data_dir / "wayback-saves.json"
        self._has_no_capture: set[str] = set()
        self._latest: dict[str, Step] = {}

    def last_copy(self, url: str) -> tuple[Capture, Page] | None:
        if refusal := self._refusal(url):
            raise Blocked(refusal)
        capture = self._wayback.nearest(url, now(), None)
        return (capture, self._wayback.read(capture)) if capture else None

    def step(self, source: Source) -> Step:
        """The members of one archive share a URL, and so share its save."""
        url = source.url.partition("#")[0]
        latest = self._latest.get(url)
        if not latest or latest[1] is not None:
            job = latest[0]["archive_job"] if latest else source.archive_job
            latest = self._latest[url] = self._step(url, source.model_copy(update={"archive_job": job}))
        return latest

    def _step(self, url: str, source: Source) -> Step:
        if refusal := self._refusal(url):
            return _failed(f"It was not sent. {refusal}")
        try:
            if source.archive_job:
                return _outcome(self._wayback.status(source.archive_job) or source.archive_job)
            if url not in self._has_no_capture:
                if capture := self._wayback.nearest(url, source.retrieved_at, NEAR):
                    return _outcome(capture)
                self._has_no_capture.add(url)
            if wait := self._take_turn():
                return _pending("It is waiting its turn under the archive's limits.", wait)
            return _outcome(self._wayback.save(url))
        except TryLater as error:
            self._has_no_capture.discard(url)
            return _pending(str(error), error.seconds, job=None if error.save_again else source.archive_job)
        except ConnectorError as error:
            self._has_no_capture.discard(url)
            return _pending(str(error), POLL_SECONDS * 10) if error.maybe_processed else _failed(str(error))

    def _refusal(self, url: str) -> str:
        is_reachable = self._is_users_own or self._client.is_public(url)
        return may_be_archived(url) or ("" if is_reachable else "Its host was not found on the public internet.")

    def _take_turn(self) -> float:
        """Counts a save, or else returns the seconds until one is allowed."""
        with FileLock(self._saves_file.with_suffix(".lock")):
            moment, times = time.time(), []
            with suppress(DamagedFile):
                times = [at for at in read_record(self._saves_file, _Times).root if moment - DAY_SECONDS < at <= moment]
            in_last_minute = [at for at in times if at > moment - 60]
            if len(times) >= self._wayback.saves_a_day:
                return times[0] + DAY_SECONDS - moment
            if len(in_last_minute) >= round(60 / self._wayback.seconds_between_saves):
                return in_last_minute[0] + 60 - moment
            write_record(self._saves_file, _Times([*times, moment]))
        return 0.0


def _outcome(result: Capture | str) -> Step:
    if isinstance(result, str):
        return _pending("The archive is saving it.", POLL_SECONDS, job=result)
    return _state(ArchiveStatus.ARCHIVED) | {"archive_url": result.url, "archived_at": result.captured_at}, None


def _pending(reason: str, seconds: float, job: str | None = None) -> Step:
    return _state(ArchiveStatus.PENDING, reason, job), seconds


def _failed(reason: str) -> Step:
    return _state(ArchiveStatus.FAILED, reason), None


def _state(status: ArchiveStatus, reason: str = "", job: str | None = None) -> dict[str, Any]:
    return {"archive_status": status, "archive_reason": reason, "archive_job": job}
