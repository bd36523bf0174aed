"""Markup to a tree, as leniently as a browser."""

import re
from collections.abc import Sequence

import lxml.html
from lxml.etree import ErrorLevels, ParserError
from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.document import clean
from connectors.readers.html_styles import inline_style_sheets

_HEAD_TAGS = {"title", "meta", "link", "base", "style", "script", "noscript", "template", "xml"}


def parse(markup: str, sheets: Sequence[str] = ()) -> HtmlElement:
    # A parser cannot be shared between threads. Without huge_tree, one large inline image ends the page early.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows a stray closing tag; libxml2 would not.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup.replace("\f", " "), flags=re.IGNORECASE)
    try:
        page = lxml.html.document_fromstring(markup.encode(), parser=parser, ensure_head_body=True)
    except ParserError as error:
        raise Unreadable("the page has no text") from error
    if any(entry.level == ErrorLevels.FATAL for entry in parser.error_log):
        raise Unreadable("its markup is too damaged to read to the end")
    text = str(page.xpath("string()"))
    # References such as &#1; give characters that lxml refuses to move.
    for element in page.iter() if text != _xml_safe(text) else ():
        element.text, element.tail = element.text and _xml_safe(element.text), element.tail and _xml_safe(element.tail)
    _move_content_out_of_head(page)
    inline_style_sheets(page, sheets)
    return page


def _move_content_out_of_head(page: HtmlElement) -> None:
    """Where `<body>` is left out, libxml2 takes the tags that are new in HTML5 for part of the head."""
    strays = [element for element in page.iterfind("head/*") if element.tag not in _HEAD_TAGS]
    if strays and (body := page.find("body")) is not None:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays


def _xml_safe(text: str) -> str:
    return clean(text).replace("\f", " ")
