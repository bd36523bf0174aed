"""Finds the author, site, date and language that a page declares. Nothing is guessed from its text or its URL."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from html import unescape
from typing import Any

from lxml.html import HtmlElement

from connectors.readers.base import one_line

_AUTHOR_TAGS = ("citation_author", "author", "article:author", "dc.creator", "dcterms.creator", "parsely-author", "byl")
_DATE_TAGS = (
    *("article:published_time", "og:article:published_time", "citation_publication_date", "citation_date"),
    *("dcterms.issued", "dc.date.issued", "parsely-pub-date", "pubdate", "publishdate", "publish-date"),
    *("publication_date", "govuk:first-published-at", "dc.date", "dcterms.date", "date"),
)
_LANGUAGE_TAGS = ("content-language", "dc.language", "dcterms.language", "og:locale")
_OWN_TYPES = re.compile(r"Article|Posting|Report|Page|Dataset|Legislation|Review|Recipe")
_MAX_AUTHOR = 300
_EARLIEST_YEAR = 1500  # some systems write 0001-01-01 for no date


class Metadata:
    def __init__(self, page: HtmlElement) -> None:
        self._page = page
        self._tags: dict[str, list[str]] = {}
        for tag in page.iter("meta"):
            for name in filter(None, {tag.get(key, "").lower() for key in ("name", "property", "http-equiv")}):
                self._tags.setdefault(name, []).append(tag.get("content", ""))
        self._nodes = list(_linked_data(page))
        own = [node for node in self._nodes if _OWN_TYPES.search(str(node.get("@type")))]
        self._own = sorted(own, key=lambda node: "Page" in str(node["@type"]))  # the article before its web page

    @property
    def author(self) -> str:
        declared = [list(self._names(node.get("author"))) for node in self._own]
        for names in (*declared, *(self._tags.get(tag, []) for tag in _AUTHOR_TAGS)):
            people = [re.sub(r"(?i)^by\s+", "", one_line(unescape(name))) for name in names]
            if people := [name for name in people if re.search(r"[^\W\d]", name) and not re.search(r"//|^www\.", name)]:
                return "; ".join(dict.fromkeys(people))[:_MAX_AUTHOR]
        return ""

    @property
    def site(self) -> str:
        publishers = (name for node in self._own for name in self._names(node.get("publisher")))
        return one_line(unescape(next(filter(None, (*self._values(("og:site_name",)), *publishers)), "")))[:_MAX_AUTHOR]

    @property
    def published(self) -> str:
        declared = [*(str(node.get("datePublished", "")) for node in self._own), *self._values(_DATE_TAGS)]
        marked = self._page.xpath(".//*[@itemprop='datePublished' or @pubdate]")
        days = {_day(mark.get("content") or mark.get("datetime") or "") for mark in marked} - {""}
        # Several dates in the body belong to a list of other pages, or to comments.
        return next(filter(None, map(_day, declared)), days.pop() if len(days) == 1 else "")

    @property
    def language(self) -> str:
        declared = [self._page.get("lang", ""), self._page.get("xml:lang", ""), *self._values(_LANGUAGE_TAGS)]
        declared += [str(node.get("inLanguage", "")) for node in self._own]
        codes = (re.fullmatch(r"([a-z]{2})(?:[-_][\w-]+)?", value.strip().lower()) for value in declared)
        return next((code[1] for code in codes if code), "")

    @property
    def is_for_subscribers(self) -> bool:
        flags = [node.get("isAccessibleForFree") for node in self._nodes]
        flags += self._page.xpath(".//*[@itemprop='isAccessibleForFree']/@content")
        is_locked = "locked" in self._values(("article:content_tier",))
        return is_locked or any(str(flag).lower().endswith("false") for flag in flags)

    @property
    def word_count(self) -> int:
        """Of the whole article, or 0 if it is not declared."""
        counts = [str(node.get("wordCount")) for node in self._own]
        bodies = [re.sub(r"<[^<>]*>", " ", str(node.get("articleBody", ""))) for node in self._own]
        stated = [int(count) for count in counts if re.fullmatch(r"[0-9]{1,7}", count)]
        return max([*stated, *(len(body.split()) for body in bodies)], default=0)

    @property
    def locked_parts(self) -> list[HtmlElement] | None:
        """The elements that the page says are for subscribers, or None if it names none."""
        parts = [part for node in self._own for part in _listed(node.get("hasPart")) if isinstance(part, dict)]
        selectors = [str(part.get("cssSelector")) for part in parts if "isAccessibleForFree" in part]
        classes = [selector[1:] for selector in selectors if re.fullmatch(r"\.[\w-]+", selector)]
        return [element for name in classes for element in self._page.find_class(name)] if classes else None

    def _values(self, tags: tuple[str, ...]) -> list[str]:
        return [value for tag in tags for value in self._tags.get(tag, [])]

    def _names(self, authors: Any) -> Iterator[str]:
        for author in _listed(authors):
            if isinstance(author, dict):
                same = [node for node in self._nodes if "@id" in author and node.get("@id") == author["@id"]]
                author = next((node["name"] for node in (author, *same) if "name" in node), None)
            yield from (name for name in _listed(author) if isinstance(name, str))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _linked_data(page: HtmlElement) -> Iterator[dict[str, Any]]:
    """Only the outer nodes: those nested deeper describe comments and related pages."""
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            with suppress(ValueError, RecursionError):
                for top in _listed(json.loads(script.text or "", strict=False)):
                    if isinstance(top, dict):
                        nodes = [top, top.get("mainEntity"), *_listed(top.get("@graph"))]
                        yield from (node for node in nodes if isinstance(node, dict))


def _day(value: str) -> str:
    """As the publisher wrote it, in its own time zone. 03/04/2024 could be either of two days, and so is none."""
    with suppress(ValueError, OverflowError):
        if parts := re.match(r"\s*(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?!\d)", value):
            day = date(*(int(part) for part in parts.groups() if part))
        else:
            day = parsedate_to_datetime(value).date()
        if day.year >= _EARLIEST_YEAR and day != date(1970, 1, 1):
            return day.isoformat()
    return ""
