"""Picks the reader for an Office file, and names the remedy for those that have none."""

import re
import zlib
from zipfile import BadZipFile

from connectors.errors import Unreadable
from connectors.readers.document import Aids
from connectors.readers.zips import MAX_OFFICE_BYTES, allowance, check_expansion, office_kind, open_zip
from shoeleather.text.document import Document

OLD_OFFICE_HEADER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
LOCKED = "it is locked with a password; open it, remove the password and save it"
CORRUPT = "it is cut short or corrupt; get a fresh copy, or open it and save it again"

_UNSUPPORTED = {
    "": "it is a ZIP archive, which has no text of its own; add it as a file to have its contents read",
    "xlsb": "binary Excel workbooks are not supported; save it as XLSX",
    "odt": "OpenDocument text is not supported; save it as DOCX or PDF",
    "odp": "OpenDocument slides are not supported; save them as PPTX or PDF",
}
_OLD_STREAMS = {
    "EncryptedPackage\0": LOCKED,
    "WordDocument\0": "it is in Word's old .doc format; save it as DOCX or PDF",
    "PowerPoint Document\0": "it is in PowerPoint's old .ppt format; save it as PPTX or PDF",
    "__substg1.0_": "it is an Outlook .msg file; save the message as EML or PDF",
    "Workbook\0": "",
    "Book\0": "",
}
_OLD_STREAM = re.compile(b"|".join(re.escape(stream.encode("utf-16-le")) for stream in _OLD_STREAMS))
_DIRECTORY_ENTRY_BYTES = 128
# What the libraries let out on a damaged package. lxml's errors are SyntaxErrors.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, SyntaxError, NotImplementedError, RecursionError),
    *(LookupError, ValueError, AttributeError, TypeError, OverflowError),
)


def read_office(data: bytes, name: str, aids: Aids) -> Document:
    archive = open_zip(data)
    kind = office_kind(archive)
    if kind in _UNSUPPORTED:
        raise Unreadable(_UNSUPPORTED[kind])
    check_expansion(archive, allowance(len(data), MAX_OFFICE_BYTES))
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise Unreadable(LOCKED)
    try:
        if archive.testzip():  # or a part that understates its size would get past the limit
            raise Unreadable(CORRUPT)
        # Each is slow to import.
        if kind == "docx":
            from connectors.readers.word import read_word

            return read_word(data, name)
        if kind == "pptx":
            from connectors.readers.slides import read_slides

            return read_slides(data, name, aids)
        from connectors.readers.sheets import read_sheets

        return read_sheets(data, name, kind, aids)
    except _DAMAGE as error:
        raise Unreadable(CORRUPT) from error


def read_old_office(data: bytes, name: str, aids: Aids) -> Document:
    """The first stream that we know tells the format: later ones belong to embedded files."""
    streams = (match for match in _OLD_STREAM.finditer(data) if match.start() % _DIRECTORY_ENTRY_BYTES == 0)
    if not (stream := next(streams, None)):
        raise Unreadable("it is an old Office file that is cut short or not supported; save it as PDF")
    if reason := _OLD_STREAMS[stream[0].decode("utf-16-le")]:
        raise Unreadable(reason)
    from connectors.readers.sheets import read_sheets

    return read_sheets(data, name, "xls", aids)
