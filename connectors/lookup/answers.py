"""Reads a service's answer, and keeps the bytes of each part of it, which become a record's original."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, Self, TypeVar
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException, ElementTree
from pydantic import BaseModel, BeforeValidator, ConfigDict, ModelWrapValidatorHandler, PrivateAttr, model_validator

from connectors.errors import ChangedShape, Unreadable
from connectors.readers.decoding import decode

if TYPE_CHECKING:
    from lxml.html import HtmlElement


def _listed(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


Texts = Annotated[list[str], BeforeValidator(_listed)]
"""A field that may be one string, several or null."""


@dataclass(frozen=True)
class Original:
    content: bytes
    extension: str

    @classmethod
    def of_xml(cls, element: Element) -> Self:
        return cls(tostring(element, encoding="unicode").strip().encode(), "xml")

    @classmethod
    def of_html(cls, element: "HtmlElement") -> Self:
        from lxml import html

        return cls(html.tostring(element, encoding="unicode", with_tail=False).encode(), "html")

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]]) -> Self:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return cls(text.getvalue().encode(), "csv")


class _Object(dict[str, Any]):
    """A JSON object that knows where in the answer it stands."""

    text: str
    span: slice


class Shape(BaseModel):
    """The fields that a connector uses of a JSON object. Give no default to one that tells "none" from "changed"."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)
    _object: _Object | None = PrivateAttr(None)

    @model_validator(mode="wrap")
    @classmethod
    def _remember(cls, value: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        shape = handler(value)
        if isinstance(value, _Object):
            shape._object = value
        return shape

    @property
    def original(self) -> Original:
        """The object as it was sent, with the fields that we do not use."""
        if self._object is None:
            raise ChangedShape("A record was missing from the answer.")
        return Original(self._object.text[self._object.span].encode(errors="surrogateescape"), "json")


ShapeT = TypeVar("ShapeT", bound=BaseModel)


@dataclass(frozen=True)
class Answer:
    """It holds no key."""

    site: str
    status: int
    content: bytes
    content_type: str = ""

    @property
    def text(self) -> str:
        try:
            return decode(self.content, self.content_type or None) if self.content else ""
        except Unreadable:
            raise ChangedShape(f"{self.site} did not answer with text.", status=self.status) from None

    @property
    def original(self) -> Original:
        """For a record that has the whole answer to itself."""
        start = self.content[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
        markup = "html" if "html" in self.content_type else "xml"
        return Original(self.content, {b"{": "json", b"[": "json", b"<": markup}.get(start[:1], "txt"))

    def json(self, shape: type[ShapeT]) -> ShapeT:
        try:
            value = _parse_json(self.content.decode("utf-8-sig", errors="surrogateescape"))
        except (ValueError, RecursionError):
            self.refuse("JSON")
        return shape.model_validate(value)

    def xml(self, root: str) -> Element:
        """`root` is the name that the top element must have, without its namespace: an error page may be XML too."""
        try:
            element = ElementTree.fromstring(self.content)
        except (ParseError, DefusedXmlException):
            self.refuse("XML")
        if element.tag.rpartition("}")[2] != root:
            self.refuse("the XML that we know")
        return element

    def html(self, landmark: str) -> "HtmlElement":
        """`landmark` is an XPath that every page of the expected kind matches, and no error page does."""
        from lxml import html

        source = self.text.encode(errors="replace").strip() or b"<p>"
        page = html.document_fromstring(source, html.HTMLParser(encoding="utf-8"))
        if not page.xpath(landmark):
            self.refuse("the page that we know")
        return page

    def refuse(self, expected: str) -> NoReturn:
        """As blocked if it is a challenge for robots, and otherwise as changed."""
        from connectors.readers.html.obstacles import refuse_challenge

        refuse_challenge(None, self.site, self.text)
        raise ChangedShape(f"{self.site} did not answer with {expected}.", status=self.status) from None


def _parse_json(text: str) -> Any:
    """Only the scanner that is written in Python lets us see where an object begins and ends."""
    decoder: Any = json.JSONDecoder(object_pairs_hook=_Object, strict=False)
    parse_object = decoder.parse_object

    def parse_and_place(start: tuple[str, int], *others: Any) -> tuple[_Object, int]:
        parsed, end = parse_object(start, *others)
        parsed.text, parsed.span = text, slice(start[1] - 1, end)
        return parsed, end

    decoder.parse_object = parse_and_place
    decoder.scan_once = py_make_scanner(decoder)
    return decoder.decode(text)
