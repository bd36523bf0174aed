"""Turns Outlook's messages, alone in a .msg file or in the folders of a .pst, into ordinary mail."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import policy
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime, quote
from enum import IntEnum
from functools import cached_property
from typing import Any

import compressed_rtf
from olefile import OleFileIO

from connectors.errors import Unreadable
from connectors.readers.base import CORRUPT, File, Member, clean, one_line
from connectors.readers.decoding import code_page, decode, encoding_of
from connectors.readers.office.packages import open_compound, read_stream
from connectors.readers.office.rtf import read_rtf

MAX_EMBEDDING = 10


class Tag(IntEnum):
    """The properties that are read, by their numbers in Microsoft's specification [MS-OXPROPS]."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SENT = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DISPLAY_BCC = 0x0E02
    DISPLAY_CC = 0x0E03
    DISPLAY_TO = 0x0E04
    DELIVERED = 0x0E06
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    MESSAGE_ID = 0x1035
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    ATTACHED_DATA = 0x3701
    SHORT_FILENAME = 0x3704
    ATTACH_METHOD = 0x3705
    FILENAME = 0x3707
    MEDIA_TYPE = 0x370E
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02


_INTEGER, _TEXT, _UNICODE, _TIME = 0x0003, 0x001E, 0x001F, 0x0040
_RECIPIENTS = {1: ("To", Tag.DISPLAY_TO), 2: ("Cc", Tag.DISPLAY_CC), 3: ("Bcc", Tag.DISPLAY_BCC)}
# What contacts and appointments say outside their body.
_DETAILS = {0x3A16: "Company", 0x3A17: "Job title", 0x3A08: "Work phone", 0x3A09: "Home phone", 0x3A1C: "Mobile phone"}
_DETAILS |= {0x3A15: "Address", 0x0060: "Start", 0x0061: "End"}
_WANTED = {*Tag, *_DETAILS}
_EMBEDDED_MESSAGE = 5
_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_EMBEDDED_STORAGE = "__substg1.0_3701000D"
_OWN_FOLDER = "Freebusy Data/"  # Outlook keeps a record of its own there, which is no message
_DAMAGED_STORE = "it is cut short or corrupt; get a fresh copy, or repair it with Outlook's SCANPST"
_POLICY = policy.default.clone(utf8=True, refold_source="none")


@dataclass
class Item:
    """A message, a recipient or an attachment. Each property has a type and its bytes as stored."""

    properties: dict[int, tuple[int, bytes]]
    recipients: list["Item"] = field(default_factory=list)
    attachments: list["Item"] = field(default_factory=list)
    embedded: "Item | None" = None

    def data(self, tag: int) -> bytes:
        return self.properties.get(tag, (0, b""))[1]

    def number(self, tag: int) -> int:
        return int.from_bytes(self.data(tag)[:4], "little")

    def time(self, tag: int) -> datetime | None:
        ticks = int.from_bytes(self.data(tag), "little")
        with suppress(OverflowError):
            moment = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
            return moment if 1601 < moment.year < 4500 else None  # Outlook writes 4501 for none
        return None

    def text(self, *tags: int, message: "Item | None" = None) -> str:
        """Gives the first of these properties that is filled. A `message` tells its parts' code page."""
        kind, data = next((self.properties[tag] for tag in tags if self.data(tag).strip(b"\0")), (_UNICODE, b""))
        if kind == _TIME:
            return f"{moment:%Y-%m-%d %H:%M} UTC" if (moment := self.time(tags[0])) else ""
        if kind == _UNICODE:
            return clean(data.decode("utf-16-le", "replace"))
        return clean(data.decode((message or self).encoding, "replace"))

    @cached_property
    def encoding(self) -> str:
        """Of the strings that old versions of Outlook store. A name alone would be too short to tell it by."""
        if page := self.number(Tag.CODE_PAGE):
            return code_page(page)
        strings = (data.rstrip(b"\0") for kind, data in self.properties.values() if kind == _TEXT)
        return encoding_of(b"\n".join(one for one in strings if not one.isascii()), None)


def mail_of_msg(data: bytes) -> bytes:
    with open_compound(data) as file:
        item = _msg_item(file, file.root, [], header_bytes=32)
    return _mail(item)


