"""Runs Tesseract once on a picture, and knows which of its language packs suits a page."""

import os
import re
import shutil
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import pytesseract
from PIL import Image
from py3langid.langid import MODEL_FILE, LanguageIdentifier

AUTOMATIC_LAYOUT, ONE_BLOCK = 3, 6  # Tesseract's page segmentation modes

# By script, as Tesseract names it: pairs of an ISO 639-1 code and a pack, the most used first.
_SCRIPTS = {
    "Latin": "en:eng es:spa fr:fra de:deu pt:por it:ita nl:nld pl:pol tr:tur ro:ron cs:ces sk:slk hu:hun sv:swe da:dan "
    "no:nor nb:nor nn:nor fi:fin et:est lv:lav lt:lit sl:slv hr:hrv bs:bos sq:sqi ca:cat gl:glg eu:eus is:isl "
    "ga:gle cy:cym mt:mlt af:afr sw:swa id:ind ms:msa vi:vie az:aze tl:fil",
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz ky:kir mn:mon",
    "Arabic": "ar:ara fa:fas ur:urd ps:pus",
    "Han": "zh:chi_sim zh:chi_tra",
    "Greek": "el:ell",
    "Japanese": "ja:jpn",
    "Korean": "ko:kor",
    "Hebrew": "he:heb",
    "Devanagari": "hi:hin mr:mar ne:nep",
    "Thai": "th:tha",
    "Bengali": "bn:ben",
    "Tamil": "ta:tam",
    "Telugu": "te:tel",
    "Kannada": "kn:kan",
    "Malayalam": "ml:mal",
    "Armenian": "hy:hye",
    "Georgian": "ka:kat",
    "Ethiopic": "am:amh",
    "Khmer": "km:khm",
    "Myanmar": "my:mya",
}
_PACKS = [(script, *pair.split(":")) for script, pairs in _SCRIPTS.items() for pair in pairs.split()]
_SCRIPT_OF = {pack: script for script, _, pack in _PACKS}
_ALIASES = {"Hangul": "Korean", "Katakana": "Japanese", "Hiragana": "Japanese", "Fraktur": "Latin"}

_ENGLISH = frozenset({"the", "and", "that", "with", "from", "this", "which", "were", "have", "shall", "by", "of"})
_MIN_WORDS = 6
_SURE = 0.6
_MAX_SCRIPTS_TRIED = 5
_IDENTIFYING = threading.Lock()  # so that the model is loaded once


class OcrFailed(Exception):
    """The message completes "Page 3 was not read: "."""


def version() -> str:
    """Empty without a Tesseract that runs."""
    program = shutil.which("tesseract")
    return _version_of(program) if program else ""


@dataclass(frozen=True)
class Installation:
    version: str
    languages: tuple[str, ...]
    detects_orientation: bool


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class TextLine:
    block: int
    paragraph: int
    words: list[Word]

    @property
    def characters(self) -> int:
        return sum(len(word.text) for word in self.words)

    @property
    def confidence(self) -> float:
        return sum(word.confidence * len(word.text) for word in self.words) / self.characters

    @property
    def box(self) -> tuple[int, int, int, int]:
        lefts, tops, rights, bottoms = zip(*((w.left, w.top, w.right, w.bottom) for w in self.words), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)


@dataclass(frozen=True)
class Orientation:
    clockwise: int  # the turn that would set the page upright
    confidence: float
    script: str
    script_confidence: float


def installation() -> Installation | None:
    if not version():
        return None
    packs = pytesseract.get_languages()
    return Installation(version(), tuple(sorted(set(packs) - {"osd", "equ", "snum"})), "osd" in packs)


