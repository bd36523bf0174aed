"""Companies House, GLEIF and the sanctions lists on loopback, answering in their true shapes about fictional firms."""

from datetime import UTC, datetime

from connectors.lookup.discovery import discover
from tests.connectors.lookup.replay import cases_of, variables_for
from tests.loopback import Reply

NAMES = "companies_house", "gleif", "sanctions"
CONTROL = "persons-with-significant-control"


def _birth(born):
    return {"date_of_birth": {"year": int(born[:4]), "month": int(born[5:])}} if born else {}


def _natures(shares, others):
    return {"natures_of_control": [f"ownership-of-shares-{shares}-percent"] if shares else [], **others}


def person(name, born, shares=None, **others):
    """`shares` is a band as the register codes it, such as 25-to-50."""
    parts = dict(zip(("forename", "surname"), name.rsplit(" ", 1), strict=True))
    own = {"kind": "individual-person-with-significant-control", "name": f"Mx {name}", "name_elements": parts}
    return own | _birth(born) | {"notified_on": "2019-03-01"} | _natures(shares, others)


def corporate(name, number, shares=None, country="England", **others):
    own = {"kind": "corporate-entity-person-with-significant-control", "name": name, "notified_on": "2019-03-01"}
    identification = {"registration_number": number, "country_registered": country}
    return own | {"identification": identification} | _natures(shares, others)


def officer(name, born="", role="director", **others):
    given, surname = name.rsplit(" ", 1)
    own = {"name": f"{surname.upper()}, {given}", "officer_role": role, "appointed_on": "2016-02-11"}
    return own | _birth(born) | others


class Registers:
    def __init__(self):
        self.companies, self.entities, self.listed = {}, {}, []
        self.down = ()
        """The ends of the paths that fail."""

    def variables(self, url):
        return {key: value for name in NAMES for key, value in variables_for(discover().connectors[name], url).items()}

    def company(self, number, name, owners=(), officers=(), formerly=None, status="active", statements=()):
        profile = {"company_name": name, "company_number": number, "company_status": status}
        profile["date_of_creation"] = "2016-02-11"
        profile["previous_company_names"] = [{"name": formerly, "ceased_on": "2018-05-01"}] if formerly else []
        lists = {CONTROL: list(owners), "officers": list(officers), "charges": []}
        lists[f"{CONTROL}-statements"] = [{"statement": statement} for statement in statements]
        self.companies[number] = {"": profile, **lists}

    def entity(self, lei, name, number, jurisdiction, parent=None, ultimate=None, exception=None):
        register = {"id": "RA000585" if jurisdiction == "GB" else "RA999999"}
        entity = {"legalName": {"name": name}, "registeredAs": number, "registeredAt": register}
        links = {"direct-parent": (parent, "lei-record"), "ultimate-parent": (ultimate, "lei-record")}
        links |= {"direct-parent": (exception, "reporting-exception")} if exception else {}
        record = {
            "attributes": {"lei": lei, "entity": entity | {"jurisdiction": jurisdiction, "status": "ACTIVE"}},
            "relationships": {key: {"links": {link: "-"}} for key, (value, link) in links.items() if value},
        }
        self.entities[lei] = {"": record, "direct-parent": parent, "ultimate-parent": ultimate, "reason": exception}

    def __call__(self, request):
        name, _, *path = [*request.path.strip("/").split("/"), ""]
        if request.path.endswith(self.down):
            return Reply("", 503)
        if name == "companies_house":
            return self._companies_house(path, request.query)
        if name == "gleif":
            return self._gleif(path, request.query)
        if name == "sanctions":
            return self._list(request)
        return Reply({"results": [], "unresponsive_engines": []})

    def _companies_house(self, path, query):
        if path[0] == "search":
            profiles = (company[""] for company in self.companies.values())
            hits = [
                one | {"title": one["company_name"], "snippet": former[0]["name"].rpartition(" ")[0] if former else ""}
                for one in profiles
                for former in [one["previous_company_names"]]
            ]
            return Reply({"total_results": len(hits), "items": hits})
        part = self.companies.get(path[1], {}).get(path[2])
        if not part and path[2] not in ("officers", "charges"):
            return Reply({"errors": []}, 404)
        return Reply({"total_results": len(part), "items": part} if path[2] else part)

    def _gleif(self, path, query):
        if not path[1]:
            number = query.get("filter[entity.registeredAs]")
            records = [one[""] for one in self.entities.values()]
            found = [one for one in records if number in (None, one["attributes"]["entity"]["registeredAs"])]
            return Reply({"meta": {"pagination": {"total": len(found)}}, "data": found})
        if not (entity := self.entities.get(path[1])):
            return Reply({"errors": []}, 404)
        if path[2].endswith("exception"):
            return Reply({"data": {"attributes": {"reason": entity["reason"]}}})
        return Reply({"data": self.entities[entity[path[2]]][""] if path[2] else entity[""]})

    def _list(self, request):
        if not request.path.endswith("SDN.XML"):
            return cases_of("sanctions").searches[0].answer("sanctions", request)
        entries = "".join(
            f"<sdnEntry><uid>{uid}</uid><firstName>{given}</firstName><lastName>{surname}</lastName>"
            "<sdnType>Individual</sdnType><programList><program>CYBER2</program></programList>"
            f"<dateOfBirthList><dateOfBirthItem><dateOfBirth>{born}</dateOfBirth></dateOfBirthItem></dateOfBirthList>"
            "</sdnEntry>"
            for uid, (given, surname, born) in enumerate(self.listed, 990001)
        )
        edition = (
            f"<Publish_Date>{datetime.now(UTC):%m/%d/%Y}</Publish_Date><Record_Count>{len(self.listed)}</Record_Count>"
        )
        namespace = "https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/XML"
        body = f'<sdnList xmlns="{namespace}"><publshInformation>{edition}</publshInformation>{entries}</sdnList>'
        return Reply(body, headers={"Content-Type": "application/xml"})
