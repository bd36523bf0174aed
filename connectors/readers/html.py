"""The main text of a web page, and the links in it."""

import re
from contextlib import suppress
from urllib.parse import urldefrag, urljoin, urlsplit

import trafilatura
from lxml.etree import _Element
from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.document import clean, one_line
from connectors.readers.html_furniture import without_furniture
from connectors.readers.html_layout import lay_out
from connectors.readers.html_metadata import Metadata
from connectors.readers.html_parsing import parse
from connectors.readers.titles import choose_title
from shoeleather.text.card import Card
from shoeleather.text.composing import compose
from shoeleather.text.document import Document, Link
from shoeleather.text.plain import plain_blocks

# Trafilatura looks for an article. On a page with less text than this it drops facts or flattens their layout.
_SHORT_PAGE = 1000
_MENU_LINK_SHARE = 0.8


def read_html(markup: str, name: str, base_url: str | None) -> Document:
    try:
        page = parse(markup)
        metadata = Metadata(page)
        body = without_furniture(page)
        parts = [body] if len(lay_out(body)) < _SHORT_PAGE else _main_parts(page, body, base_url)
        text = clean("\n\n".join(map(lay_out, parts)))
    except RecursionError as error:
        raise Unreadable("its markup is nested too deeply") from error
    if not text.strip():
        raise Unreadable("the page has no text; it may need JavaScript")
    titles = [page.findtext("head/title") or "", *(lay_out(heading) for heading in body.iter("h1"))]
    return compose(
        plain_blocks(text),
        card=Card(title=choose_title(titles, text, name), author=metadata.author, date=metadata.published),
        extractor=f"html 1 (trafilatura {trafilatura.__version__})",
        extension="html",
        links=_links(parts, _base(page, base_url or "")),
        language=metadata.language,
    )


def whole_text(markup: str) -> str:
    """All but the menus and banners."""
    return clean(lay_out(without_furniture(parse(markup))))


def _main_parts(page: HtmlElement, body: HtmlElement, url: str | None) -> list[_Element]:
    """The article, then the tables and definition lists that were left out of it: on a registry they are the point."""
    article = trafilatura.bare_extraction(page, url=url, include_comments=False, include_links=True)
    if not isinstance(article, trafilatura.settings.Document) or _is_last_resort(article.body):
        return [body]
    kept = _letters(lay_out(article.body))
    left_out = []
    for record in body.xpath(".//*[self::table or self::dl][not(.//table or ancestor::dl)]"):
        lines = [_letters(line) for line in lay_out(record).splitlines() if line]
        linked = sum(len(_letters(link.text_content())) for link in record.iter("a"))
        missing = sum(len(line) for line in lines if line not in kept)
        total = sum(map(len, lines))
        if missing > total / 2 and linked < total * _MENU_LINK_SHARE:
            left_out.append(record)
    return [article.body, *left_out]


def _is_last_resort(article: _Element) -> bool:
    """Finding no article, trafilatura gives a scrap, or the whole page as one paragraph."""
    return [element.tag for element in article.iterdescendants()] == ["p"] or len(lay_out(article)) < _SHORT_PAGE / 4


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _base(page: HtmlElement, url: str) -> str:
    base = page.find(".//base[@href]")
    with suppress(ValueError):
        return url if base is None else urljoin(url, base.get("href", ""))
    return url


def _links(parts: list[_Element], base: str) -> list[Link]:
    links: dict[str, Link] = {}
    for anchor in (anchor for part in parts for anchor in part.iter("a", "ref")):
        target = anchor.get("href" if anchor.tag == "a" else "target", "").strip()
        text = one_line(lay_out(anchor))
        with suppress(ValueError):  # not a URL
            url = urldefrag(urljoin(base, target)).url
            address = urlsplit(url)
            if text and address.scheme in ("http", "https") and address.hostname and url != urldefrag(base).url:
                links.setdefault(url, Link(text, url))
    return list(links.values())
