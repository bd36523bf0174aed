"""Making, listing and switching on watches, for every interface. It may be imported before Prefect has a server."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any

from slugify import slugify

from connectors.prefect_server import has_server
from interfaces.connecting import Say
from interfaces.control import prefect_at_hand, prefect_turn
from interfaces.schedules import cron_line, time_zone
from interfaces.watch_facts import describe_watch
from shoeleather.brief import Brief, Watch
from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.jobs import readable_jobs
from tasks.gather.providers import NO_SEARCH, lacks_search
from tasks.intake.preflight import anchored, preflight

if TYPE_CHECKING:
    from interfaces.watches import Watches

MAX_NAME = 50


@contextmanager
def watches_at_hand(settings: Settings, say: Say) -> Iterator["Watches"]:
    with prefect_turn, prefect_at_hand(settings, say):
        from interfaces.watches import open_watches

        with open_watches(settings) as watches:
            yield watches


def new_watch(
    name: str, brief: Brief, cron: str, timezone: str | None, keep: int | None, settings: Settings, say: Say
) -> Watch:
    """Checks all that can be checked before it is added."""
    line, zone = cron_line(cron), time_zone(timezone)
    brief = preflight(brief, settings).brief
    if lacks_search(brief, settings):
        say(f"Warning: {NO_SEARCH}")
    # The worker has its own settings, and may not share this shell's.
    brief.models_config = brief.models_config or anchored(settings.models_config)
    return Watch(name=name, brief=brief, cron=line, timezone=zone, keep=keep)


def start_watch(brief: Brief, cron: str, timezone: str | None, settings: Settings, say: Say) -> dict[str, Any]:
    """Adds one that is named for its goal, and runs it now, so that its first scheduled run can find a change."""
    stem = slugify(brief.goal, max_length=MAX_NAME, word_boundary=True, save_order=True) or "watch"
    watch = new_watch(stem, brief, cron, timezone, None, settings, say)
    with watches_at_hand(settings, say) as watches:
        # The runs of a removed watch are kept, and would pass for this one's history.
        taken = {other.name for other in watches.all()} | {job.watch for _, job in readable_jobs(settings.jobs_dir)}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        watch.name = next(name for name in names if name not in taken | {"example"})
        _see_to_a_worker(watches, settings, say)
        watches.add(watch, replace=False)
        watches.run_by_worker(watch.name)
    return describe_watch(watch, settings)


def switch_watch(name: str, paused: bool, settings: Settings, say: Say) -> dict[str, Any]:
    """One that is switched on is also given a worker."""
    with watches_at_hand(settings, say) as watches:
        watches.set_paused(name, paused)
        if not paused:
            _see_to_a_worker(watches, settings, say)
        return describe_watch(watches.get(name), settings)


def list_watches(settings: Settings, say: Say) -> dict[str, Any]:
    """With no server they are read from their copies, so that an open page never starts one."""
    if not has_server(settings):
        copies = [read_record(path, Watch) for path in sorted((settings.home / "watches").glob("*.json"))]
        return {"watches": [describe_watch(watch, settings) for watch in copies], "has_worker": False}
    with watches_at_hand(settings, say) as watches:
        from interfaces.deployments import has_worker

        described = [describe_watch(watch, settings) for watch in watches.all()]
        return {"watches": described, "has_worker": has_worker(watches.client, settings)}


def _see_to_a_worker(watches: "Watches", settings: Settings, say: Say) -> None:
    from interfaces.deployments import has_worker
    from interfaces.services import start_worker

    if not has_worker(watches.client, settings):
        start_worker(watches.client, settings, say)
