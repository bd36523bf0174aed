"""Takes the files out of ZIP and tar archives and compressed streams, in memory and within limits of size."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, NamedTuple, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from connectors.errors import Unreadable
from connectors.readers.base import MAX_DOCUMENT_BYTES, Member

SEVEN_ZIP_HEADER = b"7z\xbc\xaf\x27\x1c"
_COMPRESSORS: dict[re.Pattern[bytes], Callable[[IO[bytes]], object]] = {
    re.compile(rb"\x1f\x8b\x08"): gzip.open,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"): bz2.open,
    re.compile(rb"\xfd7zXZ\0"): lzma.open,
}
_OFFICE_NAMES = (".docx", ".docm", ".xlsx", ".xlsm", ".xlsb", ".pptx", ".ods", ".odt", ".odp")
_DAMAGE = (
    *(BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, OverflowError, RecursionError),
)
_UTF8_NAME = 0x800
_CHUNK_BYTES = 1 << 20

MAX_EXPANDED_BYTES = 20_000_000_000
MAX_OFFICE_BYTES = 2_000_000_000
MAX_RATIO = 200
# A small file of repeated rows can honestly pass the ratio.
ALWAYS_ALLOWED_BYTES = 100_000_000

CUT_SHORT = "it is cut short or corrupt; get a fresh copy"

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


class Listing(NamedTuple):
    """An archive, with what is known of it before any file is kept in memory."""

    size: int
    """How many bytes it expands to, or at least to."""
    files: int | None
    """How many it holds. A tar has no directory to tell."""
    members: Iterator[Member]


def is_archive(data: bytes, name: str) -> bool:
    if not is_zip(data):
        return data.startswith(SEVEN_ZIP_HEADER) or _is_tar(data) or any(one.match(data) for one in _COMPRESSORS)
    try:
        return not office_kind(open_zip(data))
    except Unreadable:
        return not name.lower().endswith(_OFFICE_NAMES)


def open_archive(data: bytes, name: str, allowed_bytes: int) -> Listing:
    """A compressed stream does not declare its size, so it is measured, and no further than `allowed_bytes`."""
    if is_zip(data):
        return _zip_listing(data)
    size = 0
    with suppress(*_DAMAGE), _expanded(data) as stream:  # damage is reported after the files that precede it
        while size <= allowed_bytes and (chunk := stream.read(_CHUNK_BYTES)):
            size += len(chunk)
    return Listing(size, None, _stream_members(data, name, size))


def is_users_file(path: str) -> bool:
    steps = path.replace("\\", "/").split("/")
    return steps[-1] not in ("", ".DS_Store") and not steps[-1].startswith("._") and "__MACOSX" not in steps


def obstacle(size: int, is_file: bool) -> str:
    """Says why an entry is not taken out, if it is not."""
    if not is_file:
        return "it is a link or a special file, with no content of its own; add the file that it stands for"
    return f"it is larger than {MAX_DOCUMENT_BYTES:,} bytes" if size > MAX_DOCUMENT_BYTES else ""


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


def _zip_listing(data: bytes) -> Listing:
    archive = open_zip(data)
    entries = [entry for entry in archive.infolist() if is_users_file(entry.filename)]

    def member(entry: ZipInfo) -> Member:
        problem = obstacle(entry.file_size, is_file=not stat.S_ISLNK(entry.external_attr >> 16))
        try:
            return Member(_name_of(entry), b"" if problem else read_entry(archive, entry), problem)
        except Unreadable as error:
            return Member(_name_of(entry), problem=str(error))

    return Listing(sum(entry.file_size for entry in entries), len(entries), map(member, entries))


def _name_of(entry: ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _is_tar(data: bytes) -> bool:
    """Old tars have no signature, but every header has a checksum."""
    try:
        tarfile.TarInfo.frombuf(data[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _expanded(data: bytes) -> IO[bytes]:
    for header, opener in _COMPRESSORS.items():
        if header.match(data):
            return cast(IO[bytes], opener(io.BytesIO(data)))
    return io.BytesIO(data)


def _stream_members(data: bytes, name: str, size: int) -> Iterator[Member]:
    try:
        with _expanded(data) as stream:
            is_tar = _is_tar(stream.read(tarfile.BLOCKSIZE))
            stream.seek(0)
            if is_tar:
                yield from _tar_members(stream)
                return
            problem = obstacle(size, is_file=True)
            inner_name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", PurePosixPath(name).name)
            yield Member(inner_name, b"" if problem else stream.read(), problem)
    except _DAMAGE as error:
        raise Unreadable(CUT_SHORT) from error


def _tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as archive:
        for entry in archive:
            if entry.isdir() or not is_users_file(entry.name):
                continue
            # A sparse file's holes would expand past the size that was measured.
            problem = obstacle(entry.size, is_file=entry.isfile() and not entry.issparse())
            content = None if problem else archive.extractfile(entry)
            yield Member(entry.name, content.read() if content else b"", problem)
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile takes a bad header for the end
            raise Unreadable(CUT_SHORT)
        while stream.read(_CHUNK_BYTES):  # a compressor's checksum comes last
            pass
