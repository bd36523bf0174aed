"""Reads exports of WhatsApp and Slack, as turns with their speakers and dates."""

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from connectors.errors import Unreadable
from connectors.readers.archives import is_zip, open_zip, read_entry
from connectors.readers.base import File, clean, one_line
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.card import Card
from shoeleather.text.dates import day_of, order_of
from shoeleather.text.document import Document
from shoeleather.text.structure.compose import compose
from shoeleather.text.structure.plain_text import plain_blocks

SLACK_USERS = "users.json"

_DAY = r"(?P<day>\d{1,4}[./-]\d\d?[./-]\d{1,4})"
_TIME = r"(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
# Android writes "3/4/25, 9:12 AM - ", and iOS "[04/03/2025, 09:12:33] ".
_STAMP = re.compile(rf"^\u200e?(?P<ios>\[)?{_DAY}[., \xa0]{{1,4}}{_TIME}(?(ios)\]|\s[-–])\s", re.MULTILINE)
_SENDER = re.compile(r"([^:\n\"“]{1,60}): ")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_PLACEHOLDER = re.compile(r"<[^<>\n]{1,100}>|\u200e[^\n]*")
_SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SLACK_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_SPOKEN_SUBTYPES = {"", "bot_message", "me_message", "thread_broadcast", "file_share", "file_comment"}
_LONGEST_QUESTION = 200
_MOST_NAMED = 4
_LONGEST_PREFACE = 500
_FEWEST_AFTER_PREFACE = 3
_MAX_USERS_BYTES = 200_000_000


class _Profile(BaseModel):
    real_name: str | None = None
    display_name: str | None = None
    name: str | None = None

    @property
    def best_name(self) -> str:
        return one_line(self.real_name or self.display_name or self.name or "")


class _User(_Profile):
    id: str
    profile: _Profile = _Profile()


class _Message(BaseModel):
    ts: float
    text: str | None = None
    subtype: str = ""
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    thread_ts: float | None = None
    edited: dict[str, Any] | None = None
    files: list[dict[str, Any]] = []
    attachments: list[dict[str, Any]] = []
    # Exports of all of a workspace's data also record what was edited or deleted.
    original: "_Message | None" = None


_USERS = TypeAdapter(list[_User])
_MESSAGES = TypeAdapter(list[_Message])


def with_questions(turns: Sequence[Block]) -> list[Block]:
    """A short question is quoted with the reply of the next person, if it comes on the same day."""
    blocks = list(turns)
    for at, (asked, reply) in enumerate(pairwise(turns)):
        is_reply = asked.speaker != reply.speaker and asked.date == reply.date and asked.role == reply.role == Role.BODY
        is_question = asked.text.endswith("?") and len(asked.text) <= _LONGEST_QUESTION
        if is_reply and is_question and not (at and blocks[at - 1].kind == Kind.QUESTION):
            blocks[at] = replace(asked, kind=Kind.QUESTION)
    return blocks


def read_whatsapp(file: File) -> Document | None:
    if not _STAMP.search(text := file.text.lstrip(), 0, _LONGEST_PREFACE):
        return None
    stamps = list(_STAMP.finditer(text))
    preface = text[: stamps[0].start()]
    if preface and len(stamps) < _FEWEST_AFTER_PREFACE:
        return None
    ends = [*(stamp.start() for stamp in stamps[1:]), len(text)]
    messages = [text[stamp.end() : end].strip() for stamp, end in zip(stamps, ends, strict=True)]
    senders = [_SENDER.match(message) for message in messages]
    # A program's log has such stamps too, but its "senders" are levels such as INFO.
    if sum(bool(sender and not re.fullmatch("[A-Z]{4,}", sender[1])) for sender in senders) < len(stamps) / 3:
        return None
    order = order_of(stamp["day"] for stamp in stamps)
    blocks = []
    for stamp, message, sender in zip(stamps, messages, senders, strict=True):
        is_said = sender and not _PLACEHOLDER.fullmatch(message, sender.end())
        day, time = day_of(stamp["day"], order), one_line(stamp["time"])
        blocks.append(
            Block(
                Kind.TURN,
                _DIRECTION_MARKS.sub("", message).strip(),
                role=Role.BODY if is_said else Role.ENVELOPE,
                place=time if day else f"{stamp['day']}, {time}",
                speaker=one_line(_DIRECTION_MARKS.sub("", sender[1])).lstrip("~ ") if sender else "",
                date=day,
            )
        )
    people = list(dict.fromkeys(block.speaker for block in blocks if block.role == Role.BODY))
    card = Card(title=f"WhatsApp chat of {', '.join(people[:_MOST_NAMED])}", kind="chat", date=blocks[0].date)
    return compose(
        [*plain_blocks(preface), *with_questions(blocks)], card=card, extractor="whatsapp 1", extension="txt"
    )


