"""Rates and quotas that hold across threads, processes and jobs, by a file of the times of recent requests."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from time import time
from typing import NamedTuple

from filelock import FileLock, Timeout
from pydantic import RootModel

from connectors.errors import QuotaSpent
from connectors.http import pacing
from shoeleather.errors import Aborted
from shoeleather.store.files import DamagedFile, read_record, write_atomically

MAX_WAIT_SECONDS = 60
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
    """Waits until a request is within every rate, and counts it."""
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
        pacing.sleep(aborted, wait)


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
