"""What each list is read into, and the reading of a large XML or CSV file one entry at a time."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from pydantic import BaseModel

from connectors.errors import ChangedShape
from connectors.lookup import Answer, Original, joined

ALIAS = "Also known as"
FORMER_NAME = "Formerly known as"
WEAK = " (a weak alias, which others may share)"


class Entry(BaseModel):
    name: str
    url: str
    listing: dict[str, str]  # which list, and under what
    listed_as: str  # the same in a few words
    aliases: dict[str, str]  # what the list calls each, by the alias
    details: list[dict[str, str]]
    reasons: str = ""
    births: list[str] = []


Read = tuple[Entry, Original] | str
"""An entry with its bytes, or the plain text of a row that could not be read."""


@dataclass(frozen=True)
class Download:
    dated: date | None
    entries: Iterable[Read]
    stated_count: int = 0


def xml_parts(answer: Answer, root: str, tags: Collection[str]) -> tuple[Element, Iterator[Element]]:
    """The top element, and those with the tags, without namespaces. Each is emptied when the next is asked for."""
    events = ElementTree.iterparse(io.BytesIO(answer.content), ("start", "end"))
    try:
        _, top = next(events)
    except (ParseError, DefusedXmlException):
        answer.refuse("XML")
    if top.tag.rpartition("}")[2] != root:
        answer.refuse("the list that we know")

    def parts() -> Iterator[Element]:
        try:
            for event, element in events:
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]  # a namespace has changed before
                elif element.tag in tags:
                    element.tail = None  # which the parser may or may not have reached
                    yield element
                    element.clear()
        except (ParseError, DefusedXmlException):
            raise _cut_short(answer) from None

    return top, parts()


def xml_entries(parts: Iterable[Element], read: Callable[[Element], Entry | None], frame: Element) -> Iterator[Read]:
    """`frame` says which list it is, and of which date. Each original is the frame with one entry inside."""
    for element in parts:
        if entry := read(element):
            excerpt = Element(frame.tag, frame.attrib)
            excerpt.extend([*frame, element])
            yield entry, Original.of_xml(excerpt)
        else:
            yield joined(
                *element.itertext(), *(value for one in element.iter() for value in one.attrib.values()), by=" "
            )


def text_at(element: Element, path: str) -> str:
    return " ".join(element.findtext(path, "").split())


def texts_at(element: Element, path: str) -> list[str]:
    return [text for one in element.iterfind(path) if (text := " ".join((one.text or "").split()))]


def csv_rows(answer: Answer, needed: set[str], preamble: int = 0) -> tuple[list[list[str]], Iterator[list[str] | str]]:
    """The rows down to the header, and those after it. A row that does not fit the header is given as its text."""
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(answer.content), "utf-8-sig", "replace", newline=""):
            lines.append(line)
            yield line

    reader = csv.reader(remembered(), strict=True)
    try:
        head = [next(reader, []) for _ in range(preamble + 1)]
    except csv.Error:
        answer.refuse("the list that we know")
    if not needed.issubset(head[-1]):
        answer.refuse("the list that we know")

    def rows() -> Iterator[list[str] | str]:
        while True:
            lines.clear()
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                if "end of data" in str(error):  # within quotation marks
                    raise _cut_short(answer) from None
                row = ["?"]
            if len(row) == len(head[-1]):
                yield row
            elif len(row) < len(head[-1]) and not lines[-1].endswith(("\n", "\r")):
                raise _cut_short(answer)
            elif any(row):
                yield "".join(lines)

    return head, (row for row in rows() if any(row))


def _cut_short(answer: Answer) -> ChangedShape:
    return ChangedShape(f"The list from {answer.site} was cut short or damaged.")
