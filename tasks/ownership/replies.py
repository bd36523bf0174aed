"""What the registers have answered so far, and what is still to be asked of them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from shoeleather.records import Attempt, Outcome, last_lookups
from shoeleather.records.ownership import Darkness
from shoeleather.rules.registers.lines import COMPANIES_HOUSE, Line, lines_in
from tasks.lookups.lookup import Lookup

UK, GLEIF = "companies_house", "gleif"
REGISTERS = {UK: COMPANIES_HOUSE, GLEIF: "GLEIF"}


@dataclass(frozen=True)
class Reply:
    records: Sequence[Sequence[Line]] = ()
    failure: Darkness | None = None
    """Why a part of the answer, or all of it, is missing."""
    reason: str = ""
    is_awaited: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for record in self.records for line in record]


def reply_of(connector: str, outcome: str, detail: str, has_failed: bool, records: Sequence[Sequence[Line]]) -> Reply:
    register = REGISTERS[connector]
    if outcome in (Outcome.FOUND, Outcome.EMPTY):
        return Reply(records)
    if outcome == Outcome.NEEDS_KEY:
        return Reply(records, Darkness.NEEDS_KEY, f"{register} could not be asked without a key. {detail}")
    if outcome == Outcome.PARTIAL:
        failure = Darkness.OUTAGE if has_failed else Darkness.LIMIT
        return Reply(records, failure, f"{register} was read only in part. {detail}")
    return Reply(records, Darkness.OUTAGE, f"{register} could not be checked. {detail}")


def replies_in(attempts: Sequence[Attempt], text_of: Callable[[str], str]) -> dict[str, Reply]:
    """Returns the reply to each lookup that a job has made in the registers, by its address."""
    reads = [read for read in attempts if read.is_record and read.where in REGISTERS]
    replies = {}
    for asked in (one for one in last_lookups(attempts) if one.where in REGISTERS):
        # A company's record is filed once, under whichever lookup gave it first.
        own = (read for read in reads if read.inside == asked.address or _is_record_of(read, asked))
        sources = dict.fromkeys(read.source for read in own if read.source)
        records = [lines_in(text_of(source), source) for source in sources]
        replies[asked.address] = reply_of(asked.where, asked.outcome, asked.detail, asked.worth_retrying, records)
    return replies


def _is_record_of(read: Attempt, asked: Attempt) -> bool:
    is_whole = not (asked.lookup and asked.lookup.options) and "candidate=" not in read.address
    return is_whole and read.where == asked.where and read.what.endswith(f" {asked.what})")


@dataclass
class Registers:
    """Gives the replies that are known, and notes the lookups that have yet to be made."""

    replies: Mapping[str, Reply]
    allowed: Collection[str]
    max_lookups: int
    wanted: dict[str, Lookup] = field(default_factory=dict)

    def ask(self, connector: str, query: str, kind: str = "") -> Reply:
        lookup = Lookup(connector=connector, query=query, options={"kind": kind} if kind else {}, traces=True)
        if connector not in self.allowed:
            return Reply((), Darkness.NOT_ASKED, f"{REGISTERS[connector]} is not among this job's sources.")
        if lookup.address in self.replies:
            return self.replies[lookup.address]
        if lookup.address not in self.wanted and len(self.replies) + len(self.wanted) >= self.max_lookups:
            reason = f"The job's {self.max_lookups} lookups in the registers were spent. A greater --depth allows more."
            return Reply((), Darkness.LIMIT, reason)
        self.wanted[lookup.address] = lookup
        return Reply((), Darkness.NOT_ASKED, f"The job ended before it could ask {REGISTERS[connector]}.", True)
