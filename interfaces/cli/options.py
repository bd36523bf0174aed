"""From the command line's options to a brief."""

import os
import re
from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from shoeleather.errors import UsageError
from shoeleather.settings import load_settings
from shoeleather.settings.schema import variable_name

Corpus = Annotated[
    list[str] | None, typer.Option("--corpus", metavar="PATH", help="A file or folder to read. Repeatable.")
]
Urls = Annotated[list[str] | None, typer.Option("--url", metavar="URL", help="A page to read. Repeatable.")]
Questions = Annotated[
    list[str] | None, typer.Option("--question", metavar="TEXT", help="A question of your own. Repeatable.")
]
QuestionsFile = Annotated[Path | None, typer.Option("--questions", metavar="FILE", help="Questions, one a line.")]
NoWeb = Annotated[
    bool, typer.Option("--no-web", help="No search or connectors: read only the corpus and the given URLs.")
]
NoArchive = Annotated[bool, typer.Option("--no-archive", help="Never send a URL to a web archive.")]
ShareLeads = Annotated[bool, typer.Option("--share-leads", help="Let names from your files go into web searches.")]
Depth = Annotated[
    str | None,
    typer.Option(metavar="quick|standard|deep", help="How many rounds and sources to spend.  [default: standard]"),
]
PlaybookName = Annotated[
    str | None, typer.Option("--playbook", metavar="NAME", help="company, person, policy, comparison, none or a file.")
]
ChatModel = Annotated[
    str | None, typer.Option("--model", metavar="PROVIDER/NAME", help="The model of every chat tier.")
]
ModelsConfig = Annotated[
    str | None,
    typer.Option(
        "--models-config",
        metavar="PRESET_OR_FILE",
        help="embedded, multilingual, lmstudio, ollama, openrouter or hybrid.",
    ),
]
Budget = Annotated[
    float | None, typer.Option("--budget-usd", metavar="N", help="The most that paid calls may cost (5 for a new job).")
]
TimeCap = Annotated[
    float | None, typer.Option("--time-cap", metavar="HOURS", help="After this long, write up what has been read.")
]
TaskCap = Annotated[int | None, typer.Option("--task-cap", metavar="N", help="The most searches, lookups and reads.")]
DiskCap = Annotated[
    float | None, typer.Option("--disk-cap-gb", metavar="N", help="The most that sources may take (10 for a new job).")
]
BucketUrl = Annotated[
    str | None, typer.Option("--s3", metavar="s3://BUCKET/PREFIX", help="Where copies of jobs are kept.")
]

JobOptions = dict[str, Any]
"""The fields of a brief that the user gave."""

MAX_QUESTIONS_BYTES = 10_000_000

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,4}[.)])\s+")


def scope_options(
    corpus: Corpus = None,
    urls: Urls = None,
    questions: Questions = None,
    questions_file: QuestionsFile = None,
    no_web: NoWeb = False,
    depth: Depth = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="pipeline|agent", help="Who decides the next step.  [default: pipeline]")
    ] = None,
    playbook: PlaybookName = None,
    model: ChatModel = None,
    models_config: ModelsConfig = None,
    s3: BucketUrl = None,
    inbox: Annotated[bool, typer.Option("--inbox", help="Take in files that are added while it runs.")] = False,
) -> JobOptions:
    return {
        "inbox": inbox,
        "corpus": corpus,
        "urls": urls,
        "questions": [*(questions or []), *_read_questions(questions_file)] if questions_file else questions,
        "web": False if no_web else None,
        "strategy": strategy,
        "depth": depth,
        "playbook": playbook,
        "model": model,
        "models_config": models_config,
        "s3": s3,
    }


def privacy_options(
    no_archive: NoArchive = False,
    share_leads: ShareLeads = False,
    no_memory: Annotated[bool, typer.Option("--no-memory", help="Neither recall other jobs nor be recalled.")] = False,
    private: Annotated[bool, typer.Option("--private", help="No cloud model, archiving or memory.")] = False,
) -> JobOptions:
    return {"archive": not no_archive, "share_leads": share_leads, "memory": not no_memory, "private": private}


def subject_options(
    subject: Annotated[
        str | None, typer.Option("--subject", metavar="NAME", help="The person or company to tell from namesakes.")
    ] = None,
    identifiers: Annotated[
        list[str] | None, typer.Option("--identifier", metavar="KEY=VALUE", help="Such as born=1968-04. Repeatable.")
    ] = None,
) -> JobOptions:
    pairs = [typed.partition("=")[::2] for typed in identifiers or []]
    if len(dict(pairs)) < len(set(pairs)):
        raise UsageError("--identifier gives one key two values.")
    return {"subject": subject, "identifiers": dict(pairs)}


