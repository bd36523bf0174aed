"""Says what a file is when it has no reader, and what the user can do about it."""

import mimetypes
import re
from pathlib import PurePosixPath

from connectors.errors import Unreadable

LOCKED = "it is locked with a password; open it, remove the password and save it"
CORRUPT = "it is cut short or corrupt; get a fresh copy, or open it and save it again"
# A library's failure alone does not show that a file is damaged.
NOT_UNDERSTOOD = "it is damaged, or a rare variant of its format; open it and save it again, or save it as PDF"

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
