"""Reads OFAC's list of Specially Designated Nationals, in the XML form, which alone states its date and length."""

from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from connectors.errors import ChangedShape
from connectors.lookup import Answer, Original, joined
from connectors.records._sanctions_index import Download, Entry

_ALIAS_TYPES = {"f.k.a.": "Formerly known as", "n.k.a.": "Now known as"}
_ADDRESS = ("address1", "address2", "address3", "city", "stateOrProvince", "postalCode", "country")


def read_ofac(answer: Answer) -> Download:
    root = answer.xml("sdnList")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # the namespace has changed before
    header = root.find("publshInformation")  # so spelt
    if header is None:
        answer.refuse("a dated list")

    def with_header(element: Element) -> Original:
        excerpt = Element(root.tag)
        excerpt.extend([header, element])
        return Original.of_xml(excerpt)

    return Download(
        dated=datetime.strptime(_text(header, "Publish_Date"), "%m/%d/%Y").replace(tzinfo=UTC).date(),
        entries=((_entry(element), with_header(element)) for element in root.iterfind("sdnEntry")),
        stated_count=int(_text(header, "Record_Count")),
    )


def _entry(element: Element) -> Entry:
    if not (_text(element, "uid") and _name(element)):
        raise ChangedShape("An entry in OFAC's list had no number or no name.")
    identity = {
        "Born": _all(element, "dateOfBirthList/*/dateOfBirth"),
        "Place of birth": _all(element, "placeOfBirthList/*/placeOfBirth"),
        "Nationality": _all(element, "nationalityList/*/country"),
        "Citizenship": _all(element, "citizenshipList/*/country"),
        "Title": _text(element, "title"),
        "Flag": _text(element, "vesselInfo/vesselFlag"),
        "Owner of the vessel": _text(element, "vesselInfo/vesselOwner"),
    }
    numbers = [
        {_text(one, "idType").rstrip(": -") or "Identifier": joined(_text(one, "idNumber"), _text(one, "idCountry"))}
        for one in element.iterfind("idList/id")
    ]
    places = [
        {"Address": joined(*(_text(one, part) for part in _ADDRESS))} for one in element.iterfind("addressList/address")
    ]
    return Entry(
        name=_name(element),
        url=f"https://sanctionssearch.ofac.treas.gov/Details.aspx?id={_text(element, 'uid')}",
        listing={
            "On the US sanctions list": "OFAC Specially Designated Nationals (SDN)",
            "Programs": _all(element, "programList/program"),
            "Type": _text(element, "sdnType"),
        },
        aliases={_name(alias): _alias_type(alias) for alias in element.iterfind("akaList/aka") if _name(alias)},
        details=[identity, *numbers, *places, {"Remarks": _text(element, "remarks")}],
        births=[one.text.strip() for one in element.iterfind("dateOfBirthList/*/dateOfBirth") if one.text],
    )


def _alias_type(alias: Element) -> str:
    label = _ALIAS_TYPES.get(_text(alias, "type"), "Also known as")
    return f"{label} (a weak alias, which others may share)" if _text(alias, "category") == "weak" else label


def _name(element: Element) -> str:
    return joined(_text(element, "firstName"), _text(element, "lastName"), by=" ")


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _all(element: Element, path: str) -> str:
    return joined(*(one.text for one in element.iterfind(path)), by="; ")
