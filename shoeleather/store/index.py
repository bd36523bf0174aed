"""The documents of one job, and keyword search over their passages.

It is a temporary database, filled as sources arrive. Word statistics thus come from this job alone, and the same
sources rank the same way whatever else the machine has read.
"""

import json
import math
import threading
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import apsw

from shoeleather.records import Origin, Source
from shoeleather.text.document import Document
from shoeleather.text.sentences import Sentence, Span, passages_in
from shoeleather.text.terms import terms

MAX_QUERY_TERMS = 100
TITLE_WEIGHT = 2.0

_SCHEMA = """
CREATE TABLE passages (id INTEGER PRIMARY KEY, source, is_public);
CREATE VIRTUAL TABLE keywords USING fts5 (title, labels, body, content='');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (keywords, 'row');
"""
_AMONG = "SELECT id FROM passages WHERE source IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, eq=False)
class Passage:
    """A few sentences in a row, which are the unit of search."""

    id: int
    source: str
    position: int
    document: Document
    sentences: Sequence[Sentence]

    @property
    def title(self) -> str:
        """A story of a digest goes by its own headline."""
        story = self.sentences[0].block.story
        return story.title if story and story.title else self.document.card.title

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.sentences[-1].end]

    @cached_property
    def labels(self) -> str:
        """What a reader would see above or beside it: its headings, its speakers, its tables' captions and columns."""
        blocks = [sentence.block for sentence in self.sentences]
        labels = [*blocks[0].section[-2:], *(block.speaker for block in blocks)]
        if table := blocks[0].table:
            labels += [table.caption, blocks[0].group, *(() if table.labels_cells else table.columns)]
        text = self.text
        return "; ".join(label for label in dict.fromkeys(labels) if label not in text and label != self.title)

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @cached_property
    def title_terms(self) -> list[str]:
        return terms(self.title)

    @property
    def body(self) -> str:
        """The text without the title, which says what a source is about but not whether it holds an answer."""
        opens_with_title = len(self.sentences) > 1 and self.sentences[0].text == self.title
        return self.document.text[self.sentences[opens_with_title].start : self.sentences[-1].end]


class Index:
    def __init__(self) -> None:
        self._database = apsw.Connection("")
        self._database.execute(_SCHEMA)
        self._lock = threading.Lock()
        self._rarities: dict[str, float] = {}
        self._holders: dict[tuple[str, bool], list[str]] = {}
        self._passages: list[Passage] = []
        self._written = 0  # how many of the passages the database holds
        self._by_source: dict[str, list[Passage]] = {}
        self.sources: dict[str, Source] = {}
        self.documents: dict[str, Document] = {}
        self.hidden: dict[str, tuple[Span, ...]] = {}

    @property
    def size(self) -> int:
        return len(self._passages)

    def close(self) -> None:
        self._database.close()

    def add(self, source: Source, document: Document, hidden: Collection[Span] = ()) -> None:
        """Takes in a source's passages. `hidden` sentences are left out, and no passage reaches across one."""
        with self._lock:
            if source.sha256 in self.sources:
                return
            self.sources[source.sha256], self.documents[source.sha256] = source, document
            self.hidden[source.sha256] = tuple(hidden)
            self._rarities.clear()
            self._holders.clear()
            self._by_source[source.sha256] = [
                Passage(self.size + position, source.sha256, position, document, sentences)
                for position, sentences in enumerate(passages_in(document.sentences, hidden))
            ]
            self._passages += self._by_source[source.sha256]

    def search(
        self,
        any_of: Iterable[str],
        limit: int,
        *,
        phrase: Sequence[str] = (),
        among: Sequence[str] = (),
        public_only: bool = False,
    ) -> list[Passage]:
        """Returns passages by their BM25 score, best first. With a phrase, they are only those that hold it.

        `among` names the only sources to search.
        """
        options = [f'"{term}"' for term in list(dict.fromkeys(any_of))[:MAX_QUERY_TERMS]]
        required = f'"{" ".join(phrase)}"'
        query = f"{required} AND ({' OR '.join([required, *options])})" if phrase else " OR ".join(options)
        if not query:
            return []
        rows = self._rows(
            f"""SELECT rowid FROM keywords WHERE keywords MATCH ?
                {"AND +rowid IN (SELECT id FROM passages WHERE is_public)" if public_only else ""}
                {f"AND +rowid IN ({_AMONG})" if among else ""}
                ORDER BY bm25(keywords, {TITLE_WEIGHT}, 1, 1), rowid LIMIT ?""",
            (query, json.dumps(list(among)), limit) if among else (query, limit),
        )
        return [self._passages[row[0]] for row in rows]

    def passages_of(self, source: str) -> list[Passage]:
        return self._by_source.get(source, [])

    def lead_up(self, source: str, offset: int, length: int) -> list[Sentence]:
        """Returns the sentences of the same story that begin at most so many characters before an offset."""
        passages = self.passages_of(source)
        count = bisect_right(passages, offset, key=lambda passage: passage.start)
        story = passages[count - 1].sentences[0].block.story if count else None
        near = (sentence for passage in passages[max(count - 3, 0) : count] for sentence in passage.sentences)
        return [s for s in near if offset - length <= s.start and s.end <= offset and s.block.story == story]

    def sources_with(self, phrase: Sequence[str], *, public_only: bool = False) -> list[str]:
        """Returns the sources that hold a phrase of terms, those that hold it most often first."""
        if not phrase:
            return []
        if (key := (f'"{" ".join(phrase)}"', public_only)) not in self._holders:
            rows = self._rows(
                """SELECT source FROM keywords JOIN passages p ON p.id = keywords.rowid
                   WHERE keywords MATCH ? AND is_public >= ? GROUP BY source ORDER BY count(*) DESC, min(p.id)""",
                key,
            )
            self._holders[key] = [row[0] for row in rows]
        return list(self._holders[key])

    def rarity(self, term: str) -> float:
        """Returns the inverse document frequency. A term that no passage holds is the rarest."""
        if term not in self._rarities:
            rows = self._rows("SELECT doc FROM vocabulary WHERE term = ?", (term,))
            count = rows[0][0] if rows else 0
            self._rarities[term] = math.log(1 + (self.size - count + 0.5) / (count + 0.5))
        return self._rarities[term]

    def _rows(self, sql: str, bindings: tuple[Any, ...]) -> list[Any]:
        with self._lock:
            if self._written < self.size:
                self._write(self._passages[self._written :])
            return self._database.execute(sql, bindings).fetchall()

    def _write(self, passages: Sequence[Passage]) -> None:
        """It waits for the next search, since FTS5 is much quicker with many sources in one transaction."""
        keywords = cache(lambda text: " ".join(terms(text)))  # passages share their titles and labels
        with self._database:
            self._database.executemany(
                "INSERT INTO passages VALUES (?, ?, ?)",
                ((one.id, one.source, self.sources[one.source].origin == Origin.PUBLIC) for one in passages),
            )
            self._database.executemany(
                "INSERT INTO keywords (rowid, title, labels, body) VALUES (?, ?, ?, ?)",
                ((one.id, keywords(one.title), keywords(one.labels), " ".join(one.terms)) for one in passages),
            )
        self._written += len(passages)
