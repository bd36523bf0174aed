"""Opens the compound files of Office 97 to 2003 and of Outlook, each of which holds named streams."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from olefile import OleFileIO

from connectors.errors import Unreadable
from connectors.readers.unsupported import CORRUPT, NOT_UNDERSTOOD

COMPOUND_HEADER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_KINDS = {
    "EncryptedPackage": "locked",
    "\tDRMContent": "locked",
    "__properties_version1.0": "msg",
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}


@contextmanager
def open_compound(data: bytes) -> Iterator[OleFileIO]:
    try:
        with OleFileIO(io.BytesIO(data)) as file:
            yield file
    except (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error) as error:
        raise Unreadable(CORRUPT) from error


def read_stream(file: OleFileIO, path: list[str]) -> bytes:
    content: bytes = file.openstream(path).read()
    if len(content) < file.get_size(path):
        raise Unreadable(CORRUPT)
    return content


def compound_kind(data: bytes) -> str:
    """Gives the file's usual extension, "locked", or "" for one of another program."""
    with open_compound(data) as file:
        kind = next((kind for stream, kind in _KINDS.items() if file.exists(stream)), "")
        if not kind and file.parsing_issues:
            raise Unreadable(CORRUPT)
        return kind


@contextmanager
def rust_errors() -> Iterator[None]:
    """A library written in Rust may panic on a damaged file, and that error has no module to import it from."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise Unreadable(NOT_UNDERSTOOD) from error
