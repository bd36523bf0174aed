"""Who registered a domain name and when, from its registry and its registrar, by RDAP (RFC 9083)."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from connectors.errors import ConnectorError, Unavailable
from connectors.http.urls import parse_url
from connectors.lookup import Answer, Connector, Family, Options, Record, Request, Service, Shape, day_of, joined
from shoeleather.errors import UsageError

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_HOURS_KEPT = 24
_MEDIA_TYPE = "application/rdap+json"
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,10}[^\W\d_][\w-]{1,62}"
_FILE_ENDINGS = (".md", ".zip", ".py", ".sh", ".mov")  # which are top-level domains too
_EVENTS = {
    "registration": "Domain registered",
    "reregistration": "Domain registered again",
    "transfer": "Domain last moved between registrars",
    "last changed": "Domain record last changed",
    "expiration": "Domain expires",
}
_CONTACTS = {"registrant": "Registrant", "administrative": "Administrative contact", "technical": "Technical contact"}
# Servers write these where a name would be.
_REDACTED = re.compile(r"redact|not disclosed|data protected|non-public|masked|due to authorization", re.IGNORECASE)
_STAND_IN = re.compile(r"priva(cy|te)\b|proxy|withheld|whois|protect", re.IGNORECASE)
_LEGAL_PRIVATE = re.compile(r"private (limited|ltd)", re.IGNORECASE)


class _Bootstrap(Shape):
    services: list[tuple[list[str], list[str]]] = Field(min_length=1)  # top-level domains, and their servers


class _Event(Shape):
    eventAction: str
    eventDate: str


class _Link(Shape):
    rel: str = ""
    href: str = ""


class _Remark(Shape):
    title: str = ""
    type: str = ""


class _Entity(Shape):
    roles: list[str] = []
    status: list[str] = []
    remarks: list[_Remark] = []
    vcardArray: tuple[str, list[list[Any]]] = ("vcard", [])

    @property
    def names(self) -> list[str]:
        values = (row[3] for kind in ("org", "fn") for row in self.vcardArray[1] if row[0] == kind)
        names = (joined(*value) if isinstance(value, list) else value for value in values)
        return list(dict.fromkeys(name.strip() for name in names if name and name.strip()))

    @property
    def place(self) -> str:
        """Only the region and the country, since the rest may be a person's home."""
        for _, details, _, parts, *_ in (row for row in self.vcardArray[1] if row[0] == "adr"):
            if isinstance(parts, list) and len(parts) == 7:
                given = parts[4], parts[6] or details.get("cc")
                return joined(*(one for one in given if isinstance(one, str) and not _REDACTED.search(one)))
        return ""

    @property
    def is_redacted(self) -> bool:
        marks = [*self.names, *(f"{remark.title} {remark.type}" for remark in self.remarks)]
        return any(map(_REDACTED.search, marks)) or not {"removed", "private", "obscured"}.isdisjoint(self.status)


class _Redaction(Shape):
    name: dict[str, str] = {}  # such as "Registrant Name", by RFC 9537


class _Host(Shape):
    ldhName: str = ""


class _Domain(_Host):
    ldhName: str
    status: list[str] = []
    events: list[_Event] = []
    nameservers: list[_Host] = []
    entities: list[_Entity] = []
    links: list[_Link] = []
    redacted: list[_Redaction] = []

    def entity(self, role: str) -> _Entity | None:
        return next((one for one in self.entities if role in one.roles), None)


def search(service: Service, query: str, options: Options) -> Iterator[Record]:
    name = _registered_name(query)
    url = f"{_registry_of(service, name).rstrip('/')}/domain/{name}"
    try:
        answer = _ask(service, url)
    except ConnectorError as error:
        if error.status != 404 or "<html" in error.body.lower():  # a web server's page, and no word of the registry
            raise
        service.notes.append(f"The registry has no record of {name} today. It may have been registered in the past.")
        yield from service.listed([])
        return
    domain = _domain_in(answer, name)
    related = (link.href for link in domain.links if link.rel == "related" and "/domain/" in link.href)
    referral = next((link for link in related if link.lower() != url.lower()), None)
    record = partial(Record, subject=name)
    # A registry that refers to the registrar may hold no contacts, which says nothing of what is public.
    contacts = _contacts(domain) if domain.entity("registrant") or not referral else []
    title = f"{name}: the registry's record of the domain"
    yield record(title=title, url=url, original=answer.original, facts=[*_registration(domain), *contacts])
    if referral:
        service.notes.append("The registry refers to the registrar for who holds the name.")
        answer = _ask(service, referral)
        title = f"{name}: the registrar's record of the domain"
        yield record(title=title, url=referral, original=answer.original, facts=_contacts(_domain_in(answer, name)))


