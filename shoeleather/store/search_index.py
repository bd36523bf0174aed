"""The index behind `research search`: the passages and findings of every job, by keywords and by meaning.

It is made from the job folders, and holds nothing else. A running job searches its own `Index` instead.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import apsw
from pydantic import BaseModel

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Finding, Quote, Source
from shoeleather.store.databases import open_cache
from shoeleather.store.documents import open_document
from shoeleather.store.files import last_changes, read_record, sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import MAX_QUERY_TERMS
from shoeleather.store.vectors import Vector
from shoeleather.text.sentences import passages_in
from shoeleather.text.terms import terms

Kind = Literal["findings", "sources"]

MOST_NEAREST = 4096  # that sqlite-vec gives for one query

# A document is a source's text, which jobs may share, or a finding's quote.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS holdings (job, document, kind, source, finding, PRIMARY KEY (document, job, source));
CREATE INDEX IF NOT EXISTS holdings_by_job ON holdings (job);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, document, start, text, vector_key);
CREATE INDEX IF NOT EXISTS passages_by_document ON passages (document);
CREATE INDEX IF NOT EXISTS passages_by_vector ON passages (vector_key);
CREATE VIRTUAL TABLE IF NOT EXISTS keywords USING fts5 (body, content='', contentless_delete=1);
"""
_HELD = "h.document = p.document AND coalesce(h.job = :job, 1) AND coalesce(h.kind = :kind, 1)"
_IN_SCOPE = f"EXISTS (SELECT 1 FROM holdings h WHERE {_HELD})"


@dataclass(frozen=True)
class Scope:
    """Narrows a search to one job, or to findings or sources alone."""

    job: str | None = None
    kind: Kind | None = None


class Hit(BaseModel):
    kind: Kind
    job_id: str
    also_in: list[str]
    """Other jobs that hold it."""
    finding_id: str | None
    title: str
    name: str
    url: str
    quote: Quote
    score: float


