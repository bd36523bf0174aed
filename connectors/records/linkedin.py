"""What people and companies say of themselves on LinkedIn, through the data broker Lix."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal
from urllib.parse import quote

from pydantic import AliasChoices, AliasPath, Field

from connectors.lookup import Connector, Family, Key, Options, Record, Service, Shape, every, has_name
from shoeleather.text.terms import without_legal_form

_PROFILE = re.compile(r"(?:https?://)?(?:\w+\.)?linkedin\.com/(in|company|school|showcase)/([^/?#\s]+)", re.IGNORECASE)


class _Options(Options):
    kind: Literal["companies", "people"] = Field("companies", description="Whom a name stands for")


class _Hit(Shape):
    name: str
    link: str


class _Paging(Shape):
    total: int


def _listed_as(*names: str) -> AliasChoices:
    """Versions of Lix's documentation differ on whether there is an envelope."""
    return AliasChoices(*names, *(AliasPath("searchResponse", name) for name in names))


class _Results(Shape):
    hits: list[_Hit] = Field(validation_alias=_listed_as("orgs", "people"))
    paging: _Paging = Field(validation_alias=_listed_as("paging"))


class _Employer(Shape):
    name: str | None = None


class _Job(Shape):
    title: str | None = None
    organisation: _Employer | None = None
    dateStarted: str | None = None
    dateEnded: str | None = None


class _Schooling(Shape):
    institutionName: str | None = None
    degree: str | None = None
    dateStarted: str | None = None
    dateEnded: str | None = None


class _Person(Shape):
    name: str
    description: str | None = None
    location: str | None = None
    aboutSummaryText: str | None = None
    experience: list[_Job] | None = None
    education: list[_Schooling] | None = None


class _Company(Shape):
    name: str
    description: str | None = None
    industry: str | None = None
    headquarters: str | None = None
    website: str | None = None
    size: str | None = None


class _CompanyAnswer(Shape):
    company: _Company = Field(validation_alias=AliasChoices("liOrganisation", "profile"))


def search(service: Service, query: str, options: _Options) -> Iterator[Record]:
    if _PROFILE.match(query):
        yield _profile(service, _address(query))
        return
    form = f"https://www.linkedin.com/search/results/{options.kind}/?keywords={quote(without_legal_form(query), '')}"
    path = "/li/linkedin/search/" + ("people" if options.kind == "people" else "orgs")
    found = service.get(path, {"url": form}).json(_Results)
    for hit in service.listed(found.hits, found.paging.total, keep=lambda hit: has_name(hit.name, query)):
        url = _address(hit.link)
        summary = Record(title=hit.name, url=url, original=hit.original, facts=[{"LinkedIn profile": url}])
        yield service.in_full(summary, partial(_profile, service, url))


def _address(link: str) -> str:
    """Without the country's subdomain, or what tracks the search."""
    match = _PROFILE.match(link)
    return f"https://www.linkedin.com/{match[1].lower()}/{match[2]}" if match else link


def _profile(service: Service, url: str) -> Record:
    if "linkedin.com/in/" in url:
        return _person(service.get("/person", {"profile_link": url}).json(_Person), url)
    company = service.get("/organisations/by-linkedin", {"linkedin_url": url}).json(_CompanyAnswer).company
    facts = [
        {"Industry, by its own LinkedIn page": company.industry, "Website": company.website},
        {"Headquarters, by its own LinkedIn page": company.headquarters},
        {"Employees, by its own LinkedIn page": company.size},
    ]
    return Record(title=company.name, url=url, original=company.original, facts=facts, text=company.description or "")


def _person(person: _Person, url: str) -> Record:
    jobs = [
        {
            "Job, by their own LinkedIn profile": job.title or "title not stated",
            "Employer": job.organisation.name if job.organisation else None,
            "From": job.dateStarted,
            "To": job.dateEnded,
        }
        for job in person.experience or []
    ]
    schools = [
        {
            "Education, by their own LinkedIn profile": school.institutionName or "school not stated",
            "Degree": school.degree,
            "From": school.dateStarted,
            "To": school.dateEnded,
        }
        for school in person.education or []
    ]
    facts = [{"LinkedIn headline": person.description, "Location": person.location}, *jobs, *schools]
    return Record(title=person.name, url=url, original=person.original, facts=facts, text=person.aboutSummaryText or "")


SPEC = Connector(
    name="linkedin",
    publisher="Lix",
    family=Family.COMPANIES,
    description="Self-reported LinkedIn profiles of companies, or people's jobs and schooling; by name or address",
    search=search,
    takes="name",
    options=_Options,
    endpoint="https://api.lix-it.com/v1",
    keys=[Key("LIX_API_KEY", "https://lix-it.com", header="Authorization")],
    rates=[every(3)],
    tested="documented",
    search_form="https://www.linkedin.com/search/results/all/?keywords={query}",
    probe="https://www.linkedin.com/company/linkedin",
    cues=("linkedin", "employment history", "work history"),
    cued_options={"employment history": {"kind": "people"}, "work history": {"kind": "people"}},
    opt_in="LinkedIn's terms forbid scraping its profiles, and it has sued brokers that sell them.",
    caveat="Profiles are undated, and only one page of results is read. Each search and each profile costs a Lix "
    "credit, which the job's budget does not count.",
    is_out_of_quota=lambda error: error.status == 402 or "daily_limit" in error.body,
)
