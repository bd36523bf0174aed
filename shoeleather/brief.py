"""What the user asks for: a brief, and a watch, which repeats a brief on a schedule."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from shoeleather.errors import UsageError
from shoeleather.records import FORMAT, Record

MAX_TEXT = 4000
MAX_QUESTIONS = 2000
MAX_URLS = 5000
MAX_NAME = 200


def _one_line(text: str) -> str:
    # Bytes that the terminal's encoding could not decode arrive as lone surrogates.
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > MAX_TEXT:
        raise ValueError(f"it has {len(text):,} characters, and the limit is {MAX_TEXT:,}")
    return text


def _web_address(url: str) -> str:
    url = url.strip()
    url = url if "://" in url else f"https://{url}"
    parts = urlsplit(url)
    if "@" in parts.netloc:
        raise ValueError("a URL may not hold a user name or password; save the page and give it as a corpus file")
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in parts.netloc:
        raise ValueError(f"'{url}' is not an http or https address")
    return url


def bucket_url(url: str) -> str:
    match = re.fullmatch(r"(?i:s3)://([\w.-]{3,255})((?:/[^/]*)*)", url.strip(), re.ASCII)
    if not match:
        raise ValueError("write it as s3://bucket or s3://bucket/prefix")
    return "/".join([f"s3://{match[1]}", *filter(None, match[2].split("/"))])


def _first_day(typed: object) -> object:
    """Returns the first day of a year, a month or a period up to today. 01/02/2024 is ambiguous, so it is refused."""
    if not isinstance(typed, str):
        return typed
    if period := re.fullmatch(r"(\d{1,4}) ?(d|days?|w|weeks?|m|months?|y|years?)", typed.strip().lower()):
        days = int(period[1]) * {"d": 1, "w": 7, "m": 31, "y": 366}[period[2][0]]
        return datetime.now(UTC).date() - timedelta(min(days, 36_500))
    if day := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", typed.strip()):
        return date(int(day[1]), int(day[2] or 1), int(day[3] or 1))
    raise ValueError("write a date as 2024-01-31, 2024-01 or 2024, or a period as 30d, 6m or 2y")


def _domain(typed: str) -> str:
    host = urlsplit(_web_address(typed.strip().lstrip("*."))).hostname or ""
    if not re.fullmatch(r"[\w.:-]+", host):
        raise ValueError(f"'{typed}' is not one domain. Give each on its own")
    return host.removeprefix("www.").rstrip(".")


def _language_codes(typed: list[str]) -> list[str]:
    codes = [code for entry in typed for code in re.split(r"[+,\s]+", entry.lower()) if code]
    if wrong := [code for code in codes if not re.fullmatch(r"[a-z]{3}(?:_[a-z]+)*", code)]:
        raise ValueError(f"'{wrong[0]}' is not Tesseract's name for a language, such as eng, fra or chi_sim")
    return list(dict.fromkeys(codes))


def _identifiers(typed: dict[str, str]) -> dict[str, str]:
    if not typed:
        return typed
    from shoeleather.rules.identity.identifiers import checked_identifiers  # slow to import

    return checked_identifiers(typed)


def _artifact_name(typed: str) -> str:
    name = "-".join(re.sub(r"(?i)\.csv$", "", typed.strip()).split())
    if not re.fullmatch(r"\w[\w-]{0,59}", name) or name.lower() == "dossiers":
        raise ValueError("give up to 60 letters, digits and dashes, other than 'dossiers'")
    return name


Domain = Annotated[str, AfterValidator(_domain)]
Line = Annotated[str, AfterValidator(_one_line)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Brief(BaseModel):
    """A research goal, where to look, and how much to spend."""

    # Prefect stores it as a flow's parameter, so it never holds a key or a password.
    model_config = ConfigDict(extra="forbid")

    # The Prefect UI's form has this order, so the common fields come first.
    goal: Line = Field(description="What you want to know, such as: Due diligence on Acme Ltd")
    questions: list[Line] = Field(
        [], max_length=MAX_QUESTIONS, description="Your own questions. With none, they are planned from the goal."
    )
    corpus: list[str] = Field([], description="Files and folders to read: full paths on the machine that runs the job")
    urls: list[Annotated[str, AfterValidator(_web_address)]] = Field(
        [], max_length=MAX_URLS, description="Web pages to read"
    )
    web: bool = Field(
        True, description="Search the web and public records. When off, only the corpus and the URLs are read."
    )
    private: bool = Field(False, description="Rules out cloud models, archiving and memory")
    depth: Annotated[Literal["quick", "standard", "deep"], AnyCase] = Field(
        "standard", description="How many rounds and sources to spend"
    )
    budget_usd: float = Field(5, ge=0, allow_inf_nan=False, description="The most that paid calls may cost")
    subject: Line | None = Field(None, description="The person or company to tell apart from others of that name")
    identifiers: Annotated[dict[Line, Line], AfterValidator(_identifiers)] = Field(
        {}, max_length=20, description="Of the subject: born, registration, jurisdiction, address and so on"
    )
    archive: bool = Field(True, description="When off, no URL is ever sent to a web archive.")
    share_leads: bool = Field(False, description="Let names from your own files go into web searches")
    memory: bool = Field(True, description="When off, the job neither recalls earlier jobs nor is recalled.")
    strategy: Annotated[Literal["pipeline", "agent"], AnyCase] = Field(
        "pipeline", description="With agent, a chat model decides when to search, analyse and write."
    )
    search: list[Annotated[str, AnyCase]] = Field(
        [], description="Search providers, in order. By default the keys choose."
    )
    sources: list[Annotated[str, AnyCase]] = Field(
        [], description="Connectors to use. By default the planner chooses: auto keeps its choice, and none uses none."
    )
    exclude_sources: list[Annotated[str, AnyCase]] = Field(
        [], description="Connectors or search providers to leave out"
    )
    since: Annotated[date | None, BeforeValidator(_first_day)] = Field(
        None, description="Search for pages from this date on"
    )
    prefer_domains: list[Domain] = Field([], max_length=50, description="Sites whose search results are read first")
    exclude_domains: list[Domain] = Field(
        [], max_length=1000, description="Sites whose results and links are never read"
    )
    ocr_languages: Annotated[list[str], AfterValidator(_language_codes)] = Field(
        [], description="Tesseract's names, such as fra. By default they are chosen for each scan."
    )
    vision: bool = Field(False, description="Show the vision model the pages that OCR cannot read")
    translate_non_english: bool = Field(False, description="Have a chat model put English beside other quotes")
    input_csv: str | None = Field(None, description="The full path of a table whose empty cells are to be filled")
    key: Line | None = Field(None, description="The table's column that says what each row is about")
    target_columns: list[Line] = Field([], description="The table's columns to fill, or new ones. By default, all.")
    update_existing: bool = Field(False, description="Also replace cells for which the sources give another value")
    artifact: Annotated[str, AfterValidator(_artifact_name)] | None = Field(
        None, description="The name of the table in artifacts/. With no input CSV, the goal is taken to ask for a list."
    )
    corpus_dossier: bool = Field(False, description="Write a cited dossier for every file of the corpus")
    inbox: bool = Field(False, description="Take in files that are added to the job's inbox while it runs")
    playbook: str | None = Field(
        None, description="A playbook's name, a YAML file, or none. By default the goal chooses."
    )
    model: str | None = Field(None, description="PROVIDER/NAME, for every chat tier")
    models_config: str | None = Field(None, description="A preset's name or a YAML file")
    time_cap_hours: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="After this long, the report is written from what has been read"
    )
    task_cap: int | None = Field(None, ge=1, description="The most searches, lookups, pages and files, taken together")
    disk_cap_gb: float = Field(10, gt=0, allow_inf_nan=False, description="The most that the job's sources may take")
    s3: Annotated[str, AfterValidator(bucket_url)] | None = Field(
        None, description="Keep a copy of the job at s3://bucket/prefix"
    )
    notes: list[Line] = Field([], max_length=20, description="Background for the chat model that plans the questions")

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """Validates the fields, with a message for the user if one is wrong."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            place = f"{problem['loc'][0]}: " if problem["loc"] else ""
            raise UsageError(f"{place}{problem['msg'].removeprefix('Value error, ').rstrip('.')}.") from None

    @field_validator("goal")
    @classmethod
    def _says_something(cls, goal: str) -> str:
        if not any(char.isalnum() for char in goal):
            raise ValueError('it is empty. Say what you want to know, such as "Due diligence on Acme Ltd"')
        return goal

    @field_validator("subject")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not (any(map(str.isalnum, name)) and len(name) <= MAX_NAME):
            raise ValueError(f"give a name of at most {MAX_NAME} characters")
        return name

    @field_validator("questions", "corpus", "urls")
    @classmethod
    def _without_blanks_or_repeats(cls, items: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, items)))

    @model_validator(mode="after")
    def _has_somewhere_to_look(self) -> Self:
        if not (self.web or self.corpus or self.urls):
            raise ValueError("There is nothing to read: without the web, give a corpus or a URL")
        return self

    @model_validator(mode="after")
    def _keeps_to_itself_if_private(self) -> Self:
        if self.private and self.share_leads:
            raise ValueError("--private and --share-leads contradict each other")
        if self.private:
            self.archive = self.memory = False
        return self

    @model_validator(mode="after")
    def _has_what_its_tables_need(self) -> Self:
        if self.corpus_dossier and not self.corpus:
            raise ValueError("--corpus-dossier needs --corpus")
        if self.input_csv and not self.key:
            raise ValueError("--input-csv needs --key: the column that says what each row is about")
        if (self.key or self.target_columns or self.update_existing) and not self.input_csv:
            raise ValueError("--key, --target-column and --update-existing need --input-csv")
        return self


def folded_name(name: str) -> str:
    return "-".join(name.lower().split())


def watch_name(name: str) -> str:
    """Checks a name for a file, a deployment and a folder in a bucket, on systems that may ignore capitals."""
    name = folded_name(name)
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(
            "a watch's name has up to 60 letters, digits, dots and dashes, and starts with a letter or digit"
        )
    return name


def copy_file(home: Path, name: str) -> Path:
    """Returns the file that holds a copy of a watch, which outlives the Prefect server."""
    return home / "watches" / f"{name}.json"


WatchName = Annotated[str, AfterValidator(watch_name)]
Keep = Annotated[int, Field(ge=1)]


class Watch(Record):
    format: int = FORMAT
    name: WatchName
    run_name: WatchName | None = Field(None, description="The `name` parameter, if it was changed in the Prefect UI")
    brief: Brief
    cron: str
    timezone: str
    keep: Keep | None = None
    paused: bool = False
    pool_id: str | None = Field(None, description="Tells the Prefect server that it was registered on from any other")

    @property
    def history(self) -> str:
        """The name under which its runs are filed and compared."""
        return self.run_name or self.name
