"""Reads OFAC's list of Specially Designated Nationals, in the XML form, which alone states its date and length."""

from copy import deepcopy
from datetime import UTC, datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element

from connectors.lookup import Answer, joined
from connectors.records.sanctions.entries import (
    ALIAS,
    FORMER_NAME,
    WEAK,
    Download,
    Entry,
    text_at,
    texts_at,
    xml_entries,
    xml_parts,
)

_HEADER = "publshInformation"  # so spelt
_ALIAS_TYPES = {"f.k.a.": FORMER_NAME, "n.k.a.": "Now known as"}
_ADDRESS = ("address1", "address2", "address3", "city", "stateOrProvince", "postalCode", "country")


def read_ofac(answer: Answer) -> Download:
    _, parts = xml_parts(answer, "sdnList", {_HEADER, "sdnEntry"})
    header = deepcopy(next(parts, None))
    if header is None or header.tag != _HEADER:
        answer.refuse("a dated list")
    frame = Element("sdnList")
    frame.append(header)
    return Download(
        dated=datetime.strptime(text_at(header, "Publish_Date"), "%m/%d/%Y").replace(tzinfo=UTC).date(),
        entries=xml_entries(parts, _entry, frame),
        stated_count=int(text_at(header, "Record_Count")),
    )


def ofac_page(number: str) -> str:
    return f"https://sanctionssearch.ofac.treas.gov/Details.aspx?id={quote(number)}"


def _entry(element: Element) -> Entry | None:
    if not (text_at(element, "uid") and text_at(element, "lastName")):
        return None
    births, programs = texts_at(element, "dateOfBirthList/*/dateOfBirth"), _all(element, "programList/program")
    identity = {
        "Born": "; ".join(births),
        "Place of birth": _all(element, "placeOfBirthList/*/placeOfBirth"),
        "Nationality": _all(element, "nationalityList/*/country"),
        "Citizenship": _all(element, "citizenshipList/*/country"),
        "Title": text_at(element, "title"),
        "Flag": text_at(element, "vesselInfo/vesselFlag"),
        "Owner of the vessel": text_at(element, "vesselInfo/vesselOwner"),
    }
    numbers = [
        {
            text_at(one, "idType").rstrip(": -") or "Identifier": joined(
                text_at(one, "idNumber"), text_at(one, "idCountry")
            )
        }
        for one in element.iterfind("idList/id")
    ]
    places = [
        {"Address": joined(*(text_at(one, part) for part in _ADDRESS))}
        for one in element.iterfind("addressList/address")
    ]
    return Entry(
        name=_name(element),
        url=ofac_page(text_at(element, "uid")),
        listing={
            "On the US sanctions list": "OFAC Specially Designated Nationals (SDN)",
            "Programs": programs,
            "Type": text_at(element, "sdnType"),
        },
        listed_as=programs,
        aliases={_name(alias): _alias_type(alias) for alias in element.iterfind("akaList/aka") if _name(alias)},
        details=[identity, *numbers, *places, {"Remarks": text_at(element, "remarks")}],
        births=births,
    )


def _alias_type(alias: Element) -> str:
    label = _ALIAS_TYPES.get(text_at(alias, "type"), ALIAS)
    return label + WEAK if text_at(alias, "category") == "weak" else label


def _name(element: Element) -> str:
    return joined(text_at(element, "firstName"), text_at(element, "lastName"), by=" ")


def _all(element: Element, path: str) -> str:
    return "; ".join(texts_at(element, path))