class SearchIndex:
    def __init__(self, path: Path, root: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._database = open_cache(path, _SCHEMA)
        self._root = root

    def close(self) -> None:
        self._database.close()

    def compact(self) -> None:
        self._database.execute("INSERT INTO keywords (keywords) VALUES ('optimize'); VACUUM")

    def refresh(self, folders: Sequence[JobFolder], on_damage: Callable[[str], None]) -> None:
        """Takes in what is new or has changed, and drops the jobs that have gone."""
        known = dict(self._database.execute("SELECT id, stamp FROM jobs"))
        stamps = {folder.path.name: _stamp(folder) for folder in folders}
        stale = [job for job in sorted(known.keys() | stamps.keys()) if known.get(job) != stamps.get(job)]
        for job in stale:
            with self._database:
                self._database.execute("DELETE FROM holdings WHERE job = ?; DELETE FROM jobs WHERE id = ?", (job, job))
                if job in stamps and self._add_job(JobFolder(self._root / job), on_damage):
                    self._database.execute("INSERT INTO jobs VALUES (?, ?)", (job, stamps[job]))
        if known.keys() & set(stale):
            orphans = "FROM passages WHERE document NOT IN (SELECT document FROM holdings)"
            with self._database:
                self._database.execute(f"DELETE FROM keywords WHERE rowid IN (SELECT id {orphans}); DELETE {orphans}")

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM passages").get)

    def by_keywords(self, query: str, scope: Scope, limit: int) -> dict[int, str]:
        """Returns each passage's id and text, best first."""
        match = " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms(query)))[:MAX_QUERY_TERMS])
        # With no scope, no passage need be looked up until the best are known.
        held = f"AND EXISTS (SELECT 1 FROM passages p WHERE p.id = keywords.rowid AND {_IN_SCOPE})"
        within = "" if scope == Scope() else held
        sql = f"""SELECT p.id, p.text FROM (
                      SELECT rowid, bm25(keywords) AS score FROM keywords WHERE keywords MATCH :match {within}
                      ORDER BY score, rowid LIMIT :limit
                  ) AS best JOIN passages p ON p.id = best.rowid ORDER BY score, p.id"""
        return dict(self._rows(sql, scope, match=match, limit=limit)) if match else {}

    def use_vectors(self, path: Path) -> None:
        """Attaches the file of a `VectorStore`."""
        self._database.execute("ATTACH ? AS store", (str(path),))

    def unembedded(self, scope: Scope, limit: int) -> list[str]:
        """Returns the texts of passages that have no vector yet."""
        sql = f"""SELECT text FROM passages p WHERE vector_key NOT IN (SELECT key FROM store.texts) AND {_IN_SCOPE}
                  LIMIT :limit"""
        return [text for (text,) in self._rows(sql, scope, limit=limit)]

    def by_meaning(self, vector: Vector, scope: Scope, limit: int, least: float) -> list[int]:
        """Returns the ids of the nearest passages that have a vector, if their cosine is at least `least`."""
        if not self._database.execute("SELECT 1 FROM store.sqlite_schema WHERE name = 'vectors'").get:
            return []
        sql = f"""WITH nearest AS MATERIALIZED (
                      SELECT rowid, distance FROM store.vectors WHERE embedding MATCH :vector AND k = :k AND rowid IN (
                          SELECT t.id FROM store.texts t CROSS JOIN passages p ON p.vector_key = t.key WHERE {_IN_SCOPE}
                      )
                  )
                  SELECT p.id, distance FROM nearest CROSS JOIN store.texts t ON t.id = nearest.rowid
                  CROSS JOIN passages p ON p.vector_key = t.key
                  WHERE {_IN_SCOPE} AND 1 - distance >= :least ORDER BY distance, p.id LIMIT :limit"""
        try:
            rows = self._rows(sql, scope, vector=vector.tobytes(), k=min(limit, MOST_NEAREST), limit=limit, least=least)
        except apsw.SQLError as error:  # as sqlite-vec reports damage
            raise apsw.CorruptError(str(error)) from error
        return [passage for passage, _ in rows]

    def hit(self, passage: int, scope: Scope, score: float) -> Hit:
        sql = f"""SELECT h.job, h.kind, h.source, h.finding, p.start, length(p.text) FROM passages p
                  JOIN holdings h ON {_HELD} WHERE p.id = :id ORDER BY h.job DESC"""
        (job, kind, sha, finding, start, length), *others = self._rows(sql, scope, id=passage)
        folder = JobFolder(self._root / job)
        source = folder.source(sha)
        document = open_document(folder, source)
        block = document.block_at(start)
        return Hit(
            kind=kind,
            job_id=job,
            also_in=list(dict.fromkeys(other[0] for other in others if other[0] != job)),
            finding_id=finding,
            title=source.title,
            name=source.name,
            url=source.url,
            quote=Quote.cut(source, document.text, start, start + length, bool(block and block.is_record)),
            score=round(score, 5),
        )

    def _rows(self, sql: str, scope: Scope, **values: Any) -> list[Any]:
        return self._database.execute(sql, values | {"job": scope.job, "kind": scope.kind}).fetchall()

    def _add_job(self, folder: JobFolder, on_damage: Callable[[str], None]) -> bool:
        """Returns whether all of it could be read."""
        is_whole = True
        for path in folder.source_files() + folder.finding_files():
            try:
                self._add_file(folder, path)
            except ShoeleatherError as error:
                is_whole = False
                on_damage(str(error))
        return is_whole

    def _add_file(self, folder: JobFolder, path: Path) -> None:
        if path.parent.name == "sources":
            source = read_record(path, Source)
            self._hold(folder, source.text_sha256, "sources", source.sha256, None, _passages(folder, source))
            return
        for quote in read_record(path, Finding).quotes:
            document = f"{quote.text_sha256}:{quote.start}:{quote.end}"
            self._hold(folder, document, "findings", quote.source, path.stem, iter([(quote.start, quote.text)]))

    def _hold(
        self,
        folder: JobFolder,
        document: str,
        kind: Kind,
        source: str,
        finding: str | None,
        passages: Iterator[tuple[int, str]],
    ) -> None:
        execute = self._database.execute
        if not execute("SELECT 1 FROM passages WHERE document = ? LIMIT 1", (document,)).get:
            for start, text in passages:
                execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", (document, start, text, sha256(text)))
                execute("INSERT INTO keywords (rowid, body) VALUES (last_insert_rowid(), ?)", (" ".join(terms(text)),))
        execute(
            "INSERT OR IGNORE INTO holdings VALUES (?, ?, ?, ?, ?)", (folder.path.name, document, kind, source, finding)
        )


def _passages(folder: JobFolder, source: Source) -> Iterator[tuple[int, str]]:
    document = open_document(folder, source)
    for sentences in passages_in(document.sentences):
        yield sentences[0].start, document.text[sentences[0].start : sentences[-1].end]


def _stamp(folder: JobFolder) -> str:
    return last_changes([folder.path / "sources", folder.path / "findings"])
