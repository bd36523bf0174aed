"""Runs a job's stages as Prefect subflows, and its tasks on Prefect's task runners: threads, processes or Dask."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from multiprocessing.context import SpawnProcess
from typing import Any, TypeVar

from loky import cpu_count
from prefect import Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ProcessPoolTaskRunner, TaskRunner, ThreadPoolTaskRunner

from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.processes import ProcessId
from connectors.readers.isolation import end_with
from shoeleather.errors import ConfigError
from tasks.runner import THREADS, Pending, Runner, Workers, always, drive

T = TypeVar("T")
R = TypeVar("R")

DASK_SECONDS = 30  # to wait while the cluster has no worker

# Prefect stores a flow's parameters, and sends its function to workers. So a stage's values go past both.
_STAGE: ContextVar[Callable[[], Any]] = ContextVar("stage")


class FlowRunner(Runner):
    def __init__(self, client: HttpClient, pool: "_Pool") -> None:
        super().__init__(client)
        self._pool = pool

    def stage(self, name: str, label: str, body: Callable[[], R]) -> R:
        results: list[R] = []
        token = _STAGE.set(lambda: results.append(body()))
        try:
            threads: TaskRunner[Any] = ThreadPoolTaskRunner(max_workers=THREADS)
            flow(name=name, flow_run_name=label, task_runner=threads, persist_result=False)(_run_stage)()
        finally:
            _STAGE.reset(token)
        return results[0]

    def workers(self, are_worth_starting: Callable[[], bool]) -> Workers | None:
        return self._pool if isinstance(self._pool, _DaskPool) or are_worth_starting() else None

    def _submit(self, label: str, call: "partial[Any]") -> Pending:
        return _task(call.func.__name__).submit(label, call)


@contextmanager
def open_flow_runner(dask_address: str | None, client: HttpClient) -> Iterator[Runner]:
    pool = _DaskPool(dask_address) if dask_address else _Pool()
    try:
        yield FlowRunner(client, pool)
    finally:
        pool.close()


class _Pool:
    """Processes on this machine, one for each core. They start when first needed, and end with the job."""

    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self) -> None:
        self._runner: TaskRunner[Any] | None = None

    def run(
        self,
        task: Callable[[T], R],
        items: Sequence[T],
        label: Callable[[T], str],
        take: Callable[[T, R], None],
        may_start: Callable[[], bool] = always,
    ) -> list[T]:
        def lost_among(tried: Sequence[T], at_once: int) -> list[T]:
            lost, runner_of = [], dict[Pending, TaskRunner[Any]]()

            def submit(label: str, call: "partial[Any]") -> Pending:
                runner = self._started()
                pending: Pending = runner.submit(_task(call.func.__name__), {"label": label, "call": call})
                runner_of[pending] = runner
                return pending

            def take_unless_lost(number: int, done: Pending) -> None:
                runner = runner_of.pop(done)
                try:
                    result = done.result()
                except self.deaths:
                    lost.append(tried[number])
                    self._recover(runner)
                else:
                    take(tried[number], result)

            calls = [(label(item), partial(task, item)) for item in tried]
            drive(submit, calls, at_once, may_start, take_unless_lost, self._look_for_workers)
            return lost

        try:
            # One death takes down all that a pool is running, so each of those is tried again alone.
            return lost_among(lost_among(items, self._size()), at_once=1) if items else []
        except BaseException:
            self._abandon()
            raise

    def close(self) -> None:
        if self._runner:
            self._runner.__exit__(None, None, None)
            self._runner = None

    def _started(self) -> TaskRunner[Any]:
        self._runner = self._runner or self._start().__enter__()
        return self._runner

    def _start(self) -> TaskRunner[Any]:
        os.environ["PYTHONSAFEPATH"] = "1"  # or a worker would import from the user's working folder
        return ProcessPoolTaskRunner(self._size(), initializer=end_with, initargs=(ProcessId.of(os.getpid()),))

    def _size(self) -> int:
        return int(cpu_count())  # within a container's limit

    def _look_for_workers(self) -> None:
        """Raises if there are none left. This pool reports a death by itself."""

    def _recover(self, broken: TaskRunner[Any]) -> None:
        if broken is self._runner:
            self._abandon()

    def _abandon(self) -> None:
        """A killed worker may hold the lock of the runner's queue, for which closing the runner would wait."""
        self._runner = None
        for child in multiprocessing.active_children():
            if isinstance(child, SpawnProcess):
                child.kill()


class _DaskPool(_Pool):
    """The workers of a Dask cluster. Its scheduler gives a dead worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            from distributed import KilledWorker
            from prefect_dask.task_runners import DaskTaskRunner
        except ImportError:
            raise ConfigError("RESEARCH_DASK_ADDRESS needs the extra `dask`: uv sync --extra dask") from None
        self.deaths, self._address = (KilledWorker,), address
        self._dask = DaskTaskRunner(address=address)

    def _start(self) -> TaskRunner[Any]:
        return self._dask

    def _size(self) -> int:
        self._look_for_workers()
        return max(sum(self._dask.client.nthreads().values()), 1)  # type: ignore[no-untyped-call]

    def _look_for_workers(self) -> None:
        self._started()
        try:
            self._dask.client.wait_for_workers(1, DASK_SECONDS)
        except OSError as error:
            raise Unavailable(f"No Dask worker answers at {self._address}. See RESEARCH_DASK_ADDRESS.") from error

    def _abandon(self) -> None:
        """The cluster outlives a worker, and closing the client withdraws the job's tasks."""


@cache
def _task(name: str) -> Task[..., Any]:
    """Nothing is kept in Prefect: finished work is replayed from the job's folder."""
    return task(name=name, task_run_name="{label}", cache_policy=NO_CACHE, persist_result=False)(_call)


def _call(label: str, call: Callable[[], R]) -> R:
    return call()


def _run_stage() -> None:
    _STAGE.get()()
