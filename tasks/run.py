"""What every stage is told of the run that it is part of. It holds nothing that the research has found."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Concatenate, ParamSpec, TypeVar

from shoeleather.brief import Brief
from shoeleather.records import CompletionReason, Gap
from shoeleather.settings.schema import Depth, Settings
from shoeleather.store.folder import JobFolder, Level
from shoeleather.store.locks import stop_file
from tasks.runner import Runner
from tasks.vetting import Rejection

P = ParamSpec("P")
T = TypeVar("T")

_WHY = {
    CompletionReason.USER_STOPPED: "it was asked to stop",
    CompletionReason.TIME_CAP: "it reached its time cap",
    CompletionReason.DISK_CAP: "it reached its disk cap",
    CompletionReason.TASK_CAP: "it reached its cap on searches and reads",
}


class Limits:
    """Says when a job must take on no more work: a cap is reached, or the user asked it to stop."""

    def __init__(self, brief: Brief, folder: JobFolder) -> None:
        self._brief = brief
        self._folder = folder
        self._started = time.monotonic() - folder.job().seconds_run
        self._tasks = 0
        self.cut_short: CompletionReason | None = None
        """Why work was left undone, if any was."""

    @property
    def seconds_run(self) -> float:
        return time.monotonic() - self._started

    @property
    def is_asked_to_stop(self) -> bool:
        return stop_file(self._folder).exists()

    @property
    def disk_cap_bytes(self) -> float:
        return self._brief.disk_cap_gb * 1e9

    def within_task_cap(self, items: list[T]) -> list[T]:
        """Counts searches and reads, replayed ones too, so that a resumed job stops at the same one."""
        room = len(items) if self._brief.task_cap is None else max(self._brief.task_cap - self._tasks, 0)
        self._tasks += len(items[:room])
        if len(items) > room:
            self._allows(CompletionReason.TASK_CAP)
        return items[:room]

    def reached(self, counting_disk: bool = True) -> CompletionReason | None:
        """Only looks. The two methods below also record that work was left undone."""
        hours = self._brief.time_cap_hours
        if self.is_asked_to_stop:
            return CompletionReason.USER_STOPPED
        if hours is not None and self.seconds_run >= hours * 3600:
            return CompletionReason.TIME_CAP
        if counting_disk and self._folder.source_bytes >= self.disk_cap_bytes:
            return CompletionReason.DISK_CAP
        return None

    def allows_model_call(self) -> bool:
        return self._allows(self.reached(counting_disk=False))

    def allows_search_or_read(self) -> bool:
        return self._allows(self.reached())

    def gaps(self) -> list[Gap]:
        if not self.cut_short:
            return []
        reason = f"The job left work undone because {_WHY[self.cut_short]}. `research resume` goes on with it."
        return [Gap(kind="cut_short", target="the rest of the research", reason=reason)]

    def _allows(self, obstacle: CompletionReason | None) -> bool:
        if obstacle and not self.cut_short:
            self.cut_short = obstacle
            self._folder.log("research", obstacle, f"Taking on no more work: {_WHY[obstacle]}.", "warning")
        return not obstacle


class Problems:
    """What went wrong besides searches and reads, for the report to own up to."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder
        self._gaps: dict[tuple[str, str], Gap] = {}
        self.rejected: list[Rejection] = []

    @property
    def gaps(self) -> list[Gap]:
        return [gap for _, gap in sorted(self._gaps.items())]

    def note(self, gap: Gap, event: str, message: str) -> None:
        """Any thread may call it. A gap is listed, and warned of, once."""
        level: Level = "warning" if self._gaps.setdefault((gap.kind, gap.target), gap) is gap else "debug"
        self._folder.log("models", event, message, level)

    def reject(self, rejections: Iterable[Rejection]) -> None:
        self.rejected += [rejection for rejection in rejections if rejection not in self.rejected]


@dataclass(frozen=True)
class Run:
    folder: JobFolder
    brief: Brief
    settings: Settings
    limits: Limits
    problems: Problems
    runner: Runner

    @property
    def depth(self) -> Depth:
        return self.settings.depths[self.brief.depth]


def stage(label: str) -> Callable[[Callable[Concatenate[Run, P], T]], Callable[Concatenate[Run, P], T]]:
    """Makes a function a stage, which Prefect shows as a subflow. The label may name its arguments."""

    def decorate(body: Callable[Concatenate[Run, P], T]) -> Callable[Concatenate[Run, P], T]:
        @wraps(body)
        def call(run: Run, /, *arguments: P.args, **options: P.kwargs) -> T:
            named = label.format(**signature(body).bind(run, *arguments, **options).arguments)
            return run.runner.stage(body.__name__.replace("_", "-"), named, lambda: body(run, *arguments, **options))

        return call

    return decorate
