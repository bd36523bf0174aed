"""Watches, as deployments of the watch flow. Import this only after `use_server`.

Prefect holds the schedule, so that the UI and other machines can change it. A copy in the home folder brings a watch
back on a new server.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.concurrency.sync import concurrency
from pydantic import ValidationError

from interfaces.connecting import Say
from interfaces.control import OnEvent
from interfaces.deployments import (
    Spec,
    ensure_pool,
    flow_of,
    full_name,
    our_deployments,
    register,
    shipped_specs,
    upgrade,
)
from interfaces.launching import FLOWS, create_run, run_here
from shoeleather.brief import Watch, copy_file, folded_name
from shoeleather.errors import UsageError
from shoeleather.report.markdown import escape
from shoeleather.settings import Settings
from shoeleather.settings.loading import explain
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder

LEASE_SECONDS = 60  # the least that Prefect allows


class Watches:
    def __init__(self, client: SyncPrefectClient, settings: Settings) -> None:
        self.client = client
        self._settings = settings
        self._pool_id = str(ensure_pool(client).id)
        upgrade(client)
        self._restore()

    def add(self, watch: Watch, replace: bool) -> None:
        if not replace and any(other.name == watch.name for other in self.all()):
            raise UsageError(f"There is a watch named {watch.name}. Add --replace to change it and keep its history.")
        spec = _spec(watch)
        if existing := self._deployments().get(watch.name):
            if not _is_unused_example(existing):
                watch = watch.model_copy(update={"run_name": _run_name(existing)})
            spec = _spec(watch) | {"name": existing.name}
            for schedule in existing.schedules:
                self.client.delete_deployment_schedule(existing.id, schedule.id)
        register(self.client, spec, replace=True)
        self._save(watch)

    def all(self) -> list[Watch]:
        """Also brings the copies up to date with what was edited in the UI."""
        deployments = self._deployments().values()
        watches = [_watch_of(deployment) for deployment in deployments if not _is_unused_example(deployment)]
        for watch in watches:
            self._save(watch)
        return watches

    def get(self, name: str) -> Watch:
        return _watch_of(self._deployment(name))

    def set_paused(self, name: str, paused: bool) -> None:
        deployment = self._deployment(name)
        (self.client.pause_deployment if paused else self.client.resume_deployment)(deployment.id)
        for schedule in deployment.schedules:
            self.client.update_deployment_schedule(deployment.id, schedule.id, active=not paused)
        self._save(self.get(name))

    def remove(self, name: str) -> None:
        self.client.delete_deployment(self._deployment(name).id)
        self._file(name).unlink(missing_ok=True)

    def run(self, name: str, say: Say, on_event: OnEvent) -> JobFolder:
        """In this process, once any run that is under way has ended."""
        deployment = self._deployment(name)
        limit = deployment.global_concurrency_limit
        if limit and limit.active_slots >= limit.limit:
            say(f"Waiting for the run of {name} that is under way...")
        slot = [limit.name] if limit else []
        with concurrency(slot, lease_duration=LEASE_SECONDS, raise_on_lease_renewal_failure=False):
            return run_here(
                create_run(FLOWS["watch"], deployment.name, **deployment.parameters), self._settings, on_event
            )

    def run_by_worker(self, name: str) -> None:
        self.client.create_flow_run_from_deployment(self._deployment(name).id)

    def _restore(self) -> None:
        registered = self._deployments()
        for path in sorted(self._file("").parent.glob("*.json")):
            watch = read_record(path, Watch)
            if watch.pool_id != self._pool_id:
                if watch.name not in registered:
                    register(self.client, _spec(watch))
                self._save(watch)
            elif watch.name not in registered:  # removed in the UI, or on another machine
                path.unlink()

    def _deployments(self) -> dict[str, DeploymentResponse]:
        """By the watch's name. One that was named in the UI may have capitals and spaces."""
        found = (one for one in our_deployments(self.client) if flow_of(one.entrypoint) is FLOWS["watch"])
        return {folded_name(deployment.name): deployment for deployment in found}

    def _deployment(self, name: str) -> DeploymentResponse:
        if not (deployment := self._deployments().get(name)):
            raise UsageError(f"There is no watch named {name}. `research watch list` shows the watches.")
        return deployment

    def _save(self, watch: Watch) -> None:
        write_record(self._file(watch.name), watch.model_copy(update={"pool_id": self._pool_id}))

    def _file(self, name: str) -> Path:
        return copy_file(self._settings.home, name)


@contextmanager
def open_watches(settings: Settings) -> Iterator[Watches]:
    with get_client(sync_client=True) as client:
        yield Watches(client, settings)


def _example() -> Spec:
    return next(spec for spec in shipped_specs() if full_name(spec) == "watch/example")


def _spec(watch: Watch) -> Spec:
    return _example() | {
        "name": watch.name,
        "description": f"Reports the facts that change. Goal: {escape(watch.brief.goal)}",
        "parameters": watch.model_dump(mode="json", include={"brief", "keep"}) | {"name": watch.history},
        "schedules": [{"cron": watch.cron, "timezone": watch.timezone, "slug": "cron", "active": not watch.paused}]
        * bool(watch.cron),
        "paused": watch.paused,
    }


def _watch_of(deployment: DeploymentResponse) -> Watch:
    cron = next((one.schedule for one in deployment.schedules if isinstance(one.schedule, CronSchedule)), None)
    timing = {
        "name": deployment.name,
        "run_name": _run_name(deployment),
        "cron": cron.cron if cron else "",
        "timezone": (cron and cron.timezone) or "UTC",
        "paused": deployment.paused or not any(schedule.active for schedule in deployment.schedules),
    }
    try:
        return Watch.model_validate(deployment.parameters | timing)
    except ValidationError as error:
        raise UsageError(f"The deployment watch/{deployment.name} is not a valid watch: {explain(error)}") from None


def _run_name(deployment: DeploymentResponse) -> str | None:
    given = folded_name(deployment.parameters.get("name", deployment.name))
    return None if given == folded_name(deployment.name) else given


def _is_unused_example(deployment: DeploymentResponse) -> bool:
    is_active = any(schedule.active for schedule in deployment.schedules)
    return deployment.parameters == _example()["parameters"] and not is_active
