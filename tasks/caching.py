"""Prefect tasks whose results are kept as JSON, by task, version and input."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.context import TaskRunContext

from shoeleather.store.files import sha256

P = ParamSpec("P")
R = TypeVar("R")


def cached_task(run_name: str, version: int) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Raise `version` when the work or the shape of its result changes.

    Every argument must have a `repr` that is the same in every process, and between them they must say all that the
    result depends on.
    """

    def key(context: TaskRunContext, parameters: dict[str, Any]) -> str:
        return f"{context.task.name}/v{version}-{sha256(ascii(sorted(parameters.items())))}.json"

    return task(task_run_name=run_name, cache_key_fn=key, persist_result=True, result_serializer="json")


def uncached_task(run_name: str) -> Callable[[Callable[P, R]], Task[P, R]]:
    """For a model's steps, among others: the gate keeps the replies, and a step that fell back is to be tried again."""
    return task(task_run_name=run_name, cache_policy=NO_CACHE, persist_result=False)
