"""What a job has spent.

The most that a call can cost is written down before the call is made. A reservation that is never settled, because the
process died, counts as spent: so neither concurrent calls nor a restart can pass the cap.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import Field

from shoeleather.errors import BudgetSpent
from shoeleather.records import ModelUse, Record, now
from shoeleather.store.files import append_line, read_lines

WARNING_SHARE = 0.9


class Entry(Record):
    """A later line with the same id replaces an earlier one."""

    id: str = Field(default_factory=lambda: uuid4().hex)
    ts: datetime = Field(default_factory=now)
    state: Literal["reserved", "done", "failed", "cached"] | str = "reserved"
    model: str
    tier: str
    cost_usd: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0


def read_entries(path: Path) -> dict[str, Entry]:
    return {entry.id: entry for entry in read_lines(path, Entry)[0]}


class Ledger:
    """Holds a job's paid calls to its cap, across the threads of one process."""

    def __init__(self, path: Path, cap_usd: float, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._entries = read_entries(path)
        self._in_flight: dict[str, float] = {}
        self._changed = threading.Condition()
        self._warned = False
        self.cap_usd = cap_usd
        self.spent_usd = sum(entry.cost_usd for entry in self._entries.values())
        self.refused_a_call = False

    @contextmanager
    def reserve(self, model: str, tier: str, most_usd: float) -> Iterator[Entry]:
        """The caller fills in the entry. One that it leaves alone costs all that was reserved."""
        entry = Entry(model=model, tier=tier, cost_usd=most_usd)
        with self._changed:
            # Calls in flight usually cost less than they reserved, so wait for them before giving up.
            self._changed.wait_for(lambda: self._fits(most_usd) or not self._in_flight)
            if not self._fits(most_usd):
                self.refused_a_call = True
                raise BudgetSpent(f"The budget of ${self.cap_usd:g} does not cover another call.")
            append_line(self._path, entry)
            self._in_flight[entry.id] = most_usd
        try:
            yield entry
        finally:
            with self._changed:
                del self._in_flight[entry.id]
                self._changed.notify_all()
                self.record(entry)

    def record(self, entry: Entry) -> None:
        with self._changed:
            self._entries[entry.id] = entry
            self.spent_usd += entry.cost_usd
            append_line(self._path, entry)
            if entry.cost_usd and not self._warned and self.spent_usd >= WARNING_SHARE * self.cap_usd:
                self._warned = True
                self._warn(f"Spent ${self.spent_usd:.4f} of the ${self.cap_usd:g} budget: past {WARNING_SHARE:.0%}.")

    def usage(self) -> list[ModelUse]:
        by_model: dict[str, list[Entry]] = defaultdict(list)
        with self._changed:
            for entry in self._entries.values():
                by_model[entry.model].append(entry)
        return [
            ModelUse(
                model=model,
                tiers=sorted({entry.tier for entry in entries}),
                calls=sum(entry.state != "cached" for entry in entries),
                cached=sum(entry.state == "cached" for entry in entries),
                failed=sum(entry.state in ("failed", "reserved") for entry in entries),
                input_tokens=sum(entry.input_tokens for entry in entries),
                output_tokens=sum(entry.output_tokens for entry in entries),
                cost_usd=round(sum(entry.cost_usd for entry in entries), 6),
            )
            for model, entries in sorted(by_model.items())
        ]

    def _fits(self, most_usd: float) -> bool:
        return not most_usd or self.spent_usd + sum(self._in_flight.values()) + most_usd <= self.cap_usd
