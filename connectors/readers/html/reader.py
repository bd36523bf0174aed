"""Reads a web page, a page that a browser saved or a filing, and finds its headings, margins and links."""

import plistlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml.html import HtmlElement

from connectors.errors import Unreadable
from connectors.readers.base import File, clean, one_line
from connectors.readers.decoding import decode
from connectors.readers.html.furniture import without_furniture, without_hidden
from connectors.readers.html.metadata import Metadata
from connectors.readers.html.parts import LONGEST_HEADING, Part, lay_out, parts_of
from connectors.readers.html.tree import parse
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.captions import with_captions
from shoeleather.text.card import Card
from shoeleather.text.document import Document, Link
from shoeleather.text.structure.compose import compose

EXTRACTOR = "html 2"
_TOO_DEEP = "its markup is nested too deeply"

_MAX_MARGIN_BLOCKS = 4  # on each side of a page break
_LONGEST_MARGIN = 120
_FEWEST_REPEATS = 3
_MAX_HEADING_WORDS = 20
_PAGE_NUMBER = re.compile(
    r"\W{0,2}(?:page\s)?(?:(?:[A-Z]{1,3}\s?[-–]\s?)?\d{1,3}|[ivx]{1,5})(?:\sof\s\d+)?[\s\-–]{0,2}", re.I
)
_TO_CONTENTS = re.compile(r"(?:(?:back|return) to )?(?:the )?(?:table of contents|contents|index(?: to .*)?|top)", re.I)
_DIVISION = re.compile(r"(?P<part>part\s[IVX]{1,4}\b)|item\s\d{1,2}(?:[A-C]|\.\d\d)?\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?:[;,!]|(?<!\b[A-Z])(?<!\bInc|\bLtd|\bINC|\bLTD)(?<!\bCorp)(?<!\bCo)\.)[\"”’)]?$")
_BULLET = re.compile(r"[•·●▪◦■‣]|\((?:\d\d?|[a-z]|[ivx]{1,5})\)")
_NOTE_MARK = re.compile(r"\((?:\d\d?|[a-z])\)\s?\w|[*†‡]")


class _Saved(NamedTuple):
    """What a browser saved along with a page."""

    url: str = ""
    sheets: Sequence[str] = ()
    frames: Sequence[str] = ()


class _Resource(NamedTuple):
    media_type: str
    data: bytes
    charset: str
    url: str

    @property
    def text(self) -> str:
        return clean(decode(self.data, f"{self.media_type}; charset={self.charset}")) if self.data else ""


def read_html(file: File) -> Document:
    return _read_page(file.text, file.base_url, _Saved())


def html_blocks(markup: str, *, marks_quotes: bool = False) -> list[Block]:
    """Gives all that a browser would show. With `marks_quotes`, each line has a "> " for each `<blockquote>`."""
    if not markup.strip():
        return []
    try:
        parts = _structured(parts_of(without_hidden(parse(markup))))
    except RecursionError as error:
        raise Unreadable(_TOO_DEEP) from error
    blocks = with_captions([part.block for part in parts])
    return [_quoted(block, part.quotes) for block, part in zip(blocks, parts, strict=True)] if marks_quotes else blocks


def whole_text(markup: str) -> str:
    """Gives all but the menus and banners."""
    return lay_out(without_furniture(parse(markup)))


def read_saved_page(file: File) -> Document:
    """Reads the page and then its frames. Its style sheets count, as they may strike text out."""

    is_archive = file.data.startswith(b"bplist00")
    resources = _of_web_archive(file.data) if is_archive else _of_mhtml(file.data)
    pages = [resource for resource in resources if "html" in resource.media_type]
    if not pages:
        raise Unreadable("it holds no web page; open it in a browser and save what it shows as PDF")
    sheets = [resource.data.decode("ascii", "ignore") for resource in resources if resource.media_type == "text/css"]
    frames = [frame.text for frame in pages[1:]]
    document = _read_page(pages[0].text, None, _Saved(pages[0].url, sheets, frames))
    return replace(document, extension="webarchive" if is_archive else "mhtml")


