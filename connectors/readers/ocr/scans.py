"""Reads a document's pictures of pages into lines of print, on every core and through a cache."""

import hashlib
import os
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import mean, median

from PIL import Image
from pydantic import BaseModel, ValidationError

from connectors.readers.base import Aids, one_line
from connectors.readers.layout.lines import Line, Sheet, without_line_numbers
from connectors.readers.ocr import preprocessing, tesseract
from connectors.readers.ocr.attempts import GOOD, LEGIBLE, Attempt, Search
from connectors.readers.ocr.tesseract import Installation, OcrFailed, TextLine, Word
from shoeleather.store.files import write_atomically
from shoeleather.text.structure.compose import CJK_CHARACTER

REVISION = 2  # raise it with any change to what a picture reads as: it keys the cache
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="ocr")  # shared by all documents, it bounds memory too
_NO_TESSERACT = "OCR needs Tesseract; install it (apt install tesseract-ocr, or brew install tesseract)"
_CLEAR = 90
_LOST_SHARE = 0.1

ILLEGIBLE = "[illegible]"

_TYPE_SIZE = 1.2  # times the height of a line's tallest word
_ORDINARY_SIZE, _MARGIN = 11, 66  # points
_CELL_GAP, _SPACE = 1.25, 0.6  # times the size of the type
_RULE = re.compile(r"[|¦_—=~]*[|¦_][|¦_—=~]*")  # how a table's rules are read
_GUESSED = 30  # Tesseract's confidence
_AFTER_I = re.compile(
    r"a(?:m|lso)|was|ha(?:ve|d)|d(?:o|id)(?:n.t)?|can(?:not|.t)?|will|[wc]ould|think|kn[oe]w|[a-z]{3,}ed"
)
_MICRO_IN_GREEK = re.compile("\u00b5(?=[ά-ώ\u00b5])|(?<=[Ά-ώ])\u00b5")  # the Greek pack writes the micro sign for mu
_NO_DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")
_SPACE_IN_UNSPACED = re.compile(f"(?<={CJK_CHARACTER}) (?={CJK_CHARACTER})")


@dataclass(frozen=True)
class Scan:
    draw: Callable[[], Image.Image]
    """Gives a grey picture, or raises `OcrFailed`. Called from any thread."""
    is_illustration: bool = False
    """The page has its own typed text, so the picture may well hold none."""


