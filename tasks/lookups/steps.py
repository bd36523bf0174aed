"""The task that the lookups' flow calls."""

from tasks.caching import cached_task
from tasks.lookups.clerk import Looked
from tasks.lookups.lookup import Lookup
from tasks.workspace import workspace


@cached_task("look up in {lookup.connector}: {lookup.query}", version=2)
def look_up(job_id: str, lookup: Lookup, cycle: int, refused_at: str) -> Looked:
    """`cycle` lets a later one ask again where the service failed, and `refused_at` a resumed job with a new key."""
    return workspace(job_id).clerk.look_up(lookup, cycle)
