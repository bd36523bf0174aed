"""Decides where a file is read: from the cache, in a worker, or here."""

import time
from pathlib import Path

from connectors.readers import read_document
from connectors.readers.base import Aids
from connectors.readers.cache import DocumentCache
from connectors.readers.workers import Workers
from shoeleather.text.document import Document

# A smaller file is read in less time than it takes to look it up or to send it.
SMALL_BYTES = 4_000
# Starting a worker takes about a second, so it waits for a file this large, or until reading has taken that long.
LARGE_BYTES = 200_000
START_SECONDS = 1.0


class Extractor:
    def __init__(self, cache: Path) -> None:
        self._cache, self._workers = DocumentCache(cache), Workers()
        self._seconds_here = 0.0

    def close(self) -> None:
        self._workers.close()

    def read(self, data: bytes, name: str, content_type: str | None, base_url: str | None, aids: Aids) -> Document:
        """Takes the arguments of `read_document`."""
        if len(data) < SMALL_BYTES:
            return read_document(data, name, content_type, base_url, aids)
        entry = self._cache.entry(data, name, content_type, base_url is None, aids)
        if known := self._cache.load(entry, name):
            return known
        document = self._read_afresh(data, name, content_type, base_url, aids)
        # A page that was missed may be read next time, and a locked file's text must not be had without its password.
        is_settled = not (document.shortfalls and document.page_starts)
        is_locked = aids.pdf_passwords and b"/Encrypt" in data
        is_fetched_page = base_url and document.extension == "html"  # its bytes seldom come twice
        if is_settled and not is_locked and not is_fetched_page:
            self._cache.store(entry, name, document)
        return document

    def _read_afresh(self, data: bytes, name: str, content_type: str | None, url: str | None, aids: Aids) -> Document:
        if not aids.look and (len(data) >= LARGE_BYTES or self._seconds_here > START_SECONDS):
            return self._workers.read(data, name, content_type, url, aids)
        started = time.monotonic()
        document = read_document(data, name, content_type, url, aids)
        self._seconds_here += time.monotonic() - started
        return document