class Reading(BaseModel, frozen=True, extra="forbid"):
    lines: list[Line] = []
    languages: str
    problem: str
    """Why the page was not read or was read poorly, and the remedy. Empty for a good reading or a blank page."""
    clockwise: int = 0
    is_clear: bool = False
    """Read with such confidence that it may overrule a text layer."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def software() -> str:
    version = tesseract.version()
    return f"ocr {REVISION}, tesseract {version}" if version else "no tesseract"


def read_scans(scans: dict[int, Scan], aids: Aids) -> dict[int, Reading]:
    if not scans:
        return {}
    reader = _Reader(aids)
    waiting: Iterator[tuple[int, Scan]] = iter(scans.items())
    running: dict[Future[Reading], int] = {}
    readings: dict[int, Reading] = {}
    try:
        while len(readings) < len(scans):
            aids.checkpoint()
            # Few at a time, so that a long document does not hold up the others.
            for number, scan in islice(waiting, (aids.ocr_threads or CORES + 1) - len(running)):
                running[_POOL.submit(reader.read, scan)] = number
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                readings[running.pop(future)] = future.result()
    finally:
        reader.abandoned.set()
        for future in running:
            future.cancel()
    return readings


def sheet_of(lines: list[Line]) -> Sheet:
    """Scales the lines from pixels to type of an ordinary size, and gives back the margins that were trimmed."""
    scale = _ORDINARY_SIZE / median(line.size for line in lines)
    first = min(line.baseline for line in lines)
    lines = [
        Line(text, block, left * scale, right * scale, (baseline - first) * scale, size * scale)
        for text, block, left, right, baseline, size, *_ in lines
    ]
    last = max(line.baseline for line in lines)
    return Sheet(without_line_numbers(lines), -_MARGIN, last + _MARGIN)


class _Reader:
    def __init__(self, aids: Aids) -> None:
        self.abandoned = threading.Event()
        self._cache = aids.ocr_cache
        self._installed = tesseract.installation()
        self._fixed = [pack for given in aids.ocr_languages for pack in given.split("+")]
        self._latest_languages = ""  # a document's next page is likely to be in the language of its last

    def read(self, scan: Scan) -> Reading:
        try:
            picture = scan.draw()
            if preprocessing.is_blank(picture) or (scan.is_illustration and preprocessing.is_photograph(picture)):
                return Reading(languages="", problem="")
            reading = self._remembered(picture, scan.is_illustration, _usable(self._installed, self._fixed))
        except OcrFailed as failure:
            return Reading(languages="", problem=str(failure))
        if reading.text and not reading.problem:
            self._latest_languages = reading.languages
        return reading

    def _remembered(self, picture: Image.Image, is_illustration: bool, installed: Installation) -> Reading:
        settings = (REVISION, installed, self._fixed, is_illustration)
        entry = _cache_entry(self._cache, picture, settings) if self._cache else None
        if entry and (reading := _load(entry)):
            return reading
        languages = "+".join(self._fixed) or self._latest_languages or tesseract.first_choice(installed.languages)
        search = Search(installed, self._fixed, self.abandoned)
        reading = _judged(search.best(picture, languages, is_illustration), search, is_illustration)
        if entry and not search.failure:
            _store(entry, reading)
        return reading


def _usable(installed: Installation | None, fixed: Sequence[str]) -> Installation:
    if installed is None:
        raise OcrFailed(_NO_TESSERACT)
    for pack in fixed or installed.languages or ["eng"]:
        if pack not in installed.languages:
            present = ", ".join(installed.languages) or "none"
            raise OcrFailed(f"{tesseract.how_to_install(pack)}, or choose among those installed: {present}")
    return installed


def _judged(attempt: Attempt, search: Search, is_illustration: bool) -> Reading:
    """Keeps the lines that are text, and says what is wrong if that is not nearly all of them."""
    legible = [_is_legible(line, attempt.confidence) for line in attempt.lines]
    kept = sum(line.characters for line, is_kept in zip(attempt.lines, legible, strict=True) if is_kept)
    # Stamps, signatures and specks come out as short scraps, and are no loss.
    lost = sum(
        line.characters
        for line, is_kept in zip(attempt.lines, legible, strict=True)
        if not is_kept and line.characters >= 12
    )
    is_noise = kept < lost / 4 or (kept < 12 and (is_illustration or attempt.confidence < GOOD))
    lines = [] if is_noise else _lines_of(attempt.lines, legible)
    if search.failure:
        problem = search.failure
    elif search.missing_pack:
        problem = f"the language seems to need another pack; {tesseract.how_to_install(search.missing_pack)}"
    elif is_illustration and not lines and lost < 100:
        problem = ""
    elif not lines or lost > _LOST_SHARE * kept or attempt.confidence < (GOOD + LEGIBLE) / 2:
        problem = (
            f"Tesseract found {'some of the text illegible' if lines else 'no legible text'}; "
            "for another language install its "
            "pack and name it with --ocr-language, and for handwriting or poor print switch on the vision tier"
        )
    else:
        problem = ""
    return Reading(
        lines=lines,
        languages=attempt.languages,
        problem=problem,
        clockwise=attempt.clockwise,
        is_clear=attempt.confidence >= _CLEAR and not problem,
    )


def _is_legible(line: TextLine, page_confidence: float) -> bool:
    letters = sum(character.isalnum() for word in line.words for character in word.text)
    if page_confidence < LEGIBLE:  # noise is often sure of a short scrap
        return letters >= 6 and line.confidence >= GOOD
    return letters > 0 and line.confidence >= (70 if letters < 4 else 50)


def _cache_entry(folder: Path, picture: Image.Image, settings: object) -> Path:
    digest = hashlib.sha256(repr((picture.size, settings)).encode())
    digest.update(picture.tobytes())
    key = digest.hexdigest()
    return folder / key[:2] / f"{key}.json"


def _load(entry: Path) -> Reading | None:
    try:
        return Reading.model_validate_json(entry.read_bytes())
    except (OSError, ValidationError):
        return None


def _store(entry: Path, reading: Reading) -> None:
    with suppress(OSError):  # a full or read-only cache costs only time
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(entry, reading.model_dump_json(), mode=0o600)


def _lines_of(lines: list[TextLine], legible: list[bool]) -> list[Line]:
    """An illegible line between legible ones leaves a mark, or its neighbours would read as one sentence."""
    kept = [line for line, is_legible in zip(lines, legible, strict=True) if is_legible]
    if not kept:
        return []
    sizes = _sizes(kept)
    pieces = []
    for index, line in enumerate(lines):
        paragraph = line.block * 1000 + line.paragraph
        size = sizes.get(line.block, sizes[kept[0].block])
        if legible[index]:
            pieces += _pieces(line, paragraph, size)
        elif line.characters >= 12 and index and legible[index - 1] and any(legible[index:]):
            left, top, right, bottom = line.box
            pieces.append(Line(ILLEGIBLE, paragraph, left, right, (top + bottom) / 2, size))
    return pieces


def _sizes(lines: list[TextLine]) -> dict[int, float]:
    """One size for each block. Heights vary with the letters, so one near the page's usual size is that size."""
    heights = defaultdict(list)
    for line in lines:
        heights[line.block].append(_TYPE_SIZE * max(word.bottom - word.top for word in line.words))
    usual = max(median(height for block in heights.values() for height in block), 1)
    return {block: usual if median(own) < 1.35 * usual else median(own) for block, own in heights.items()}


