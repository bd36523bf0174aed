"""Picks the reader for an Office or OpenDocument file. Each is slow to import."""

import zlib
from zipfile import BadZipFile, ZipFile

from connectors.errors import Unreadable
from connectors.readers.compound import compound_kind
from connectors.readers.document import Aids
from connectors.readers.unsupported import CORRUPT, LOCKED, NOT_UNDERSTOOD, refusal
from connectors.readers.zips import MAX_OFFICE_BYTES, allowance, check_expansion, office_kind, open_zip
from shoeleather.text.document import Document

_MANIFEST = "META-INF/manifest.xml"
# What the libraries let out on a damaged package. lxml's errors are SyntaxErrors.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, SyntaxError, NotImplementedError, RecursionError),
    *(LookupError, ValueError, AttributeError, TypeError, OverflowError),
)


def read_zipped_office(data: bytes, name: str, aids: Aids) -> Document:
    archive = open_zip(data)
    kind = office_kind(archive)
    if "/" in kind:
        raise refusal(kind, name)
    check_expansion(sum(entry.file_size for entry in archive.infolist()), allowance(len(data), MAX_OFFICE_BYTES))
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise Unreadable(LOCKED)
    try:
        if archive.testzip():  # or a part that understates its size would get past the limit
            raise Unreadable(CORRUPT)
        if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
            raise Unreadable(LOCKED)
        return _read_package(data, archive, kind, aids)
    except _DAMAGE as error:
        raise Unreadable(NOT_UNDERSTOOD) from error


def _read_package(data: bytes, archive: ZipFile, kind: str, aids: Aids) -> Document:
    if kind == "docx":
        from connectors.readers.word import read_word

        return read_word(data)
    if kind == "pptx":
        from connectors.readers.slides import read_slides

        return read_slides(data, aids)
    if kind in ("odt", "odp", "odg"):
        from connectors.readers.open_document import read_open_document

        return read_open_document(archive, kind, aids)
    from connectors.readers.sheets import read_sheets

    return read_sheets(data, kind, aids)


def read_compound_office(data: bytes, name: str, aids: Aids) -> Document:
    kind = compound_kind(data)
    if kind == "locked":
        raise Unreadable(LOCKED)
    if kind == "xls":
        from connectors.readers.sheets import read_sheets

        return read_sheets(data, kind, aids)
    if kind in ("doc", "ppt"):
        from connectors.readers.old_office import read_old_office

        return read_old_office(data, "doc" if kind == "doc" else "ppt")
    raise refusal("", name)
