"""Making, listing and switching watches, and reading their schedules. Importing this does not import Prefect."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from slugify import slugify
from tzlocal import get_localzone_name

from shoeleather.brief import Brief, Watch, copy_file
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.report.changes.render import tally
from shoeleather.report.signoff import signed_off_changes
from shoeleather.settings.schema import Settings
from shoeleather.store.files import DamagedFile, read_record
from shoeleather.store.jobs import readable_jobs
from tasks.plan.preflight import anchored, preflight
from tasks.plan.providers import NO_SEARCH, lacks_search
from tasks.publish.watch_runs import runs_of
from tasks.runtime.connection import connected, prefect_lock
from tasks.runtime.server import has_server
from tasks.runtime.worker import has_worker, start_worker

if TYPE_CHECKING:
    from interfaces.services.deployments import Watches

MAX_NAME = 50

_ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_ADVICE = 'Give five fields: minute, hour, day, month and weekday, such as "0 6 * * 1" for Mondays at 06:00.'


@contextmanager
def connected_watches(settings: Settings, say: Say) -> Iterator["Watches"]:
    with prefect_lock, connected(settings, say):
        from interfaces.services.deployments import open_watches

        with open_watches(settings) as watches:
            yield watches


def new_watch(
    name: str, brief: Brief, cron: str, timezone: str | None, keep: int | None, settings: Settings, say: Say
) -> Watch:
    """Checks all that can be checked before it is added."""
    line, zone = _cron_line(cron), _time_zone(timezone)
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
    with connected_watches(settings, say) as watches:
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
    with connected_watches(settings, say) as watches:
        watches.set_paused(name, paused)
        if not paused:
            _see_to_a_worker(watches, settings, say)
        return describe_watch(watches.get(name), settings)


def list_watches(settings: Settings, say: Say) -> dict[str, Any]:
    """With no server they are read from their copies, so that an open page never starts one."""
    if not has_server(settings):
        copies = [read_record(path, Watch) for path in sorted((settings.home / "watches").glob("*.json"))]
        return {"watches": [describe_watch(watch, settings) for watch in copies], "has_worker": False}
    with connected_watches(settings, say) as watches:
        described = [describe_watch(watch, settings) for watch in watches.all()]
        return {"watches": described, "has_worker": has_worker(watches.client, settings)}


def describe_watch(watch: Watch, settings: Settings) -> dict[str, Any]:

    runs = watch_history(watch.history, settings)
    return watch.model_dump(include={"name", "cron", "timezone", "keep", "paused"}) | {
        "goal": watch.brief.goal,
        "next_run": None if watch.paused else _describe_next_time(watch.cron, watch.timezone),
        "runs": len(runs),
        "last_job": runs[0]["job_id"] if runs else None,
        "last_result": runs[0]["result"] if runs else "",
    }


def history_name(name: str, settings: Settings, say: Say) -> str:
    """Returns the name under which a watch's runs are filed. No server is started to find that out."""
    with suppress(ShoeleatherError):
        if has_server(settings):
            with connected_watches(settings, say) as watches:
                return watches.get(name).history
    with suppress(DamagedFile):
        return read_record(copy_file(settings.home, name), Watch).history
    return name


def watch_history(name: str, settings: Settings) -> list[dict[str, Any]]:
    runs = []
    for folder, job in runs_of(settings, name):
        run = {"job_id": job.id, "job_dir": folder.path, "status": job.status, "created_at": job.created_at}
        outcome: dict[str, Any] = {"result": f"{job.status}: {job.error}" if job.error else job.status}
        if job.status == "completed":
            with suppress(DamagedFile):
                if changes := signed_off_changes(folder):
                    outcome = {"result": tally(changes), "counts": changes.counts}
        runs.append(run | outcome)
    return runs


def _see_to_a_worker(watches: "Watches", settings: Settings, say: Say) -> None:
    if not has_worker(watches.client, settings):
        start_worker(watches.client, settings, say)


def _cron_line(typed: str) -> str:
    """A sixth field is refused: some schedulers read it as the first, for seconds, and Prefect as the last."""
    line = " ".join(typed.lower().split())
    line = _ALIASES.get(line, line)
    try:
        if len(line.split()) != 5:
            raise CronSimError(f"It has {len(line.split())} fields")
        next(CronSim(line, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        raise UsageError(f"'{typed}' is not a cron line. {str(error) or 'It never fires'}. {_ADVICE}") from None
    return line


def _time_zone(typed: str | None) -> str:
    """Returns the zone's proper name, and by default this machine's."""
    names = {name.lower(): name for name in available_timezones()}
    if typed is None:
        return names.get((get_localzone_name() or "").lower(), "UTC")
    if not (name := names.get(typed.strip().lower().replace(" ", "_"))):
        raise UsageError(f"'{typed}' is not a time zone. Give a name such as Europe/London or UTC.")
    return name


def _describe_next_time(line: str, zone: str) -> str:
    try:
        return f"{next(CronSim(line, datetime.now(ZoneInfo(zone)))):%a %Y-%m-%d %H:%M %Z}"
    except (CronSimError, StopIteration):  # it was set in the UI, which takes other kinds of schedule
        return "the time that the Prefect UI shows"
