"""The UK's register of companies: each one's officers, who controls it, its charges and its insolvencies."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from pydantic import AliasChoices, Field

from connectors.errors import ChangedShape
from connectors.lookup import Answer, Connector, Family, Key, Options, Rate, Record, Service, Shape, joined
from connectors.lookup.queries import checked_name
from connectors.lookup.results import Value
from connectors.records._registers import as_candidate, bears_name, if_present, in_words, with_company
from shoeleather.rules.registers.lines import COMPANIES_HOUSE, THROUGH_A_TRUST, Label, uk_number

_KEY = "COMPANIES_HOUSE_API_KEY"
_SITE = "https://find-and-update.company-information.service.gov.uk"
_PAGE_SIZE = 100
_MOST_PAGES = 3  # of each list
_CONTROL = "persons-with-significant-control"
_NATURE = re.compile(r"(?:part-)?(.+?)-(?:(\d+)-to-(\d+)|more-than-(\d+))-percent")
_HELD = {"ownership-of-shares": Label.SHARES, "voting-rights": Label.VOTES}
_KIND_OF_COMPANY = re.compile(r"-(?:limited-liability-partnership|registered-overseas-entity)$")
_INDIRECTLY = re.compile(r"-as-(?:control-over-)?(trust|firm)$")
# The register's codes for its other statements say in words what they mean.
_NO_CONTROLLER = "no-individual-or-entity-with-signficant-control"
_NOTHING_WITHHELD = re.compile(r"all-beneficial-owners-identified|.*-relevant-period|\w+body-has-become-.*")

_Facts = Mapping[str, Value]
RowT = TypeVar("RowT", bound=Shape)


class _Options(Options):
    kind: Literal["company", "candidates"] = Field(
        "company", description="The whole record of the one company with that number or name, or only who has the name"
    )


class _Hit(Shape):
    company_number: str
    title: str | None = None
    snippet: str | None = None  # a former name that matched, without its legal form
    company_status: str | None = None
    date_of_creation: str | None = None
    address_snippet: str | None = None


class _Hits(Shape):
    total_results: int
    items: list[_Hit] = []


class _FormerName(Shape):
    name: str
    effective_from: str | None = None
    ceased_on: str | None = None


class _Filing(Shape):
    overdue: bool | None = None


class _Profile(Shape):
    company_name: str
    company_number: str
    company_status: str | None = None
    company_status_detail: str | None = None
    date_of_creation: str | None = None
    date_of_cessation: str | None = None
    registered_office_address: dict[str, str | None] = {}
    previous_company_names: list[_FormerName] = []
    accounts: _Filing | None = None
    confirmation_statement: _Filing | None = None
    has_insolvency_history: bool = False
    links: dict[str, object] = {}


class _Birth(Shape):
    year: int
    month: int | None = None

    def __str__(self) -> str:
        return f"{self.year}-{self.month:02}" if self.month else str(self.year)


class _Identification(Shape):
    registration_number: str | None = None
    country_registered: str | None = None
    place_registered: str | None = None
    identification_type: str | None = None

    @property
    def facts(self) -> _Facts:
        place = COMPANIES_HOUSE if self.identification_type == "uk-limited-company" else self.place_registered
        return {Label.NUMBER: self.registration_number, Label.JURISDICTION: self.country_registered or place}


class _Officer(Shape):
    name: str
    officer_role: str
    appointed_on: str | None = None
    resigned_on: str | None = None
    date_of_birth: _Birth | None = None
    nationality: str | None = None
    identification: _Identification | None = None


class _NameParts(Shape):
    forename: str | None = None
    middle_name: str | None = None
    surname: str | None = None


class _Controller(Shape):
    kind: str
    name: str | None = None  # a protected person has none
    name_elements: _NameParts | None = None
    natures_of_control: list[str] = []
    notified_on: str | None = None
    ceased_on: str | None = None
    ceased: bool = False
    date_of_birth: _Birth | None = None
    nationality: str | None = None
    identification: _Identification | None = None


class _Statement(Shape):
    statement: str
    notified_on: str | None = None
    ceased_on: str | None = None


class _Named(Shape):
    name: str


class _Charge(Shape):
    status: str
    created_on: str | None = None
    persons_entitled: list[_Named] = []


class _Page(Shape, Generic[RowT]):
    items: list[RowT] = []
    total: int = Field(validation_alias=AliasChoices("total_results", "total_count"))


class _Event(Shape):
    type: str
    date: str


class _Case(Shape):
    type: str
    dates: list[_Event] = []
    practitioners: list[_Named] = []


class _Insolvency(Shape):
    cases: list[_Case]


class _Period(Shape):
    exempt_from: str | None = None
    exempt_to: str | None = None


class _Exemption(Shape):
    exemption_type: str
    items: list[_Period]


class _Exemptions(Shape):
    exemptions: dict[str, _Exemption]


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    token = b64encode(f"{service.keys[_KEY]}:".encode()).decode()
    service.conceal(token)
    headers = {"Authorization": f"Basic {token}"}
    if options.kind == "candidates" or not (number := uk_number(query)):
        hits = _named(service, checked_name(query), headers)
        if options.kind == "candidates" or len(hits) != 1:
            yield from (as_candidate(_candidate(hit), query) for hit in service.listed(hits))
            return
        number = uk_number(hits[0].company_number)
        answer: Answer | None = service.get(f"/company/{number}", headers=headers)
    else:
        answer = if_present(service, f"/company/{number}", headers=headers)
    for profile in service.listed([answer.json(_Profile)] if answer else []):
        yield from _Company(service, headers, number, profile).records()


def _named(service: Service, name: str, headers: Mapping[str, str]) -> list[_Hit]:
    found = service.get("/search/companies", {"q": name, "items_per_page": _PAGE_SIZE}, headers=headers).json(_Hits)
    if found.total_results and not found.items:
        raise ChangedShape(f"{COMPANIES_HOUSE} counted {found.total_results:,} results, but listed none.")
    if found.total_results > len(found.items):
        service.notes.append(f"The name was compared with the {len(found.items)} closest in the register.")
    return [hit for hit in found.items if bears_name([hit.title, hit.snippet], name)]


def _candidate(hit: _Hit) -> Record:
    name = hit.title or hit.snippet or ""
    former = hit.snippet if hit.snippet and not bears_name([name], hit.snippet) else None
    return Record(
        title=f"{name} (company number {hit.company_number})",
        url=f"{_SITE}/company/{hit.company_number}",
        original=hit.original,
        facts=[
            _identity(name, hit.company_number, in_words(hit.company_status), hit.date_of_creation),
            {Label.ADDRESS: hit.address_snippet},
            {Label.FORMER_NAME: former},
        ],
    )


def _identity(name: str, number: str, status: str, incorporated: str | None) -> dict[str, Value]:
    return {
        Label.NAME: name,
        Label.NUMBER: number,
        Label.REGISTER: COMPANIES_HOUSE,
        Label.INCORPORATED: incorporated,
        Label.STATUS: status,
    }


@dataclass(frozen=True)
class _Company:
    """Reads the parts of one company's record. A part that fails leaves the others."""

    service: Service
    headers: Mapping[str, str]
    number: str
    profile: _Profile

    def records(self) -> Iterator[Record]:
        yield self._record("", "", self.profile, _profile_facts(self.profile))
        parts = [
            self._list(_CONTROL, "Who controls", _Page[_Controller], _controller_facts),
            self._list(f"{_CONTROL}-statements", "Statements on who controls", _Page[_Statement], _statement_facts),
            self._exemptions(),
            self._list("officers", "Officers of", _Page[_Officer], _officer_facts),
            self._insolvency(),
            self._list("charges", "Mortgages of", _Page[_Charge], _charge_facts),  # `has_charges` is often wrong
        ]
        for part in parts:
            try:
                yield from part
            except Exception as error:
                self.service.fail(error)

    def _get(self, part: str, params: Mapping[str, int] | None = None) -> Answer | None:
        """A part that the profile links to must be there, and so must a list's later pages."""
        path = f"/company/{self.number}/{part}"
        if part.replace("-", "_") in self.profile.links or (params and params["start_index"]):
            return self.service.get(path, params, headers=self.headers)
        return if_present(self.service, path, params=params, headers=self.headers)

    def _list(
        self, part: str, heading: str, shape: type[_Page[RowT]], facts_of: Callable[[RowT], _Facts]
    ) -> Iterator[Record]:
        read = 0
        for number in range(1, _MOST_PAGES + 1):
            if not (answer := self._get(part, {"items_per_page": _PAGE_SIZE, "start_index": read})):
                return
            page = answer.json(shape)
            if not page.items and page.total > read:
                raise ChangedShape(f"{COMPANIES_HOUSE} counted {page.total:,} {in_words(part)}, but listed {read:,}.")
            read += len(page.items)
            if any(facts := [facts_of(row) for row in page.items]):
                yield self._record(part if number == 1 else f"{part}?page={number}", heading, page, facts)
            if read >= page.total:
                return
        self.service.shortfalls.append(f"Only the first {read:,} of {page.total:,} {in_words(part)} were read.")

    def _exemptions(self) -> Iterator[Record]:
        if "exemptions" in self.profile.links and (answer := self._get("exemptions")):
            found = answer.json(_Exemptions)
            facts: list[_Facts] = [
                {Label.EXEMPTION: in_words(one.exemption_type.removeprefix("psc-exempt-")), Label.SINCE: at.exempt_from}
                for one in found.exemptions.values()
                for at in one.items
                if not at.exempt_to
            ]
            if facts:
                yield self._record(f"{_CONTROL}#exemptions", "Exemptions of", found, facts)

    def _insolvency(self) -> Iterator[Record]:
        has_cases = self.profile.has_insolvency_history or "insolvency" in self.profile.links
        if has_cases and (answer := self._get("insolvency")):
            found = answer.json(_Insolvency)
            yield self._record("insolvency", "Insolvency of", found, [_case_facts(case) for case in found.cases])

    def _record(self, part: str, heading: str, shape: Shape, facts: list[_Facts]) -> Record:
        company = f"{self.profile.company_name} (company number {self.number})"
        return Record(
            title=f"{heading} {company}".strip(),
            subject=company,
            url=f"{_SITE}/company/{self.number}/{part}".rstrip("/"),
            original=with_company(self.profile, part, shape) if part else shape.original,
            facts=facts,
        )


