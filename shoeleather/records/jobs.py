"""A job, and the events of its log."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from pydantic import Field

from shoeleather.records.base import Record

FORMAT = 1


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class JobStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting"  # for the next call of the agent that leads it
    INTERRUPTED = "interrupted"
    COMPLETED = "completed"
    STOPPED = "stopped"
    FAILED = "failed"


class CompletionReason(StrEnum):
    GOAL_COMPLETE = "goal_complete"
    EXHAUSTED = "exhausted"
    TIME_CAP = "time_cap"
    BUDGET_CAP = "budget_cap"
    TASK_CAP = "task_cap"
    DISK_CAP = "disk_cap"
    USER_STOPPED = "user_stopped"
    CANCELLED = "cancelled"


class Job(Record):
    format: int = FORMAT
    id: str
    goal: str
    status: str = JobStatus.PENDING
    completion_reason: str | None = None
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))  # exact, as it orders a watch's runs
    finished_at: datetime | None = None
    cost_usd: float = 0.0
    flow_run_id: str | None = None
    error: str | None = None
    watch: str | None = Field(None, description="The name of the watch that it is a run of")
    runs: int = Field(0, description="How often it has been started, resumed or retried")
    last_flow_run_id: str | None = None
    seconds_run: float = Field(0.0, description="What counts against its time cap")


class Event(Record):
    ts: datetime = Field(default_factory=now)
    level: str
    actor: str
    kind: str
    payload: dict[str, Any] = {}

    @property
    def message(self) -> str:
        return str(self.payload.get("message", self.kind))
