"""What a watch's run takes over from the run before it."""

from dataclasses import dataclass, field

from shoeleather.report.changes.snapshots import Snapshot
from tasks.plan.questions import Plan


@dataclass
class Previous:
    snapshot: Snapshot | None = None
    plan: Plan | None = None
    """None if the user has changed what the watch asks."""
    has_same_sources: bool = False
    queries: dict[str, list[str]] = field(default_factory=dict)
    urls: list[str] = field(default_factory=list)
    """Every page that was ever cited."""
    texts: set[str | None] = field(default_factory=set)
    """The hash of each text that the watch has seen."""
    caveat: str = ""
    search_outage_runs: int = 0