def _profile_facts(profile: _Profile) -> list[_Facts]:
    status = joined(in_words(profile.company_status), in_words(profile.company_status_detail).removeprefix("active "))
    identity = _identity(profile.company_name, profile.company_number, status, profile.date_of_creation)
    parts = "care_of", "premises", "address_line_1", "address_line_2", "locality", "region", "postal_code", "country"
    filings = {"accounts": profile.accounts, "confirmation statement": profile.confirmation_statement}
    former_names: list[_Facts] = [
        {Label.FORMER_NAME: former.name, Label.SINCE: former.effective_from, Label.UNTIL: former.ceased_on}
        for former in profile.previous_company_names
    ]
    return [
        identity | {"Closed": profile.date_of_cessation},
        {Label.ADDRESS: joined(*map(profile.registered_office_address.get, parts))},
        *former_names,
        {"Overdue filings": [name for name, filing in filings.items() if filing and filing.overdue]},
    ]


def _officer_facts(officer: _Officer) -> _Facts:
    surname, _, rest = officer.name.partition(", ")
    is_person = not officer.officer_role.startswith("corporate-") and bool(rest or officer.date_of_birth)
    label = Label.OFFICER if is_person else Label.CORPORATE_OFFICER
    name = f"{rest.partition(', ')[0]} {surname}" if is_person else officer.name  # a title follows a second comma
    return {
        label.former if officer.resigned_on else label: name,
        Label.ROLE: in_words(officer.officer_role.removeprefix("corporate-")),
        Label.SINCE: officer.appointed_on,
        Label.UNTIL: officer.resigned_on,
        **_particulars(officer),
    }