def _pieces(line: TextLine, paragraph: int, size: float) -> list[Line]:
    cells: list[list[Word]] = []
    for index, word in enumerate(line.words):
        if word.text == "|" and _is_letter_i(line.words, index, size):
            word = replace(word, text="I")
        if _RULE.fullmatch(word.text):
            continue
        if cells and max(word.left - cells[-1][-1].right, cells[-1][-1].left - word.right) < _CELL_GAP * size:
            cells[-1].append(word)
        else:
            cells.append([word])
    middle = median((word.top + word.bottom) / 2 for word in line.words)
    return [
        Line(text, paragraph, min(word.left for word in cell), max(word.right for word in cell), middle, size)
        for cell in cells
        if (text := _cell_text(cell))
    ]


def _is_letter_i(words: list[Word], index: int, size: float) -> bool:
    """Tesseract reads a sans-serif "I" as a bar, as it does a table's rule."""
    if index + 1 == len(words):
        return False
    before, bar, after = words[index - 1], words[index], words[index + 1]
    is_in_phrase = index > 0 and max(bar.left - before.right, after.left - bar.right) < _SPACE * size
    is_capital = bar.bottom - bar.top < size / _TYPE_SIZE and before.text.isalpha() and after.text[0].isalpha()
    return (is_in_phrase and is_capital) or bool(_AFTER_I.fullmatch(after.text))


def _cell_text(words: list[Word]) -> str:
    text = one_line(" ".join(word.text for word in words)).translate(_NO_DIRECTION_MARKS)
    if mean(word.confidence for word in words) < _GUESSED:
        return ILLEGIBLE if any(map(str.isalnum, text)) else ""
    return _MICRO_IN_GREEK.sub("μ", _SPACE_IN_UNSPACED.sub("", text))
