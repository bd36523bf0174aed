"""Our flows as deployments on the Prefect server, and watches as deployments of the watch flow.

Prefect holds the schedule, so that the UI and other machines can change it. A copy in the home folder brings a watch
back on a new server. Import this only inside `connected`.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.filters import FlowFilter
from prefect.client.schemas.objects import ConcurrencyOptions
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.concurrency.sync import concurrency
from prefect.exceptions import ObjectNotFound
from pydantic import ValidationError

from flows.compile import compile_prompts
from flows.reflect import reflect
from flows.research import research, resume
from flows.watch import watch as watch_flow
from shoeleather.brief import Watch, copy_file, folded_name
from shoeleather.errors import Say, UsageError
from shoeleather.report.markdown import escape
from shoeleather.settings import Settings
from shoeleather.settings.loading import SHIPPED, explain, read_yaml
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from tasks.runtime.forms import short_form
from tasks.runtime.launching import OnEvent, create_run, run_job_here
from tasks.runtime.worker import ensure_pool

Spec = dict[str, Any]
"""A deployment as prefect.yaml writes it."""


FLOWS: dict[str, Flow[..., Any]] = {
    flow.name: flow for flow in (research, resume, watch_flow, compile_prompts, reflect)
}

LEASE_SECONDS = 60  # the least that Prefect allows


def shipped_specs() -> list[Spec]:
    # A wheel has the file inside the package, and a checkout has it at the top, where `prefect deploy` looks.
    path = next(filter(lambda path: path.exists(), [SHIPPED / "prefect.yaml", SHIPPED.parent / "prefect.yaml"]))
    return list(read_yaml(path)["deployments"])


def full_name(spec: Spec) -> str:
    flow = _flow_of(spec["entrypoint"])
    assert flow
    return f"{flow.name}/{spec['name']}"


def register(client: SyncPrefectClient, spec: Spec, replace: bool = False) -> UUID:
    """Creates a deployment. Unless `replace`, one that exists is left as it is."""
    if not replace:
        with suppress(ObjectNotFound):
            return client.read_deployment_by_name(full_name(spec)).id
    flow = FLOWS[full_name(spec).partition("/")[0]]
    return client.create_deployment(
        flow_id=client.create_flow(flow),
        name=spec["name"],
        description=spec["description"],
        entrypoint=spec["entrypoint"],
        parameters=_without_nulls(spec.get("parameters", {})),
        parameter_openapi_schema=short_form(flow.parameters.model_dump_for_openapi(), spec.get("parameters", {})),
        enforce_parameter_schema=True,
        schedules=[
            DeploymentScheduleCreate(
                schedule=CronSchedule(cron=one["cron"], timezone=one["timezone"]),
                active=one["active"],
                slug=one["slug"],
            )
            for one in spec.get("schedules", [])
        ],
        paused=spec.get("paused", False),
        work_pool_name=spec["work_pool"]["name"],
        pull_steps=[],
        **_limit(spec),
    )


class Watches:
    def __init__(self, client: SyncPrefectClient, settings: Settings) -> None:
        self.client = client
        self._settings = settings
        self._pool_id = str(ensure_pool(client).id)
        _upgrade(client)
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
        """Runs a watch in this process, once any run that is under way has ended."""
        deployment = self._deployment(name)
        limit = deployment.global_concurrency_limit
        if limit and limit.active_slots >= limit.limit:
            say(f"Waiting for the run of {name} that is under way...")
        slot = [limit.name] if limit else []
        with concurrency(slot, lease_duration=LEASE_SECONDS, raise_on_lease_renewal_failure=False):
            run = create_run("watch", deployment.name, **deployment.parameters)
            return run_job_here(watch_flow, run, self._settings, on_event)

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
        """Returns them by the watch's name. One that was named in the UI may have capitals and spaces."""
        found = (one for one in _our_deployments(self.client) if _flow_of(one.entrypoint) is watch_flow)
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


def _flow_of(entrypoint: str | None) -> Flow[..., Any] | None:
    return next((flow for flow in FLOWS.values() if entrypoint == f"{flow.fn.__module__}.{flow.fn.__name__}"), None)


def _our_deployments(client: SyncPrefectClient) -> list[DeploymentResponse]:
    """Lists those that run one of our flows, with any copies that the user made in the UI."""
    ours = FlowFilter.model_validate({"name": {"any_": list(FLOWS)}})
    found: list[DeploymentResponse] = []
    while page := client.read_deployments(flow_filter=ours, offset=len(found)):
        found += page
    return [deployment for deployment in found if _flow_of(deployment.entrypoint)]


def _upgrade(client: SyncPrefectClient) -> None:
    """Gives each deployment this version's form and limit. What the user set in the UI is kept."""
    limits = {(spec["entrypoint"], spec["name"]): _limit(spec) for spec in shipped_specs()}
    for deployment in _our_deployments(client):
        flow = _flow_of(deployment.entrypoint)
        assert flow and deployment.entrypoint
        schema = short_form(flow.parameters.model_dump_for_openapi(), deployment.parameters)
        if deployment.parameter_openapi_schema != schema:
            limit = limits.get((deployment.entrypoint, deployment.name), {})
            update = {"parameter_openapi_schema": schema, "parameters": _without_nulls(deployment.parameters)}
            update |= {} if deployment.global_concurrency_limit else limit
            client.update_deployment(deployment.id, DeploymentUpdate.model_validate(update))


def _without_nulls(values: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in values.items() if value is not None}
    return {name: _without_nulls(value) if isinstance(value, dict) else value for name, value in given.items()}


def _limit(spec: Spec) -> dict[str, Any]:
    if not (limit := spec.get("concurrency_limit")):
        return {}
    options = ConcurrencyOptions(collision_strategy=limit["collision_strategy"])
    return {"concurrency_limit": limit["limit"], "concurrency_options": options}


def _example() -> Spec:
    return next(spec for spec in shipped_specs() if full_name(spec) == "watch/example")


def _spec(watch: Watch) -> Spec:
    schedule = {"cron": watch.cron, "timezone": watch.timezone, "slug": "cron", "active": not watch.paused}
    return _example() | {
        "name": watch.name,
        "description": f"Reports the facts that change. Goal: {escape(watch.brief.goal)}",
        "parameters": watch.model_dump(mode="json", include={"brief", "keep"}) | {"name": watch.history},
        "schedules": [schedule] if watch.cron else [],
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
