"""Makes copies of a PDF that have its pages, fonts and layout, and each a text of its own.

A stamp on each page would leave the passages as they were, and their vectors and scores would come from a cache. So in
the pages' content streams, the last letter of "the", "and" and "of" is replaced, by another letter in each copy. They
are spared before a capital or a digit, so that names, defined terms and dates still read. That changes about three
sentences in four. Rows of figures stay the same.

It suits fonts with two-byte codes in TrueType's usual order of glyphs, as the filings of cases/boeing have.
"""

import re

import pymupdf

LETTERS = "bcghlmpsuv"  # common enough to be in every subset of a font, and none makes a common word
GLYPH_OFFSET = 29  # between a character's ASCII code and its glyph

_GLYPHS = re.compile(rb"<(?P<hex>(?:[0-9A-Fa-f]{4})+)>|\x00\\?(?P<byte>.)", re.DOTALL)
_SMALL_WORD = re.compile(r" (?:the|and|of)(?= [a-z])")


def write_copies(file, folder, count):
    """Writes `folder/NUMBER/NAME` for each copy."""
    with pymupdf.open(file) as document:
        streams = {xref: document.xref_stream(xref) for page in document for xref in page.get_contents()}
        places = {xref: _last_letters(stream) for xref, stream in streams.items()}
        for number in range(count):
            glyph = ord(LETTERS[number]) - GLYPH_OFFSET
            for xref, stream in streams.items():
                edited = bytearray(stream)
                for start, end in places[xref]:
                    edited[start:end] = bytes([glyph]) if end - start == 1 else b"%04X" % glyph
                document.update_stream(xref, bytes(edited))
            (folder / str(number)).mkdir(parents=True, exist_ok=True)
            document.save(folder / str(number) / file.name)


def _last_letters(stream):
    """Returns the span of each letter to replace: four hexadecimal digits, or one byte of a literal string."""
    glyphs = []
    for found in _GLYPHS.finditer(stream):
        if found["hex"]:
            glyphs += [(int(stream[at : at + 4], 16), (at, at + 4)) for at in range(*found.span("hex"), 4)]
        else:
            glyphs.append((ord(found["byte"]), found.span("byte")))
    text = "".join(chr(glyph + GLYPH_OFFSET) for glyph, _ in glyphs)
    return [glyphs[word.end() - 1][1] for word in _SMALL_WORD.finditer(text)]
