"""The work pool and deployments on the Prefect server. Import this only after `use_server`."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate, WorkPoolCreate
from prefect.client.schemas.filters import FlowFilter, FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import ConcurrencyOptions, WorkerStatus, WorkPool
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.states import Scheduled
from prefect.workers.process import ProcessWorker

from connectors.prefect_worker import POOL, LocalWorker
from interfaces.launching import FLOWS, NEEDS_NO_WORKER
from shoeleather.settings import Settings
from shoeleather.settings.loading import SHIPPED, read_yaml
from tasks.forms import short_form

Spec = dict[str, Any]
"""A deployment as prefect.yaml writes it."""


def shipped_specs() -> list[Spec]:
    # A wheel has the file inside the package, and a checkout has it at the top, where `prefect deploy` looks.
    path = next(filter(lambda path: path.exists(), [SHIPPED / "prefect.yaml", SHIPPED.parent / "prefect.yaml"]))
    return list(read_yaml(path)["deployments"])


def flow_of(entrypoint: str | None) -> Flow[..., Any] | None:
    return next((flow for flow in FLOWS.values() if entrypoint == f"{flow.fn.__module__}.{flow.fn.__name__}"), None)


def full_name(spec: Spec) -> str:
    flow = flow_of(spec["entrypoint"])
    assert flow
    return f"{flow.name}/{spec['name']}"


def ensure_pool(client: SyncPrefectClient) -> WorkPool:
    with suppress(ObjectAlreadyExists):
        template = ProcessWorker.get_default_base_job_template()
        return client.create_work_pool(WorkPoolCreate(name=POOL, type="process", base_job_template=template))
    return client.read_work_pool(POOL)


def find_deployment(client: SyncPrefectClient, name: str) -> DeploymentResponse | None:
    with suppress(ObjectNotFound):
        return client.read_deployment_by_name(name)
    return None


def our_deployments(client: SyncPrefectClient) -> list[DeploymentResponse]:
    """Those that run one of our flows, with any copies that the user made in the UI."""
    ours = FlowFilter.model_validate({"name": {"any_": list(FLOWS)}})
    found: list[DeploymentResponse] = []
    while page := client.read_deployments(flow_filter=ours, offset=len(found)):
        found += page
    return [deployment for deployment in found if flow_of(deployment.entrypoint)]


def upgrade(client: SyncPrefectClient) -> None:
    """Gives each deployment this version's form and limit. What the user set in the UI is kept."""
    limits = {(spec["entrypoint"], spec["name"]): _limit(spec) for spec in shipped_specs()}
    for deployment in our_deployments(client):
        flow = flow_of(deployment.entrypoint)
        assert flow and deployment.entrypoint
        schema = short_form(flow.parameters.model_dump_for_openapi(), deployment.parameters)
        if deployment.parameter_openapi_schema != schema:
            limit = limits.get((deployment.entrypoint, deployment.name), {})
            update = {"parameter_openapi_schema": schema, "parameters": _without_nulls(deployment.parameters)}
            update |= {} if deployment.global_concurrency_limit else limit
            client.update_deployment(deployment.id, DeploymentUpdate.model_validate(update))


def register(client: SyncPrefectClient, spec: Spec, replace: bool = False) -> UUID:
    """Unless `replace`, one that exists is left as it is."""
    if not replace and (found := find_deployment(client, full_name(spec))):
        return found.id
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


def _without_nulls(values: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in values.items() if value is not None}
    return {name: _without_nulls(value) if isinstance(value, dict) else value for name, value in given.items()}


def _limit(spec: Spec) -> dict[str, Any]:
    if not (limit := spec.get("concurrency_limit")):
        return {}
    options = ConcurrencyOptions(collision_strategy=limit["collision_strategy"])
    return {"concurrency_limit": limit["limit"], "concurrency_options": options}


def online_workers(client: SyncPrefectClient) -> list[str]:
    with suppress(ObjectNotFound):
        return [
            worker.name for worker in client.read_workers_for_work_pool(POOL) if worker.status == WorkerStatus.ONLINE
        ]
    return []


def has_worker(client: SyncPrefectClient, settings: Settings) -> bool:
    """The server takes a while to notice that a worker has gone, but of our own we know."""
    ours = LocalWorker(settings)
    return any(name != ours.name or ours.is_running() for name in online_workers(client))


def requeue_abandoned(client: SyncPrefectClient) -> int:
    """For when no worker is running. Prefect leaves for ever the runs that one had taken and not yet begun."""
    pending = client.read_flow_runs(
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING"]}}}),
        work_pool_filter=WorkPoolFilter.model_validate({"name": {"any_": [POOL]}}),
    )
    abandoned = [run for run in pending if run.state and run.state.message != NEEDS_NO_WORKER]
    for run in abandoned:
        client.set_flow_run_state(run.id, Scheduled(message="Its worker died before it began."), force=True)
    return len(abandoned)
