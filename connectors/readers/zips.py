"""Opens ZIP files, Office files among them, and refuses those that would expand beyond reason."""

import io
import lzma
import zlib
from contextlib import suppress
from zipfile import BadZipFile, ZipFile, ZipInfo

from connectors.errors import Unreadable

MAX_EXPANDED_BYTES = 20_000_000_000
MAX_OFFICE_BYTES = 2_000_000_000
MAX_RATIO = 200
# A small file of repeated rows can honestly pass the ratio.
ALWAYS_ALLOWED_BYTES = 100_000_000

CUT_SHORT = "it is cut short or corrupt; get a fresh copy"

_DAMAGE = (BadZipFile, EOFError, OSError, ValueError, OverflowError, zlib.error, lzma.LZMAError)
_IWORK = "application/vnd.apple.iwork"
_OFFICE_PARTS = {
    "word/document.xml": "docx",
    "word/document2.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
    "ppt/presentation.xml": "pptx",
    # These have no reader, and their parts would be noise.
    "Index/Document.iwa": _IWORK,
    "buildVersionHistory.plist": _IWORK,
    "index.apxl": _IWORK,
    "visio/document.xml": "application/vnd.visio",
    "FixedDocSeq.fdseq": "application/oxps",
    "FixedDocumentSequence.fdseq": "application/oxps",
    "classes.dex": "application/vnd.android.package-archive",
}
_OPEN_DOCUMENTS = {b"spreadsheet": "ods", b"text": "odt", b"presentation": "odp", b"graphics": "odg"}


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def open_zip(data: bytes) -> ZipFile:
    try:
        return ZipFile(io.BytesIO(data))
    except (*_DAMAGE, NotImplementedError) as error:
        raise Unreadable(CUT_SHORT) from error


def office_kind(archive: ZipFile) -> str:
    """Gives an Office file's usual extension, the media type of one that has no reader, or "" for an archive."""
    names = set(archive.namelist())
    for part, kind in _OFFICE_PARTS.items():
        if part in names:
            return kind
    if {"mimetype", "content.xml"} <= names and (entry := archive.getinfo("mimetype")).file_size < 100:
        with suppress(Unreadable):
            declared = read_entry(archive, entry).removeprefix(b"application/vnd.oasis.opendocument.")
            return _OPEN_DOCUMENTS.get(declared.strip().removesuffix(b"-template"), "")
    return ""


def allowance(packed_bytes: int, ceiling: int = MAX_EXPANDED_BYTES) -> int:
    """How many bytes a file of this size may expand to."""
    return min(max(packed_bytes * MAX_RATIO, ALWAYS_ALLOWED_BYTES), ceiling)


def check_expansion(size: int, allowed: int) -> None:
    if size > allowed:
        raise Unreadable(
            f"it would expand past the limit of {allowed:,} bytes for its size; "
            "if you trust it, unpack or split it and add the parts"
        )


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise Unreadable("it is locked with a password; unpack it and add the file")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # with no size, an entry that understates its own is unpacked whole
    except NotImplementedError as error:
        raise Unreadable("it is packed by a method that is not supported; unpack it and add the file") from error
    except _DAMAGE as error:
        raise Unreadable("it is corrupt in the archive; get a fresh copy") from error