def _read_page(markup: str, base_url: str | None, saved: _Saved) -> Document:
    """A page that was fetched from `base_url` loses the site around its content. A file loses only plain furniture."""
    extractor = EXTRACTOR
    try:
        page = parse(markup, saved.sheets)
        metadata = Metadata(page)
        parts: Sequence[Part] = parts_of(without_furniture(page, keeps_frame=not base_url))
        if base_url:
            from connectors.readers.html.article import CHOOSER, article_of  # slow to import

            parts = article_of(parts, page, base_url, is_dated=bool(metadata.published))
            extractor = f"{EXTRACTOR} ({CHOOSER})"
        for frame in filter(str.strip, saved.frames):
            with suppress(Unreadable):  # most are empty
                parts = [*parts, *parts_of(without_furniture(parse(frame)))]
        links = _links(parts, _base(page, base_url or saved.url))
    except RecursionError as error:
        raise Unreadable(_TOO_DEEP) from error
    if not parts:
        raise Unreadable("the page has no text; it may need JavaScript")
    blocks = with_captions([part.block for part in _structured(parts)])
    blocks[-1] = replace(blocks[-1], after="")
    titles = [page.findtext("head/title") or "", *(heading.text_content() for heading in page.iter("h1"))]
    title = next(filter(str.strip, titles), "")
    return compose(
        blocks,
        card=Card(title=title, author=metadata.author, date=metadata.published, issuer=metadata.site),
        extractor=extractor,
        extension="html",
        links=links,
        language=metadata.language,
    )


def _quoted(block: Block, depth: int) -> Block:
    mark = "> " * depth
    slots = tuple(slot._replace(start=slot.start + len(mark), end=slot.end + len(mark)) for slot in block.slots)
    return replace(block, text=mark + block.text.replace("\n", f"\n{mark}"), slots=slots)


def _base(page: HtmlElement, url: str) -> str:
    base = page.find(".//base[@href]")
    with suppress(ValueError):
        return url if base is None else urljoin(url, base.get("href", ""))
    return url


def _links(parts: Sequence[Part], base: str) -> list[Link]:
    links: dict[str, Link] = {}
    for anchor in (anchor for part in parts for anchor in part.anchors):
        target = anchor.get("href", "").strip()
        text = one_line(lay_out(anchor) if len(anchor) else anchor.text or "")
        with suppress(ValueError):  # not a URL
            url = urldefrag(urljoin(base, target)).url
            address = urlsplit(url)
            if text and address.scheme in ("http", "https") and address.hostname and url != urldefrag(base).url:
                links.setdefault(url, Link(text, url))
    return list(links.values())


def _of_mhtml(data: bytes) -> list[_Resource]:
    try:
        message = message_from_bytes(data)
        parts = sorted(message.walk(), key=lambda part: part.get("content-id", "") != message.get_param("start"))
    except RecursionError as error:
        raise Unreadable("its parts are nested too deeply") from error
    return [
        _Resource(part.get_content_type(), body, part.get_content_charset(""), str(part.get("content-location", "")))
        for part in parts
        if part.get_content_maintype() != "image" and isinstance(body := part.get_payload(decode=True), bytes)
    ]


