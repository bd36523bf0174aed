"""A job's record of every request that it sends. It is written first, so a request that fails is there too."""

import re
import threading
from datetime import datetime

from pydantic import Field

from connectors.http import without_credentials
from connectors.lookup.service import scrubbed
from shoeleather.records import Record, now
from shoeleather.settings import Settings
from shoeleather.store.files import append_line
from shoeleather.store.folder import JobFolder

LONGEST_BODY = 1000  # bytes. A search fits.

# What a model is sent may be private text or its own rejected wording, so it is given by its size alone.
_MODEL_CALL = re.compile(r"/(?:chat/completions|embeddings)(?:\?|$)")
_KEY_FIELD = re.compile(r"""(?i)([\w-]*(?:key|token|secret|password|signature)["']?\s*[=:]\s*["']?)[^&\s"']+""")


class Request(Record):
    ts: datetime = Field(default_factory=now)
    method: str
    url: str
    body: str = ""
    body_bytes: int = 0


class Outbound:
    def __init__(self, folder: JobFolder, settings: Settings) -> None:
        self._file, self._secrets, self._lock = folder.outbound_file, settings.secrets(), threading.Lock()

    def __call__(self, method: str, url: str, body: bytes = b"") -> None:
        shown = self._without_keys(body) if len(body) <= LONGEST_BODY and not _MODEL_CALL.search(url) else ""
        url = self._without_keys(without_credentials(url).encode(errors="replace"))
        with self._lock:
            append_line(self._file, Request(method=method, url=url, body=shown, body_bytes=len(body)))

    def _without_keys(self, content: bytes) -> str:
        for secret in self._secrets:
            content = scrubbed(content, secret)
        return _KEY_FIELD.sub(r"\1REDACTED", content.decode(errors="replace"))
