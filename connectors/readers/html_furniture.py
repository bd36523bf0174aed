"""Removes what a page hides, and what it plainly marks as not being its content: menus, banners and adverts."""

import re
from collections.abc import Callable
from copy import deepcopy

from lxml.etree import strip_elements
from lxml.html import HtmlElement

from connectors.readers.html_layout import NEVER_TEXT

_FURNITURE_TAGS = {"nav", "dialog", "noscript"}
_FURNITURE_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar"}
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|page|top|main)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|breadcrumbs?|cookies?|ads?|advert|advertisement|promo|newsletter)"
    r"(?:[-_]?(?:bar|banner|notice|consent|slot|links|container|wrapper))?",
    re.IGNORECASE,
)
_SIDE_NAME = re.compile(r"(?:(?:site|page|main)[-_]?)?(?:sidebar|(footer))(?:[-_]?(?:links|container|wrapper))?", re.I)
_LONGEST_FURNITURE = 1000  # characters, on a page that has little else
_MENU_LINK_SHARE = 0.7
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def without_hidden(page: HtmlElement) -> HtmlElement:
    """Returns a copy of the page."""
    return _without(page, _is_hidden)


def without_furniture(page: HtmlElement, *, keeps_frame: bool = False) -> HtmlElement:
    """Returns a copy of the page. Its frame is the site's header and footer, of which the menus always go."""

    def is_furniture(element: HtmlElement) -> bool:
        return _is_hidden(element) or _is_marked(element) or (not keeps_frame and _is_frame(element))

    page = _without(page, is_furniture)
    sides = {element for element in page.iterdescendants() if is_aside(element) or _is_frame(element)}
    for side in [side for side in sides if sides.isdisjoint(side.iterancestors())]:
        if next(side.iter("main", "h1"), None) is None:
            for menu in [side] if _is_menu(side) else [menu for menu in side.iter("ul") if _is_menu(menu)]:
                menu.drop_tree()
    return page


def is_aside(element: HtmlElement) -> bool:
    is_named = any((side := _SIDE_NAME.fullmatch(name)) and not side[1] for name in names_of(element))
    return is_named or element.tag == "aside" or element.get("role") == "complementary"


def names_of(element: HtmlElement) -> list[str]:
    return f"{element.get('id', '')} {element.get('class', '')}".split()


def _without(page: HtmlElement, is_unwanted: Callable[[HtmlElement], bool]) -> HtmlElement:
    page = deepcopy(page)
    for header in [element for element in page.iter() if element.tag == "ix:header"]:
        header.drop_tree()
    strip_elements(page, *NEVER_TEXT, with_tail=False)
    bulk = max(_unlinked_length(page) / 2, _LONGEST_FURNITURE)
    for element in list(page.iterdescendants()):
        # An unclosed tag, a careless class name or a script's curtain can wrap the content itself.
        if (
            element.tag != "body"
            and is_unwanted(element)
            and next(element.iter("main", "h1"), None) is None
            and _unlinked_length(element) < bulk
        ):
            element.drop_tree()
    return page


def _length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _unlinked_length(element: HtmlElement) -> int:
    return _length(element) - sum(_length(link) for link in element.iter("a") if link.get("href") is not None)


def _is_menu(element: HtmlElement) -> bool:
    unlinked = _unlinked_length(element)
    has_sentence = any(_unlinked_length(paragraph) > 40 for paragraph in element.iter("p"))
    return unlinked < min(_length(element) * (1 - _MENU_LINK_SHARE), _LONGEST_FURNITURE) and not has_sentence


def _is_hidden(element: HtmlElement) -> bool:
    """A closed tab or a folded section is there to be read."""
    if element.get("hidden") is None and not _HIDDEN_STYLE.search(element.get("style", "")):
        return False
    return element.get("hidden") != "until-found" and element.get("role") not in ("tabpanel", "region")


def _is_marked(element: HtmlElement) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    # A policy's section on cookies may well have that name.
    is_named = any(map(_FURNITURE_NAME.fullmatch, names_of(element)))
    return is_named and element.tag not in ("section", "p", "h2", "h3", "h4", "td", "tr")


def _is_frame(element: HtmlElement) -> bool:
    is_frame = (
        element.tag == "footer"
        or (element.tag == "header" and element.find(".//a") is not None)
        or element.get("role") in ("banner", "contentinfo")
        or any((side := _SIDE_NAME.fullmatch(name)) and side[1] for name in names_of(element))
    )
    return is_frame and next(element.iterancestors("article", "main", "blockquote", "table"), None) is None
