"""Bringing up what runs in the background, and taking it down: the server, the worker and interrupted jobs."""

from dataclasses import dataclass, field

from connectors.notifier import Notifier
from connectors.processes import GRACE_SECONDS, ProcessId
from interfaces.services.jobs import end_process, resume_detached
from shoeleather.errors import Say, ShoeleatherError
from shoeleather.process import NO_TELEMETRY
from shoeleather.records import JobStatus
from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import readable_jobs
from shoeleather.store.locks import owner_file
from tasks.runtime.connection import connected, show_sign_offs, use_server
from tasks.runtime.recovery import close_flow_run, mark_if_dead
from tasks.runtime.server import LocalServer
from tasks.runtime.worker import LocalWorker, start_worker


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
    with connected(settings, say):
        from interfaces.services.deployments import full_name, open_watches, register, shipped_specs

        with open_watches(settings) as watches:
            for spec in shipped_specs():
                register(watches.client, spec)
                services.deployments.append(full_name(spec))
            watches.all()  # saves what was edited in the UI
            start_worker(watches.client, settings, say)
        show_sign_offs(settings)
        services.resumed = _resume_interrupted(settings, say)
    return services


def take_down(settings: Settings) -> list[str]:
    """Returns what was stopped. Jobs that would lose their server or worker are interrupted in good order first."""
    server, worker = LocalServer(settings), LocalWorker(settings)
    stopped = []
    for folder, job in readable_jobs(settings.jobs_dir):
        needs_us = job.status == JobStatus.RUNNING and (server.running() or _is_under(worker, folder))
        if needs_us and end_process(folder, GRACE_SECONDS):
            stopped.append(f"job {job.id}")
    if worker.stop():
        stopped.append("worker")
    if server.stop():
        stopped.append("server")
    return stopped


def are_up(settings: Settings) -> bool:
    server = LocalServer(settings)
    return LocalWorker(settings).is_running() and (not server.is_the_one_to_use() or bool(server.running()))


def _is_under(worker: LocalWorker, folder: JobFolder) -> bool:
    owner, parent = read_record(owner_file(folder), ProcessId).find(), worker.process()
    return bool(owner and parent and parent.find() in owner.parents())


def _resume_interrupted(settings: Settings, say: Say) -> list[str]:
    resumed, later_watches = [], set()
    for folder, job in readable_jobs(settings.jobs_dir):
        if job.status == JobStatus.INTERRUPTED and owner_file(folder).exists() and (dead := mark_if_dead(folder)):
            close_flow_run(dead)
            # A later run of the same watch has taken its place.
            if not job.watch or job.watch not in later_watches:
                try:
                    resume_detached(folder, settings)
                except ShoeleatherError as error:
                    say(f"Warning: {error}")
                else:
                    resumed.append(job.id)
        later_watches.add(job.watch)
    return resumed