def _registered_name(query: str) -> str:
    """Gives it in ASCII and without a subdomain, which no registry knows."""
    found = re.search(rf"{_HOST}(?![\w@-]|\.[\w.]*@)", query)
    host = parse_url(f"http://{found[0]}").raw_host.decode("ascii") if found else ""
    if not (name := _suffixes().privatesuffix(host)):
        raise UsageError("rdap needs a domain name, such as example.com.")
    return str(name)


def _registry_of(service: Service, name: str) -> str:
    def save(file: Path) -> None:
        file.write_text(service.get("/dns.json").json(_Bootstrap).model_dump_json(), encoding="utf-8")

    listed = _Bootstrap.model_validate_json(service.cached("servers", _HOURS_KEPT, save).read_bytes())
    servers = {ending: urls for endings, urls in listed.services for ending in endings if urls}
    if not (ending := max((one for one in servers if name.endswith(f".{one}")), key=len, default=None)):
        top = name.rpartition(".")[2]
        raise Unavailable(f"IANA lists no RDAP server for .{top}, so {name} could not be checked. Try its WHOIS.")
    return min(servers[ending], key=lambda url: not url.startswith("https:"))


def _ask(service: Service, url: str) -> Answer:
    return service.follow(url, {"accept": _MEDIA_TYPE})


def _domain_in(answer: Answer, name: str) -> _Domain:
    domain = answer.json(_Domain)
    if domain.ldhName.lower().rstrip(".") != name:
        answer.refuse("the domain that was asked for")
    return domain


def _registration(domain: _Domain) -> list[dict[str, Any]]:
    days = {event.eventAction: day_of(event.eventDate) for event in domain.events}
    registrar = domain.entity("registrar")
    return [
        *({label: days.get(action)} for action, label in _EVENTS.items()),
        {"Registrar, through which the domain is held": registrar and registrar.names},
        {"Domain status": sorted(domain.status)},
        {"Name servers": sorted(host.ldhName.lower() for host in domain.nameservers)},
    ]


def _contacts(domain: _Domain) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = []
    for role, label in _CONTACTS.items():
        entity, label = domain.entity(role) or _Entity(), f"{label} of the domain"
        names = [name for name in entity.names if not _REDACTED.search(name)]
        fields = [text.lower() for one in domain.redacted for text in one.name.values()]
        is_redacted = entity.is_redacted or any(field.startswith(role[:4]) for field in fields)
        if "proxy" in entity.status or any(_STAND_IN.search(_LEGAL_PRIVATE.sub("", name)) for name in names):
            lines.append({f"{label}, perhaps only a privacy service that hides the real one": names or "not named"})
        elif names:
            lines.append({label: names, "Place": entity.place, "Other details": "redacted" if is_redacted else None})
        elif is_redacted or role == "registrant":
            lines.append({label: "name redacted" if is_redacted else "name not published", "Place": entity.place})
    return lines


def _recognise(text: str) -> list[Request]:
    """Finds domains, but not those of a page to read or of an e-mail address."""
    hosts = re.findall(rf"(?<![\w@./\\-])(?:https?://)?({_HOST})(?![\w@-]|[./]\w)", text)
    # A capital follows a stop that lacks its space: "Acme Ltd.It was".
    hosts = [host for host in hosts if host.rpartition(".")[2].islower() and not host.endswith(_FILE_ENDINGS)]
    names = (_suffixes().privatesuffix(host, accept_unknown=False) for host in hosts)
    return [(name, {}) for name in dict.fromkeys(names) if name]


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList  # slow to load

    return PublicSuffixList(only_icann=True)


SPEC = Connector(
    name="rdap",
    publisher="The domain's registry",
    family=Family.COMPANIES,
    description="When a domain was registered, through whom, and by whom if that is public; give only the domain name",
    search=search,
    takes="keywords",
    endpoint="https://data.iana.org/rdap",
    tested="recorded",
    search_form="https://lookup.icann.org/en/lookup?name={query}",
    probe="example.com",
    cues=("rdap", "whois", "domain registration"),
    recognise=_recognise,
    caveat="A domain in the goal calls for it. Most holders are redacted, and many countries' domains have no server. "
    "The day of registration need not be the day on which the present holder got the name.",
)
