"""Takes the page out of what a browser saved in one file: Chrome's and Edge's MHTML, or Safari's web archive."""

import plistlib
import re
from dataclasses import replace
from email import message_from_bytes
from typing import Any, NamedTuple

from connectors.errors import Unreadable
from connectors.readers.decoding import decode
from connectors.readers.document import clean
from shoeleather.text.document import Document

_HEADER_BYTES = 20_000
_RELATED = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_SAVED = re.compile(rb"^(?:snapshot-content-location:|from:\s*[\"<]?saved by )", re.IGNORECASE | re.MULTILINE)


class _Resource(NamedTuple):
    media_type: str
    data: bytes
    charset: str
    url: str

    @property
    def text(self) -> str:
        return clean(decode(self.data, f"{self.media_type}; charset={self.charset}")) if self.data else ""


def is_saved_page(data: bytes, name: str) -> bool:
    if data.startswith(b"bplist00"):
        return b"WebMainResource" in data
    headers = re.split(rb"\r?\n\r?\n", data[:_HEADER_BYTES], maxsplit=1)[0]
    if name.lower().endswith((".mhtml", ".mht")):
        return b"mime-version:" in headers.lower() or bool(_RELATED.search(headers))
    return bool(_RELATED.search(headers) and _SAVED.search(headers))


def read_saved_page(data: bytes, name: str) -> Document:
    """Reads the page and then its frames. Its style sheets count, as they may strike text out."""
    from connectors.readers.html import Saved, read_html  # slow to import

    is_archive = data.startswith(b"bplist00")
    resources = _of_web_archive(data) if is_archive else _of_mhtml(data)
    pages = [resource for resource in resources if "html" in resource.media_type]
    if not pages:
        raise Unreadable("it holds no web page; open it in a browser and save what it shows as PDF")
    sheets = [resource.data.decode("ascii", "ignore") for resource in resources if resource.media_type == "text/css"]
    frames = [frame.text for frame in pages[1:]]
    document = read_html(pages[0].text, name, None, Saved(pages[0].url, sheets, frames))
    return replace(document, extension="webarchive" if is_archive else "mhtml")


def _of_mhtml(data: bytes) -> list[_Resource]:
    try:
        message = message_from_bytes(data)
        parts = sorted(message.walk(), key=lambda part: part.get("content-id", "") != message.get_param("start"))
    except RecursionError as error:
        raise Unreadable("its parts are nested too deeply") from error
    return [
        _Resource(part.get_content_type(), body, part.get_content_charset(""), str(part.get("content-location", "")))
        for part in parts
        if part.get_content_maintype() != "image" and isinstance(body := part.get_payload(decode=True), bytes)
    ]


def _of_web_archive(data: bytes) -> list[_Resource]:
    try:
        archive = plistlib.loads(data)
        frames = [frame["WebMainResource"] for frame in archive.get("WebSubframeArchives", [])]
        return list(map(_resource, [archive["WebMainResource"], *frames, *archive.get("WebSubresources", [])]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable("it is a web archive that was cut short or damaged; save the page again") from error


def _resource(entry: dict[str, Any]) -> _Resource:
    kind, charset, url = (str(entry.get(f"WebResource{key}", "")) for key in ("MIMEType", "TextEncodingName", "URL"))
    return _Resource(kind, b"" + entry.get("WebResourceData", b""), charset, url)
