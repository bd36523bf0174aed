"""The memory's database. Each row of `evidence` is one finding's word on one relation."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Report, ReviewStatus, now
from shoeleather.store.databases import open_cache
from shoeleather.store.folder import JobFolder
from shoeleather.store.memory.relations import MENTIONED, NAME, links_in
from shoeleather.text.name_matching import name_key

_WEIGHTS = {"high": 0.9, "medium": 0.7, "low": 0.5}
_ACCEPTED = 1.0
_KEYS = 4  # raised when names get other keys or quotes other relations, so that every job is taken in again

_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE IF NOT EXISTS names (key, job, name, kind, PRIMARY KEY (key, job));
CREATE TABLE IF NOT EXISTS evidence (
    subject, relation, object, job, finding, source, origin, place, quote, confirmed, weight,
    PRIMARY KEY (subject, relation, object, job, finding)
);
CREATE INDEX IF NOT EXISTS evidence_by_object ON evidence (object);
CREATE INDEX IF NOT EXISTS evidence_by_job ON evidence (job);
CREATE TABLE IF NOT EXISTS communities (key TEXT PRIMARY KEY, community INTEGER);
CREATE TABLE IF NOT EXISTS changes (rows INTEGER);
"""


class Receipt(BaseModel):
    job_id: str
    finding_id: str
    source: str
    origin: str
    place: str
    quote: str
    confirmed: datetime = Field(description="When its source was retrieved")


class Relation(BaseModel):
    subject: str
    relation: str
    object: str
    count: int = Field(description="Each job counts each source once")
    last_confirmed: datetime
    confidence: float
    findings: list[Receipt] = Field(description="Newest first")
    keys: tuple[str, str] = Field(exclude=True, default=("", ""))


class Memory:
    def __init__(self, path: Path, half_life_days: float) -> None:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.database = open_cache(path, _SCHEMA)
        self._half_life_days = half_life_days

    def close(self) -> None:
        self.database.close()

    def refresh(self, folders: Sequence[JobFolder], on_damage: Callable[[str], None]) -> None:
        """Takes in the reports that are new or have changed, and forgets every job that is not among these."""
        known = dict(self.database.execute("SELECT id, stamp FROM jobs"))
        present = {folder.path.name: folder for folder in folders if folder.report_file.exists()}
        stamps = {job: f"{_KEYS} {folder.report_file.stat().st_mtime_ns}" for job, folder in present.items()}
        for job in sorted(job for job in known.keys() | stamps.keys() if known.get(job) != stamps.get(job)):
            with self.database:
                self._forget("job = ?", job)
                self.database.execute("DELETE FROM names WHERE job = ?; DELETE FROM jobs WHERE id = ?", (job, job))
                try:
                    if job in present:
                        self._add(job, present[job].report())
                        self.database.execute("INSERT INTO jobs VALUES (?, ?)", (job, stamps[job]))
                except (ShoeleatherError, KeyError) as error:
                    on_damage(f"Job {job} was left out of the memory: {error}")

    def names(self) -> dict[str, tuple[str, str]]:
        """Returns the fullest spelling of each key, and its kind."""
        rows = self.database.execute("SELECT key, name, kind FROM names ORDER BY length(name), name != upper(name)")
        return {key: (name, kind) for key, name, kind in rows}

    def key_for(self, typed: str) -> str:
        """Finds an entity by its name, or by words of it that no other name has."""
        names = {key: name for key, (name, kind) in self.names().items() if kind == NAME}
        wanted = name_key(typed)
        found = [wanted] if wanted in names else [key for key in names if wanted and f" {wanted} " in f" {key} "]
        if len(found) != 1:
            some = "; ".join(sorted(names[key] for key in found)[:10])
            raise UsageError(f"'{typed}' may be any of: {some}." if found else f"No job has named '{typed}'.")
        return found[0]

    def relations(self, key: str | None = None) -> list[Relation]:
        """Lists the relations of one entity or of all, the surest first. Its own findings are `mentioned`."""
        where, bindings = ("WHERE subject = ?1 OR object = ?1", (key,)) if key else ("", ())
        names, merged = self.names(), dict[tuple[str, str, str], list[Any]]()
        for row in self.database.execute(f"SELECT * FROM evidence {where} ORDER BY confirmed DESC, job DESC", bindings):
            merged.setdefault(row[:3], []).append(row[3:])
        relations = [
            Relation(
                subject=names[subject][0],
                relation=relation,
                object=names[other][0],
                count=len({(row[0], row[2]) for row in rows}),
                last_confirmed=rows[0][6],
                confidence=round(max(self._faded(*row[6:]) for row in rows), 3),
                findings=[Receipt.model_validate(dict(zip(Receipt.model_fields, row, strict=False))) for row in rows],
                keys=(subject, other),
            )
            for (subject, relation, other), rows in merged.items()
        ]
        return sorted(relations, key=lambda found: (found.relation == MENTIONED, -found.confidence, found.keys))

    def prune(self, below: float) -> int:
        """Returns how many relations were forgotten."""
        faded = [found for found in self.relations() if found.confidence < below]
        with self.database:
            for found in faded:
                self._forget("subject = ? AND object = ? AND relation = ?", *found.keys, found.relation)
            self.database.execute(
                "DELETE FROM names WHERE key NOT IN (SELECT subject FROM evidence UNION SELECT object FROM evidence)"
            )
        return len(faded)

    def _faded(self, confirmed: str, weight: float) -> float:
        days = max((now() - datetime.fromisoformat(confirmed)).total_seconds() / 86_400, 0)
        return float(weight * 0.5 ** (days / self._half_life_days))

    def _forget(self, condition: str, *bindings: str) -> None:
        self.database.execute(f"DELETE FROM evidence WHERE {condition}", bindings)
        self.database.execute("INSERT INTO changes VALUES (?)", (self.database.changes(),))

    def _add(self, job: str, report: Report) -> None:
        sources = {source.sha256: source for source in report.sources}
        weights = {one: _WEIGHTS.get(s.confidence, _WEIGHTS["low"]) for s in report.statements for one in s.finding_ids}
        rows, names = [], []
        for link in links_in(report):
            finding, quote = link.finding, link.finding.quotes[0]
            source, is_accepted = (
                sources[quote.source],
                finding.review and finding.review.status == ReviewStatus.ACCEPTED,
            )
            place = source.sha256, source.origin, source.name or source.url, quote.text, source.retrieved_at.isoformat()
            weight = _ACCEPTED if is_accepted else weights.get(finding.id, _WEIGHTS["low"])
            rows.append((link.subject.key, link.relation, link.object.key, job, finding.id, *place, weight))
            names += [(entity.key, job, entity.name, entity.kind) for entity in (link.subject, link.object)]
        names.sort(key=lambda row: (-len(row[2]), row[2].isupper()))
        self.database.executemany("INSERT OR IGNORE INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        self.database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", names)
        self.database.execute("INSERT INTO changes VALUES (?)", (len(rows),))
