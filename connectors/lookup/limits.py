"""Limits on asking a service: its rates and quotas, and the circuit breaker that rests one that keeps failing."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic, time
from typing import NamedTuple

from filelock import FileLock, Timeout
from pydantic import RootModel

from connectors.errors import ConnectorError, QuotaSpent
from connectors.http import politeness
from shoeleather.errors import Aborted
from shoeleather.store.files import DamagedFile, read_record, write_atomically

MAX_WAIT_SECONDS = 60
FAILURES_BEFORE_REST = 3
REST_SECONDS = 300
_PERIODS = {1: "a second", 60: "a minute", 3600: "an hour", 86400: "a day", 31 * 86400: "a month"}


class Rate(NamedTuple):
    """No stretch of `seconds` holds more than `requests`."""

    requests: int
    seconds: float

    def __str__(self) -> str:
        period = next((name for length, name in _PERIODS.items() if length == self.seconds), None)
        return f"{self.requests:,} {period or f'every {self.seconds:g} s'}"


def every(seconds: float) -> Rate:
    return Rate(1, seconds)


def per_minute(requests: int) -> Rate:
    return Rate(requests, 60)


def per_hour(requests: int) -> Rate:
    return Rate(requests, 3600)


def per_day(requests: int) -> Rate:
    return Rate(requests, 86400)


class _Times(RootModel[list[float]]):
    pass


def take_turn(file: Path, rates: Sequence[Rate], publisher: str, aborted: threading.Event) -> None:
    """Waits until a request is within every rate, and counts it.

    `file` holds the times of recent requests, so the rates hold across threads, processes and jobs.
    """
    while rates:
        with locked(file, aborted):
            now, times = time(), []
            with suppress(DamagedFile):  # none yet
                times = read_record(file, _Times).root
            times = [min(at, now) for at in times]  # the clock may have been set back
            wait, rate = max((_wait(times, rate, now), rate) for rate in rates)
            if wait <= 0:
                times.append(now)
            write_atomically(file, _Times(times[-max(rate.requests for rate in rates) :]).model_dump_json())
        if wait <= 0:
            return
        if wait > MAX_WAIT_SECONDS:
            free = datetime.fromtimestamp(now + wait, UTC)
            raise QuotaSpent(f"{publisher} allows {rate}, and no request is left until {free:%Y-%m-%d %H:%M} UTC.")
        politeness.sleep(aborted, wait)


def _wait(times: Sequence[float], rate: Rate, now: float) -> float:
    return times[-rate.requests] + rate.seconds - now if len(times) >= rate.requests else 0.0


@contextmanager
def locked(file: Path, aborted: threading.Event) -> Iterator[None]:
    """Keeps other threads and processes from the file. An abort ends the wait for them."""
    file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{file}.lock")
    while not lock.is_locked:
        if aborted.is_set():
            raise Aborted
        with suppress(Timeout):
            lock.acquire(timeout=0.2, poll_interval=0.01)
    try:
        yield
    finally:
        lock.release()


class Breaker:
    """Leaves a service that keeps failing alone for a while, during which its last failure stands.

    Each job has its own, so that what the user has just mended works in the next.
    """

    def __init__(self) -> None:
        self._cycle: int | None = None
        self._failures: Counter[str] = Counter()
        self._resting: dict[str, tuple[float, ConnectorError]] = {}

    def begin(self, cycle: int) -> None:
        """A new cycle asks again what failed, so every service gets one more try."""
        if cycle != self._cycle:
            self._cycle = cycle
            self._resting.clear()

    def refusal(self, name: str) -> ConnectorError | None:
        until, failure = self._resting.get(name, (0.0, None))
        return failure if monotonic() < until else None

    def note_answer(self, name: str) -> None:
        self._failures[name] = 0

    def note_failure(self, name: str, failure: ConnectorError, is_lasting: bool) -> None:
        self._failures[name] += 1
        if is_lasting or self._failures[name] >= FAILURES_BEFORE_REST:
            self._resting[name] = (monotonic() + REST_SECONDS, failure)
