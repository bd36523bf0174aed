"""Reads a submission as EDGAR serves it: a header, then the filing and its exhibits, each in a `<DOCUMENT>`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from connectors.errors import Unreadable
from connectors.readers.base import File
from connectors.readers.html.reader import EXTRACTOR, html_blocks
from connectors.readers.html.tree import parse
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose
from shoeleather.text.structure.plain_text import plain_blocks

_HTML = re.compile(r"<(?:html|body|div|p|font|td)[\s>]", re.IGNORECASE)
_PLAIN_TAGS = re.compile(r"</?(?:TABLE|CAPTION|S|C|FN|PAGE)>(?:(?<=PAGE>)[ \t]*\d+)?", re.IGNORECASE)
# EDGAR adds these itself, and they say again what the filing says.
_DERIVED = re.compile(r"EX-10[01]\.\w+|XML|JSON|ZIP|EXCEL")


def read_submission(file: File) -> Document:
    header, *documents = file.text.split("<DOCUMENT>")
    blocks, shortfalls = list(_header_blocks(header)), []
    for at, document in enumerate(documents):
        tags, _, body = document.partition("<TEXT>")
        kind, name = _value(tags, "<TYPE>"), _value(tags, "<FILENAME>")
        body = body.rpartition("</TEXT>")[0] or body
        if _DERIVED.fullmatch(kind) and at:
            continue
        if re.match(r"\s*(?:<PDF>\s*)?begin \d{3} ", body):
            if kind != "GRAPHIC":
                shortfalls.append(f"Its attachment {name or kind} was not read; download it from EDGAR and add it.")
            continue
        blocks += [replace(block, place=kind if at else "", after=block.after or "\n\n") for block in _blocks(body)]
    if not blocks:
        raise Unreadable("it is an EDGAR submission with no text")
    return compose(blocks, card=_card(header), extractor=EXTRACTOR, extension="txt", shortfalls=shortfalls)


def _value(text: str, label: str) -> str:
    found = re.search(rf"(?:{label})[ \t]*([^\n<]*)", text)
    return found[1].strip() if found else ""


def _header_blocks(header: str) -> Iterator[Block]:
    fields = re.findall(r"(?m)^[ \t]*<?([A-Z][A-Z \d-]{1,40})[:>][ \t]*(\S.*)$", header[header.find("<") :])
    if lines := [f"{label}: {value.strip()}" for label, value in fields if not label.startswith("SEC-")]:
        yield Block(Kind.FIELDS, "\n".join(lines), role=Role.ENVELOPE)


def _card(header: str) -> Card:
    days = []
    for label in ("FILED AS OF DATE:|<FILING-DATE>", "CONFORMED PERIOD OF REPORT:|<PERIOD>"):
        try:
            days.append(date.fromisoformat(_value(header, label)).isoformat())
        except ValueError:
            days.append("")
    # A report of ownership names the company that it is about as well as who files it.
    filer = re.search(r"(?s)(?:FILER|FILED[ -]BY|REPORTING-OWNER)[:>].*", header)
    issuer = _value(filer[0], "CONFORMED NAME:|<CONFORMED-NAME>") if filer else ""
    kind = _value(header, "CONFORMED SUBMISSION TYPE:|<TYPE>")
    return Card(kind=kind, date=days[0], period=days[1], issuer=re.sub(r"\s*/\w{2,3}/?$", "", issuer))


def _blocks(body: str) -> list[Block]:
    if re.match(r"\s*<XML>", body):
        return _form_fields(body)
    if _HTML.search(body):
        return html_blocks(re.sub(r"</?XBRL>", "", body))
    pages = re.split(r"(?i)(?=<PAGE>)", body)
    return plain_blocks("\f".join(_PLAIN_TAGS.sub(lambda tag: " " * len(tag[0]), page) for page in pages).strip())


def _form_fields(markup: str) -> list[Block]:
    """Gives a line for each value of a form that was filed as XML, under its element's name."""
    blocks = []
    with suppress(Unreadable):
        for element in parse(markup).iter():
            if text := " ".join((element.text or "").split()):
                label = element.getparent().tag if element.tag == "value" else element.tag
                blocks.append(Block(Kind.FIELDS, f"{label}: {text}", after="\n"))
    return blocks
