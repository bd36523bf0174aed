"""Takes the files out of 7z archives. They are compressed together, so they come in batches."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import py7zr
from py7zr.io import Py7zBytesIO, Py7zIO, WriterFactory

from connectors.errors import Unreadable
from connectors.readers.archives import CUT_SHORT, Listing, is_users_file, obstacle
from connectors.readers.base import MAX_DOCUMENT_BYTES, Member

_LOCKED = "it is locked with a password; unpack it and add the files"
_BATCH_BYTES = 500_000_000


def open_seven_zip(data: bytes) -> Listing:
    with _opened(data) as archive:
        if archive.needs_password():
            raise Unreadable(_LOCKED)
        entries = archive.list()
    files = {at: one for at, one in enumerate(entries) if not one.is_directory and is_users_file(one.filename)}
    return Listing(sum(entry.uncompressed for entry in entries), len(files), _members(data, files))


@contextmanager
def _opened(data: bytes) -> Iterator[py7zr.SevenZipFile]:
    try:
        with py7zr.SevenZipFile(io.BytesIO(data)) as archive:
            yield archive
    except Unreadable:
        raise
    except py7zr.PasswordRequired as error:
        raise Unreadable(_LOCKED) from error
    except py7zr.UnsupportedCompressionMethodError as error:
        raise Unreadable("it is packed by a method that is not supported; unpack it and add the files") from error
    except Exception as error:  # each of its many decompressors has errors of its own
        raise Unreadable(CUT_SHORT) from error


def _members(data: bytes, files: dict[int, py7zr.FileInfo]) -> Iterator[Member]:
    batch: dict[int, str] = {}
    size = 0
    for at, entry in files.items():
        if problem := obstacle(entry.uncompressed, entry.is_file):
            yield Member(entry.filename, problem=problem)
            continue
        batch[at] = entry.filename
        size += entry.uncompressed
        if size >= _BATCH_BYTES:
            yield from _extract(data, batch)
            batch, size = {}, 0
    yield from _extract(data, batch)


def _extract(data: bytes, names: dict[int, str]) -> Iterator[Member]:
    buffers = _Buffers()
    with _opened(data) as archive:
        # The library refuses a whole archive for one odd path, so it is given numbers for names.
        for at, entry in enumerate(archive.header.files_info.files):
            entry["filename"] = str(at)
        archive.extract(targets=list(map(str, names)), factory=buffers)
    for at, name in names.items():
        yield Member(name, buffers.files.pop(str(at)).read())


class _Buffers(WriterFactory):
    def __init__(self) -> None:
        self.files: dict[str, Py7zIO] = {}

    def create(self, filename: str) -> Py7zIO:
        self.files[filename] = Py7zBytesIO(filename, MAX_DOCUMENT_BYTES)
        return self.files[filename]