def table_options(
    input_csv: Annotated[
        str | None, typer.Option("--input-csv", metavar="PATH", help="A table whose empty cells are to be filled.")
    ] = None,
    key: Annotated[str | None, typer.Option("--key", metavar="COL", help="Its column that names each row.")] = None,
    targets: Annotated[
        list[str] | None, typer.Option("--target-column", metavar="COL", help="Fill only this one. Repeatable.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update-existing", help="Also replace cells for which sources give another value.")
    ] = False,
    artifact: Annotated[
        str | None, typer.Option("--artifact", metavar="NAME", help="The name of the table that is written.")
    ] = None,
    dossier: Annotated[bool, typer.Option("--corpus-dossier", help="Write a cited dossier for every file.")] = False,
) -> JobOptions:
    filling = {"input_csv": input_csv, "key": key, "target_columns": targets, "update_existing": update}
    return filling | {"artifact": artifact, "corpus_dossier": dossier}


def search_options(
    search: Annotated[
        str | None, typer.Option("--search", metavar="NAMES", help="Providers in order, with commas.  [default: auto]")
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--source", metavar="NAME", help="Use this connector. auto adds the planner's. Repeatable."),
    ] = None,
    unwanted: Annotated[
        list[str] | None,
        typer.Option("--exclude-source", metavar="NAME", help="Never use this connector or provider. Repeatable."),
    ] = None,
    since: Annotated[
        str | None, typer.Option("--since", metavar="DATE", help="Search from 2024-01-31 on, or the last 30d.")
    ] = None,
    prefer: Annotated[
        list[str] | None, typer.Option("--prefer-domain", metavar="HOST", help="Read its results first. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option("--exclude-domain", metavar="HOST", help="Read none of its results. Repeatable.")
    ] = None,
) -> JobOptions:
    def split(values: list[str] | None) -> list[str]:
        return [part for value in values or [] for part in value.replace(",", " ").split()]

    domains = {"prefer_domains": split(prefer), "exclude_domains": split(exclude)}
    services = {"search": split([search or ""]), "sources": split(sources), "exclude_sources": split(unwanted)}
    return {"since": since, **services, **domains}


def reading_options(
    ocr_languages: Annotated[
        list[str] | None, typer.Option("--ocr-language", metavar="CODE", help="Tesseract's, such as fra. Repeatable.")
    ] = None,
    vision: Annotated[bool, typer.Option("--vision", help="Show the vision model what OCR cannot read.")] = False,
    translate: Annotated[
        bool, typer.Option("--translate-non-english", help="Put a chat model's English beside other quotes.")
    ] = False,
) -> JobOptions:
    return {"ocr_languages": ocr_languages, "vision": vision, "translate_non_english": translate}


def password_options(
    passwords: Annotated[
        list[str] | None, typer.Option("--pdf-password", metavar="TEXT", help="Never stored. Repeatable.")
    ] = None,
) -> JobOptions:
    """Prefect stores a brief, so these go to the job's process as a setting."""
    if passwords:
        known = load_settings().pdf_password
        os.environ[variable_name("pdf_password")] = "\n".join(passwords + ([known.get_secret_value()] if known else []))
    return {}


def cap_options(
    budget_usd: Budget = None, time_cap: TimeCap = None, task_cap: TaskCap = None, disk_cap_gb: DiskCap = None
) -> JobOptions:
    return {"budget_usd": budget_usd, "time_cap_hours": time_cap, "task_cap": task_cap, "disk_cap_gb": disk_cap_gb}


BRIEF_OPTIONS = (
    scope_options,
    privacy_options,
    subject_options,
    table_options,
    search_options,
    reading_options,
    cap_options,
)


def taking(*groups: Callable[..., JobOptions]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the options of these groups, and hands it their values as `given`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_options(**values: Any) -> None:
            given: JobOptions = {}
            for group in groups:
                given |= group(**{name: values.pop(name) for name in signature(group).parameters})
            command(given={name: value for name, value in given.items() if value is not None}, **values)

        own = [parameter for parameter in signature(command).parameters.values() if parameter.name != "given"]
        parameters = own + [parameter for group in groups for parameter in signature(group).parameters.values()]
        with_options.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


def _read_questions(path: Path) -> list[str]:
    from connectors.errors import Unreadable
    from connectors.readers import read_document

    try:
        with path.open("rb") as file:
            data = file.read(MAX_QUESTIONS_BYTES + 1)
        if len(data) > MAX_QUESTIONS_BYTES:
            raise UsageError(f"The questions file {path} is larger than {MAX_QUESTIONS_BYTES:,} bytes.")
        text = read_document(data, path.name).text
    except OSError as error:
        raise UsageError(f"Cannot read the questions file {path}: {error.strerror}.") from error
    except Unreadable as error:
        raise UsageError(f"The questions file {error}") from error
    lines = [line for line in text.split("\n") if any(map(str.isalnum, line))]
    is_a_list = 2 * sum(bool(_BULLET.match(line)) for line in lines) >= len(lines)
    return [_BULLET.sub("", line) for line in lines] if is_a_list else lines
