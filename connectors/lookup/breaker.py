"""The circuit breaker: a service that keeps failing is left alone for a while, and its last failure stands."""

from collections import Counter
from time import monotonic

from connectors.errors import ConnectorError

FAILURES_BEFORE_REST = 3
REST_SECONDS = 300


class Breaker:
    """Each job has its own, so that what the user has just mended works in the next."""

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
