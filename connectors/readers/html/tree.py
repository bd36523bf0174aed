"""Parses markup as leniently as a browser, and works out how each element looks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import lxml.html
from lxml.etree import ElementDefaultClassLookup, ErrorLevels, ParserError
from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.base import clean

# lxml.html would call Python for each element that is touched, only to give forms their own classes.
_ONE_CLASS = ElementDefaultClassLookup(element=HtmlElement)
_HEAD_TAGS = {"title", "meta", "link", "base", "style", "script", "noscript", "template", "xml"}

_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header"),
    *("hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_TAG_STYLES = {
    **dict.fromkeys(("b", "strong"), "font-weight:bold"),
    **dict.fromkeys(("i", "em"), "font-style:italic"),
    **dict.fromkeys(("del", "s", "strike"), "text-decoration:line-through"),
    "u": "text-decoration:underline",
    "sup": "vertical-align:super",
    "center": "text-align:center",
}
_SELECTOR = re.compile(r"([a-z][a-z0-9]*)?([.#][\w-]+)?", re.IGNORECASE)
_TELLING = re.compile(r"text-decoration|vertical-align|font-weight|font-style|break-|position|list-style")
_UNSAFE = re.compile(r"[^ -~]")  # lxml refuses control characters
_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,6})(pt|px|em|rem|%)?")
_SIDES = ("left", "right")
_USUAL_POINTS = 12.0


class Look(NamedTuple):
    """What text inherits from the elements around it."""

    bold: bool = False
    stressed: bool = False  # italic or underlined
    struck: bool = False
    raised: bool = False
    centred: bool = False
    linked: bool = False
    points: float = _USUAL_POINTS


class Box(NamedTuple):
    """How an element stands among its neighbours."""

    is_block: bool
    is_spaced: bool
    breaks_before: bool
    breaks_after: bool


def parse(markup: str, sheets: Sequence[str] = ()) -> HtmlElement:
    # A parser cannot be shared between threads. Without huge_tree, one large inline image ends the page early.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    parser.set_element_class_lookup(_ONE_CLASS)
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
    _inline_style_sheets(page, sheets)
    return page


def style_of(element: HtmlElement, outer: Look) -> tuple[Look, Box]:
    tag, style = element.tag, element.get("style", "")
    if element.get("align", "").lower() == "center" and tag != "table":
        style = f"text-align:center;{style}"
    if tag == "a" and element.get("href") is not None:
        outer = outer._replace(linked=True)
    return _computed(tag, style, outer)


def _move_content_out_of_head(page: HtmlElement) -> None:
    """Where `<body>` is left out, libxml2 takes the tags that are new in HTML5 for part of the head."""
    strays = [element for element in page.iterfind("head/*") if element.tag not in _HEAD_TAGS]
    if strays and (body := page.find("body")) is not None:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays


def _xml_safe(text: str) -> str:
    return clean(text).replace("\f", " ")


def _inline_style_sheets(page: HtmlElement, linked: Sequence[str] = ()) -> None:
    """Copies the page's rules for a tag, a class or an id into the `style` of the elements that they name."""
    rules: dict[str, dict[str, str]] = {}
    embedded = [sheet.text or "" for sheet in page.iter("style") if sheet.get("media", "").strip() != "print"]
    for sheet in (*linked, *embedded):
        for selector, style in _simple_rules(sheet):
            rules.setdefault(selector, {}).update(_declarations(style))
    # What a sheet hides, a click often shows.
    styles = {
        selector: "".join(f"{name}:{value};" for name, value in rule.items() if value != "none" or name != "display")
        for selector, rule in rules.items()
    }

    @cache
    def style_for(tag: str, classes: str, key: str) -> str:
        dotted = [f".{name}" for name in classes.split()]
        selectors = (tag, *dotted, *(tag + name for name in dotted), f"#{key}", f"{tag}#{key}")
        return "".join(styles.get(selector, "") for selector in selectors)

    for element in page.iter() if styles else ():
        if style := style_for(element.tag, element.get("class", ""), element.get("id", "")):
            element.set("style", _UNSAFE.sub(" ", style + element.get("style", "")))


def _simple_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Rules inside `@media` and the like are left out, as they may not apply."""
    depth, selectors, before = 0, "", ""
    for token in re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet)):
        if token == "{":
            depth, selectors = depth + 1, before.rpartition(";")[2]
        elif token == "}":
            if depth == 1 and _TELLING.search(before.lower()):
                found = (_SELECTOR.fullmatch(selector.strip()) for selector in selectors.split(","))
                yield from (((one[1] or "").lower() + (one[2] or ""), before) for one in found if one and one[0])
            depth = max(depth - 1, 0)
        before = token


def _declarations(style: str) -> dict[str, str]:
    pairs = (rule.partition(":") for rule in style.lower().replace("!important", "").split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


@lru_cache(maxsize=4096)
def _computed(tag: str, style: str, outer: Look) -> tuple[Look, Box]:
    rules = _declarations(f"{_TAG_STYLES.get(tag, '')};{style}")
    display = rules.get("display", "")
    is_block = display in ("block", "flex", "grid", "list-item") or (
        tag in _BLOCK_TAGS and not (tag == "div" and display.startswith("inline"))
    )
    font = rules.get("font", "")
    weight = rules.get("font-weight") or ("bold" if "bold" in font else "")
    decoration = rules.get("text-decoration", "") + rules.get("text-decoration-line", "")
    points = _points(rules.get("font-size") or font, outer.points)
    look = Look(
        bold=weight.startswith(("bold", "6", "7", "8", "9")) if weight and weight != "inherit" else outer.bold,
        stressed=outer.stressed or "italic" in rules.get("font-style", font) or "underline" in decoration,
        struck=outer.struck or "line-through" in decoration,
        raised=not is_block and (outer.raised or tag == "sup" or _is_raised(rules, points < outer.points)),
        centred=rules["text-align"] == "center" if "text-align" in rules else outer.centred,
        linked=outer.linked,
        points=points,
    )
    has_gap = any(_length(rules.get(f"{gap}-{side}", "")) >= 2 for gap in ("padding", "margin") for side in _SIDES)
    is_spaced = has_gap or display == "table-cell" or (display == "inline-block" and "width" in rules)
    before, after = (
        rules.get(f"page-break-{side}") == "always" or rules.get(f"break-{side}") == "page"
        for side in ("before", "after")
    )
    return look, Box(is_block, is_spaced and not look.raised, before, after)


def _is_raised(rules: dict[str, str], is_smaller: bool) -> bool:
    align = rules.get("vertical-align", "")
    if align == "super":
        return True
    is_shifted = rules.get("position") == "relative" and (
        _length(rules.get("top", "")) < 0 or _length(rules.get("bottom", "")) > 0
    )
    return is_smaller and (is_shifted or align in ("top", "text-top") or _length(align) > 0)


def _length(value: str) -> float:
    found = _LENGTH.match(value)
    return float(found[1]) if found else 0


def _points(size: str, outer: float) -> float:
    if "small" in size:
        return outer * 0.8
    found = next((found for found in _LENGTH.finditer(size) if found[2]), None)
    if not found:
        return outer
    return float(found[1]) * {"pt": 1, "px": 0.75, "em": outer, "rem": _USUAL_POINTS, "%": outer / 100}[found[2]]
