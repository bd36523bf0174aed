"""A job's account of itself: job.json, the events of its log, and coverage.json, which says where it looked."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any, Literal
from urllib.parse import urlencode

from pydantic import Field

from shoeleather.records.base import FORMAT, Record, now

CORPUS = "corpus"  # where a local file was read
GONE = (404, 410)  # HTTP statuses
ONE_SITE = "wikipedia"  # the search provider that gives leads, but never answers for the web

_LOOKUP = "lookup:"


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
    """job.json: what was asked, how far the job has got, and what it has cost."""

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
    """A line of events.jsonl."""

    ts: datetime = Field(default_factory=now)
    level: str
    actor: str
    kind: str
    payload: dict[str, Any] = {}

    @property
    def message(self) -> str:
        return str(self.payload.get("message", self.kind))


class ScreeningResult(StrEnum):
    """The results, in the order in which they matter. Only `none` says that a whole list lacks the name."""

    HIT = "hit"
    LEAD = "lead"
    SIMILAR = "similar"
    COULD_NOT_CHECK = "could_not_check"
    NAMESAKE = "namesake"
    NOT_CHECKED = "not_checked"
    NONE = "none"


class ListMatch(Record):
    """An entry of a list whose name is that which was asked for, or is like it."""

    result: str = Field(description="hit; lead (in a leak); similar (name); or namesake (born at another time)")
    name: str = Field(description="As the list has it")
    url: str
    listed_as: str = Field("", description="What being listed means here: the programme, the measure or the leak")
    reason: str = Field(description="What was compared, and how it came out")
    birth_agrees: bool = Field(False, description="Or else nothing but the name speaks for the match")


class Screening(Record):
    """One name, checked against one list."""

    name: str
    born: str = Field("", description="The date of birth that was compared: YYYY, YYYY-MM or YYYY-MM-DD")
    connector: str
    list_name: str
    dated: date | None = Field(None, description="The list's own date or, if it has none, the day it was fetched")
    result: str = Field(description=", ".join(ScreeningResult))
    reason: str = Field("", description="Why the list was not checked, or what else qualifies the result")
    is_incomplete: bool = Field(False, description="The list was missing, old or cut short, so it may hold more")
    matches: list[ListMatch] = []


class Outcome(StrEnum):
    """How a search or a read ended. Only `empty` means that there was nothing to find."""

    FOUND = "found"
    EMPTY = "empty"
    PARTIAL = "partial"
    NEEDS_KEY = "needs_key"
    BLOCKED = "blocked"
    UNAVAILABLE = "unavailable"
    CHANGED_SHAPE = "changed_shape"
    UNREADABLE = "unreadable"


class LookupFacts(Record):
    """What a lookup through a connector adds to its row of coverage.json."""

    options: dict[str, str] = {}
    question_id: str | None = None
    search_form: str = Field("", description="Where a person can repeat it")
    found: int = Field(0, description="Records and pages")
    near_matches: dict[str, str] = Field({}, description="The titles of records under a similar name, by URL")
    names: list[str] = Field([], description="To search for, from a service that gives only leads")
    responses: list[str] = Field([], description="In sources/responses/: what was answered, if it held no record")
    screenings: list[Screening] = Field([], description="The result for each list that the name was checked against")


def lookup_address(connector: str, query: str, options: Mapping[str, str]) -> str:
    return f"{_LOOKUP}{connector}?{urlencode([('', query), *sorted(options.items())])}"


class Attempt(Record):
    """A row of coverage.json: one web search, lookup through a connector, or read."""

    action: Literal["search", "lookup", "read"] | str
    where: str
    what: str
    when: datetime = Field(default_factory=now)
    outcome: str
    detail: str = ""
    source: str | None = Field(None, description="The sha256 of what was read")
    url: str | None = Field(None, description="Of a local file or a record, whose `what` is only its name")
    inside: str | None = Field(None, description="The address of the archive, mail or lookup that held it")
    http_status: int | None = Field(None, description="Of a read that failed")
    pruned: bool = Field(False, description="What was read was not cited, and was deleted to meet the disk cap")
    cycle: int | None = Field(None, description="Of a search, or of a file from the inbox")
    worth_retrying: bool = Field(False, description="It was cut short, needs a password, or is a failed lookup")
    results: list[str] = Field([], description="The URLs that a search or lookup gave to read")
    lookup: LookupFacts | None = None

    @property
    def address(self) -> str:
        return lookup_address(self.where, self.what, self.lookup.options) if self.lookup else self.url or self.what

    @property
    def is_record(self) -> bool:
        return (self.inside or "").startswith(_LOOKUP)

    @property
    def was_read(self) -> bool:
        """An archive or mailbox has no source of its own."""
        return bool(self.source) or self.outcome in (Outcome.FOUND, Outcome.PARTIAL)

    @property
    def searched_the_web(self) -> bool:
        has_answered = not self.fell_short or self.outcome == Outcome.PARTIAL
        return self.action == "search" and self.where != ONE_SITE and has_answered

    @property
    def fell_short(self) -> bool:
        return self.outcome not in (Outcome.FOUND, Outcome.EMPTY)


def unanswered_searches(attempts: Sequence[Attempt]) -> set[str]:
    """Returns the queries for which no provider searched the web, at any try."""
    asked = {attempt.what for attempt in attempts if attempt.action == "search"}
    return asked - {attempt.what for attempt in attempts if attempt.searched_the_web}


def unanswered_queries(attempts: Sequence[Attempt]) -> set[str]:
    """Returns the unanswered searches, and the lookups that still fail."""
    return unanswered_searches(attempts) | {one.address for one in last_lookups(attempts) if one.worth_retrying}


def last_searches(attempts: Sequence[Attempt]) -> dict[str, Attempt]:
    """Returns the attempt that has the last word on each query. It is the one site's only if no other was asked."""
    searches = [attempt for attempt in attempts if attempt.action == "search"]
    return {search.what: search for search in sorted(searches, key=lambda search: search.where != ONE_SITE)}


def last_lookups(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Returns the latest try of each lookup."""
    return list({attempt.address: attempt for attempt in attempts if attempt.lookup}.values())
