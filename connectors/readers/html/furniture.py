"""Removes what a page hides, and what it plainly marks as not being its content: menus, banners and adverts."""

import re
from collections.abc import Iterable
from copy import deepcopy
from functools import lru_cache

from lxml.etree import strip_elements
from lxml.html import HtmlElement

from connectors.readers.html.parts import NEVER_TEXT, ink

_FURNITURE_TAGS = {"nav", "dialog", "noscript"}
_FURNITURE_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar"}
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|page|top|main)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|breadcrumbs?|cookies?|ads?|advert|advertisement|promo|newsletter)"
    r"(?:[-_]?(?:bar|banner|notice|consent|slot|links|container|wrapper))?",
    re.IGNORECASE,
)
_SIDE_NAME = re.compile(r"(?:(?:site|page|main)[-_]?)?(sidebar|footer)(?:[-_]?(?:links|container|wrapper))?", re.I)
_LONGEST_FURNITURE = 1000  # characters, on a page that has little else
MENU_LINK_SHARE = 0.7
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def without_hidden(page: HtmlElement) -> HtmlElement:
    """Returns a copy of the page."""
    page = _shown_copy(page)
    _drop(page, filter(_is_hidden, page.xpath(".//*[@hidden or @style]")))
    return page


def without_furniture(page: HtmlElement, *, keeps_frame: bool = False) -> HtmlElement:
    """Returns a copy of the page. Its frame is the site's header and footer, of which the menus always go."""
    page = _shown_copy(page)
    unwanted, sides = [], []
    for element in page.iterdescendants():
        zone = _zone(element)
        if zone == "furniture" or (zone == "frame" and not keeps_frame) or _is_hidden(element):
            unwanted.append(element)
        elif zone:
            sides.append(element)
    _drop(page, unwanted)
    known = set(sides)
    for side in [side for side in sides if known.isdisjoint(side.iterancestors())]:
        if next(side.iter("main", "h1"), None) is None:
            for menu in [side] if _is_menu(side) else [menu for menu in side.iter("ul") if _is_menu(menu)]:
                menu.drop_tree()
    return page


def is_aside(element: HtmlElement) -> bool:
    return _zone(element) == "aside"


def names_of(element: HtmlElement) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"


def _shown_copy(page: HtmlElement) -> HtmlElement:
    page = deepcopy(page)
    strip_elements(page, *NEVER_TEXT, with_tail=False)
    return page


def _drop(page: HtmlElement, elements: Iterable[HtmlElement]) -> None:
    bulk = max(_unlinked_length(page) / 2, _LONGEST_FURNITURE)
    for element in elements:
        # An unclosed tag, a careless class name or a script's curtain can wrap the content itself.
        is_content = element.tag == "body" or next(element.iter("main", "h1"), None) is not None
        if not is_content and (_length(element) < bulk or _unlinked_length(element) < bulk):
            element.drop_tree()


def _length(element: HtmlElement) -> int:
    return ink(element.text_content())


def _unlinked_length(element: HtmlElement) -> int:
    return _length(element) - sum(_length(link) for link in element.iter("a") if link.get("href") is not None)


def _is_menu(element: HtmlElement) -> bool:
    unlinked = _unlinked_length(element)
    has_sentence = any(_unlinked_length(paragraph) > 40 for paragraph in element.iter("p"))
    return unlinked < min(_length(element) * (1 - MENU_LINK_SHARE), _LONGEST_FURNITURE) and not has_sentence


def _is_hidden(element: HtmlElement) -> bool:
    """A closed tab or a folded section is there to be read."""
    if element.get("hidden") is None and not _HIDDEN_STYLE.search(element.get("style", "")):
        return False
    return element.get("hidden") != "until-found" and element.get("role") not in ("tabpanel", "region")


def _zone(element: HtmlElement) -> str:
    """Gives "furniture", "frame" or "aside" if the element is marked as one."""
    zone = _marked_zone(element.tag, element.get("role", ""), names_of(element))
    if zone != "frame":
        return zone
    is_inside = next(element.iterancestors("article", "main", "blockquote", "table"), None) is not None
    return "" if is_inside or (element.tag == "header" and element.find(".//a") is None) else zone


@lru_cache(maxsize=4096)
def _marked_zone(tag: str, role: str, names: str) -> str:
    if tag in _FURNITURE_TAGS or role in _FURNITURE_ROLES:
        return "furniture"
    # A policy's section on cookies may well have that name.
    if tag not in ("section", "h2", "h3", "h4") and any(map(_FURNITURE_NAME.fullmatch, names.split())):
        return "furniture"
    sides = [side[1].lower() for name in names.split() if (side := _SIDE_NAME.fullmatch(name))]
    if tag in ("header", "footer") or role in ("banner", "contentinfo") or "footer" in sides:
        return "frame"
    return "aside" if tag == "aside" or role == "complementary" or sides else ""
