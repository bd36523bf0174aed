"""Keyword search over the sources of one job.

It is a temporary database, filled as sources arrive. Word statistics thus come from this job alone, and the same
sources rank the same way whatever else the machine has read.
"""

import json
import math
import threading
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import apsw

from shoeleather.records import Origin, Source
from shoeleather.text.flat import Span, group_passages, split_sentences
from shoeleather.text.terms import terms

MAX_QUERY_TERMS = 100
TITLE_WEIGHT = 2.0

_SCHEMA = """
CREATE TABLE passages (id INTEGER PRIMARY KEY, source, title, is_public, position, start, text, sentences);
CREATE INDEX passages_by_source ON passages (source);
CREATE VIRTUAL TABLE keywords USING fts5 (title, body, content='');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (keywords, 'row');
"""
_COLUMNS = "p.id, p.source, p.title, p.position, p.start, p.text, p.sentences"


@dataclass(frozen=True)
class Passage:
    id: int
    source: str
    title: str
    position: int
    start: int
    text: str
    sentences: tuple[Span, ...]
    """Offsets into `text`. Adding `start` gives offsets into the source."""

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @cached_property
    def title_terms(self) -> list[str]:
        return terms(self.title)

    @property
    def body(self) -> str:
        """Without the title, which says what a source is about but not whether it holds an answer."""
        opens_with_title = len(self.sentences) > 1 and self.sentences[0].of(self.text) == self.title
        return self.text[self.sentences[1].start :] if opens_with_title else self.text


class Index:
    def __init__(self) -> None:
        self._database = apsw.Connection("")
        self._database.execute(_SCHEMA)
        self._lock = threading.Lock()
        self._rarities: dict[str, float] = {}
        self.sources: dict[str, Source] = {}
        self.size = 0

    def close(self) -> None:
        self._database.close()

    def add(self, source: Source, text: str, hidden: Collection[Span] = ()) -> None:
        """`hidden` sentences are left out, and no passage reaches across one."""
        if source.sha256 in self.sources:
            return
        with self._lock, self._database:
            self.sources[source.sha256] = source
            self._rarities.clear()
            runs = (list(run) for is_out, run in groupby(split_sentences(text), set(hidden).__contains__) if not is_out)
            for position, sentences in enumerate(passage for run in runs for passage in group_passages(text, run)):
                self.size += 1
                start, body = sentences[0].start, text[sentences[0].start : sentences[-1].end]
                offsets = json.dumps([(span.start - start, span.end - start) for span in sentences])
                self._database.execute(
                    "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (
                        self.size,
                        source.sha256,
                        source.title,
                        source.origin == Origin.PUBLIC,
                        position,
                        start,
                        body,
                        offsets,
                    ),
                )
                self._database.execute(
                    "INSERT INTO keywords (rowid, title, body) VALUES (?, ?, ?)",
                    (self.size, " ".join(terms(source.title)), " ".join(terms(body))),
                )

    def search(
        self, any_of: Iterable[str], limit: int, *, phrase: Sequence[str] = (), public_only: bool = False
    ) -> list[Passage]:
        """Passages by their BM25 score, best first. With a phrase, only those that hold it."""
        options = [f'"{term}"' for term in list(dict.fromkeys(any_of))[:MAX_QUERY_TERMS]]
        required = f'"{" ".join(phrase)}"'
        query = f"{required} AND ({' OR '.join([required, *options])})" if phrase else " OR ".join(options)
        if not query:
            return []
        rows = self._rows(
            f"""SELECT {_COLUMNS} FROM (
                    SELECT rowid, -bm25(keywords, {TITLE_WEIGHT}, 1) AS score FROM keywords WHERE keywords MATCH ?
                    {"AND +rowid IN (SELECT id FROM passages WHERE is_public)" if public_only else ""}
                    ORDER BY score DESC, rowid LIMIT ?
                ) AS best JOIN passages p ON p.id = best.rowid ORDER BY score DESC, p.id""",
            (query, limit),
        )
        return [_passage(row) for row in rows]

    def passages_of(self, source: str) -> list[Passage]:
        rows = self._rows(f"SELECT {_COLUMNS} FROM passages p WHERE source = ? ORDER BY id", (source,))
        return [_passage(row) for row in rows]

    def passages_after(self, passage: Passage, count: int) -> list[Passage]:
        sql = f"SELECT {_COLUMNS} FROM passages p WHERE id BETWEEN ? AND ? AND source = ? ORDER BY id"
        return [_passage(row) for row in self._rows(sql, (passage.id + 1, passage.id + count, passage.source))]

    def text_before(self, source: str, offset: int, length: int) -> str:
        """At most so many characters that lead up to an offset. Each passage counts as a new paragraph."""
        rows = self._rows(
            "SELECT start, text FROM passages WHERE source = ? AND start <= ? ORDER BY id DESC LIMIT 3",
            (source, offset),
        )
        return "\n\n".join(text[: offset - start] for start, text in reversed(rows))[-length:]

    def sources_with(self, phrase: Sequence[str], *, public_only: bool = False) -> list[str]:
        """The sources that hold a phrase of terms, those that hold it most often first."""
        if not phrase:
            return []
        rows = self._rows(
            """SELECT source FROM keywords JOIN passages p ON p.id = keywords.rowid
               WHERE keywords MATCH ? AND is_public >= ? GROUP BY source ORDER BY count(*) DESC, min(p.id)""",
            (f'"{" ".join(phrase)}"', public_only),
        )
        return [row[0] for row in rows]

    def rarity(self, term: str) -> float:
        """Inverse document frequency. A term that no passage holds is the rarest."""
        if term not in self._rarities:
            rows = self._rows("SELECT doc FROM vocabulary WHERE term = ?", (term,))
            count = rows[0][0] if rows else 0
            self._rarities[term] = math.log(1 + (self.size - count + 0.5) / (count + 0.5))
        return self._rarities[term]

    def _rows(self, sql: str, bindings: tuple[Any, ...]) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, bindings).fetchall()


def _passage(row: Any) -> Passage:
    passage_id, source, title, position, start, text, sentences = row
    return Passage(passage_id, source, title, position, start, text, tuple(Span(*at) for at in json.loads(sentences)))