def recognise(picture: Image.Image, languages: str, layout: int, seconds: float) -> list[TextLine]:
    _keep_to_one_thread()
    try:
        table = pytesseract.image_to_data(_uncompressed(picture), languages, f"--psm {layout}", timeout=seconds)
    except (pytesseract.TesseractError, OSError, UnicodeError) as error:
        raise OcrFailed(f"Tesseract failed; check that it runs with the language {languages}") from error
    except RuntimeError as error:
        raise OcrFailed("OCR ran out of time") from error
    rows = [row for line in table.split("\n")[1:] if len(row := line.split("\t")) == 12 and row[11].strip()]
    return [
        TextLine(int(block), int(paragraph), [_word(row) for row in words])
        for (block, paragraph, _), words in groupby(rows, key=lambda row: row[2:5])
    ]


def orientation(picture: Image.Image, seconds: float) -> Orientation | None:
    """None if the page has too few letters to tell."""
    _keep_to_one_thread()
    try:
        found = pytesseract.image_to_osd(
            _uncompressed(picture),
            config="--dpi 300 -c min_characters_to_try=20",
            output_type=pytesseract.Output.DICT,
            timeout=seconds,
        )
    except (RuntimeError, OSError, UnicodeError):
        return None
    return Orientation(
        found.get("rotate", 0), found.get("orientation_conf", 0), found.get("script", ""), found.get("script_conf", 0)
    )


def first_choice(installed: Sequence[str]) -> str:
    return next((pack for pack in _SCRIPT_OF if pack in installed), installed[0])


def with_english(pack: str, installed: Sequence[str]) -> str:
    """Pages in other scripts hold names and addresses in Latin letters, which their own packs cannot read."""
    return f"{pack}+eng" if _SCRIPT_OF.get(pack) != "Latin" and "eng" in installed else pack


def packs_of_script(script: str) -> list[str]:
    return [pack for pack, its_script in _SCRIPT_OF.items() if its_script == _ALIASES.get(script, script)]


def one_pack_per_script(installed: Sequence[str], likely_script: str) -> list[str]:
    packs: dict[str, str] = {}
    for pack in [*packs_of_script(likely_script), *_SCRIPT_OF]:
        if pack in installed:
            packs.setdefault(_SCRIPT_OF[pack], pack)
    return list(packs.values())[:_MAX_SCRIPTS_TRIED]


def pack_for_text(text: str, installed: Sequence[str]) -> str | None:
    """The pack of the text's language, which may not be installed. None if there is too little to tell."""
    words = re.findall(r"[^\W\d_]{2,}", text.lower())
    if len(words) < _MIN_WORDS:
        return None
    english = [word for word in words if word in _ENGLISH]
    if len(english) > 0.1 * len(words) and set(english) != {"of"}:  # spares most jobs the loading of the model
        return "eng"
    with _IDENTIFYING:
        language, probability = _identifier().classify(" ".join(words)[:3000])
    packs = [pack for _, code, pack in _PACKS if code == language and probability >= _SURE]
    return next((pack for pack in packs if pack in installed), packs[0] if packs else None)


def how_to_install(pack: str) -> str:
    return f"install Tesseract's language pack {pack} (on Debian, tesseract-ocr-{pack.replace('_', '-')})"


@cache
def _version_of(program: str) -> str:
    try:
        return str(pytesseract.get_tesseract_version())
    except (OSError, subprocess.SubprocessError, SystemExit):  # pytesseract exits on a version that it cannot parse
        return ""


def _keep_to_one_thread() -> None:
    """A process for each core is faster than Tesseract's own threads. pytesseract passes on only this environment.

    It is set for each run, because Prefect resets a worker's environment after each task.
    """
    os.environ["OMP_THREAD_LIMIT"] = "1"


def _uncompressed(picture: Image.Image) -> Image.Image:
    picture.format = "PPM"  # or pytesseract spends a tenth of the page's time writing a PNG
    return picture


def _word(row: list[str]) -> Word:
    left, top, width, height = map(int, row[6:10])
    return Word(row[11].strip(), float(row[10]), left, top, left + width, top + height)


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(sorted({code for _, code, _ in _PACKS} & set(identifier.labels)))
    return identifier
