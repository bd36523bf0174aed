"""Runs tasks side by side. A task is a plain function: it takes values, and returns values."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, ParamSpec, Protocol, TypeVar

from connectors.http import HttpClient
from shoeleather.errors import Aborted

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

THREADS = 8
# The flow's thread waits in short spells, so that it can be interrupted on any system.
SPELL_SECONDS = 0.2


class Pending(Protocol):
    def add_done_callback(self, fn: Callable[[Any], None], /) -> None: ...

    def result(self) -> Any: ...


def always() -> bool:
    return True


class Workers(Protocol):
    """Other processes, on this machine or on others."""

    def run(
        self,
        task: Callable[[T], R],
        items: Sequence[T],
        label: Callable[[T], str],
        take: Callable[[T, R], None],
        may_start: Callable[[], bool] = always,
    ) -> list[T]:
        """Hands each result to `take` as it comes. Returns the items whose worker died twice.

        The task and the items must be values that can be pickled.
        """


class Runner:
    """Uses threads of this process, and no Prefect server. A flow's runner makes a task run of each call."""

    def __init__(self, client: HttpClient) -> None:
        self._client = client

    def checkpoint(self) -> None:
        """Raises once the job is aborted. Long work calls it often, since nothing else can end a thread."""
        if self._client.aborted.is_set():
            raise Aborted

    def stage(self, name: str, label: str, body: Callable[[], R]) -> R:
        return body()

    def one(self, label: str, task: Callable[P, R], *arguments: P.args, **options: P.kwargs) -> R:
        [result] = self._on_threads([(label, partial(task, *arguments, **options))], always)
        return result

    def each(
        self,
        task: Callable[[T], R],
        items: Iterable[T],
        label: Callable[[T], str],
        may_start: Callable[[], bool] = always,
    ) -> list[R]:
        """Returns the results in the order of the items, without those that were not allowed to start."""
        return self._on_threads([(label(item), partial(task, item)) for item in items], may_start)

    def workers(self, are_worth_starting: Callable[[], bool]) -> Workers | None:
        """A process takes seconds to start, so small work is done sooner with none."""
        return None

    def _on_threads(self, calls: Sequence[tuple[str, "partial[R]"]], may_start: Callable[[], bool]) -> list[R]:
        """One task's failure does not cut off the others, which may have been paid for."""
        ended: dict[int, Pending] = {}
        try:
            drive(self._submit, calls, THREADS, may_start, ended.__setitem__)
            return [ended[number].result() for number in sorted(ended)]
        except BaseException:
            self._client.abort()
            raise

    def _submit(self, label: str, call: "partial[Any]") -> Pending:
        future: Future[Any] = Future()

        def work() -> None:
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work).start()
        return future


def drive(
    submit: Callable[[str, "partial[Any]"], Pending],
    calls: Sequence[tuple[str, "partial[Any]"]],
    at_once: int,
    may_start: Callable[[], bool],
    take: Callable[[int, Pending], None],
    while_waiting: Callable[[], object] = always,
) -> None:
    """Submits the labelled calls a few at a time, and hands each to `take` by its number when it has ended."""
    waiting, running = deque(enumerate(calls)), dict[int, Pending]()
    ended: SimpleQueue[int] = SimpleQueue()
    while waiting or running:
        if waiting and len(running) < at_once:
            number, (label, call) = waiting.popleft()
            if may_start():
                running[number] = submit(label, call)
                running[number].add_done_callback(partial(_announce, ended, number))
            continue
        try:
            number = ended.get(timeout=SPELL_SECONDS)
        except Empty:
            while_waiting()
        else:
            take(number, running.pop(number))


def _announce(ended: "SimpleQueue[int]", number: int, _: object) -> None:
    ended.put(number)
