"""Settles each page's text among its own layer, Tesseract and a vision model, and says what is missing."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from connectors.errors import Unreadable
from connectors.readers.base import Aids, clean
from connectors.readers.layout.lines import Sheet, in_rows
from connectors.readers.layout.page_blocks import lay_out
from connectors.readers.ocr import preprocessing
from connectors.readers.ocr.scans import Reading, Scan, read_scans, sheet_of
from connectors.readers.ocr.tesseract import OcrFailed
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.marks import UNDER_BLACK_BOX
from shoeleather.text.structure.compose import CJK_CHARACTER, compose
from shoeleather.text.structure.plain_text import plain_blocks

HIDDEN_LAYER = "the file's own OCR layer"

_STAMP_BAND = 0.15  # of a page's height, at its head and foot
_BADLY_REDACTED = (
    "redacted without removing the text, which is marked as hidden under a black box; "
    "it was meant to be withheld, so take advice before you use it."
)
_THIN_LAYER = 200  # characters; the earlier OCR may have missed most of the page
_UNREAD, _PARTLY = "not read", "read only in part, or poorly"

_EDGES = ".,;:!?¿¡\"'“”„‘’«»()[]*†‡•§¶…-–—%$€£#°®™©⁰¹²³⁴⁵⁶⁷⁸⁹"
_ODD = re.compile(
    r"""[_|~^\\<>{}=»«¬¦`■\ufffd\ue000-\uf8ff]  # what OCR makes of specks, and fonts of unknown glyphs
      | [a-z]\d+[a-z] | \d[lIOo]+[,.]?\d | ^[lIO][,.]?\d{2} | \d[,.]\d*[lIO]  # letters for digits, and the reverse
      | ^[a-z]{1,2}[A-Z] | [a-z][A-Z]{2} | [^\W\d][;:!?,‘"$%#*+][^\W\d]
      | ^[b-df-hj-np-tv-xz]{5,}$ | ^\d?[B-DF-HJ-NP-TV-XZ]{5,}$
      | [À-ÿ¡-¿]{4}""",
    re.VERBOSE,
)
_EXEMPT = re.compile(f"://|@|__|{CJK_CHARACTER}")
_UNKNOWN = re.compile(r"\ufffd|[\ue000-\uf8ff]{2,}")
_FIGURE = re.compile(r"\d[\d,.]*\d")


class Layer(Enum):
    """What a page's own text is worth."""

    WHOLE = auto()
    ILLUSTRATED = auto()  # its pictures may hold more
    LACKING = auto()  # there is none, or only a stamp on a scan
    GARBLED = auto()  # typed, but the font may map to the wrong letters
    HIDDEN = auto()  # someone else's OCR
    HIDDEN_POOR = auto()


@dataclass(frozen=True)
class Page:
    sheet: Sheet
    layer: Layer
    scan: Scan | None = None
    read_by: str = ""
    loss: str = ""
    problem: str = ""
    transcription: str = ""
    """A vision model's text, which has no positions."""

    @property
    def text(self) -> str:
        return self.sheet.text + self.transcription


def read_pages(pages: list[Page], aids: Aids) -> list[Page]:
    hidden = [index for index, page in enumerate(pages) if page.layer is Layer.HIDDEN]
    # A layer can look sound and have the wrong digits, so its page with the most of them is checked.
    checked = max(hidden, key=lambda index: sum(map(str.isdigit, pages[index].text)), default=None)
    trusted = {index for index in hidden if index != checked and len(pages[index].text) >= _THIN_LAYER}
    readings = read_scans({i: page.scan for i, page in enumerate(pages) if page.scan and i not in trusted}, aids)
    if checked is not None:
        check = readings.pop(checked)
        mostly_poor = sum(page.layer is Layer.HIDDEN_POOR for page in pages) > len(hidden)
        if mostly_poor or (check.is_clear and _contradicts(check.text, pages[checked].text)):
            readings |= read_scans({i: scan for i in sorted(trusted) if (scan := pages[i].scan)}, aids)
            readings[checked] = check
    return [_settled(page, readings[i], aids) if i in readings else page for i, page in enumerate(pages)]


def assemble(pages: list[Page], *, title: str, extractor: str, extension: str) -> Document:
    laid_out = lay_out([page.sheet for page in pages])
    for number, (page, blocks) in enumerate(zip(pages, laid_out, strict=True), 1):
        blocks += [replace(block, page=number) for block in plain_blocks(page.transcription + "\n\n")]
    shortfalls = _shortfalls(pages)
    if not any(laid_out):
        reasons = " ".join(shortfalls).removesuffix(".")
        raise Unreadable(reasons[:1].lower() + reasons[1:] or "it is blank")
    last = next(blocks for blocks in reversed(laid_out) if blocks)
    last[-1] = replace(last[-1], after="")
    if covered := [number for number, page in enumerate(pages, 1) if UNDER_BLACK_BOX.search(page.text)]:
        shortfalls.append(f"{_subject(covered)} {_BADLY_REDACTED}")
    return compose(
        (block for blocks in laid_out for block in blocks),
        page_count=len(pages),
        card=Card(title=title),
        extractor=extractor,
        extension=extension,
        unread_pages=[number for number, page in enumerate(pages, 1) if page.loss == _UNREAD],
        shortfalls=shortfalls,
        ocr_pages={number: page.read_by for number, page in enumerate(pages, 1) if page.read_by and page.text},
    )


def unread(problem: str) -> Page:
    return Page(Sheet(), Layer.LACKING, loss=_UNREAD, problem=problem)


def oddness(text: str, sample: int | None = None) -> float:
    """The share of words that no writer would have typed, among all or about `sample` of them."""
    tokens = text.split()
    words = [
        word
        for token in tokens[:: len(tokens) // sample + 1 if sample else 1]
        if token != "|" and (word := token.strip(_EDGES)) and not _EXEMPT.search(word)
    ]
    return sum(bool(_ODD.search(word)) for word in words) / max(len(words), 1)


def unknown_share(text: str) -> float:
    """The share of characters that the font does not name. A lone private one is a bullet."""
    unknown = sum(max(len(run) - 1, 1) for run in _UNKNOWN.findall(text))
    return unknown / len("".join(text.split())) if unknown else 0


def _settled(page: Page, reading: Reading, aids: Aids) -> Page:
    if page.layer is Layer.HIDDEN and not (reading.is_clear and _is_as_full(reading.text, page.text)):
        return page
    if page.layer is Layer.GARBLED and reading.text and _share_found(reading.text, page.text) > 0.6:
        return page  # the page really shows codes or formulae
    if reading.problem and (seen := _look(page, reading, aids)):
        return replace(page, sheet=_typed(page), transcription=seen[0], read_by=seen[1])
    if reading.text and (page.layer is not Layer.HIDDEN_POOR or _is_as_full(reading.text, page.text, 0.5)):
        page = replace(page, sheet=_with_scan(_typed(page), reading), read_by=f"Tesseract ({reading.languages})")
        return replace(page, loss=_PARTLY, problem=reading.problem) if reading.problem else page
    if page.layer in (Layer.GARBLED, Layer.HIDDEN_POOR):
        remedy = reading.problem or "OCR did no better"
        return replace(page, loss=_PARTLY, problem=f"the file's own text looks garbled, and was kept: {remedy}")
    if not reading.problem:
        return page
    if page.layer is Layer.ILLUSTRATED:
        return replace(page, loss="read without the text of any pictures", problem=reading.problem)
    return replace(page, loss=_UNREAD, problem=reading.problem)


def _is_as_full(text: str, layer: str, share: float = 0.8) -> bool:
    return sum(map(str.isalnum, text)) >= share * sum(map(str.isalnum, layer))


def _typed(page: Page) -> Sheet:
    """Gives what stays of the page's own text beside a reading of its picture."""
    return page.sheet if page.layer in (Layer.ILLUSTRATED, Layer.LACKING) else Sheet(comments=page.sheet.comments)


def _with_scan(typed: Sheet, reading: Reading) -> Sheet:
    scan = sheet_of(reading.lines)
    band = _STAMP_BAND * (typed.bottom - typed.top)
    if any(typed.top + band < line.baseline < typed.bottom - band for line in typed.lines):
        return replace(typed, insets=[*typed.insets, scan.lines])
    stamps = [" ".join(line.text for line in row) for row in in_rows(typed.lines)]
    return replace(scan, insets=typed.insets, stamps=[*typed.stamps, *stamps], comments=typed.comments)


def _look(page: Page, reading: Reading, aids: Aids) -> tuple[str, str] | None:
    if not (aids.look and page.scan):
        return None
    aids.checkpoint()
    try:
        picture = page.scan.draw()
    except OcrFailed:
        return None
    text, model = aids.look(preprocessing.png_for_vision(preprocessing.turned(picture, reading.clockwise))) or ("", "")
    text = clean(text).strip()
    return (text, f"vision model {model}") if text else None


def _shortfalls(pages: list[Page]) -> list[str]:
    numbers = defaultdict(list)
    for number, page in enumerate(pages, 1):
        if page.loss:
            numbers[page.loss, page.problem].append(number)
    return [f"{_subject(these)} {loss}: {problem}." for (loss, problem), these in numbers.items()]


def _subject(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Pages {listed} were" if len(numbers) > 1 else f"Page {listed} was"


def _share_found(text: str, other: str) -> float:
    """The share of the words of `text` that `other` has too."""
    words, known = _words(text), set(_words(other))
    return sum(word in known for word in words) / max(len(words), 1)


def _contradicts(seen: str, layer: str) -> bool:
    """Whether a clear reading of the page has figures, or many words, that its layer lacks."""
    figures, known = _FIGURE.findall(seen), set(_FIGURE.findall(layer))
    return sum(figure not in known for figure in figures) > 0.03 * len(figures) or _share_found(seen, layer) < 0.95


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
