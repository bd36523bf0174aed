"""Recognises mail, whichever program saved it, and takes a mailbox or a message apart."""

import copy
import mimetypes
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage, Message
from typing import NamedTuple, cast

from connectors.errors import Unreadable
from connectors.readers.base import Member
from connectors.readers.office.packages import COMPOUND_HEADER, compound_kind

_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n")
_APPLE_TRAILER = re.compile(rb"<\?xml[^>]*>\s*<!DOCTYPE plist")

_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:From .*\n)?((?:[!-9;-~]+:.*(?:\n|\Z)(?:[ \t].*\n)*+)++)")
_HEADER_NAME = re.compile(rb"^([!-9;-~]+):", re.MULTILINE)
_SENDER = re.compile(rb"^from:.*(?:\n[ \t].*)?@", re.MULTILINE | re.IGNORECASE)
# People type From, To and Subject at the top of a memo. Only programs write these.
_MACHINE_HEADERS = {b"message-id", b"mime-version", b"received", b"return-path", b"content-type"}
_SEPARATOR = re.compile(rb"^From \S* .*\d\d:\d\d.*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_SIGNATURES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
_MAX_HEADER_BYTES = 200_000
_AS_RECEIVED = policy.default.clone(refold_source="none")
_MALFORMED_ATTACHMENTS = "its attachments are too malformed to take out"

# The parser is lenient, but lets these out on some malformed headers.
MALFORMED = (ValueError, LookupError, AttributeError, TypeError, RecursionError)


class SavedMail(NamedTuple):
    message: bytes
    """In the form of RFC 822, as in an .eml file."""
    extension: str
    """Of the file that it came from."""
    is_cut_short: bool = False


def as_mail(data: bytes, name: str, content_type: str | None = None) -> SavedMail | None:
    """Returns None if the file is not one message."""
    if is_outlook_message(data):
        from connectors.readers.mail.outlook import mail_of_msg  # slow to import

        return SavedMail(mail_of_msg(data), "msg")
    data = _with_line_feeds(data)
    if (length := _APPLE_LENGTH.match(data)) and _is_mail(rest := data[length.end() :], name.removesuffix("x")):
        # Apple Mail's own notes follow. The length is wrong in a copy whose line ends were changed.
        starts = [trailer.start() for trailer in _APPLE_TRAILER.finditer(rest)]
        end = starts[-1] if starts and rest.rstrip().endswith(b"</plist>") else int(length[1])
        return SavedMail(rest[:end], "emlx", is_cut_short=end > len(rest))
    return SavedMail(data, "eml") if _is_mail(data, name, content_type) else None


def is_outlook_message(data: bytes) -> bool:
    with suppress(Unreadable):  # a damaged file is reported when it is read
        return data.startswith(COMPOUND_HEADER) and compound_kind(data) == "msg"
    return False


def is_outlook_store(data: bytes) -> bool:
    """Tells whether it is a PST file, or an OST file, which is Outlook's copy of a server's mailbox."""
    return data.startswith(b"!BDN") and data[8:10] in (b"SM", b"SO")


def is_mailbox(data: bytes, name: str) -> bool:
    data = _with_line_feeds(data)
    first = _SEPARATOR.match(data, 0, _MAX_HEADER_BYTES)
    return bool(first and (not name.lower().endswith(".eml") or _SEPARATOR.search(data, first.end())))


def messages_of(mailbox: bytes) -> Iterator[Member]:
    mailbox = _with_line_feeds(mailbox)
    separator, number = _SEPARATOR.match(mailbox), 1
    while separator:
        following = _SEPARATOR.search(mailbox, separator.end())
        message = mailbox[separator.end() : following.start() if following else None]
        yield Member(f"message {number}.eml", _ESCAPED_FROM.sub(rb"\1", message))
        separator, number = following, number + 1


def parse_mail(data: bytes) -> EmailMessage:
    return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)


def leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts with content. A forwarded message is one part."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.iter_parts():
            yield from leaves(cast(EmailMessage, child))
    elif part.get_content_type() not in _SIGNATURES:
        yield part


def is_body(part: EmailMessage) -> bool:
    # A multipart that was not split has lost its boundary, and only its raw text is left.
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not part.is_attachment() and not part.get_filename()


def attachment_name(part: EmailMessage) -> str:
    extension = mimetypes.guess_extension(part.get_content_type()) or ""
    return part.get_filename() or f"attachment{extension}"


def content_of(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return b"\n".join(inner.as_bytes(policy=_AS_RECEIVED) for inner in cast(list[Message], part.get_payload()))
    # Mail servers may pad any line with spaces (RFC 2045), and the library then decodes nothing, or keeps a soft break.
    encoding, part = transfer_encoding(part), copy.copy(part)
    del part["Content-Transfer-Encoding"]
    if encoding == "quoted-printable":
        return quopri.decodestring(_PADDED_SOFT_BREAK.sub(b"=", _payload(part)))
    if encoding:
        part["Content-Transfer-Encoding"] = encoding
    return _payload(part)


def transfer_encoding(part: EmailMessage) -> str:
    return str(part.get("Content-Transfer-Encoding", "")).strip().lower()


def attachments_of(mail: bytes) -> Iterator[Member]:
    try:
        for part in leaves(parse_mail(mail)):
            if not is_body(part):
                yield Member(attachment_name(part), content_of(part))
    except MALFORMED as error:
        raise Unreadable(_MALFORMED_ATTACHMENTS) from error


def without_attachments(mail: bytes) -> bytes:
    """Its headers and body, with an empty part where each attachment was."""
    try:
        message = parse_mail(mail)
        for part in [part for part in leaves(message) if not is_body(part)]:
            part.clear_content()
            part.set_content("[An attachment was left out.]")
        return message.as_bytes(policy=_AS_RECEIVED)
    except MALFORMED as error:
        raise Unreadable(_MALFORMED_ATTACHMENTS) from error


def _with_line_feeds(data: bytes) -> bytes:
    """Old Macs end a line with a carriage return alone."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _is_mail(data: bytes, name: str, content_type: str | None = None) -> bool:
    headers = _HEADERS.match(data, 0, _MAX_HEADER_BYTES)
    if not headers:
        return False
    names = {found.lower() for found in _HEADER_NAME.findall(headers[1])}
    if name.lower().endswith(".eml") or "message/rfc822" in (content_type or ""):
        return bool(names & {b"from", b"to", b"subject", b"date", *_MACHINE_HEADERS})
    if b"from" in names and names & _MACHINE_HEADERS:
        return True
    is_addressed = {b"to", b"subject"} <= names and bool(_SENDER.search(headers[1]))
    return is_addressed and not name.lower().endswith((".txt", ".md", ".yaml", ".yml"))


def _payload(part: EmailMessage) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""