def _controller_facts(one: _Controller) -> _Facts:
    has_ceased = one.ceased or bool(one.ceased_on)
    if one.kind.startswith("super-secure"):
        return {} if has_ceased else {Label.STATEMENT: "the details of a person who controls it are protected"}
    if not one.name:
        raise ChangedShape(f"{COMPANIES_HOUSE} listed someone with significant control, and gave no name.")
    label = Label.OWNER if one.kind.startswith("individual") else Label.CORPORATE_OWNER
    parts = one.name_elements
    untitled = joined(parts.forename, parts.middle_name, parts.surname, by=" ") if parts and parts.forename else ""
    return {
        label.former if has_ceased else label: untitled or one.name,
        **_natures(one.natures_of_control),
        Label.SINCE: one.notified_on,
        Label.UNTIL: one.ceased_on,
        **_particulars(one),
    }


def _particulars(one: _Officer | _Controller) -> _Facts:
    return {
        Label.BORN: str(one.date_of_birth or ""),
        **(one.identification.facts if one.identification else {}),
        "Nationality": one.nationality,
    }


def _natures(codes: list[str]) -> _Facts:
    """What trustees or a firm's members hold is not the person's own, so it is given as control and not as shares."""
    bands: dict[str, Value] = {}
    others = []
    for code in (_KIND_OF_COMPANY.sub("", code) for code in codes):
        right, band = _INDIRECTLY.sub("", code), ""
        if found := _NATURE.fullmatch(right):
            right, band = found[1], f"{found[2] or found[4]}% to {found[3] or 100}%"
        words = joined(in_words(right), band, by=" ")
        if through := _INDIRECTLY.search(code):
            others.append(f"{words} {THROUGH_A_TRUST if through[1] == 'trust' else 'through a firm'}")
        elif band and right in _HELD:
            bands[_HELD[right]] = band
        else:
            others.append(words)
    return {label: bands.get(label) for label in _HELD.values()} | {Label.CONTROL: others}


