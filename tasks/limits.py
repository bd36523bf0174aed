"""When a job must take on no more work: a cap is reached, or the user asked it to stop."""

import time
from typing import TypeVar

from shoeleather.brief import Brief
from shoeleather.records import CompletionReason, Gap
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import stop_file

T = TypeVar("T")

_WHY = {
    CompletionReason.USER_STOPPED: "it was asked to stop",
    CompletionReason.TIME_CAP: "it reached its time cap",
    CompletionReason.DISK_CAP: "it reached its disk cap",
    CompletionReason.TASK_CAP: "it reached its cap on searches and reads",
}


class Limits:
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
            self._refuse(CompletionReason.TASK_CAP)
        return items[:room]

    def allows_model_call(self) -> bool:
        hours = self._brief.time_cap_hours
        if self.is_asked_to_stop:
            return self._refuse(CompletionReason.USER_STOPPED)
        if hours is not None and self.seconds_run >= hours * 3600:
            return self._refuse(CompletionReason.TIME_CAP)
        return True

    def allows_search_or_read(self) -> bool:
        if not self.allows_model_call():
            return False
        return self._folder.source_bytes < self.disk_cap_bytes or self._refuse(CompletionReason.DISK_CAP)

    def gaps(self) -> list[Gap]:
        if not self.cut_short:
            return []
        reason = f"The job left work undone because {_WHY[self.cut_short]}. `research resume` goes on with it."
        return [Gap(kind="cut_short", target="the rest of the research", reason=reason)]

    def _refuse(self, reason: CompletionReason) -> bool:
        if not self.cut_short:
            self.cut_short = reason
            self._folder.log("research", reason, f"Taking on no more work: {_WHY[reason]}.", "warning")
        return False
