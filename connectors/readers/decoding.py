"""Turns bytes into text, and says what a file is when they are not text."""

import codecs
import mimetypes
import re
from contextlib import suppress
from pathlib import PurePosixPath

import chardet
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from connectors.errors import Unreadable

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CONTROL_CODE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1f\x7f]")
_WESTERN = "Windows-1252"
_NEARLY_AS_LIKELY = 0.6
_SUPERSETS = {"iso2022_jp": "iso2022_jp_2", "euc_jp": "euc_jis_2004"}  # chardet knows these by no other name
_CODE_PAGES = {
    **{10000: "mac-roman", 20127: "cp1252", 20866: "koi8-r", 21866: "koi8-u", 28591: "cp1252"},
    **{28590 + part: f"iso8859-{part}" for part in range(2, 16)},
    **{50220: "iso2022-jp", 51932: "euc-jp", 51949: "cp949", 54936: "gb18030"},
}

_AS_PDF = "open it in its own program and save it as PDF"
# Each pattern is matched against a media type followed by an extension.
_KINDS = {
    r"^audio/": "a sound recording; add a transcript of it",
    r"^video/": "a video; add a transcript or its subtitles",
    r"rar\b|zstd|lz4|cab\b|\.(iso|dmg|zst)$": "an archive of a kind that is not opened; unpack it and add the files",
    r"sqlite|parquet|\.(db|dbf|mdb|accdb)$": "a database; export its tables as CSV",
    r"executable|x-elf|mach-|java|wasm|android|\.(exe|dll|msi)$": "a program, which has no text to quote; leave it out",
    r"iwork": "an Apple Pages, Numbers or Keynote file; export it as PDF or in Office's format",
    r"xps": f"an XPS document; {_AS_PDF}",
    r"visio|\.vsdx?$": f"a Visio drawing; {_AS_PDF}",
    r"\.pub$": f"a Publisher file; {_AS_PDF}",
    r"\.one$": f"a OneNote notebook; {_AS_PDF}",
    r"wordperfect|\.wpd$": f"a WordPerfect document; {_AS_PDF}",
    r"^image/": "a picture of a kind that is not read; save it as PNG or JPEG",
    r"^font/": "a font, which has no text to quote; leave it out",
}


def decode(data: bytes, content_type: str | None, name: str = "") -> str:
    return data.decode(encoding_of(data, content_type, name), errors="replace")


def encoding_of(data: bytes, content_type: str | None, name: str = "") -> str:
    """Names Unicode; failing that, the encoding that the server or the page declares, or else the likeliest.

    A lone £ is also a letter of other code pages, so only common ones are considered, and a close call goes to
    Windows-1252.
    """
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(data)
    declared = declared and _SUPERSETS.get(declared, declared)
    if declared in (None, "utf-8") and _is_plain_utf8(data):
        return "utf-8"  # chardet would go on to guess the language, which takes a quarter of a small file's time
    try:
        guesses = chardet.detect_all(
            data.replace(b"\x1b[", b"["),  # terminal colours would make a log look binary
            ignore_threshold=True,
            max_bytes=len(data) + 1,
            encoding_era=chardet.EncodingEra.ALL if declared else chardet.EncodingEra.MODERN_WEB,
            include_encodings=[*_UNICODE, declared] if declared else None,
            no_match_encoding=declared or "cp1252",
            prefer_superset=not declared,
        )
    except ValueError as error:
        raise Unreadable(f"it declares the encoding {declared}, which is not supported") from error
    best = guesses[0]
    if best["encoding"] is None and data[:2].isalpha() and not _CONTROL_CODE.search(data):
        return encoding_of(b" " + data, content_type, name)  # "BMW" opens as a bitmap does, and "OTTO" as a font
    if best["encoding"] is None:
        raise refusal(best["mime_type"] or "", name)
    close = [guess["encoding"] for guess in guesses if guess["confidence"] >= _NEARLY_AS_LIKELY * best["confidence"]]
    return _WESTERN if _WESTERN in close else best["encoding"]


def code_page(number: int) -> str:
    """Gives Python's name for a Windows code page, or that of Windows-1252 if it has none."""
    try:
        return codecs.lookup(_CODE_PAGES.get(number, f"cp{number}")).name
    except LookupError:
        return "cp1252"


def refusal(media_type: str, name: str) -> Unreadable:
    """`media_type` is what a library made of the content. Where it made nothing, the file's name serves."""
    suffix = PurePosixPath(name).suffix.lower()
    is_known = media_type not in ("", "application/octet-stream")
    subject = media_type if is_known else mimetypes.guess_type(f"file{suffix}")[0] or ""
    for pattern, kind in _KINDS.items():
        if re.search(pattern, f"{subject} {suffix}"):
            return Unreadable(f"it is {kind}" if is_known else f"its name says that it is {kind}")
    what = f"its type, {media_type}, is not supported" if is_known else "it is not text or a known type of file"
    return Unreadable(f"{what}; {_AS_PDF}")


def _is_plain_utf8(data: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        return not _CONTROL_CODE.search(data) and not data.decode().startswith("\ufeff")
    return False