def _of_web_archive(data: bytes) -> list[_Resource]:
    try:
        archive = plistlib.loads(data)
        frames = [frame["WebMainResource"] for frame in archive.get("WebSubframeArchives", [])]
        return list(map(_resource, [archive["WebMainResource"], *frames, *archive.get("WebSubresources", [])]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is a web archive that was cut short or damaged; save the page again") from error


def _resource(entry: dict[str, Any]) -> _Resource:
    kind, charset, url = (str(entry.get(f"WebResource{key}", "")) for key in ("MIMEType", "TextEncodingName", "URL"))
    return _Resource(kind, b"" + entry.get("WebResourceData", b""), charset, url)


def _structured(parts: Sequence[Part]) -> list[Part]:
    """Changes the parts that it is given."""
    _mark_margins(parts)
    _mark_headings(parts)
    _mark_table_notes(parts)
    return _with_lines_joined(parts)


def _mark_margins(parts: Sequence[Part]) -> None:
    breaks = [at for at, part in enumerate(parts) if part.begins_page]
    if not breaks:
        return
    feet = [range(at - 1, max(at - 1 - _MAX_MARGIN_BLOCKS, -1), -1) for at in (*breaks, len(parts))]
    heads = [range(at, min(at + _MAX_MARGIN_BLOCKS, len(parts))) for at in breaks]
    for edges in (feet, heads):
        repeats = Counter(shape for edge in edges for shape in {_shape(parts[at].block) for at in edge})
        for edge in edges:
            for at in edge:
                if not _is_margin(parts, at, repeats[_shape(parts[at].block)]):
                    break
                parts[at].block = Block(Kind.PARAGRAPH, parts[at].block.text, role=Role.MARGIN)


def _shape(block: Block) -> str:
    return re.sub(r"\d+", "0", block.text[: _LONGEST_MARGIN + 1])


def _is_margin(parts: Sequence[Part], at: int, repeats: int) -> bool:
    block = parts[at].block
    is_in_table = block.kind == Kind.ROW and (block.after == "\n" or (at > 0 and parts[at - 1].block.after == "\n"))
    if len(block.text) > _LONGEST_MARGIN or is_in_table:
        return False
    if _PAGE_NUMBER.fullmatch(block.text) or (parts[at].linked and _TO_CONTENTS.fullmatch(block.text)):
        return True
    # What stands in brackets at the top of each page gives the unit of the table below it.
    return repeats >= _FEWEST_REPEATS and not _SENTENCE_END.search(block.text) and block.text[0] != "("


def _mark_headings(parts: Sequence[Part]) -> None:
    """They rank below the headings that have tags, and in a filing below its parts and items."""
    sizes = Counter[float]()
    for part in parts:
        if part.block.kind == Kind.PARAGRAPH:
            sizes[part.look.points] += len(part.block.text)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    ranks = dict(_ranks(parts, usual))
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    deepest = max((part.block.level for part in parts), default=0)
    for at, rank in ranks.items():
        text = parts[at].block.text.replace("\n", " ")
        parts[at].block = replace(parts[at].block, kind=Kind.HEADING, text=text, level=deepest + levels[rank])


def _ranks(parts: Sequence[Part], usual_points: float) -> Iterator[tuple[int, int]]:
    for at, part in enumerate(parts):
        block, look, text = part.block, part.look, part.block.text
        if block.kind == Kind.HEADING and not block.level:
            yield at, 3
        if block.kind != Kind.PARAGRAPH or block.role != Role.BODY or len(text) > LONGEST_HEADING:
            continue
        is_large = look.points > 1.15 * usual_points
        if (division := _DIVISION.match(text)) and (look.bold or look.stressed or is_large or text.isupper()):
            yield at, 0 if division["part"] else 1
            continue
        following = parts[at + 1] if at + 1 < len(parts) else None
        if not following or _SENTENCE_END.search(text[-8:]) or text[0] == "(" or not any(map(str.isalpha, text)):
            continue
        if look.linked and following.element is part.element and not following.look.linked and " " in text:
            yield at, 4  # an entry's title, in a list of links
        elif len(text.split()) > _MAX_HEADING_WORDS or look.linked or text[0].islower() or text[-1] == "%":
            continue
        elif is_large or (look.bold and (look.centred or text.isupper())):
            yield at, 2
        elif look.bold:
            yield at, 4 if look.stressed else 3
        elif look.stressed and not following.look.stressed and len(text.split()) <= _MAX_HEADING_WORDS / 2:
            yield at, 5


def _mark_table_notes(parts: Sequence[Part]) -> None:
    is_below_table = False
    for part in parts:
        block = part.block
        if is_below_table and block.kind in (Kind.PARAGRAPH, Kind.ITEM) and _NOTE_MARK.match(block.text):
            part.block = replace(block, kind=Kind.NOTE)
        elif any(map(str.isalnum, block.text)):
            is_below_table = block.kind == Kind.ROW


def _with_lines_joined(parts: Sequence[Part]) -> list[Part]:
    """Converters and mail programs may give each line, or each page's share of a paragraph, an element of its own."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and _continues(groups[-1][-1], part):
            groups[-1].append(part)
        else:
            groups.append([part])
    for first, *rest in groups:
        if rest:
            first.block = replace(first.block, text=" ".join(part.block.text for part in (first, *rest)))
            first.anchors = [anchor for part in (first, *rest) for anchor in part.anchors]
    return [group[0] for group in groups]


def _continues(head: Part, tail: Part) -> bool:
    first, second = head.block, tail.block
    if _BULLET.fullmatch(first.text):
        return second.kind == Kind.PARAGRAPH and first.role == second.role
    word = second.text.partition(" ")[0].rstrip(",.")
    if not word.isalpha() or not word.islower():
        return False
    return (
        first.kind in (Kind.PARAGRAPH, Kind.ITEM)
        and second.kind == Kind.PARAGRAPH
        and first.role == second.role == Role.BODY
        and head.quotes == tail.quotes
        and head.element.tag == tail.element.tag
        and first.text.count(" ") > 3
        and (first.text[-1].isalnum() or first.text[-1] == ",")
    )
