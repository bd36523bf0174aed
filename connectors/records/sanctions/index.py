"""A sanctions list as a SQLite file, which all jobs share, and the search for a name in it."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path

import apsw
from pydantic import BaseModel

from connectors.errors import ChangedShape, Unavailable
from connectors.lookup import Original, Record
from connectors.records._screening import Candidate, alike, parts_near, parts_of, sound_of
from connectors.records.sanctions.entries import Download, Entry
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import words

_LIKELY_SHARE = 0.9  # of the entries of an earlier copy
_LIKELY_REMOVALS = 10
_DAYS_TO_DOUBT_A_SHRINKING = 30


class Edition(BaseModel):
    dated: date
    is_own_date: bool  # or else that of the download
    count: int
    odd: int  # rows that could not be read
    due: int  # the count that the list states, if any


def write_index(file: Path, download: Download, earlier_file: Path) -> None:
    """Raises if the download is not a whole list, as far as that can be told."""
    with closing(apsw.Connection(str(file))) as index, index:
        index.execute(
            "create table entries (id integer primary key, entry, original, extension);"
            "create table names (id integer primary key, entry_id, name, sound);"
            "create table parts (part, name_id, primary key (part, name_id)) without rowid;"
            "create table vocabulary (parts);"
            "create table odd_rows (text, sound);"
            "create table edition (edition)"
        )
        count = odd = 0
        for read in download.entries:
            if isinstance(read, str):
                odd += 1
                index.execute("insert into odd_rows values (?, ?)", (read, sound_of(read)))
                continue
            (entry, original), count = read, count + 1
            row = (count, entry.model_dump_json(), zlib.compress(original.content, 1), original.extension)
            index.execute("insert into entries values (?, ?, ?, ?)", row)
            names = [(count, name, sound_of(_without_acronym(name))) for name in (entry.name, *entry.aliases)]
            index.executemany("insert into names values (null, ?, ?, ?)", names)
        if not count or odd > count:
            raise ChangedShape("A sanctions list came with no entries, or with no name or number in most.")
        sounds = index.execute("select id, sound from names")
        index.executemany(
            "insert into parts values (?, ?)", [(p, key) for key, sound in sounds for p in parts_of(sound)]
        )
        index.execute("insert into vocabulary select group_concat(part, ' ') from (select distinct part from parts)")
        dated = download.dated or datetime.now(UTC).date()
        edition = Edition(
            dated=dated, is_own_date=bool(download.dated), count=count, odd=odd, due=download.stated_count
        )
        _refuse_shrunken(edition, earlier_file)
        index.execute("insert into edition values (?)", (edition.model_dump_json(),))


def _refuse_shrunken(edition: Edition, earlier_file: Path) -> None:
    """A list that states no count could be cut between two rows, which only an earlier copy shows."""
    if 0 < edition.due <= edition.count + edition.odd:
        return
    with suppress(Unavailable):  # there is none, or it is damaged
        earlier = edition_of(earlier_file)
        least = min(earlier.count * _LIKELY_SHARE, earlier.count - _LIKELY_REMOVALS)
        if edition.count < least and (edition.dated - earlier.dated).days <= _DAYS_TO_DOUBT_A_SHRINKING:
            raise ChangedShape(f"A list seems cut short: it has {edition.count:,} entries, and had {earlier.count:,}.")


def edition_of(file: Path) -> Edition:
    with _opened(file) as index:
        return Edition.model_validate_json(index.execute("select edition from edition").get)


def odd_rows_with(file: Path, asked: str) -> list[str]:
    """The rows that could not be read, and that have the name or any two of its words."""
    wanted = set(sound_of(asked).split())
    with _opened(file) as index:
        rows = list(index.execute("select text, sound from odd_rows"))
    close = alike(asked, {key: sound for key, (_, sound) in enumerate(rows)})
    return [text for key, (text, sound) in enumerate(rows) if key in close or len(wanted & set(sound.split())) > 1]


def candidates_in(file: Path, asked: str) -> list[Candidate]:
    """Gives each entry that has a like name once, under the best of its names."""
    edition, best = edition_of(file), dict[int, tuple[bool, float, str]]()
    with _opened(file) as index:
        near = parts_near(asked, (index.execute("select parts from vocabulary").get or "").split())
        having = "select id, sound from parts join names on id = name_id where part = ?"
        for key, likeness in alike(asked, dict(index.executemany(having, [(part,) for part in near]))).items():
            entry_id, name = index.execute("select entry_id, name from names where id = ?", (key,)).get
            is_same = Grade.SAME in (compare_names(asked, name), compare_names(asked, _without_acronym(name)))
            if entry_id not in best or (is_same, likeness) > best[entry_id][:2]:
                best[entry_id] = is_same, likeness, name
        candidates, published = [], edition.dated if edition.is_own_date else None
        for entry_id, (is_same, likeness, name) in best.items():
            _, stored, content, extension = index.execute("select * from entries where id = ?", (entry_id,)).get
            entry = Entry.model_validate_json(stored)
            record = record_of(entry, Original(zlib.decompress(content), extension), published)
            alias_kind = entry.aliases.get(name, "")
            candidates.append(Candidate(record, name, is_same, likeness, entry.listed_as, entry.births, alias_kind))
    return candidates


def record_of(entry: Entry, original: Original, published: date | None) -> Record:
    aliases = [{label: alias, **entry.listing} for alias, label in entry.aliases.items()]
    return Record(
        title=entry.name,
        url=entry.url,
        original=original,
        facts=[entry.listing, *aliases, *entry.details],
        text=entry.reasons,
        published=published,
    )


def _without_acronym(name: str) -> str:
    """Takes the bracket from "Global Relief Foundation (GRF)", and leaves it in "Tollan Metals (UK)"."""
    if not (found := re.fullmatch(r"(.+?) *\(([^()]+)\)", name)):
        return name
    bare, letters = words(found[1]), [letter for letter in found[2].lower() if letter.isalpha()]
    initials = iter(word[0] for word in bare)
    is_short_form = (len(letters) > 2 and all(letter in initials for letter in letters)) or words(found[2]) == bare[:1]
    return found[1] if is_short_form else name


@contextmanager
def _opened(file: Path) -> Iterator[apsw.Connection]:
    try:
        with closing(apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY)) as index:
            yield index
    except apsw.Error:
        raise Unavailable(f"The copy of a list is damaged. Delete {file.name} from the data folder.") from None
