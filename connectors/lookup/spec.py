"""What a connector declares, and how this user reaches its service: their endpoints, keys and contact."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from connectors.errors import ConnectorError
from connectors.http.politeness import SET_CONTACT
from connectors.lookup.limits import Rate, every
from shoeleather.errors import UsageError
from shoeleather.settings import Settings
from shoeleather.settings.schema import variable_name
from shoeleather.store.files import sha256

if TYPE_CHECKING:
    from connectors.lookup.results import Lead, Record
    from connectors.lookup.service import Service


def _split_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Words = Annotated[list[str], BeforeValidator(_split_commas)]
"""An option that is a list, which a command line gives with commas."""

Request = tuple[str, Mapping[str, Any]]
"""A query and its options."""


class Family(StrEnum):
    GOVERNMENT = "Courts and government"
    MONEY = "Money and influence"
    COMPANIES = "Companies and people"
    SCHOLARSHIP = "Scholarship"
    NEWS = "News and community"
    ARCHIVES = "Reference and archives"
    OWN = "Your MCP servers"
    WEB = "Web search"


class Options(BaseModel):
    """Every option has a default and a description. One named `since` is a first date, which a job may fill."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


@dataclass(frozen=True)
class Key:
    """It is sent with every call to its `hosts`. With neither header nor parameter, the connector sends it itself."""

    variable: str
    signup: str  # the URL at which to get one
    required: bool = True
    header: str = ""
    prefix: str = ""  # within the header, such as "Token "
    parameter: str = ""
    hosts: Sequence[str] = ("",)  # "" is the main endpoint


def _choices(annotation: object) -> str:
    parts = get_args(annotation)
    return ", ".join(map(str, parts)) if get_origin(annotation) is Literal else "".join(map(_choices, parts))


def _refuses_key(error: ConnectorError) -> bool:
    """A bare 403 is more often a firewall. api.data.gov's names the key."""
    return error.status == 401 or (error.status == 403 and "api_key" in error.body.lower())


@dataclass(frozen=True, kw_only=True)
class Connector:
    """What a connector declares. The planner, the catalogue and the doctor know nothing else of it."""

    name: str
    publisher: str
    family: Family
    description: str  # one line, for the planner
    search: Callable[["Service", str, Any], Iterable["Record | Lead"]]  # is given the query and the options
    takes: Literal["name", "keywords"]
    tested: Literal["recorded", "documented", "site_search", "configured"]
    search_form: str  # for a person; it may hold {query}
    probe: str  # a query that finds something with the default options
    cues: Sequence[str] = ()  # lower-case words or phrases of a goal that call for it
    topics: Sequence[str] = ()  # cues that are also what is asked about, and so stay in the query
    recognise: Callable[[str], Sequence[Request]] = lambda _: ()  # finds in a goal such things as a bill's number
    cued_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # what some of the cues set
    options: type[Options] = Options
    endpoint: str = ""
    other_hosts: Mapping[str, str] = field(default_factory=dict)  # further endpoints, by a short name
    keys: Sequence[Key] = ()
    needs_contact: bool = False
    rates: Sequence[Rate] = (every(1),)  # all hold at once
    identified_rates: Sequence[Rate] = ()  # instead, with a key; or with a contact, if the service has no keys
    rate_group: str = ""  # for connectors that draw on one allowance
    max_pages: int = 10
    timeout: float | None = None
    price_usd: float = 0.0  # of one request
    is_evidence: bool = True  # or else its records are only leads
    is_private: bool = False  # its records are kept out of web queries, as the user's files are
    lists: Sequence[str] = ()  # that it screens a name against, for the report's table
    is_local: bool = False  # it searches copies that are held here, so no query leaves, and takes the option `offline`
    opt_in: str = ""  # why it is used only when it is named
    caveat: str = ""  # what it does not cover, or whom to credit
    # Makes a record again from its original, so that a watch does not take a new way of writing it for a change.
    reread: Callable[[bytes], "Record | None"] = lambda original: None
    refuses_key: Callable[[ConnectorError], bool] = _refuses_key
    is_out_of_quota: Callable[[ConnectorError], bool] = lambda error: error.status == 402

    @property
    def endpoints(self) -> dict[str, str]:
        return {host: url for host, url in {"": self.endpoint, **self.other_hosts}.items() if url}

    @property
    def option_values(self) -> dict[str, str]:
        """What each option takes, in a few words."""
        return {
            name: _choices(info.annotation) or info.description or ""
            for name, info in self.options.model_fields.items()
        }

    def url_variable(self, host: str = "") -> str:
        name = "_".join(filter(None, [self.name, host, "url"]))
        return variable_name(name) if name in Settings.model_fields else f"RESEARCH_{name.upper()}"

    def form_for(self, query: str) -> str:
        return self.search_form.replace("{query}", quote(query, safe="", errors="replace"))

    def checked(self, options: Mapping[str, Any]) -> Options:
        try:
            return self.options.model_validate(options)
        except ValidationError as error:
            first = error.errors()[0]
            option = ".".join(map(str, first["loc"][:1]))
            if first["type"] == "extra_forbidden":
                known = ", ".join(self.options.model_fields) or "none"
                raise UsageError(f"{self.name} has no option {option!r}. It has {known}.") from None
            raise UsageError(f"{self.name}, option {option}".removesuffix(", option ") + f": {first['msg']}.") from None


@dataclass(frozen=True, repr=False)
class Access:
    """How this user reaches a service: their endpoints, keys and contact."""

    spec: Connector
    settings: Settings

    @property
    def keys(self) -> dict[str, str]:
        """Those that are set, by variable."""
        return {key.variable: value for key in self.spec.keys if (value := self.settings.variable(key.variable))}

    @property
    def lack(self) -> str:
        """What the user must set before it can be used, as a sentence. Empty if nothing."""
        if missing := [key for key in self.spec.keys if key.required and key.variable not in self.keys]:
            return f"Set {' and '.join(key.variable for key in missing)}; see {missing[0].signup}"
        if self.spec.needs_contact and "@" not in self.settings.contact:
            return f"{self.spec.publisher} requires a contact. {SET_CONTACT}"
        address = self.spec.url_variable()
        if self.spec.family == Family.WEB and not (self.spec.endpoint or self.settings.variable(address)):
            return f"Set {address} to your instance."
        return ""

    @property
    def rates(self) -> Sequence[Rate]:
        is_identified = self.keys if self.spec.keys else self.settings.contact.strip()
        return (is_identified and self.spec.identified_rates) or self.spec.rates

    @property
    def held_folder(self) -> Path:
        """Where its downloads are kept. Other endpoints have another, as a replay is not the real list."""
        origin = sha256(" ".join(map(self.endpoint, self.spec.endpoints)))[:12]
        return self.settings.data_dir / "connectors" / self.spec.name / origin

    def endpoint(self, host: str = "") -> str:
        url = self.settings.variable(self.spec.url_variable(host)).rstrip("/") or self.spec.endpoints[host]
        return url if "://" in url else f"http://{url}"