def _msg_item(file: OleFileIO, storage: Any, path: list[str], header_bytes: int) -> Item:
    """Long values have a stream each. Numbers and times share one, after a header."""
    if path.count(_EMBEDDED_STORAGE) > MAX_EMBEDDING:
        raise Unreadable(f"it holds messages nested more than {MAX_EMBEDDING} deep; save them one by one")
    item = Item({})
    for entry in storage.kids:
        inside = [*path, entry.name]
        if entry.name == "__properties_version1.0":
            table = read_stream(file, inside)[header_bytes:]
            for kind, tag, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                if kind in (_INTEGER, _TIME):
                    item.properties[tag] = kind, value
        elif entry.name.startswith("__recip_"):
            item.recipients.append(_msg_item(file, entry, inside, header_bytes=8))
        elif entry.name.startswith("__attach_"):
            item.attachments.append(_msg_item(file, entry, inside, header_bytes=8))
        elif entry.name == _EMBEDDED_STORAGE and file.exists("/".join([*inside, "__properties_version1.0"])):
            item.embedded = _msg_item(file, entry, inside, header_bytes=24)
        elif (stream := _STREAM.fullmatch(entry.name)) and int(stream[1], 16) in _WANTED and entry.size:
            item.properties[int(stream[1], 16)] = int(stream[2], 16), read_stream(file, inside)
    return item


def messages_of_pst(data: bytes) -> Iterator[Member]:
    import pypff

    store = pypff.file()
    try:
        store.open_file_object(io.BytesIO(data))
        folders = [("", store.root_folder)]
        while folders:
            path, folder = folders.pop()
            for index in range(0 if path == _OWN_FOLDER else folder.number_of_sub_messages):
                yield from _pst_members(folder, index, f"{path}message {index + 1}.eml")
            folders += reversed([(f"{path}{inner.name or 'unnamed'}/", inner) for inner in folder.sub_folders])
    except (OSError, AttributeError) as error:
        raise Unreadable(_DAMAGED_STORE) from error
    # The library passes over what is missing from the end. Files of Outlook 2002 and before have 32-bit sizes.
    is_old = int.from_bytes(data[10:12], "little") < 21
    if len(data) < int.from_bytes(data[168:172] if is_old else data[184:192], "little"):
        raise Unreadable(_DAMAGED_STORE)


def _pst_members(folder: Any, index: int, name: str) -> Iterator[Member]:
    try:
        message = folder.get_sub_message(index)
        item = _pst_item(message.record_sets)
        item.recipients = [_pst_item([row]) for row in message.recipients.record_sets] if message.recipients else []
        attachments = [_pst_item(attachment.record_sets) for attachment in message.attachments]
        item.attachments = [one for one in attachments if one.number(Tag.ATTACH_METHOD) != _EMBEDDED_MESSAGE]
        yield Member(name, _mail(item))
    except (OSError, AttributeError, Unreadable):  # the library takes a message that has no class for a folder
        yield Member(name, problem="it is damaged; repair the data file with Outlook's SCANPST")
        return
    for attached in attachments:
        if attached.number(Tag.ATTACH_METHOD) == _EMBEDDED_MESSAGE:  # the library has no way to open these
            yield Member(
                f"{name}/{_filename(attached, item)}",
                problem="it is a message attached to another in a PST file; save the outer one from Outlook as .msg",
            )


def _pst_item(record_sets: Any) -> Item:
    entries = (entry for record_set in record_sets for entry in record_set.entries)
    return Item({entry.entry_type: (entry.value_type, entry.data or b"") for entry in entries})


def _mail(item: Item) -> bytes:
    """The same item always gives the same bytes. All parts are in base64, which cannot hold the fixed boundaries."""
    mail = EmailMessage(_POLICY)
    for name, value in _headers(item).items():
        if value := one_line(value):
            mail.set_raw(name, value)
    plain, html = item.text(Tag.BODY), _html(item)
    if not plain.strip() and not html.strip():
        plain = _rtf_text(item.data(Tag.RTF_BODY))
    if item.text(Tag.MESSAGE_CLASS).startswith(("IPM.Contact", "IPM.Appointment", "IPM.Schedule")):
        details = (f"{label}: {value}\n" for tag, label in _DETAILS.items() if (value := one_line(item.text(tag))))
        plain, html = "".join(details) + "\n" + plain, "" if plain.strip() else html
    mail.set_content(plain, cte="base64")
    if html.strip():
        mail.add_alternative(html, subtype="html", cte="base64")
        mail.set_boundary("=_bodies")
    for attached in item.attachments:
        is_sealed = "pkcs7-mime" in attached.text(Tag.MEDIA_TYPE)
        content = _mail(attached.embedded) if attached.embedded else attached.data(Tag.ATTACHED_DATA)
        subtype = "pkcs7-mime" if is_sealed else "octet-stream"
        mail.add_attachment(content, "application", subtype, filename=_filename(attached, item))
        mail.set_boundary("=_attachments")
    return mail.as_bytes()


