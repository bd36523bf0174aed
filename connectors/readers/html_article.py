"""Chooses, among the blocks of a fetched page, those that are not the site's own dressing."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import trafilatura
from lxml.html import HtmlElement

from connectors.readers.html_furniture import is_aside, names_of
from connectors.readers.html_layout import Part
from shoeleather.text.blocks import Kind

CHOOSER = f"trafilatura {trafilatura.__version__}"

# Trafilatura looks for an article. A page with less text than this has none to tell from the rest.
_SHORT_PAGE = 1000
_MENU_LINK_SHARE = 0.7
_SHINGLE = 4
_SURE_WORDS = 8
_AMENDMENT = re.compile(
    r"\W*(?:correct(?:ion|ed)|clarification|retract(?:ion|ed)|errat(?:um|a)|editor['’]?s['’]? note|update\b"
    r"|(?:this|an earlier|a previous|the original) (?:\w+ ){0,3}(?:article|story|report|post|release) "
    r"(?:was|has been|\w+ly|said|stated|mis\w+))",
    re.IGNORECASE,
)
_DRESSING = re.compile(
    r"(?:^|[\W_])(?:comments?|commentlist|respond|disqus|related|recommend\w*|popular|trending|teasers?|shar(?:e|ing)\w*"
    r"|social|subscri\w+|newsletter|sign-?up|promo\w*|sponsor\w*|ads?|advert\w*|outbrain|taboola|tags|caption|credit"
    r"|gallery|author|bio|widget|pager|pagination|footer|cookies?|consent|modal|popup)(?:$|[\W_])"
)


def article_of(parts: Sequence[Part], page: HtmlElement, url: str) -> Sequence[Part]:
    """Trafilatura shows where the article is. What it passed over there is kept, unless it is plainly dressing."""
    total = sum(len(part.block.text) for part in parts)
    if total < _SHORT_PAGE or _is_document(parts, page):
        return parts
    found = _words(trafilatura.extract(page, url=url, include_comments=False) or "")
    shingles = {tuple(found[at : at + size]) for size in range(1, _SHINGLE + 1) for at in range(len(found))}
    words = [_words(part.block.text) for part in parts]
    is_found = [_is_among(some, shingles) for some in words]
    sure = [at for at, some in enumerate(words) if is_found[at] and len(some) >= _SURE_WORDS]
    if sum(len(parts[at].block.text) for at in sure) < _SHORT_PAGE / 4:
        return parts
    core = _holder([parts[at] for at in sure])
    scope = next((outer for outer in (core, *core.iterancestors()) if _is_content(outer)), core)
    own = {core, *core.iterancestors()}

    @cache
    def where(element: HtmlElement) -> tuple[bool, bool, bool]:
        """Says whether it is in the core, in the content around that, and in something named as dressing."""
        parent = element.getparent()
        in_core, in_scope, is_dressing = (False, False, False) if parent is None else where(parent)
        is_dressing = is_dressing or (element not in own and _is_dressing(element))
        return in_core or element is core, in_scope or element is scope, is_dressing

    kept = []
    for at, part in enumerate(parts):
        block = part.block
        in_core, in_scope, is_dressing = where(part.element)
        is_link = part.linked > _MENU_LINK_SHARE * len(block.text)
        is_article = is_found[at] and (len(words[at]) >= _SURE_WORDS or (in_core and sure[0] < at < sure[-1]))
        if is_article or (_is_amendment(part) and not is_link):
            kept.append(not is_dressing or in_core)
        elif is_dressing or (is_link and not (in_scope and block.kind in (Kind.HEADING, Kind.ROW))):
            kept.append(False)
        else:
            kept.append(in_scope or (block.is_record and not _in_aside(part.element)))
    return _without_empty_sections(parts, kept)


def _is_document(parts: Sequence[Part], page: HtmlElement) -> bool:
    """A filing or a law is served with no site around it."""
    if sum(part.begins_page for part in parts) > 1 or any(name.startswith("xmlns:ix") for name in page.attrib):
        return True
    return all(anchor.get("href", "#").startswith("#") for anchor in page.iter("a")) and page.find(".//script") is None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _is_among(words: Sequence[str], shingles: set[tuple[str, ...]]) -> bool:
    own = [tuple(words[at : at + _SHINGLE]) for at in range(max(1, len(words) - _SHINGLE + 1))]
    return 2 * sum(shingle in shingles for shingle in own) > len(own)


def _holder(parts: Sequence[Part]) -> HtmlElement:
    """Finds the smallest element that holds nearly all of the text."""
    held = Counter[HtmlElement]()
    for part in parts:
        for element in (part.element, *part.element.iterancestors()):
            held[element] += len(part.block.text)
    most = 0.85 * max(held.values())
    return max((element for element in held if held[element] >= most), key=lambda one: len(list(one.iterancestors())))


def _is_content(element: HtmlElement) -> bool:
    return element.tag in ("article", "main") or element.get("role") == "main"


def _is_dressing(element: HtmlElement) -> bool:
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", " ".join(names_of(element))).lower()
    return element.tag in ("form", "figcaption") or bool(_DRESSING.search(names))


def _in_aside(element: HtmlElement) -> bool:
    return any(map(is_aside, (element, *element.iterancestors())))


def _is_amendment(part: Part) -> bool:
    holders = (part.element, part.element.getparent())
    names = " ".join(name for holder in holders if holder is not None for name in names_of(holder))
    return bool(_AMENDMENT.match(part.block.text) or re.search(r"correction|retraction", names, re.IGNORECASE))


def _without_empty_sections(parts: Sequence[Part], kept: list[bool]) -> list[Part]:
    """A heading goes with what it heads."""
    for at in reversed(range(len(parts) - 1)):
        if parts[at].block.kind == Kind.HEADING and parts[at].element.tag != "h1":
            if parts[at + 1].block.is_record and kept[at + 1]:
                kept[at] = True
            elif not any(kept[at + 1 : at + 4]):
                kept[at] = False
    return [part for part, is_kept in zip(parts, kept, strict=True) if is_kept]
