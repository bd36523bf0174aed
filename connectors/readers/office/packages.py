"""Opens the two containers that Office uses, the ZIP package and the compound file, and tells what is in them."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn
from zipfile import BadZipFile, ZipFile

from olefile import OleFileIO

from connectors.errors import Unreadable
from connectors.readers.archives import MAX_OFFICE_BYTES, allowance, check_expansion, is_zip, office_kind, open_zip
from connectors.readers.base import CORRUPT, LOCKED, NOT_UNDERSTOOD, File
from connectors.readers.decoding import refusal

_MANIFEST = "META-INF/manifest.xml"
# What the libraries let out on a damaged package. lxml's errors are SyntaxErrors.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, SyntaxError, NotImplementedError, RecursionError),
    *(LookupError, ValueError, AttributeError, TypeError, OverflowError),
)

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


def kind_in(data: bytes) -> str:
    """Gives what `office_kind` or `compound_kind` does, or "" for a file that is neither container."""
    if is_zip(data):
        return office_kind(open_zip(data))
    return compound_kind(data) if data.startswith(COMPOUND_HEADER) else ""


@contextmanager
def open_package(data: bytes) -> Iterator[ZipFile]:
    """Checks a zipped Office file, and reports as damage whatever a library raises while it is open."""
    archive = open_zip(data)
    check_expansion(sum(entry.file_size for entry in archive.infolist()), allowance(len(data), MAX_OFFICE_BYTES))
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise Unreadable(LOCKED)
    try:
        if archive.testzip():  # or a part that understates its size would get past the limit
            raise Unreadable(CORRUPT)
        if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
            raise Unreadable(LOCKED)
        yield archive
    except _DAMAGE as error:
        raise Unreadable(NOT_UNDERSTOOD) from error


def refuse_package(file: File) -> NoReturn:
    """Says what a package or a compound file is that no reader took."""
    kind = kind_in(file.data)
    raise Unreadable(LOCKED) if kind == "locked" else refusal(kind if "/" in kind else "", file.name)
