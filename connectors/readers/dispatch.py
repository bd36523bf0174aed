"""Picks a reader by what a file holds. Its name and declared type only settle doubt."""

import pkgutil
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple, cast

from connectors.errors import Unreadable
from connectors.readers.archives import is_archive, is_zip
from connectors.readers.base import MAX_DOCUMENT_BYTES, NO_AIDS, Aids, File, clean, one_line
from connectors.readers.mail.formats import as_mail, is_mailbox, is_outlook_message, is_outlook_store
from connectors.readers.office.packages import COMPOUND_HEADER, kind_in
from shoeleather.text.cards.describe import describe
from shoeleather.text.document import Document

# Raise it when the steps that all readers share change a text. A watch reads both versions again if they differ in it.
STRUCTURE = "blocks 1"

# Servers and mail programs sometimes put a few bytes before a PDF's header; prose may merely mention it.
_PDF_HEADER = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*%PDF-|%PDF-\d\.\d\s+(?:%[\x80-\xff]|\d+ \d+ obj)")
_IMAGE_HEADER = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP"
    rb"|\0{3}\x0cjP  |\xff\x4f\xff\x51|.{4}ftyp(?:avif|hei[cxms]|hev[cx]|m[is]f1)",
    re.DOTALL,
)
_RTF_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_PROLOGUE = r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_HTML_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|body|title|meta)[\s>]", re.IGNORECASE | re.DOTALL)
_HTML_FRAGMENT = re.compile(
    _PROLOGUE + r"<(?:h[1-6]|p|div|table|dl|ul|ol|article|main|section|nav|header|script|style)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_CHAT_DAY = re.compile(r"^\u200e?\[?\d{1,4}[./-]\d", re.MULTILINE)
_WORD_XML = re.compile(r'\s*<\?xml[^>]*>\s*<\?mso-application progid="Word\.Document"')
_TAG = re.compile(r"<[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.IGNORECASE)
_SUBMISSION = re.compile(
    r"\s*(?:-----BEGIN PRIVACY-ENHANCED MESSAGE-----[^<]{0,2000})?<(?:SEC-DOCUMENT|SUBMISSION|DOCUMENT>\s*<TYPE)>"
)
_MIME_HEADER_BYTES = 20_000
_RELATED = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_SAVED_BY_BROWSER = re.compile(
    rb"^(?:snapshot-content-location:|from:\s*[\"<]?saved by )", re.IGNORECASE | re.MULTILINE
)

# Importing trafilatura warns about its own downloader, which is never used here.
warnings.filterwarnings("ignore", message="SOCKS support in urllib3")

Reader = Callable[[File], Document | None]


class Format(NamedTuple):
    """A kind of file that is read."""

    matches: Callable[[File], object]
    reader: str
    """Names a `Reader` in this package, which is imported, with its libraries, when the first file matches.

    It may still return None, which leaves the file to the rows below.
    """


class Refusal(NamedTuple):
    """A kind of file that is not read, with what the user can do about it."""

    matches: Callable[[File], object]
    reason: str


_HAS_NO_TEXT = "which has no text of its own; add it as a file to have its contents read"

# The first row that matches decides.
FORMATS: tuple[Format | Refusal, ...] = (
    Refusal(lambda file: not file.data, "it is empty"),
    # Packages, archives and mail come first, as they may hold a PDF near their start.
    Format(lambda file: kind_in(file.data) == "docx", "office.word:read_word"),
    Format(lambda file: kind_in(file.data) == "pptx", "office.slides:read_slides"),
    Format(lambda file: kind_in(file.data) in ("xlsx", "xlsb", "xls", "ods"), "office.sheets:read_sheets"),
    Format(lambda file: kind_in(file.data) in ("odt", "odp", "odg"), "office.open_document:read_open_document"),
    Format(lambda file: kind_in(file.data) in ("doc", "ppt"), "office.old_office:read_old_office"),
    Refusal(lambda file: is_archive(file.data, file.name), f"it is an archive, {_HAS_NO_TEXT}"),
    Refusal(lambda file: _holds_messages(file.data, file.name), f"it is a mailbox, {_HAS_NO_TEXT}"),
    Format(lambda file: is_saved_page(file.data, file.name), "html.reader:read_saved_page"),
    Format(lambda file: _is_message(file), "mail.reader:read_mail"),
    Format(lambda file: is_zip(file.data) or file.data.startswith(COMPOUND_HEADER), "office.packages:refuse_package"),
    Format(lambda file: _RTF_HEADER.match(file.data), "office.rtf:read_rtf"),
    Format(lambda file: _PDF_HEADER.search(file.data[:1024]), "pdf.reader:read_pdf"),
    Format(lambda file: _IMAGE_HEADER.match(file.data), "ocr.image:read_image"),
    # All other binary formats go above this line: `file.text` refuses bytes that are not text.
    Refusal(lambda file: not file.text.strip(), "it is empty"),
    Format(lambda file: '"ts"' in file.text, "text.chats:read_slack"),
    Format(lambda file: _CHAT_DAY.search(file.text), "text.chats:read_whatsapp"),
    Format(lambda file: "-->" in file.text, "text.subtitles:read_subtitles"),
    Format(lambda file: file.text.lstrip().startswith(("{", "[")), "text.json_records:read_json"),
    Refusal(
        lambda file: _WORD_XML.match(file.text), "it is a Word document in XML; open it in Word and save it as DOCX"
    ),
    Format(lambda file: _SUBMISSION.match(file.text) and "<TEXT>" in file.text, "html.edgar:read_submission"),
    Format(lambda file: _is_html(file), "html.reader:read_html"),
    Refusal(
        lambda file: file.is_named(".pdf"),
        "it is named as a PDF but has no PDF header, so it may be corrupt or a failed download",
    ),
    Format(lambda file: True, "text.delimited:read_delimited"),
    Refusal(
        lambda file: file.is_named(".docx", ".xlsx", ".pptx", ".zip"),
        "it holds plain text and not what its name says, so it may be a failed download",
    ),
    Format(lambda file: True, "text.plain:read_plain"),
)


def read_document(
    data: bytes, name: str, content_type: str | None = None, base_url: str | None = None, aids: Aids = NO_AIDS
) -> Document:
    """Reads a file's own text, or raises `Unreadable`. `base_url` resolves relative links."""
    try:
        document = _read(File(data, name, content_type or "", base_url, aids))
    except Unreadable as error:
        raise Unreadable(f"{clean(name)} cannot be read: {error}.") from error
    card = describe(document)
    card = replace(card, title=card.title or title_from(name))
    return replace(document, card=card, extractor=f"{document.extractor}, {STRUCTURE}")


def title_from(name: str) -> str:
    return one_line(PurePosixPath(name).stem or name)


def is_container(data: bytes, name: str) -> bool:
    """Whether the file only holds others, and has no text of its own."""
    return is_archive(data, name) or _holds_messages(data, name)


def is_saved_page(data: bytes, name: str) -> bool:
    if data.startswith(b"bplist00"):
        return b"WebMainResource" in data
    headers = re.split(rb"\r?\n\r?\n", data[:_MIME_HEADER_BYTES], maxsplit=1)[0]
    if name.lower().endswith((".mhtml", ".mht")):
        return b"mime-version:" in headers.lower() or bool(_RELATED.search(headers))
    return bool(_RELATED.search(headers) and _SAVED_BY_BROWSER.search(headers))


@cache
def reader_of(row: Format) -> Reader:
    return cast(Reader, pkgutil.resolve_name(f"{__package__}.{row.reader}"))


def _read(file: File) -> Document:
    if len(file.data) > MAX_DOCUMENT_BYTES:
        raise Unreadable(f"it is larger than {MAX_DOCUMENT_BYTES:,} bytes")
    for row in FORMATS:
        if not row.matches(file):
            continue
        if isinstance(row, Refusal):
            raise Unreadable(row.reason)
        if document := reader_of(row)(file):
            if document.text:
                return document
            break
    raise Unreadable("it is empty")


def _holds_messages(data: bytes, name: str) -> bool:
    return is_mailbox(data, name) or is_outlook_store(data)


def _is_message(file: File) -> bool:
    """Outlook's is told first, which spares converting it twice."""
    return is_outlook_message(file.data) or bool(as_mail(file.data, file.name, file.content_type))


def _is_html(file: File) -> bool:
    if _HTML_PAGE.match(file.text):
        return True
    if "html" in file.content_type.lower() or file.is_named(".html", ".htm", ".xhtml"):
        return bool(_TAG.search(file.text))
    # Markdown may open with a tag.
    return bool(_HTML_FRAGMENT.match(file.text)) and not file.is_named(".md", ".markdown")
