"""A sanctions list as a SQLite file, which all jobs share, and the search for a name in it."""

import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import apsw
from pydantic import BaseModel

from connectors.errors import ChangedShape
from connectors.lookup import Original
from connectors.records._names import alike, sound_of
from shoeleather.text.name_matching import Grade, compare_names


class Entry(BaseModel):
    name: str
    url: str
    listing: dict[str, str]  # which list, and under what
    aliases: dict[str, str]  # what the list calls each, by the alias
    details: list[dict[str, str]]
    reasons: str = ""
    births: list[str] = []


@dataclass(frozen=True)
class Download:
    dated: date
    entries: Iterable[tuple[Entry, Original]]
    stated_count: int | None = None


class Edition(BaseModel):
    dated: date
    count: int
    due: int  # the count that the list states; failing that, the least that earlier copies make likely
    due_since: date


@dataclass(frozen=True)
class Match:
    entry: Entry
    original: Original
    dated: date
    name: str  # that matched, which may be an alias
    is_same: bool
    likeness: float


_LIKELY_SHARE = 0.9
_DAYS_TO_DOUBT_A_SHRINKING = 30


def write_index(file: Path, download: Download, earlier_file: Path) -> None:
    earlier = None
    with suppress(apsw.Error):  # there is none, or it is damaged
        earlier = edition_of(earlier_file)
    with closing(apsw.Connection(str(file))) as index, index:
        index.execute(
            "create table entries (id integer primary key, entry, original, extension);"
            "create table names (id integer primary key, entry_id, name, sound);"
            "create table edition (edition)"
        )
        count = 0
        for count, (entry, original) in enumerate(download.entries, 1):
            row = (count, entry.model_dump_json(), zlib.compress(original.content, 1), original.extension)
            index.execute("insert into entries values (?, ?, ?, ?)", row)
            names = [(count, name, sound_of(name)) for name in (entry.name, *entry.aliases)]
            index.executemany("insert into names values (null, ?, ?, ?)", names)
        if not count:
            raise ChangedShape("A sanctions list came with no entries.")
        index.execute("insert into edition values (?)", (_edition(download, count, earlier).model_dump_json(),))


def _edition(download: Download, count: int, earlier: Edition | None) -> Edition:
    """A list that states no count could be cut between two rows, which only an earlier copy shows."""
    due, since = download.stated_count or int(count * _LIKELY_SHARE), download.dated
    is_comparable = earlier and (since - earlier.due_since).days <= _DAYS_TO_DOUBT_A_SHRINKING
    if download.stated_count is None and earlier and is_comparable and count < earlier.due:
        due, since = earlier.due, earlier.due_since
    return Edition(dated=download.dated, count=count, due=due, due_since=since)


def edition_of(file: Path) -> Edition:
    with _opened(file) as index:
        return Edition.model_validate_json(index.execute("select edition from edition").get)


def matches_in(file: Path, asked: str) -> list[Match]:
    """For each entry, its best."""
    best: dict[int, tuple[bool, float, str]] = {}
    with _opened(file) as index:
        dated = Edition.model_validate_json(index.execute("select edition from edition").get).dated
        for key, likeness in alike(asked, dict(index.execute("select id, sound from names"))).items():
            entry_id, name = index.execute("select entry_id, name from names where id = ?", (key,)).get
            found = (compare_names(asked, name) == Grade.SAME, likeness, name)
            if entry_id not in best or found[:2] > best[entry_id][:2]:
                best[entry_id] = found
        matches = []
        for entry_id, (same, likeness, name) in best.items():
            _, entry, content, extension = index.execute("select * from entries where id = ?", (entry_id,)).get
            original = Original(zlib.decompress(content), extension)
            matches.append(Match(Entry.model_validate_json(entry), original, dated, name, same, likeness))
    return matches


def _opened(file: Path) -> closing[apsw.Connection]:
    return closing(apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY))
