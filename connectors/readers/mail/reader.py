"""Reads an e-mail message: its headers and its body. Attachments are sources of their own."""

import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from typing import cast

from connectors.errors import Unreadable
from connectors.readers.base import File, clean, one_line
from connectors.readers.composer import Composer
from connectors.readers.decoding import decode
from connectors.readers.mail.formats import (
    MALFORMED,
    as_mail,
    attachment_name,
    content_of,
    is_body,
    leaves,
    parse_mail,
    transfer_encoding,
)
from connectors.readers.mail.threads import Voice, display_name, thread_blocks
from shoeleather.text.blocks import Block, Kind, Role, Slot
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose

_SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject")
_SEALED = {"application/pgp-encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_LINK = re.compile(r"https?://\S+")
_STILL_ENCODED = re.compile(rb"=20\r?$|^.{72,75}(?<!=)=\r?\n(?=.)", re.MULTILINE)
# Lotus Notes leaves punctuation in its own character set, as a control code and one more character.
_LOTUS_PUNCTUATION = {b"&": b'"', b"8": b'"', b"+": b"'", b",": b"'", b"%": b"'", b"(": b"...", b")": b"-", b"*": b"--"}


def read_mail(file: File) -> Document | None:
    if not (mail := as_mail(file.data, file.name, file.content_type)):
        return None
    composer = Composer()
    shortfalls: list[str] = []
    try:
        message = parse_mail(mail.message)
        headers = {header: value for header in _SHOWN_HEADERS if (value := _header(message, header))}
        sender = Voice(_sender(message), _day(headers.get("Date", "")))
        parts = list(leaves(message))
        headers["Attachments"] = ", ".join(one_line(attachment_name(part)) for part in parts if not is_body(part))
        composer.add(
            "\n".join(f"{header}: {value}" for header, value in headers.items() if value),
            "headers",
            Kind.FIELDS,
            role=Role.ENVELOPE,
        )
        rows: dict[str, Block] = {}
        for body in _bodies(message, rows, shortfalls):
            composer.blocks += [_with_cells(block, rows) for block in thread_blocks(body, sender)]
    except MALFORMED as error:
        raise Unreadable("it is too malformed to read as mail; export it again") from error
    if any(part.get_content_type() in _SEALED for part in parts):
        shortfalls.append("The body is encrypted or sealed and was not read: open it in a mail program and save it.")
    if any(type(flaw).__name__ == "CloseBoundaryNotFoundDefect" for flaw in message.defects):
        shortfalls.append("The message is cut short, so its end or an attachment may be missing: export it again.")
    if mail.is_cut_short:
        shortfalls.append("The file is cut short: get a fresh copy.")
    return compose(
        composer.blocks,
        card=Card(
            title=headers.get("Subject", ""),
            author=sender.speaker,
            date=sender.date,
        ),
        extractor="mail 3",
        extension=mail.extension,
        shortfalls=shortfalls,
    )


def _header(message: EmailMessage, name: str) -> str:
    values = []
    for key, raw in message.raw_items():
        if key.lower() == name.lower():
            # As free text: the address parser drops what it does not understand, such as `Smith, John`.
            values.append(str(message.policy.header_fetch_parse("Subject", raw)))
    return one_line(", ".join(values))


def _sender(message: EmailMessage) -> str:
    """Archives that reduce "From" to an address keep the name in "X-From"."""
    names = [name for header in ("From", "X-From") if (name := display_name(_header(message, header)))]
    return min(names, key=lambda name: "@" in name, default="")


def _bodies(part: EmailMessage, rows: dict[str, Block], shortfalls: list[str]) -> Iterator[str]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        texts = ["\n\n".join(_bodies(cast(EmailMessage, child), rows, shortfalls)) for child in part.iter_parts()]
        if part.get_content_subtype() == "alternative":
            # The first is the plain one, which may only say that the message is in the other.
            lengths = [len("".join(_LINK.sub("", text).split())) for text in texts]
            texts = [text for text, length in zip(texts, lengths, strict=True) if length >= 0.9 * max(lengths)][:1]
        yield from texts
    elif is_body(part) and (content := content_of(part)).strip():
        try:
            text = _text_of(part, content)
        except Unreadable as error:
            shortfalls.append(f"A part of the body was not read: {error}.")
            return
        if part.get_content_subtype() != "html":
            yield text
            return
        from connectors.readers.html.reader import html_blocks  # slow to import

        try:
            blocks = html_blocks(text, marks_quotes=True)
        except Unreadable as error:
            shortfalls.append(f"The HTML body was not read: {error}.")
            return
        rows.update((row.text, row) for row in map(_unquoted_row, blocks) if row.table)
        yield "".join(block.text + block.after for block in blocks)


def _unquoted_row(row: Block) -> Block:
    text = re.sub("^(?:> )+", "", row.text)
    marks = len(row.text) - len(text)
    return replace(row, text=text, slots=tuple(Slot(at, start - marks, end - marks) for at, start, end in row.slots))


def _with_cells(block: Block, rows: dict[str, Block]) -> Block:
    """A body is split among its writers as text, after which the rows of its tables get their cells back."""
    if block.role != Role.BODY or not (row := rows.get(block.text)):
        return block
    return replace(row, after=block.after, speaker=block.speaker, date=block.date, place=block.place)


def _text_of(part: EmailMessage, content: bytes) -> str:
    if transfer_encoding(part) != "quoted-printable" and _is_still_encoded(content):
        content = quopri.decodestring(content)
    if b"\0" not in content:  # in UTF-16 the code is half of a letter
        content = re.sub(b"\x01(.)", lambda pair: _LOTUS_PUNCTUATION.get(pair[1], pair[1]), content)
    text = clean(decode(content, f"text/plain; charset={part.get_content_charset('')}"))
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text


def _is_still_encoded(content: bytes) -> bool:
    """Some archives declare quoted-printable bodies to be plain."""
    return len(_STILL_ENCODED.findall(content)) >= 2


def _unflowed(text: str, space: str) -> str:
    """In RFC 3676, a line that ends with a space goes on in the next that is quoted as deeply."""
    pieces: list[str] = []
    open_marks = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        marks = line[: len(line) - len(words)]
        is_flowed = words.endswith(" ") and words.strip() not in ("", "--")
        if marks == open_marks and words.strip():
            pieces += [space, words.removeprefix(" ").removesuffix(" ")]
        else:
            pieces += ["\n", line.removesuffix(" ")]
        open_marks = marks if is_flowed else None
    return "".join(pieces[1:])


def _day(date: str) -> str:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date).date().isoformat()
    return ""
