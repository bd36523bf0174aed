"""A job's workspace for the length of one call, holding again all that earlier calls read."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from shoeleather.settings import Settings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.text.plurals import counted
from tasks.agent_led.state import State
from tasks.intake.corpus import CorpusFile, from_inbox, list_corpus, read_file
from tasks.intake.record import Intake
from tasks.reading import Reading, with_members
from tasks.workspace import Workspace, open_workspace

CYCLE = 1
# Clients commonly give up on a call after a minute.
READING_SECONDS = 30


@contextmanager
def reopened(folder: JobFolder, settings: Settings, state: State) -> Iterator[Workspace]:
    intake = read_record(folder.intake_file, Intake)
    intake.refuse_unknown()
    with open_workspace(folder, intake, settings) as work:
        work.book.plan = state.plan
        work.book.file_readings(
            Reading(attempt=attempt, source=folder.source(attempt.source) if attempt.source else None)
            for attempt in work.recalled.attempts
        )
        try:
            yield work
        finally:
            if (cost := round(work.ledger.spent_usd, 6)) != folder.job().cost_usd:
                folder.update_job(cost_usd=cost)


def unread_files(folder: JobFolder, settings: Settings, state: State) -> list[CorpusFile]:
    coverage = folder.coverage()
    roots = [] if state.corpus_is_read else read_record(folder.intake_file, Intake).brief.corpus
    tried = {attempt.url for attempt in coverage}
    corpus = list_corpus(roots, skipping=[settings.data_dir, settings.jobs_dir])
    waiting = [path for path, read in inbox_outcomes(folder, coverage).items() if not read]
    return [file for file in corpus if file.path.as_uri() not in tried] + from_inbox(waiting)


def read_on(work: Workspace, state: State) -> int:
    """Reads the user's files for as long as one call may. Returns how many are left."""
    files, deadline = unread_files(work.folder, work.settings, state), time.monotonic() + READING_SECONDS
    readings: list[Reading] = []
    for file in files:
        if (readings and time.monotonic() > deadline) or not work.limits.allows_search_or_read():
            break
        readings.append(read_file(work.fetcher.reader, file))
        if file.path.is_relative_to(work.folder.path):
            readings[-1].attempt.cycle = CYCLE  # which marks a file of the inbox
    if readings:
        work.book.file_readings(with_members(readings))
        work.folder.log("intake", "read", f"Went through {counted(len(readings), 'file')}.")
        for question in state.work.values():
            question.is_reviewed = False
    state.corpus_is_read = state.corpus_is_read or len(readings) == len(files)
    return len(files) - len(readings)
