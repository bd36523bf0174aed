"""Every setting, with its type, default and description."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    SecretStr,
    model_validator,
)

from shoeleather.settings.loading import configured_path

# Services keep their customary variables. All others begin with RESEARCH_.
CUSTOMARY_PREFIXES = ("searxng_", "ollama_", "lmstudio_", "openrouter_", "openai_", "prefect_api_", "aws_")
SEARCH_KEYS = ("brave_api_key", "tavily_api_key", "serper_api_key", "serpapi_api_key", "jina_api_key")


def _split_commas(value: Any) -> Any:
    return [part.strip().lower() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _split_paths(value: Any) -> Any:
    return [part.strip() for part in value.split(os.pathsep) if part.strip()] if isinstance(value, str) else value


def _one_a_line(value: Any) -> Any:
    return "\n".join(map(str, value)) if isinstance(value, list) else value


def endpoint(url: str) -> str:
    url = url.strip().rstrip("/")
    return url if "://" in url else f"http://{url}"


Names = Annotated[list[str], BeforeValidator(_split_commas)]
Endpoint = Annotated[str, AfterValidator(endpoint)]
Folder = Annotated[Path, AfterValidator(lambda path: configured_path(path).resolve())]


class Depth(BaseModel):
    """How much a job spends."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    cycles: int = Field(ge=1, description="Passes of gather, synthesis and critique")
    rounds: int = Field(ge=1, description="Rounds of searching and reading in each gather")
    hops: int = Field(ge=0, description="Names followed in a row among the sources already read")
    queries: int = Field(ge=1, description="Web searches for each question in a round")
    hits: int = Field(ge=1, description="Results read for each search")
    pages: int = Field(ge=1, description="Web pages read in the whole job, besides the given URLs")
    records: int = Field(ge=1, le=1000, description="Records taken from each lookup")
    findings: int = Field(ge=1, description="Findings kept for each question")


