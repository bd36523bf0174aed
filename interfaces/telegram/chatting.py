"""What the bot says. It knows nothing of Telegram."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel

from interfaces.connecting import Say
from interfaces.control import start_job, stop_job
from interfaces.inspecting import job_status
from shoeleather.brief import Brief
from shoeleather.errors import ConfigError, ShoeleatherError, UsageError
from shoeleather.records import StatementKind
from shoeleather.records.printable import plain
from shoeleather.report.report_view import ReportView
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import goes_on
from shoeleather.text.plurals import counted

HELP = "/research GOAL starts a job. /status says how far it has come, and /cancel stops it."
JOBS_AT_ONCE = 3


class _Followed(BaseModel):
    chat: int
    job_id: str
    offset: int = 0
    has_ended: bool = False


class _State(BaseModel):
    next_update: int = 0
    jobs: list[_Followed] = []


class Desk:
    """Its state is on disk, so a bot that is restarted neither repeats a job nor loses its report."""

    def __init__(self, settings: Settings, bot_id: str, say: Say) -> None:
        self._settings, self._say, self.state = settings, say, _State()
        self._file = settings.data_dir / f"telegram-{bot_id}.json"
        with suppress(DamagedFile):
            self.state = read_record(self._file, _State)

    def save(self) -> None:
        write_record(self._file, self.state)

    def answer(self, chat: int, command: str, rest: str) -> str:
        try:
            if command == "research":
                return self._start(chat, rest)
            if command == "status":
                status = job_status(self._folder(chat, rest))
                return plain(f"{status.goal}: {status.status}, ${status.cost_usd:.2f}. {status.last_event or ''}")
            if command == "cancel":
                stop_job(self._folder(chat, rest), self._settings, kill=False)
                return "Stopping. What was found so far will be written up."
        except (ShoeleatherError, ConfigError, OSError) as error:
            self._say(f"/{command} failed: {error}")
            return plain(error)
        return HELP

    def news(self) -> Iterator[tuple[int, str]]:
        """Each message counts as sent once the next is asked for."""
        for job in (job for job in self.state.jobs if not job.has_ended):
            folder = JobFolder(self._settings.jobs_dir / job.job_id)
            try:
                has_more, (events, offset) = goes_on(folder), folder.events(job.offset)
                ending = "" if has_more else _ending(folder)
            except ShoeleatherError:
                has_more, events, offset, ending = False, [], 0, f"Job {job.job_id} is gone or damaged."
            yield from ((job.chat, f"{job.job_id[-6:]}: {e.message}") for e in events if e.kind == "stage")
            job.offset = offset
            if ending:
                yield job.chat, ending
            job.has_ended = not has_more
            if events or ending:
                self.save()

    def _start(self, chat: int, goal: str) -> str:
        if not goal.strip():
            return "Say what to find out, such as: /research Due diligence on Acme Ltd"
        if sum(not job.has_ended for job in self.state.jobs) >= JOBS_AT_ONCE:
            return f"{JOBS_AT_ONCE} jobs are running. Wait for one, or /cancel it."
        # Memory could bring an earlier job's files into the summary, and so to Telegram.
        folder = start_job(Brief.of({"goal": goal, "memory": False}), self._settings, self._say)
        self.state.jobs.append(_Followed(chat=chat, job_id=folder.path.name))
        self.save()
        return f"Started {folder.path.name}."

    def _folder(self, chat: int, reference: str) -> JobFolder:
        """The chat's latest job, or its latest with that in its id."""
        own = [job for job in self.state.jobs if job.chat == chat and reference.strip().lower() in job.job_id]
        if not own:
            raise UsageError("This chat has started no such job.")
        return JobFolder(self._settings.jobs_dir / own[-1].job_id)


def _ending(folder: JobFolder) -> str:
    job = job_status(folder)
    if not folder.report_file.exists():
        return plain(f"{job.goal}: {job.status}, with no report. {job.error or ''}")
    report, lines = folder.report(), []
    view = ReportView(report)
    for statement in view.summary:
        source = view.source(view.quotes(statement)[0])
        said = f"“{statement.text}”" if statement.verbatim else statement.text
        said = f"The model's assessment: {said}" if statement.kind == StatementKind.ASSESSMENT else said
        caveats = "".join(f" {label}." for label in view.labels(statement.finding_ids[0]))
        about = f"About {statement.about}: " if statement.about else ""
        lines.append(f"• {about}{said} ({source.name or source.url}){caveats}")
    tally = f"{counted(len(view.open), 'open question')} and {counted(len(report.gaps), 'gap')}"
    opening = f"{job.goal}: {job.status}. The report is {report.status.replace('_', ' ')}, with {tally}."
    return "\n\n".join(
        map(plain, [opening, *lines, f"Sources are matched by name alone. The whole: research view {job.id[-6:]}"])
    )
