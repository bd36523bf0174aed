"""A lookup is one question put to one connector. The brief says which connectors it asks for, and which it allows."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel

from connectors.http.urls import is_excluded
from connectors.lookup import Connector
from connectors.lookup.discovery import connector_named, discover, find_connector
from connectors.lookup.spec import Access
from connectors.search import PROVIDERS
from shoeleather.brief import Brief
from shoeleather.errors import ConfigError, UsageError
from shoeleather.records import lookup_address
from shoeleather.rules.registers.lines import COMPANIES_HOUSE
from shoeleather.settings import Settings, load_settings
from shoeleather.settings.playbooks import Playbook

UK, GLEIF = "companies_house", "gleif"
REGISTERS = {UK: COMPANIES_HOUSE, GLEIF: "GLEIF"}
WHOLE_RECORD = 50  # records: every part of one company's, or every company of one name


class Lookup(BaseModel):
    connector: str
    query: str
    options: dict[str, str] = {}
    question_id: str | None = None
    screens: bool = False
    """It is repeated for each name in the answers that its question builds on."""
    is_private: bool = False
    """Only the user's files give the name, so what it finds is as private as they are."""
    traces: bool = False
    """It follows the ownership, so it takes a whole record, and the report lists its candidates with the subject."""

    @property
    def address(self) -> str:
        return lookup_address(self.connector, self.query, self.options)


AUTO, NONE = "auto", "none"


@dataclass(frozen=True)
class Permitted:
    named: dict[str, Connector]
    """Each is asked, whatever the planner thinks."""
    open_to_planner: dict[str, Connector]


def permitted(brief: Brief) -> Permitted:
    if brief.sources == [NONE]:
        return Permitted({}, {})
    reachable = (spec for spec in discover().connectors.values() if brief.web or _is_held(spec))
    allowed = {spec.name: spec for spec in reachable if not _is_excluded(spec, brief)}
    named = {name: allowed[name] for name in brief.sources if name in allowed}
    plans = not brief.sources or AUTO in brief.sources
    return Permitted(named, {name: spec for name, spec in allowed.items() if plans and not spec.opt_in} | named)


def why_not_permitted(name: str, brief: Brief) -> str:
    """A sentence, or nothing if the connector is permitted."""
    spec = connector_named(name)
    if not spec or name in permitted(brief).open_to_planner:
        return ""
    if not brief.web and not _is_held(spec):
        held = (
            f" To screen without the web, first fetch the lists: research connectors probe {name}"
            if spec.is_local
            else ""
        )
        return f"The job was run without the web.{held}"
    if spec.opt_in and not _is_excluded(spec, brief):
        return f"It was not chosen; it runs only with --source {name}. {spec.opt_in}"
    return "The job's choice of sources ruled it out."


def is_local(name: str) -> bool:
    """Whether the connector searches copies on this machine, so that a name from a private file may be put to it."""
    spec = connector_named(name)
    return bool(spec and spec.is_local)


def kept_local(lookups: Iterable[Lookup]) -> list[Lookup]:
    """Of lookups whose names may be from private files, those that send nothing, marked as private."""
    return [one.model_copy(update={"is_private": True}) for one in lookups if is_local(one.connector)]


def _is_held(spec: Connector) -> bool:
    return spec.is_local and any(Access(spec, load_settings()).held_folder.glob("*.sqlite"))


def _is_excluded(spec: Connector, brief: Brief) -> bool:
    return spec.name in brief.exclude_sources or is_excluded(spec.search_form, brief.exclude_domains)


def check_sources(brief: Brief, settings: Settings) -> None:
    for name in (name for name in brief.exclude_sources if name not in PROVIDERS):
        find_connector(name)
    if NONE in brief.sources and len(brief.sources) > 1:
        raise UsageError("--source none goes with no other.")
    for name in (name for name in brief.sources if name not in (AUTO, NONE)):
        if name in PROVIDERS:
            raise UsageError(f"{name} is a web search provider. Choose it with --search {name}.")
        spec = find_connector(name)
        if not (brief.web or _is_held(spec)):
            raise UsageError(f"--source {name} needs the web, which --no-web rules out.")
        if _is_excluded(spec, brief):
            raise UsageError(f"{name} is both named as a source and excluded.")
        if lack := Access(spec, settings).lack:
            raise ConfigError(f"{name} is named as a source. {lack}")


def check_playbook_sources(playbook: Playbook) -> None:
    for topic in playbook.topics:
        for source in topic.sources:
            try:
                find_connector(source.name).checked(source.options)
            except UsageError as error:
                raise ConfigError(f"The playbook's topic {topic.name}: {error}") from None
