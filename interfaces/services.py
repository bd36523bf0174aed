"""Bringing the server and worker up, and taking them down."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from connectors.notifier import Notifier
from connectors.prefect_server import LocalServer
from connectors.prefect_worker import LocalWorker
from connectors.processes import GRACE_SECONDS, ProcessId
from interfaces.connecting import Say, use_server
from interfaces.control import end_process, prefect_at_hand, show_sign_offs
from shoeleather.errors import ShoeleatherError
from shoeleather.process import NO_TELEMETRY
from shoeleather.records import JobStatus
from shoeleather.settings import Settings
from shoeleather.settings.environment import variables_for_child
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import owner_file
from shoeleather.text.plurals import counted
from tasks.recovery import close_flow_run, mark_if_dead

if TYPE_CHECKING:
    from prefect.client.orchestration import SyncPrefectClient

WORKER_START_SECONDS = 90


@dataclass
class Services:
    ui_url: str
    env: dict[str, str]
    """What a plain `prefect` command needs."""
    deployments: list[str] = field(default_factory=list)
    resumed: list[str] = field(default_factory=list)


def bring_up(settings: Settings, say: Say) -> Services:
    Notifier(settings)  # a wrong URL is better found now than by a job at night
    connection = use_server(settings, say)
    reach = {name: value for name, value in connection.environment.items() if name != "PREFECT_HOME"}
    services = Services(connection.ui_url, reach | {"DO_NOT_TRACK": NO_TELEMETRY["DO_NOT_TRACK"]})
    with prefect_at_hand(settings, say):
        from interfaces.deployments import full_name, register, shipped_specs
        from interfaces.watches import open_watches

        with open_watches(settings) as watches:
            for spec in shipped_specs():
                register(watches.client, spec)
                services.deployments.append(full_name(spec))
            watches.all()  # saves what was edited in the UI
            start_worker(watches.client, settings, say)
        show_sign_offs(settings)
        services.resumed = _resume_interrupted(settings, say)
    return services


def start_worker(client: "SyncPrefectClient", settings: Settings, say: Say) -> None:
    """Returns once this home's worker is online."""
    from interfaces.deployments import has_worker, online_workers, requeue_abandoned

    worker = LocalWorker(settings)
    if not has_worker(client, settings) and (requeued := requeue_abandoned(client)):
        say(f"Scheduled {counted(requeued, 'run')} again, which a worker had taken before it died.")
    environment = variables_for_child(settings) | {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "INFO"}
    if worker.start(use_server(settings, say).api_url, environment):
        say(f"Started a worker. Its log is {worker.log}")
    deadline = time.monotonic() + WORKER_START_SECONDS
    while worker.name not in online_workers(client):
        if not worker.is_running() or time.monotonic() > deadline:
            raise ShoeleatherError(f"The worker did not start. See {worker.log}")
        time.sleep(0.5)


def take_down(settings: Settings) -> list[str]:
    """Returns what was stopped. Jobs that would lose their server or worker are interrupted in good order first."""
    server, worker = LocalServer(settings), LocalWorker(settings)
    stopped = []
    for folder, job in readable_jobs(settings.jobs_dir):
        needs_us = job.status == JobStatus.RUNNING and (server.running() or _is_under(worker, folder))
        if needs_us and end_process(folder, GRACE_SECONDS):
            stopped.append(f"job {job.id}")
    return stopped + ["worker"] * worker.stop() + ["server"] * server.stop()


def are_up(settings: Settings) -> bool:
    server = LocalServer(settings)
    return LocalWorker(settings).is_running() and (not server.is_the_one_to_use() or bool(server.running()))


def _is_under(worker: LocalWorker, folder: JobFolder) -> bool:
    owner, parent = read_record(owner_file(folder), ProcessId).find(), worker.process()
    return bool(owner and parent and parent.find() in owner.parents())


def _resume_interrupted(settings: Settings, say: Say) -> list[str]:
    from interfaces.launching import FLOWS, create_run, run_detached

    resumed, later_watches = [], set()
    for folder, job in readable_jobs(settings.jobs_dir):
        if job.status == JobStatus.INTERRUPTED and owner_file(folder).exists() and (dead := mark_if_dead(folder)):
            close_flow_run(dead)
            # A later run of the same watch has taken its place.
            if not job.watch or job.watch not in later_watches:
                try:
                    run_detached(create_run(FLOWS["resume"], None, job=job.id), folder, settings)
                except ShoeleatherError as error:
                    say(f"Warning: {error}")
                else:
                    resumed.append(job.id)
        later_watches.add(job.watch)
    return resumed