def slack_users_in(archive: bytes) -> dict[str, str]:
    """Gives the name for each id, if this is a Slack export's ZIP. Any damage is reported when its members are read."""
    with suppress(Unreadable):
        if is_zip(archive) and any(map(is_slack_day, (opened := open_zip(archive)).namelist())):
            for entry in opened.infolist():
                if PurePosixPath(entry.filename).name == SLACK_USERS and entry.file_size <= _MAX_USERS_BYTES:
                    return _slack_users(read_entry(opened, entry))
    return {}


def slack_users_beside(day: Path) -> dict[str, str]:
    """Gives the name for each id, if this is a day's file in an unpacked export."""
    listing = day.parent.parent / SLACK_USERS
    with suppress(OSError):
        if is_slack_day(day.name) and listing.is_file() and (status := listing.stat()).st_size <= _MAX_USERS_BYTES:
            return _users_on_disk(listing, status.st_mtime_ns)
    return {}


@lru_cache(maxsize=1)
def _users_on_disk(listing: Path, _modified: int) -> dict[str, str]:
    return _slack_users(listing.read_bytes())


def is_slack_day(name: str) -> bool:
    """An export has a folder for each channel, with a file for each day."""
    return bool(_SLACK_DAY.fullmatch(PurePosixPath(name).name))


def _slack_users(listing: bytes) -> dict[str, str]:
    try:
        users = _USERS.validate_json(listing.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError:
        return {}
    return {user.id: one_line(user.real_name or "") or user.profile.best_name or user.best_name for user in users}


def read_slack(file: File) -> Document | None:
    text, name, users = file.text, file.name, file.aids.slack_users
    if not text.lstrip().startswith("[") or '"ts"' not in text or not re.search(r'"type":\s*"message"', text):
        return None
    try:
        messages = _MESSAGES.validate_python(json.loads(text))
        times = [datetime.fromtimestamp(message.ts, UTC) for message in messages]
    except (ValueError, OverflowError, OSError, RecursionError):
        return None
    profiles = {one.user: one.user_profile.best_name for one in messages if one.user and one.user_profile}
    names = {user: known for user, known in [*profiles.items(), *users.items()] if known}
    # A thread's replies go under its first message, so that none seems to answer another.
    threads: dict[float, list[Block]] = {}
    answered = {message.thread_ts for message in messages}
    for message, time in zip(messages, times, strict=True):
        thread = message.thread_ts or (message.ts if message.ts in answered else 0)
        threads.setdefault(thread, []).extend(_slack_blocks(message, time, names))
    blocks = [block for thread in threads.values() for block in with_questions(thread)]
    if not blocks:
        return None
    path = PurePosixPath(name)
    title = (
        f"Slack, #{path.parent.name}, {path.stem}" if path.parent.name and is_slack_day(name) else f"Slack, {path.stem}"
    )
    document = compose(blocks, card=Card(title, "chat", blocks[0].date), extractor="slack 1", extension="json")
    if unnamed := {one.user for one in messages if one.user and not one.username} - names.keys() - {"USLACKBOT"}:
        lack = f"Only ids are known for {len(unnamed)} of its writers: add the whole export, with its {SLACK_USERS}."
        return replace(document, shortfalls=[lack])
    return document


def _slack_blocks(message: _Message, time: datetime, names: Mapping[str, str]) -> Iterator[Block]:
    user = message.user or (message.original and message.original.user) or ""
    speaker = names.get(user) or one_line(message.username or "") or user
    turn = Block(Kind.TURN, "", place=f"{time:%H:%M} UTC", speaker=speaker, date=time.date().isoformat())
    label = f"{speaker}: " if speaker else ""
    if message.original and (words := _resolved(message.original.text or "", names)):
        yield replace(turn, text=label + words, place=f"{turn.place}, before it was edited or deleted")
    if words := _resolved(message.text or "", names):
        role = Role.BODY if message.subtype in {*_SPOKEN_SUBTYPES, "message_changed"} else Role.ENVELOPE
        yield replace(turn, text=label + words, role=role, place=turn.place + (", edited" if message.edited else ""))
    for shared in message.attachments:
        if words := _resolved(str(shared.get("text") or shared.get("fallback") or ""), names):
            author = one_line(str(shared.get("author_name") or shared.get("service_name") or "an attachment"))
            yield Block(Kind.PARAGRAPH, words, place=f"shared at {turn.place}", speaker=author)
    if files := [one_line(str(file["name"])) for file in message.files if file.get("name")]:
        yield replace(turn, text=f"{label}[attached: {', '.join(files)}]", role=Role.ENVELOPE)


def _resolved(text: str, names: Mapping[str, str]) -> str:
    """Spells out mentions and links. Slack escapes only &, < and >."""

    def shown(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target[0] == "@":
            return "@" + (names.get(target[1:]) or label or target[1:])
        if target[0] == "#":
            return "#" + (label or target[1:])
        if target[0] == "!":
            return label or "@" + target[1:]
        return f"{label} ({target})" if label and label not in target else label or target

    return clean(re.sub("&(?:amp|lt|gt);", lambda sign: html.unescape(sign[0]), _SLACK_MARKUP.sub(shown, text))).strip()
