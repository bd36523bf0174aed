"""What a watch's run takes over from the one before."""

from dataclasses import dataclass, field

from connectors.errors import ConnectorError
from shoeleather.brief import Brief
from shoeleather.records.changes import Baseline
from shoeleather.report.changes.snapshots import Snapshot, baseline_of
from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from tasks.intake.planning import Plan
from tasks.intake.record import Intake
from tasks.watching.history import baseline_for, fetch_baseline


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


def find_previous(folder: JobFolder, brief: Brief, settings: Settings) -> Previous:
    job, previous = folder.job(), Previous()
    if brief.s3:
        try:
            fetch_baseline(settings, job, brief.s3)
        except ConnectorError as error:
            previous.caveat = f"{error} Any runs that only the bucket holds were not compared with."
            folder.log("watch", "baseline_unavailable", previous.caveat, "warning")
    if not (earlier := baseline_for(settings, job)):
        return previous
    previous.snapshot = baseline_of(earlier)
    previous.texts = {place.text_sha256 for place in previous.snapshot.places}
    if brief.web:  # without the web, only the given URLs are read
        cited = [place for place in previous.snapshot.places if place.tracked]
        previous.urls = [place.url for place in cited if not (place.is_local or place.lookup)]
    baseline = read_record(earlier.baseline_file, Baseline)
    previous.search_outage_runs = baseline.search_outage_runs
    asked = read_record(earlier.intake_file, Intake).brief
    if _same(asked, brief, "goal", "subject", "questions", "playbook", "notes"):
        previous.plan = read_record(earlier.version_file("plan", 1), Plan)
        previous.has_same_sources = _same(asked, brief, "web", "sources", "exclude_sources", "exclude_domains")
        # Queries that were made with private text in view must not reach the web.
        if _same(asked, brief, "web", "share_leads"):
            previous.queries = baseline.queries
    folder.log("watch", "baseline", f"Comparing with {earlier.path.name}.")
    return previous


def _same(first: Brief, second: Brief, *names: str) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in names)
