"""Turns Tesseract's words into lines like those of a typed page, so that both get the same layout."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import mean, median

from connectors.readers.document import one_line
from connectors.readers.ocr_engine import TextLine, Word
from connectors.readers.pdf_lines import Line, Sheet, without_line_numbers
from shoeleather.text.breaks import UNSPACED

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
_SPACE_IN_UNSPACED = re.compile(f"(?<={UNSPACED}) (?={UNSPACED})")


def lines_of(lines: list[TextLine], legible: list[bool]) -> list[Line]:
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
