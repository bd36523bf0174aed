"""The bot: `Bot` carries messages to and from Telegram's Bot API, and `Conversations` decides what to say."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel
from requests import RequestException
from telebot import TeleBot, apihelper, util
from telebot.types import LinkPreviewOptions, Message

from interfaces.services.jobs import start_job, stop_job
from interfaces.services.status import job_status
from shoeleather.brief import Brief
from shoeleather.errors import ConfigError, Say, ShoeleatherError, UsageError
from shoeleather.records import StatementKind
from shoeleather.records.printable import plain
from shoeleather.report.views import ReportView
from shoeleather.settings import Settings
from shoeleather.store.files import DamagedFile, read_record, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.locks import goes_on
from shoeleather.text.plurals import counted

POLL_SECONDS = 2
RETRY_SECONDS = 5
# Telegram allows 4,096 UTF-16 units, and a character may take two.
LONGEST_MESSAGE = 2000

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?\s*(.*)", re.DOTALL)

HELP = "/research GOAL starts a job. /status says how far it has come, and /cancel stops it."
JOBS_AT_ONCE = 3


class Bot:
    def __init__(self, settings: Settings, say: Say) -> None:
        token = settings.telegram_bot_token.get_secret_value().strip() if settings.telegram_bot_token else ""
        if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
            raise ConfigError("Set RESEARCH_TELEGRAM_BOT_TOKEN to the token that Telegram's @BotFather gave you.")
        if settings.telegram_url:
            apihelper.API_URL = settings.telegram_url + "/bot{0}/{1}"  # type: ignore[assignment]
        self._api, self._conversations = (
            TeleBot(token, threaded=False),
            Conversations(settings, token.partition(":")[0], say),
        )
        self._chats, self._say, self._name = settings.telegram_chats, say, ""

    def serve(self) -> None:
        """Until it is stopped. The library's errors spell out the token, so none is shown."""
        while True:
            try:
                self._take_turn()
            except apihelper.ApiTelegramException as error:
                if error.error_code in (401, 404):
                    raise ConfigError("Telegram refused RESEARCH_TELEGRAM_BOT_TOKEN.") from None
                self._wait(error.description, error.result_json.get("parameters", {}).get("retry_after", RETRY_SECONDS))
            except (apihelper.ApiException, RequestException) as error:
                self._wait(type(error).__name__, RETRY_SECONDS)

    def _take_turn(self) -> None:
        if not self._name:
            self._name = self._api.get_me().username or "bot"
            self._say(f"Listening as @{self._name}. Ctrl-C leaves jobs running.")
        state = self._conversations.state
        for update in self._api.get_updates(
            state.next_update, allowed_updates=["message"], long_polling_timeout=POLL_SECONDS
        ):
            state.next_update = update.update_id + 1
            self._conversations.save()  # first, so that no command is obeyed twice
            if update.message:
                self._obey(update.message)
        for chat, text in self._conversations.news():
            self._send(chat, text)

    def _obey(self, message: Message) -> None:
        command = _COMMAND.fullmatch(message.text or "")
        if message.chat.id not in self._chats:
            self._say(f"Ignored chat {message.chat.id}, which is not in RESEARCH_TELEGRAM_CHATS.")
        elif command and (command[2] or self._name).lower() == self._name.lower():
            self._send(message.chat.id, self._conversations.answer(message.chat.id, command[1].lower(), command[3]))

    def _send(self, chat: int, text: str) -> None:
        """As plain text. A preview would have Telegram fetch the page, and so tell its owner."""
        try:
            for part in util.smart_split(text, LONGEST_MESSAGE) if chat in self._chats else []:
                self._api.send_message(chat, part, link_preview_options=LinkPreviewOptions(is_disabled=True))
        except apihelper.ApiTelegramException as error:
            if error.error_code not in (400, 403):
                raise
            self._say(f"Chat {chat} did not take a message: {error.description}")

    def _wait(self, cause: str, seconds: float) -> None:
        self._say(f"Telegram did not answer ({cause}). Trying again in {seconds} s.")
        time.sleep(seconds)


class _Followed(BaseModel):
    chat: int
    job_id: str
    offset: int = 0
    has_ended: bool = False


class _State(BaseModel):
    next_update: int = 0
    jobs: list[_Followed] = []


class Conversations:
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
