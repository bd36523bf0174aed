"""Reads the UN Security Council's consolidated list, in which many elements are present and empty."""

from datetime import date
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

_NAME = ("FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME")
_ADDRESS = ("STREET", "CITY", "STATE_PROVINCE", "ZIP_CODE", "COUNTRY", "NOTE")
_ALIAS_TYPES = {"low": ALIAS + WEAK, "f.k.a.": FORMER_NAME}


def read_un(answer: Answer) -> Download:
    top, parts = xml_parts(answer, "CONSOLIDATED_LIST", {"INDIVIDUAL", "ENTITY"})
    generated = top.get("dateGenerated") or answer.refuse("a dated list")
    frame = Element("CONSOLIDATED_LIST", dateGenerated=generated)
    return Download(date.fromisoformat(generated[:10]), xml_entries(parts, _entry, frame))


def _entry(element: Element) -> Entry | None:
    number, name = text_at(element, "REFERENCE_NUMBER"), joined(*(text_at(element, part) for part in _NAME), by=" ")
    if not (number and name):
        return None
    aliases = dict.fromkeys(texts_at(element, "NAME_ORIGINAL_SCRIPT"), ALIAS)
    for alias in element.iterfind(f"{element.tag}_ALIAS"):
        for written in text_at(alias, "ALIAS_NAME").split(";"):
            aliases.setdefault(written.strip(), _ALIAS_TYPES.get(text_at(alias, "QUALITY").lower(), ALIAS))
    births = [born for one in element.iterfind("INDIVIDUAL_DATE_OF_BIRTH") if (born := _birth(one))]
    births = list(dict.fromkeys(births + texts_at(element, "INDIVIDUAL_ALIAS/DATE_OF_BIRTH")))
    identity = {
        "Born": "; ".join(births),
        "Place of birth": "; ".join(_places(element, "INDIVIDUAL_PLACE_OF_BIRTH")),
        "Nationality": "; ".join(texts_at(element, "NATIONALITY/VALUE")),
        "Position": "; ".join(texts_at(element, "DESIGNATION/VALUE")),
    }
    numbers = [
        {
            text_at(one, "TYPE_OF_DOCUMENT") or "Identifier": joined(
                text_at(one, "NUMBER"), text_at(one, "ISSUING_COUNTRY")
            )
        }
        for one in element.iterfind("INDIVIDUAL_DOCUMENT")
    ]
    regime = text_at(element, "UN_LIST_TYPE")
    return Entry(
        name=name,
        url=f"https://www.un.org/securitycouncil/content/un-sc-consolidated-list#{quote(number)}",
        listing={
            "On the UN sanctions list": number,
            "Regime": regime,
            "Listed": text_at(element, "LISTED_ON")[:10],  # some have a time zone
            "Type": element.tag.capitalize(),
        },
        listed_as=joined(number, regime),
        aliases={alias: label for alias, label in aliases.items() if alias and alias != name},
        details=[identity, *numbers, *({"Address": place} for place in _places(element, f"{element.tag}_ADDRESS"))],
        reasons=text_at(element, "COMMENTS1"),
        births=births,
    )


def _birth(element: Element) -> str:
    years = joined(text_at(element, "FROM_YEAR"), text_at(element, "TO_YEAR"), by=" to ")
    written, note = text_at(element, "DATE")[:10] or text_at(element, "YEAR") or years, text_at(element, "NOTE")
    is_guess = "approx" in f"{text_at(element, 'TYPE_OF_DATE')} {note}".lower()
    return f"circa {written}" if written and is_guess else written or note


def _places(element: Element, tag: str) -> list[str]:
    return [place for one in element.iterfind(tag) if (place := joined(*(text_at(one, part) for part in _ADDRESS)))]
