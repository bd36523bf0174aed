"""Asking Prefect about flow runs, ending those that it has lost track of, and deleting old ones."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import ArtifactFilter, FlowFilter, FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import TERMINAL_STATES, FlowRun, State, StateType
from prefect.exceptions import ObjectNotFound
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings
from prefect.states import Cancelled, Crashed

from shoeleather.brief import Brief
from tasks.plan.intake import Intake

ANSWER_SECONDS = 20
MAX_STRAYS_TRIMMED = 50

_UNFINISHED = {"type": {"any_": [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]}}


def over_deployment(intake: Intake, run: FlowRun) -> Intake:
    """Takes from the deployment whatever a run's schedule leaves empty.

    Prefect lets a schedule's brief replace the deployment's whole, so one that gave only a goal would lose the corpus
    and `private`. Editing a schedule of release 1 in the UI stored such a brief, with nulls.
    """
    if not (run.auto_scheduled and run.deployment_id):
        return intake
    with get_client(sync_client=True) as client:
        stored = client.read_deployment(run.deployment_id).parameters
    given = {name: value for name, value in run.parameters["brief"].items() if value is not None}
    return Intake(brief=Brief.of(stored.get("brief", {}) | given), keep=intake.keep or stored.get("keep"))


def is_cancelled(run_id: UUID) -> bool:
    with suppress(httpx.TransportError), impatient_client() as client:
        return ask_if_cancelled(client, run_id)
    return False


@contextmanager
def impatient_client() -> Iterator[SyncPrefectClient]:
    """Opens a client that tries each call once. That builds Prefect's settings anew, which takes 0.1 s, so keep it."""
    # A connection that the server closes as it is reused would pass for a server that is down.
    options = {"timeout": ANSWER_SECONDS, "limits": httpx.Limits(max_keepalive_connections=0)}
    with temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}), get_client(options, sync_client=True) as client:
        yield client


def ask_if_cancelled(client: SyncPrefectClient, run_id: UUID) -> bool:
    """Raises `httpx.TransportError` if the server gives no answer."""
    with suppress(httpx.HTTPStatusError, ObjectNotFound):
        return client.read_flow_run(run_id).state_type in (StateType.CANCELLING, StateType.CANCELLED)
    return False


def is_server_lost(error: BaseException) -> bool:
    """Our own HTTP client raises its own errors, so one of httpx's is Prefect's.

    Prefect's client fails an assertion instead if its retries are called off while it waits for the next.
    """
    was_called_off = isinstance(error, AssertionError) and str(error).startswith("Retry handling ended")
    return was_called_off or isinstance(error, httpx.TransportError)


def close_run(run_id: UUID, cancelled: bool, spare_parent: bool = False) -> None:
    """Ends a run, with its subflows and tasks. Prefect calls a run that the user stops crashed or failed."""

    def state() -> State[None]:
        return Cancelled(message="The job was stopped.") if cancelled else Crashed(message="The job's process died.")

    with suppress(ObjectNotFound), get_client(sync_client=True) as client:
        parent = client.read_flow_run(run_id)
        children = _runs(parent_flow_run_id={"any_": [run_id]}, state=_UNFINISHED)
        runs = [run.id for run in client.read_flow_runs(flow_run_filter=children)]
        tasks = TaskRunFilter.model_validate({"flow_run_id": {"any_": [run_id, *runs]}, "state": _UNFINISHED})
        for task_run in client.read_task_runs(task_run_filter=tasks):
            client.set_task_run_state(task_run.id, state(), force=True)
        is_open = parent.state_type in _UNFINISHED["type"]["any_"]
        if not spare_parent and (is_open or (cancelled and parent.state_type in (StateType.CRASHED, StateType.FAILED))):
            runs.append(run_id)
        for run in runs:
            client.set_flow_run_state(run, state(), force=True)


def trim_runs(latest: UUID, deleted: Collection[str], kept: Collection[str], before: datetime) -> None:
    """Deletes the runs of a watch's deleted jobs, and its other old runs, such as those cancelled before they began.

    A run is named for its job. A backlog goes a part at a time, so that no run of the watch is held up for long.
    """
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(latest)
        older = _runs(
            deployment_id={"any_": [run.deployment_id]} if run.deployment_id else {"is_null_": True},
            expected_start_time={"before_": before},
            state={"type": {"any_": list(TERMINAL_STATES)}},
        )
        same_flow = FlowFilter.model_validate({"id": {"any_": [run.flow_id]}})
        strays = [
            other
            for other in client.read_flow_runs(flow_filter=same_flow, flow_run_filter=older)
            if other.parameters.get("name") == run.parameters["name"] and other.name not in (*kept, *deleted)
        ]
        named = client.read_flow_runs(flow_run_filter=_runs(name={"any_": list(deleted)})) if deleted else []
        for other in named + strays[:MAX_STRAYS_TRIMMED]:
            _delete(client, other)


def delete_runs_of(job_id: str) -> None:
    """Deletes every run that is named for the job, with its brief, log and report."""
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=_runs(name={"any_": [job_id]})):
            _delete(client, run)


def _delete(client: SyncPrefectClient, run: FlowRun) -> None:
    """Prefect deletes a run's log and tasks with it, but leaves its subflows and artifacts."""
    for child in client.read_flow_runs(flow_run_filter=_runs(parent_flow_run_id={"any_": [run.id]})):
        _delete(client, child)
    with suppress(ObjectNotFound):
        own = ArtifactFilter.model_validate({"flow_run_id": {"any_": [run.id]}})
        for artifact in client.read_artifacts(artifact_filter=own):
            client.delete_artifact(artifact.id)
        client.delete_flow_run(run.id)


def _runs(**conditions: object) -> FlowRunFilter:
    return FlowRunFilter.model_validate(conditions)
