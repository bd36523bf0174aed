"""Chooses, among the blocks of a fetched page, those that are not the site's own dressing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

import trafilatura
from lxml.html import HtmlElement

from connectors.readers.html.furniture import MENU_LINK_SHARE, is_aside, names_of
from connectors.readers.html.parts import YEAR, Part
from shoeleather.text.blocks import Kind

CHOOSER = f"trafilatura {trafilatura.__version__}"

# Trafilatura looks for an article. A page with less text than this has none to tell from the rest.
_SHORT_PAGE = 1000
_SURE_LENGTH = 50  # a shorter block may be among the article's words by chance
_HEADLINE_SPACES = 4  # a linked name has fewer
_TEASER_BLOCKS = 5
_TEASER_DEPTH = 5
_SENTENCE_END = re.compile(r"[.!?。][\"”’)\]]?$")
_AMENDMENT = re.compile(
    r"\W*(?:correct(?:ion|ed)|clarification|retract(?:ion|ed)|errat(?:um|a)|editor['’]?s['’]? note|update\b"
    r"|(?:this|an earlier|a previous|the original) (?:\w+ ){0,3}(?:article|story|report|post|release) "
    r"(?:was|has been|\w+ly|said|stated|mis\w+))",
    re.IGNORECASE,
)
_DRESSING = re.compile(
    r"(?:^|[\W_])(?:comments?|commentlist|respond|disqus|related|recommend\w*|popular|trending|teasers?|shar(?:e|ing)\w*"
    r"|social|subscri\w+|newsletter|sign-?up|promo\w*|sponsor\w*|ads?|advert\w*|outbrain|taboola|tags|caption|credit"
    r"|gallery|auth?or|bio|pager|pagination|footer|cookies?|consent|modal|popup|copyright|tools|navigation)(?:$|[\W_])"
)


class _Where(NamedTuple):
    in_core: bool = False  # the element that holds the article's text
    in_scope: bool = False  # the `<article>` or `<main>` around that
    in_aside: bool = False
    in_dressing: bool = False


def article_of(parts: Sequence[Part], page: HtmlElement, url: str, is_dated: bool) -> Sequence[Part]:
    """Trafilatura shows where the article is. What it passed over there is kept, unless it is plainly dressing.

    Unless the page `is_dated` by its markup, the byline is kept too.
    """
    if _length(parts) < _SHORT_PAGE or _is_document(parts, page):
        return parts
    is_found, copies = _found_by_trafilatura(parts, page, url)
    sure = [at for at, part in enumerate(parts) if is_found[at] and len(part.block.text) >= _SURE_LENGTH]
    if _length(parts[at] for at in sure) < _SHORT_PAGE / 4:
        return parts
    places = _places(parts, _holder([parts[at] for at in sure]))
    teasers = _teasers(parts, is_found)
    if _length(parts[at] for at in teasers if places[at].in_scope) > _length(parts[at] for at in sure):
        teasers = set()  # the page is a list of them
    places = [
        where._replace(in_dressing=True) if at in teasers or at in copies else where for at, where in enumerate(places)
    ]
    prose = [part for part, where in zip(parts, places, strict=True) if not where.in_dressing and _is_prose(part)]
    if _length(prose) > 3 * _length(parts[at] for at in sure):  # what was found is only a corner of the page
        places = [where._replace(in_scope=True) for where in places]
    body = [at for at in sure if places[at].in_core]
    first, last = body[0], body[-1]
    while last + 1 < len(parts) and is_found[last + 1] and places[last + 1].in_core:
        last += 1
    title = next((at for at in range(first, -1, -1) if parts[at].block.level == 1), first)

    kept, is_under_heading = [], False
    for at, (part, where) in enumerate(zip(parts, places, strict=True)):
        block = part.block
        is_inside, is_heading = first <= at <= last, block.kind == Kind.HEADING
        if is_heading and at > last:
            is_under_heading = not where.in_dressing
        if (_is_amendment(part) and (where.in_core or not where.in_dressing)) or (at == title and is_heading):
            is_kept = True
        elif where.in_dressing:
            is_kept = is_found[at] and is_inside and not _is_link(part) and part.element.tag != "figcaption"
        elif _is_link(part) and not (is_found[at] and is_inside):
            is_kept = where.in_scope and not where.in_aside and (is_heading or block.is_record)
        elif is_inside or (is_found[at] and len(block.text) >= _SURE_LENGTH):
            is_kept = True
        elif block.is_record or block.kind == Kind.NOTE:
            is_kept = where.in_scope or not where.in_aside
        elif title < at < first and YEAR.search(block.text) and not is_dated:
            is_kept = True
        elif at < first:
            is_kept = where.in_scope and (_is_prose(part) or (where.in_core and (is_heading or is_found[at])))
        else:
            is_listed = (is_under_heading or block.kind == Kind.ITEM) and (where.in_core or not where.in_aside)
            is_kept = where.in_scope and (is_listed or _is_prose(part) or (where.in_core and is_found[at]))
        kept.append(is_kept)
    return _without_empty_sections(parts, kept)


def _length(parts: Iterable[Part]) -> int:
    return sum(len(part.block.text) for part in parts)


def _is_prose(part: Part) -> bool:
    text = part.block.text
    return bool(_SENTENCE_END.search(text[-3:])) and (text.count(" ") > 3 or text[-1] == "。") and not _is_link(part)


def _found_by_trafilatura(parts: Sequence[Part], page: HtmlElement, url: str) -> tuple[list[bool], set[int]]:
    """Also gives the blocks that only repeat the whole article, as pages do for search engines."""
    article = trafilatura.bare_extraction(page, url=url, include_comments=False, fast=True)
    found = _words(article.text or "") if isinstance(article, trafilatura.settings.Document) else []
    pairs, shingles = set(pairwise(found)), _shingles(found)
    answers, copies, seen = [], set(), set[tuple[str, ...]]()
    for at, part in enumerate(parts):
        words = _words(part.block.text)
        own = _shingles(words)
        shared = own & shingles
        if len(own) > 100 and len(shared & seen) > 0.7 * max(len(own), len(seen)) and len(own) > 0.7 * len(shingles):
            copies.add(at)
        seen |= shared
        is_found = 2 * len(shared) > len(own) if own else len(words) > 1 and pairs.issuperset(pairwise(words))
        answers.append(is_found and at not in copies)
    return answers, copies


def _shingles(words: Sequence[str]) -> set[tuple[str, ...]]:
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))


def _places(parts: Sequence[Part], core: HtmlElement) -> list[_Where]:
    around = [core, *core.iterancestors()]
    scope = next(filter(_is_content, around), core)

    @cache
    def where(element: HtmlElement) -> _Where:
        parent = element.getparent()
        outer = _Where() if parent is None else where(parent)
        if element in around:
            return _Where(element is core, outer.in_scope or element is scope)
        is_dressing = element.tag in ("form", "figcaption") or _names_dressing(names_of(element))
        return _Where(*outer[:2], outer.in_aside or is_aside(element), outer.in_dressing or is_dressing)

    return [where(part.element) for part in parts]


def _is_link(part: Part) -> bool:
    return part.linked > MENU_LINK_SHARE * len(part.block.text)


def _teasers(parts: Sequence[Part], is_found: Sequence[bool]) -> set[int]:
    """Finds the boxes that advertise other pages: a linked headline, and a few lines that are not the article's."""
    inside: dict[HtmlElement, list[int]] = {}
    for at, part in enumerate(parts):
        for element in islice(chain([part.element], part.element.iterancestors()), _TEASER_DEPTH):
            inside.setdefault(element, []).append(at)
    teasers: set[int] = set()
    links = {at for at, part in enumerate(parts) if _is_link(part) and part.block.text.count(" ") >= _HEADLINE_SPACES}
    for held in inside.values():
        headlines = links.intersection(held)
        is_small = len(held) <= _TEASER_BLOCKS * len(headlines)
        if is_small and not any(parts[at].block.is_record or is_found[at] for at in held):
            teasers.update(held)
    return teasers


