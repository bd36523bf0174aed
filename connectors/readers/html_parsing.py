"""Markup to a tree, as leniently as a browser."""

import re

import lxml.html
from lxml.etree import ErrorLevels, ParserError
from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.document import clean
from connectors.readers.html_styles import inline_style_sheets


def parse(markup: str) -> HtmlElement:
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
    inline_style_sheets(page)
    return page


def _xml_safe(text: str) -> str:
    return clean(text).replace("\f", " ")
