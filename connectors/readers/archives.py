"""Takes the files out of ZIP, tar and 7z archives, and out of single compressed files, all in memory."""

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
from zipfile import ZipInfo

from connectors.errors import Unreadable
from connectors.readers.document import Member
from connectors.readers.zips import CUT_SHORT, is_zip, office_kind, open_zip, read_entry

MAX_DOCUMENT_BYTES = 1_000_000_000

SEVEN_ZIP_HEADER = b"7z\xbc\xaf\x27\x1c"
_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], object]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_OFFICE_NAMES = (".docx", ".docm", ".xlsx", ".xlsm", ".xlsb", ".pptx", ".ods", ".odt", ".odp")
_DAMAGE = (tarfile.TarError, EOFError, OSError, ValueError, OverflowError, RecursionError, zlib.error, lzma.LZMAError)
_UTF8_NAME = 0x800
_CHUNK_BYTES = 1 << 20


class Listing(NamedTuple):
    """An archive, with what is known of it before any file is kept in memory."""

    size: int
    """How many bytes it expands to, or at least to."""
    files: int | None
    """How many it holds. A tar has no directory to tell."""
    members: Iterator[Member]


def is_archive(data: bytes, name: str) -> bool:
    if not is_zip(data):
        return data.startswith(SEVEN_ZIP_HEADER) or _is_tar(data) or any(re.match(one, data) for one in _COMPRESSORS)
    try:
        return not office_kind(open_zip(data))
    except Unreadable:
        return not name.lower().endswith(_OFFICE_NAMES)


def open_archive(data: bytes, name: str, allowed_bytes: int) -> Listing:
    """A compressed stream does not declare its size, so it is measured, and no further than `allowed_bytes`."""
    if is_zip(data):
        return _open_zip(data)
    if data.startswith(SEVEN_ZIP_HEADER):
        from connectors.readers.seven_zip import open_seven_zip  # slow to import

        return open_seven_zip(data)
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


def _open_zip(data: bytes) -> Listing:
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
        if re.match(header, data):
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
