"""What a job shows in the Prefect UI: its name, log, progress, report, costs and changes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast
from uuid import UUID

import httpx
from prefect import get_client, get_run_logger
from prefect.artifacts import (
    create_markdown_artifact,
    create_progress_artifact,
    create_table_artifact,
    update_progress_artifact,
)
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import ArtifactUpdate
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter
from prefect.exceptions import PrefectException

from shoeleather.records.changes import Changes
from shoeleather.report.changes.render import render_changes, tally
from shoeleather.report.markdown import escape
from shoeleather.report.signoff import signed_off_changes
from shoeleather.store.folder import JobFolder
from shoeleather.store.ledger import Ledger
from tasks.runtime.forms import with_field_names

MAX_ARTIFACT_CHARACTERS = 200_000
CHANGED_TAG = "changed"


class Display:
    """The UI is for watching. A job does not fail because something could not be shown."""

    def __init__(self, folder: JobFolder, run_id: UUID) -> None:
        self._folder = folder
        self._run_id = run_id
        self._progress: UUID | None = None
        logger, levels = get_run_logger(), logging.getLevelNamesMapping()
        folder.on_event = lambda event: logger.log(
            levels[event.level.upper()], "%s: %s", event.actor, with_field_names(event.message)
        )
        with self._at_best(), get_client(sync_client=True) as client:
            client.set_flow_run_name(run_id, folder.path.name)

    def progress(self, percent: float, doing: str) -> None:
        with self._at_best():
            if self._progress:
                update_progress_artifact(self._progress, percent, doing)
            else:
                self._progress = cast(UUID, create_progress_artifact(percent, key="progress", description=doing))

    def results(self, ledger: Ledger, changes: Changes | None) -> None:
        name = self._folder.path.name
        costs = [use.model_dump() | {"tiers": ", ".join(use.tiers)} for use in ledger.usage()]
        spent = f"Spent ${ledger.spent_usd:.4f} of ${ledger.cap_usd:g} on {name}"
        with self._at_best():
            create_table_artifact(costs or [{"model": "none", "calls": 0, "cost_usd": 0}], "costs", spent)
            for key, (text, description) in _pages(self._folder, changes).items():
                create_markdown_artifact(text, key, description)
            if changes:
                with get_client(sync_client=True) as client:
                    _tag(client, self._run_id, changes)

    @contextmanager
    def _at_best(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, PrefectException) as error:
            self._folder.log("prefect", "not_shown", f"The UI could not be updated ({type(error).__name__}).", "debug")


def show_sign_off(folder: JobFolder) -> None:
    """Brings the artifacts and the tag of each of a job's runs up to date with its sign-off."""
    job = folder.job()
    run_ids = [one for one in (job.flow_run_id, job.last_flow_run_id) if one]
    if not (run_ids and folder.markdown_file.exists()):
        return
    with get_client(sync_client=True) as client:
        # By id first, since a job's name holds its goal and this server may not be the one that ran it.
        if not client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": run_ids}})):
            return
        changes = signed_off_changes(folder)
        pages = _pages(folder, changes)
        keys = ArtifactFilter.model_validate({"key": {"any_": list(pages)}})
        runs = FlowRunFilter.model_validate({"name": {"any_": [job.id]}})
        for artifact in client.read_artifacts(artifact_filter=keys, flow_run_filter=runs):
            text, description = pages[artifact.key or ""]
            if (artifact.data, artifact.description) != (text, description):
                client.update_artifact(artifact.id, ArtifactUpdate(data=text, description=description))
            if changes and artifact.key == "changes" and artifact.flow_run_id:
                _tag(client, artifact.flow_run_id, changes)


def _pages(folder: JobFolder, changes: Changes | None) -> dict[str, tuple[str, str]]:
    """Gives the text and the description of each artifact that quotes findings, by its key."""
    report = folder.markdown_file.read_text(encoding="utf-8")
    pages = {"report": (_start_of(report, "report.md"), f"The report of {folder.path.name}")}
    if changes:
        summary = changes.headline or f"{tally(changes)}. {changes.caveat}".strip()
        pages["changes"] = _start_of(render_changes(changes, folder.job().goal), "changes.md"), escape(summary)
    return pages


def _tag(client: SyncPrefectClient, run_id: UUID, changes: Changes) -> None:
    had = set(client.read_flow_run(run_id).tags)
    tags = had | {CHANGED_TAG} if changes.headline else had - {CHANGED_TAG}
    if tags != had:
        client.update_flow_run(run_id, tags=sorted(tags))


def _start_of(text: str, file_name: str) -> str:
    if len(text) <= MAX_ARTIFACT_CHARACTERS:
        return text
    return text[:MAX_ARTIFACT_CHARACTERS].rpartition("\n")[0] + f"\n\n*The rest is in the job's {file_name}.*\n"
