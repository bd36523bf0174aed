"""Searches for the best reading of one picture. A clean, upright page takes one run of Tesseract."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from PIL import Image

from connectors.readers.ocr import preprocessing, tesseract
from connectors.readers.ocr.tesseract import AUTOMATIC_LAYOUT, ONE_BLOCK, Installation, OcrFailed, TextLine, Word

PAGE_SECONDS = 180.0

# Tesseract's confidence, from 0 to 100. Clean print scores over 90, and text in the wrong script under 55.
GOOD, LEGIBLE = 82, 60
_UPRIGHT = 72  # a page that is upside down never reads this well
_SURE_OF_TURN, _SURE_OF_SCRIPT = 2, 1  # on the detector's own scales
_WORD_HEIGHT = 32  # pixels, as 11-point type has at 300 dpi
_SKIPPED_INK = 0.3
_SAMPLE_LINES = 6


@dataclass(frozen=True)
class Attempt:
    picture: Image.Image
    languages: str
    lines: list[TextLine]
    layout: int
    clockwise: int

    @cached_property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words if any(map(str.isalnum, word.text))]

    @property
    def confidence(self) -> float:
        characters = sum(len(word.text) for word in self.words)
        return sum(word.confidence * len(word.text) for word in self.words) / max(characters, 1)

    @property
    def is_sideways(self) -> bool:
        """Tesseract can read some pages that lie on their side, but its boxes are then useless for layout."""
        long_words = [word for word in self.words if len(word.text) > 3]
        return sum(word.bottom - word.top > word.right - word.left for word in long_words) > len(long_words) / 2

    @property
    def worth(self) -> float:
        """How much was read with confidence. Lengths, unlike counts of letters, compare across scripts."""
        length = sum((word.right - word.left) * (word.confidence / 100) ** 4 for word in self.words)
        return length / sum(self.picture.size)

    def aligned(self, original: Image.Image) -> Image.Image:
        """Trims and turns the original, in its own colours, so that it differs from `picture` only in scale."""
        return preprocessing.straightened(preprocessing.turned(preprocessing.trimmed(original), self.clockwise))


@dataclass
class Search:
    installed: Installation
    fixed_languages: Sequence[str]
    abandoned: threading.Event
    missing_pack: str = ""
    failure: str = ""
    """What ended the search early, after a first reading."""

    def best(self, picture: Image.Image, languages: str, is_illustration: bool) -> Attempt:
        """`is_illustration` says that the page has typed text, so that a picture without words is no loss."""
        self._deadline = time.monotonic() + PAGE_SECONDS
        self._script = ""
        picture = preprocessing.trimmed(picture)
        best = self._read(preprocessing.straightened(picture), languages)
        if is_illustration and len(best.words) < 15 and best.confidence < GOOD:
            return best
        try:
            if best.confidence < _UPRIGHT or best.is_sideways:
                best = self._upright(picture, best)
            if best.confidence < GOOD and not self.fixed_languages:
                best = self._in_other_script(best)
            if best.confidence < GOOD or _skips_ink(best):
                best = self._cleaned(best)
            if not self.fixed_languages:
                best = self._in_its_language(best)
        except OcrFailed as failure:
            self.failure = str(failure)
        return best

    def _read(self, picture: Image.Image, languages: str, layout: int = AUTOMATIC_LAYOUT, turn: int = 0) -> Attempt:
        lines = tesseract.recognise(picture, languages, layout, self._seconds_left())
        return Attempt(picture, languages, lines, layout, turn)

    def _seconds_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0 or self.abandoned.is_set():
            raise OcrFailed("OCR ran out of time")
        return seconds

    def _upright(self, picture: Image.Image, first: Attempt) -> Attempt:
        def read_turned(clockwise: int) -> Attempt:
            upright = preprocessing.straightened(preprocessing.turned(picture, clockwise))
            return self._read(upright, first.languages, turn=clockwise)

        found = None
        if self.installed.detects_orientation:
            found = tesseract.orientation(first.picture, self._seconds_left())
        if found and found.script_confidence >= _SURE_OF_SCRIPT:
            self._script = found.script
        best = first
        if found and found.confidence >= _SURE_OF_TURN:
            if not found.clockwise:
                return first
            second = read_turned(found.clockwise)
            # In the wrong script both readings are noise, and only the detector knows which way is up.
            return second if second.worth > first.worth or first.confidence < LEGIBLE else first
        for clockwise in (90, 270) if first.is_sideways else (180, 90, 270):
            if not first.words or (best.confidence >= LEGIBLE and not best.is_sideways):
                break
            other = read_turned(clockwise)
            if other.worth > 1.5 * best.worth and not other.is_sideways:
                best = other
        return best

    def _in_other_script(self, best: Attempt) -> Attempt:
        """Tries each installed script on a few of the worst lines, since Tesseract often misnames a script."""
        installed = self.installed.languages
        worst = sorted(best.lines, key=lambda line: line.characters * (line.confidence - GOOD))[:_SAMPLE_LINES]
        packs = tesseract.one_pack_per_script(installed, self._script)
        if worst and len(packs) > 1:
            sample = preprocessing.stacked(best.picture, [line.box for line in worst])
            winner = max((self._read(sample, pack, ONE_BLOCK) for pack in packs), key=lambda trial: trial.worth)
            languages = tesseract.with_english(winner.languages, installed)
            if winner.confidence >= LEGIBLE and languages != best.languages:
                best = _better(best, self._read(best.picture, languages, turn=best.clockwise))
        wanted = tesseract.packs_of_script(self._script)
        if best.confidence < LEGIBLE and len(best.words) >= 15 and wanted and not set(wanted) & set(installed):
            self.missing_pack = wanted[0]
        return best

    def _cleaned(self, best: Attempt) -> Attempt:
        picture = best.picture
        heights = [word.bottom - word.top for word in best.words if word.confidence >= LEGIBLE]
        if len(heights) >= 5 and not 0.6 < (factor := _WORD_HEIGHT / max(median(heights), 1)) < 1.6:
            picture = preprocessing.scaled(picture, min(factor, 3))
        picture = preprocessing.cleaned(picture)
        second = self._read(picture, best.languages, turn=best.clockwise)
        best = _better(best, second, margin=1.03)
        if not second.words or (second.confidence >= LEGIBLE and _skips_ink(second)):
            # Layout analysis passes over lone words and figures. Reading without it mixes columns, so it must pay.
            best = _better(best, self._read(picture, best.languages, ONE_BLOCK, best.clockwise), margin=1.2)
        return best

    def _in_its_language(self, best: Attempt) -> Attempt:
        installed = self.installed.languages
        text = " ".join(word.text for word in best.words if word.confidence >= LEGIBLE / 2)
        pack = tesseract.pack_for_text(text, installed) if best.confidence >= LEGIBLE else None
        if pack is None or pack in best.languages.split("+"):
            return best
        if pack not in installed:
            # Lists of names resemble any language, but are read with confidence and show no accents.
            if best.confidence < 92 or not text.isascii():
                self.missing_pack = pack
            return best
        second = self._read(best.picture, tesseract.with_english(pack, installed), best.layout, best.clockwise)
        # The wrong pack drops accents with full confidence, so the right one wins a near tie.
        return _better(best, second, margin=0.93)


def _better(first: Attempt, second: Attempt, margin: float = 1.0) -> Attempt:
    return second if second.worth > margin * first.worth else first


def _skips_ink(attempt: Attempt) -> bool:
    boxes = ((word.left, word.top, word.right, word.bottom) for word in attempt.words)
    return preprocessing.share_of_ink_outside(attempt.picture, boxes) > _SKIPPED_INK
