"""Reads the EU's consolidated list of financial sanctions, which keeps nearly everything in attributes."""

from datetime import date
from urllib.parse import quote
from xml.etree.ElementTree import Element

from connectors.lookup import Answer, joined
from connectors.records.sanctions.entries import ALIAS, WEAK, Download, Entry, text_at, texts_at, xml_entries, xml_parts

_PAGE = "https://data.europa.eu/data/datasets/consolidated-list-of-persons-groups-and-entities-subject-to-eu-financial-sanctions"


def read_eu(answer: Answer) -> Download:
    top, parts = xml_parts(answer, "export", {"sanctionEntity"})
    generated = top.get("generationDate") or answer.refuse("a dated list")
    frame = Element("export", generationDate=generated)
    return Download(date.fromisoformat(generated[:10]), xml_entries(parts, _entry, frame))


def _entry(element: Element) -> Entry | None:
    names: dict[str, str] = {}
    for alias in sorted(element.iterfind("nameAlias"), key=_unlikely_as_main_name):
        if written := _values(alias, "wholeName") or _values(alias, "firstName", "middleName", "lastName", by=" "):
            names.setdefault(written, ALIAS + WEAK if _is_weak(alias) else ALIAS)
    number = element.get("euReferenceNumber") or element.get("logicalId")
    if not (number and names):
        return None
    name, programme = next(iter(names)), _each(element, "regulation", "programme")
    births = list(dict.fromkeys(filter(None, map(_birth, element.iterfind("birthdate")))))
    identity = {
        "Born": "; ".join(births),
        "Place of birth": _each(element, "birthdate", "city", "countryDescription"),
        "Citizenship": _each(element, "citizenship", "countryDescription"),
        "Position": _each(element, "nameAlias", "function"),
    }
    # The act is often an amendment, so its date is not that of the listing.
    act = {
        "Latest legal act": _each(element, "regulation", "numberTitle"),
        "Published at": "; ".join(texts_at(element, "regulation/publicationUrl")),
    }
    numbers = [
        {one.get("identificationTypeDescription") or "Identifier": _values(one, "number", "countryDescription")}
        for one in element.iterfind("identification")
    ]
    places = [
        {"Address": _values(one, "street", "poBox", "city", "zipCode", "region", "countryDescription")}
        for one in element.iterfind("address")
    ]
    return Entry(
        name=name,
        url=f"{_PAGE}#{quote(number)}",
        listing={
            "On the EU sanctions list": number,
            "Programme": programme,
            "Designated": element.get("designationDate", ""),
            "Type": _each(element, "subjectType", "code"),
        },
        listed_as=joined(number, programme),
        aliases={alias: label for alias, label in names.items() if alias != name},
        details=[act, identity, *numbers, *places, {"Remarks": "; ".join(texts_at(element, "remark"))}],
        births=births,
    )


def _is_weak(alias: Element) -> bool:
    return alias.get("strong") == "false" or "low quality" in text_at(alias, "remark").lower()


def _unlikely_as_main_name(alias: Element) -> tuple[bool, bool, bool, int]:
    """None is marked as the main name. The one that was entered first usually is."""
    is_translation = alias.get("nameLanguage", "") not in ("", "EN")
    is_latin = any(letter.isascii() and letter.isalpha() for letter in alias.get("wholeName", ""))
    number = alias.get("logicalId", "")
    return _is_weak(alias), not is_latin, is_translation, int(number) if number.isdecimal() else 0


def _birth(element: Element) -> str:
    years = ""
    if element.get("yearRangeFrom") or element.get("yearRangeTo"):
        years = f"{element.get('yearRangeFrom') or '?'} to {element.get('yearRangeTo') or '?'}"
    written = element.get("birthdate") or element.get("year") or years
    return f"circa {written}" if written and element.get("circa") == "true" else written


def _values(element: Element, *attributes: str, by: str = ", ") -> str:
    values = (element.get(attribute, "").strip() for attribute in attributes)
    return joined(*(value for value in values if value != "UNKNOWN"), by=by)


def _each(element: Element, tag: str, *attributes: str) -> str:
    return joined(*dict.fromkeys(_values(one, *attributes) for one in element.iterfind(tag)), by="; ")
