"""The questions behind the user's table and the dossiers.

They hold private text, so they join the plan only after everything that shapes a web query has been planned.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from shoeleather.brief import Brief
from shoeleather.records import Origin, Source
from shoeleather.records.tables import UserTable
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from tasks.plan.questions import Inquiry
from tasks.plan.users_table import read_users_table

MAX_DOSSIERS = 20_000


def users_table(folder: JobFolder, brief: Brief) -> UserTable | None:
    """A job keeps the table as it first read it, and so can go on elsewhere."""
    if brief.input_csv and not folder.users_table_file.exists():
        write_record(folder.users_table_file, read_users_table(brief))
    return read_record(folder.users_table_file, UserTable) if brief.input_csv else None


def row_questions(table: UserTable, share_leads: bool) -> list[Inquiry]:
    wanted: dict[str, dict[str, None]] = defaultdict(dict)
    for row, key in table.keys().items():
        wanted[key] |= dict.fromkeys(table.open_columns(row))
    return [
        Inquiry(
            text=f"{key}: {', '.join(columns)}?",
            asked_by="table",
            kind="row",
            about=[key],
            columns=list(columns),
            queries=[f"{key} {column}" for column in columns] if share_leads else [],
            is_private=not share_leads,
        )
        for key, columns in wanted.items()
        if columns
    ]


def dossier_questions(sources: Mapping[str, Source], asked: Iterable[Inquiry], columns: Sequence[str]) -> list[Inquiry]:
    """For the files that have none yet. With `columns`, the user's questions, each file also gets a row of the grid."""
    done = {question.about[0] for question in asked if question.kind == "dossier"}
    files = [source for source in sources.values() if source.origin == Origin.LOCAL and source.name]
    due = [source for source in files[:MAX_DOSSIERS] if source.sha256 not in done]
    dossiers = [
        Inquiry(
            text=f"What does {source.name} say?",
            asked_by="table",
            kind="dossier",
            about=[source.sha256],
            queries=[],
            is_private=True,
        )
        for source in due
    ]
    grid = {"kind": "row", "columns": list(dict.fromkeys(columns))}
    return dossiers + [
        dossier.model_copy(
            update={"text": f"How does {source.name} answer your questions?", "source": source.sha256} | grid
        )
        for source, dossier in zip(due, dossiers, strict=True)
        if columns
    ]