def _statement_facts(one: _Statement) -> _Facts:
    if one.ceased_on or _NOTHING_WITHHELD.fullmatch(one.statement):
        return {}
    said = in_words(one.statement.replace(_NO_CONTROLLER, "no-person-or-entity-with-significant-control"))
    return {Label.STATEMENT: re.sub(r"\bpsc\b", "person with significant control", said), Label.SINCE: one.notified_on}


def _charge_facts(charge: _Charge) -> _Facts:
    lenders = [lender.name for lender in charge.persons_entitled]
    return {"Mortgage or other security": in_words(charge.status), "Created": charge.created_on, "Lender": lenders}


def _case_facts(case: _Case) -> _Facts:
    dates = {in_words(event.type).capitalize(): event.date for event in case.dates}
    return {"Insolvency case": in_words(case.type), **dates, "Practitioner": [one.name for one in case.practitioners]}


SPEC = Connector(
    name="companies_house",
    publisher=COMPANIES_HOUSE,
    family=Family.COMPANIES,
    description="UK companies, by name or number: status, former names, officers, owners, mortgages and insolvency",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.company-information.service.gov.uk",
    keys=[Key(_KEY, "https://developer.company-information.service.gov.uk/get-started")],
    rates=[Rate(600, 300)],
    tested="recorded",
    search_form=_SITE + "/search?q={query}",
    probe="00445790",
    cues=("companies house", "significant control"),
    caveat=(
        "It holds what companies file, in bands, and nobody with 25% or less. "
        "Credit it under the Open Government Licence v3.0, which does not cover personal data."
    ),
)