def _html(item: Item) -> str:
    """It is usually stored as the bytes that were sent, in their own encoding."""
    if item.properties.get(Tag.HTML_BODY, (_TEXT, b""))[0] in (_TEXT, _UNICODE):
        return item.text(Tag.HTML_BODY)
    page = item.number(Tag.INTERNET_CODE_PAGE)
    return clean(
        decode(item.data(Tag.HTML_BODY).rstrip(b"\0"), f"text/html; charset={code_page(page)}" if page else None)
    )


def _headers(item: Item) -> dict[str, str]:
    """Those that the message travelled with come first, as only they have the sender's time zone."""
    sent = item.time(Tag.SENT) or item.time(Tag.DELIVERED)
    author = _address(item, item, Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS, Tag.AUTHOR_ADDRESS)
    sender = _address(item, item, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS)
    headers = {"From": sender if sender.startswith(author) else author}
    for kind, (name, shown) in _RECIPIENTS.items():
        people = (one for one in item.recipients if (one.number(Tag.RECIPIENT_TYPE) & 3 or 1) == kind)
        listed = (_address(one, item, Tag.DISPLAY_NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS) for one in people)
        headers[name] = ", ".join(filter(None, listed)) or item.text(shown)
    headers |= {"Date": format_datetime(sent) if sent else "", "Message-ID": item.text(Tag.MESSAGE_ID)}
    # Old versions of Exchange put a line of their own first.
    transport = re.sub(r"\AMicrosoft Mail Internet Headers.*\n", "", item.text(Tag.TRANSPORT_HEADERS))
    travelled = HeaderParser().parsestr(transport)
    headers |= {name: str(travelled[name]) for name in (*headers, "Reply-To", "In-Reply-To") if travelled[name]}
    return headers | {"Subject": _subject(item)}


def _subject(item: Item) -> str:
    """In a PST file, two control characters before it give the length of a prefix such as "RE: "."""
    kind, data = item.properties.get(Tag.SUBJECT, (_UNICODE, b""))
    width = 2 if kind == _UNICODE else 1
    if data[:width].rstrip(b"\0") == b"\x01":
        data = data[2 * width :]
    return Item({Tag.SUBJECT: (kind, data)}).text(Tag.SUBJECT, message=item)


def _address(item: Item, message: Item, name_tag: Tag, *address_tags: Tag) -> str:
    """Exchange's own addresses, such as /O=ACME/CN=JO, are left out."""
    name = one_line(item.text(name_tag, message=message)).strip("'")
    addresses = (item.text(tag, message=message) for tag in address_tags)
    address = next((one for one in addresses if "@" in one and not one.startswith("/")), "")
    if name == address or not name:
        return address
    name = f'"{quote(name)}"' if re.search(r'[,;:<>"@]', name) else name
    return f"{name} <{address}>" if address else name


def _filename(attached: Item, message: Item) -> str:
    name = one_line(attached.text(Tag.FILENAME, Tag.SHORT_FILENAME, Tag.DISPLAY_NAME, message=message)) or "attachment"
    # A signed message is kept whole, as one attachment.
    if attached.embedded or attached.text(Tag.MEDIA_TYPE).lower() == "multipart/signed":
        return f"{name.removesuffix('.msg').replace('/', '-')}.eml"
    return name


def _rtf_text(compressed: bytes) -> str:
    if not compressed:
        return ""
    try:
        rtf = compressed_rtf.decompress(compressed)
    except Exception as error:  # it raises no narrower kind
        raise Unreadable(CORRUPT) from error
    with suppress(Unreadable):  # a body of pictures alone must not cost the message its attachments
        return read_rtf(File(rtf, "body.rtf")).text
    return "[The body holds no text that could be read.]"