def _is_document(parts: Sequence[Part], page: HtmlElement) -> bool:
    """A filing or a law is served with no site around it."""
    if sum(part.begins_page for part in parts) > 1 or any(name.startswith("xmlns:ix") for name in page.attrib):
        return True
    return all(anchor.get("href", "#").startswith("#") for anchor in page.iter("a")) and page.find(".//script") is None


def _words(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each of their characters counts as a word."""
    return re.findall(r"\w+", re.sub(r"[\u3040-\u9fff]", r" \g<0> ", text).casefold())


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


@lru_cache(maxsize=4096)
def _names_dressing(names: str) -> bool:
    return bool(_DRESSING.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()))


def _is_amendment(part: Part) -> bool:
    holders = (part.element, part.element.getparent())
    names = " ".join(names_of(holder) for holder in holders if holder is not None).lower()
    return not _is_link(part) and bool(_AMENDMENT.match(part.block.text) or "correction" in names)


def _without_empty_sections(parts: Sequence[Part], kept: list[bool]) -> list[Part]:
    """A heading goes with what it heads."""
    for at in reversed(range(len(parts) - 1)):
        if parts[at].block.kind == Kind.HEADING and parts[at].element.tag != "h1":
            if parts[at + 1].block.is_record and kept[at + 1]:
                kept[at] = True
            elif not any(kept[at + 1 : at + 4]):
                kept[at] = False
    return [part for part, is_kept in zip(parts, kept, strict=True) if is_kept]