class McpServer(BaseModel):
    """A tool of an MCP server, which is searched like a connector."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, SecretStr] = {}
    url: str = ""
    headers: dict[str, SecretStr] = {}
    tool: str
    query_argument: str = "query"
    arguments: dict[str, Any] = Field({}, description="Sent with every query")
    description: str = Field("", description="For the planner")
    cues: Names = Field([], description="Words of a goal that call for it")
    public: bool = Field(False, description="What it gives may lead to web queries")
    timeout_seconds: float = Field(60, gt=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class Settings(BaseModel):
    """The settings in force. `load_settings` makes them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    home: Folder = Field(
        description="Holds jobs/, uploads/, watches/, data/ and settings.yaml. By default your user data folder"
    )
    jobs_root: Folder | None = Field(None, description="Where jobs go, if not in the home folder")
    models_config: str | None = Field(
        None,
        description="A preset or a YAML file. Unset, a job uses the chat model that is loaded in LM Studio or Ollama",
    )
    model_timeout_seconds: float = Field(600, gt=0, description="How long one call to a model may take")
    depths: dict[str, Depth] = Field(description="What each --depth spends")
    min_score: float = Field(
        4, ge=1, le=5, description="With a chat model, a section that scores under this, from 1 to 5, is written again"
    )
    max_iterations: int = Field(1, ge=0, description="How often a section may be written again")
    entailment_model: str = Field(description="Says whether one text implies another. `none` switches it off")
    reranker_model: str = Field(description="Puts passages in order for a question. `none` switches it off")
    reader_model: str = Field(description="Points at the words that answer a question. `none` switches it off")

    search: Names = Field([], description="The default of --search: providers in order, with commas")
    sources: Names = Field([], description="The default of --source")
    contact: str = Field(
        "", description="Your name and e-mail address, sent to every site. Wikimedia and the SEC require it"
    )
    allow_hosts: Names = Field(
        [], description="Private or loopback hosts from which sources may be fetched, with commas"
    )
    searxng_url: Endpoint | None = Field(None, description="Your SearXNG instance")
    duckduckgo_url: Endpoint | None = Field(None, description="Another address for DuckDuckGo's HTML search")
    wikipedia_url: Endpoint | None = Field(None, description="The api.php of another Wikipedia")
    keenable_url: Endpoint | None = Field(None, description="Another address for Keenable's public search")
    exa_url: Endpoint | None = Field(None, description="Another address for Exa's MCP server")
    brave_url: Endpoint | None = Field(None, description="A gateway of your own to Brave")
    brave_api_key: SecretStr | None = Field(None, description="Switches on paid search through Brave")
    tavily_url: Endpoint | None = Field(None, description="A gateway of your own to Tavily")
    tavily_api_key: SecretStr | None = Field(None, description="Switches on paid search through Tavily")
    serper_url: Endpoint | None = Field(None, description="A gateway of your own to Serper")
    serper_api_key: SecretStr | None = Field(None, description="Switches on paid search through Serper")
    serpapi_url: Endpoint | None = Field(None, description="A gateway of your own to SerpApi")
    serpapi_api_key: SecretStr | None = Field(None, description="Switches on paid search through SerpApi")
    jina_url: Endpoint | None = Field(None, description="A gateway of your own to Jina")
    jina_api_key: SecretStr | None = Field(None, description="Switches on paid search through Jina")
    search_prices: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = Field(
        {}, description="US dollars a search, by provider, if your plan differs"
    )

    browser: str | None = Field(None, description="Chromium or Chrome, if it is not on PATH. `none` switches it off")
    pdf_password: Annotated[SecretStr, BeforeValidator(_one_a_line)] | None = Field(
        None, description="For locked PDFs, one a line. A worker, and so a watch, takes them from here"
    )
    wayback_url: Endpoint | None = Field(None, description="Another address for the Wayback Machine")
    wayback_access_key: SecretStr | None = Field(
        None, description="From archive.org/account/s3.php. It allows more saves"
    )
    wayback_secret_key: SecretStr | None = Field(None, description="Goes with the access key")
    archive_wait_seconds: float = Field(
        10, ge=0, allow_inf_nan=False, description="How long a job waits for the archive at its end"
    )
    timestamp_url: Endpoint = Field(
        "http://timestamp.identrust.com", description="The RFC 3161 authority that `export --timestamp` asks"
    )
    timestamp_roots: Folder | None = Field(
        None, description="A PEM file of the roots that you trust to sign time stamps. By default Mozilla's"
    )

    ollama_base_url: Endpoint | None = Field(None, description="Ollama, if not at http://127.0.0.1:11434")
    lmstudio_base_url: Endpoint | None = Field(None, description="LM Studio, if not at http://127.0.0.1:1234")
    lmstudio_api_key: SecretStr | None = Field(None, description="If your LM Studio asks for one")
    openrouter_base_url: Endpoint | None = Field(None, description="Another address for OpenRouter")
    openrouter_api_key: SecretStr | None = Field(None, description="For openrouter/ models")
    openai_base_url: Endpoint | None = Field(None, description="Any server that is compatible with OpenAI's")
    openai_api_key: SecretStr | None = Field(None, description="For openai/ models")

    prefect_api_url: Endpoint | None = Field(
        None, description="A Prefect server of your own. Unset, one is started on loopback"
    )
    prefect_port: int | None = Field(
        None, ge=1, le=65535, description="The port of the server that is started. By default any free one"
    )

    api_token: SecretStr | None = Field(
        None, description="For `research api`. Unset, one is made and kept in data/api-token"
    )
    api_roots: Annotated[list[Folder], BeforeValidator(_split_paths)] = Field(
        [], description="The folders that jobs of `research api` may read, separated as in PATH"
    )

    memory_half_life_days: float = Field(
        365, gt=0, allow_inf_nan=False, description="How soon a relation in the memory loses half its confidence"
    )
    mcp_servers: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], McpServer] = Field(
        {}, description="Tools of MCP servers, to search like connectors"
    )

    telegram_bot_token: SecretStr | None = Field(None, description="For `research bot`, from @BotFather")
    telegram_chats: Annotated[list[int], BeforeValidator(_split_commas)] = Field(
        [], description="The ids of the chats that the bot obeys, with commas"
    )
    telegram_url: Endpoint | None = Field(None, description="Another address for Telegram's Bot API")

    dask_address: str | None = Field(
        None, description="A Dask scheduler, such as tcp://10.0.0.5:8786, whose workers read files and answer questions"
    )

    watch_keep: int | None = Field(
        None, ge=1, description="How many runs of each watch to keep on this disk. By default all"
    )
    notify: Annotated[SecretStr, BeforeValidator(_one_a_line)] | None = Field(
        None, description="Apprise URLs, separated by spaces"
    )
    notify_unchecked_runs: int = Field(
        3, ge=1, description="After how many runs a source that cannot be checked is reported"
    )

    s3: str | None = Field(None, description="s3://BUCKET/PREFIX, to keep a copy of every job")
    aws_endpoint_url: Endpoint | None = Field(None, description="For storage other than Amazon's")
    aws_endpoint_url_s3: Endpoint | None = Field(None, description="The same, for S3 alone")
    aws_region: str | None = Field(None, description="Of the bucket, and of Bedrock")
    aws_access_key_id: SecretStr | None = Field(None, description="Unset, boto3 looks where it usually does")
    aws_secret_access_key: SecretStr | None = Field(None, description="Goes with the key's id")
    aws_session_token: SecretStr | None = Field(None, description="For temporary keys")

    _variables: dict[str, str] = PrivateAttr(default_factory=dict)

    def variable(self, name: str) -> str:
        """Returns a variable that a connector or a model provider names, such as its key. Empty if it is not set."""
        is_setting = name.lower() in type(self).model_fields and variable_name(name.lower()) == name
        value = getattr(self, name.lower()) if is_setting else self._variables.get(name)
        return (value.get_secret_value() if isinstance(value, SecretStr) else value or "").strip()

    def secrets(self) -> list[str]:
        """Returns the secret settings, and the value of every variable whose name says that it is a secret."""
        servers = [value for server in self.mcp_servers.values() for value in (server.env | server.headers).values()]
        own = [value.get_secret_value() for value in (*vars(self).values(), *servers) if isinstance(value, SecretStr)]
        return [
            value.strip()
            for value in own + [v for name, v in self._variables.items() if is_secret(name)]
            if value.strip()
        ]

    @property
    def jobs_dir(self) -> Path:
        return self.jobs_root or self.home / "jobs"

    @property
    def probes_dir(self) -> Path:
        return self.data_dir / "probes"

    @property
    def programs_dir(self) -> Path:
        return self.data_dir / "programs"

    @property
    def data_dir(self) -> Path:
        return self.home / "data"


def is_secret(variable: str) -> bool:
    return bool({"KEY", "TOKEN", "SECRET", "PASSWORD", "NOTIFY"} & set(variable.upper().split("_")))


def variable_name(setting: str) -> str:
    return setting.upper() if setting.startswith(CUSTOMARY_PREFIXES + SEARCH_KEYS) else f"RESEARCH_{setting.upper()}"
