"""Reads a document's pictures of pages, on every core, through the cache."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

from PIL import Image

from connectors.readers import ocr_cache, ocr_engine, ocr_languages, ocr_picture
from connectors.readers.document import Aids
from connectors.readers.ocr_attempts import GOOD, LEGIBLE, Attempt, Search
from connectors.readers.ocr_cache import Reading
from connectors.readers.ocr_engine import Installation, OcrFailed, TextLine
from connectors.readers.ocr_layout import lines_of

REVISION = 2  # raise it with any change to what a picture reads as: it keys the cache
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_POOL = ThreadPoolExecutor(CORES, thread_name_prefix="ocr")  # shared by all documents, it bounds memory too
_NO_TESSERACT = "OCR needs Tesseract; install it (apt install tesseract-ocr, or brew install tesseract)"
_CLEAR = 90
_LOST_SHARE = 0.1


@dataclass(frozen=True)
class Scan:
    draw: Callable[[], Image.Image]
    """Gives a grey picture, or raises `OcrFailed`. Called from any thread."""
    is_illustration: bool = False
    """The page has its own typed text, so the picture may well hold none."""


def software() -> str:
    version = ocr_engine.version()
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


class _Reader:
    def __init__(self, aids: Aids) -> None:
        self.abandoned = threading.Event()
        self._cache = aids.ocr_cache
        self._installed = ocr_engine.installation()
        self._fixed = [pack for given in aids.ocr_languages for pack in given.split("+")]
        self._latest_languages = ""  # a document's next page is likely to be in the language of its last

    def read(self, scan: Scan) -> Reading:
        try:
            picture = scan.draw()
            if ocr_picture.is_blank(picture) or (scan.is_illustration and ocr_picture.is_photograph(picture)):
                return Reading(languages="", problem="")
            reading = self._remembered(picture, scan.is_illustration, _usable(self._installed, self._fixed))
        except OcrFailed as failure:
            return Reading(languages="", problem=str(failure))
        if reading.text and not reading.problem:
            self._latest_languages = reading.languages
        return reading

    def _remembered(self, picture: Image.Image, is_illustration: bool, installed: Installation) -> Reading:
        settings = (REVISION, installed, self._fixed, is_illustration)
        entry = ocr_cache.entry_for(self._cache, picture, settings) if self._cache else None
        if entry and (reading := ocr_cache.load(entry)):
            return reading
        languages = "+".join(self._fixed) or self._latest_languages or ocr_languages.first_choice(installed.languages)
        search = Search(installed, self._fixed, self.abandoned)
        reading = _judged(search.best(picture, languages, is_illustration), search, is_illustration)
        if entry and not search.failure:
            ocr_cache.store(entry, reading)
        return reading


def _usable(installed: Installation | None, fixed: Sequence[str]) -> Installation:
    if installed is None:
        raise OcrFailed(_NO_TESSERACT)
    for pack in fixed or installed.languages or ["eng"]:
        if pack not in installed.languages:
            present = ", ".join(installed.languages) or "none"
            raise OcrFailed(f"{ocr_languages.how_to_install(pack)}, or choose among those installed: {present}")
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
    lines = [] if is_noise else lines_of(attempt.lines, legible)
    if search.failure:
        problem = search.failure
    elif search.missing_pack:
        problem = f"the language seems to need another pack; {ocr_languages.how_to_install(search.missing_pack)}"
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
