"""Searching across jobs, by keywords and by meaning."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw
from filelock import FileLock
from pydantic import BaseModel

from connectors.errors import Unavailable
from connectors.models.embeddings import Embeddings
from shoeleather.errors import Say, UsageError
from shoeleather.settings import Settings
from shoeleather.settings.models import Tier, load_tiers
from shoeleather.store.databases import delete_database
from shoeleather.store.files import DamagedFile, sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.jobs import all_jobs
from shoeleather.store.search_index import Hit, Kind, Scope, SearchIndex
from shoeleather.store.vectors import VectorStore

CANDIDATES = 50
FUSION_CONSTANT = 60
LEAST_SIMILARITY = 0.2
# Embedding runs at under 100 passages a second, so a search embeds all that it lacks only if that is little.
EMBED_ALL_UP_TO = 300
EMBEDDING_BATCH = 200


class Hits(BaseModel):
    hits: list[Hit]
    warnings: list[str]


def search_within(
    settings: Settings, kind: Kind, query: str, job: JobFolder | None, limit: int, keywords_only: bool = False
) -> Hits:
    warnings: list[str] = []
    scope = Scope(job.path.name if job else None, kind)
    return Hits(hits=search_jobs(settings, query, scope, limit, keywords_only, warnings.append), warnings=warnings)


def search_jobs(settings: Settings, query: str, scope: Scope, limit: int, keywords_only: bool, say: Say) -> list[Hit]:
    if not any(map(str.isalnum, query)):
        raise UsageError("The query is empty.")
    # SQLite does not say which of its files is damaged. The vectors take longest to make again, so they go last.
    for suspects in ([_path(settings)], (settings.data_dir / "vectors").glob("*.sqlite")):
        try:
            return _search(settings, query, scope, limit, keywords_only, say)
        except apsw.CorruptError:
            for path in suspects:
                delete_database(path)
    return _search(settings, query, scope, limit, keywords_only, say)


def reindex(settings: Settings, embed: bool, say: Say) -> int:
    """Returns the number of passages and findings."""
    with (
        _catalogue(settings, say, afresh=True) as catalogue,
        _embeddings(settings, catalogue, embed, say) as embeddings,
    ):
        missing = catalogue.unembedded(Scope(), limit=-1) if embeddings else []
        for at in range(0, len(missing), EMBEDDING_BATCH):
            assert embeddings
            embeddings.vectors(list(filter(embeddings.reads, missing[at : at + EMBEDDING_BATCH])))
            say(f"Embedded {min(at + EMBEDDING_BATCH, len(missing)):,} of {len(missing):,}.")
        return catalogue.count()


def forget_deleted(settings: Settings, say: Say) -> None:
    """Leaves no word of a deleted job in the index's file."""
    if _path(settings).exists():
        with _catalogue(settings, say) as catalogue:
            catalogue.compact()


def _search(settings: Settings, query: str, scope: Scope, limit: int, keywords_only: bool, say: Say) -> list[Hit]:
    depth = max(CANDIDATES, limit)
    with _catalogue(settings, say) as catalogue, _embeddings(settings, catalogue, not keywords_only, say) as embeddings:
        by_keywords = catalogue.by_keywords(query, scope, depth)
        rankings = [list(by_keywords)]
        if embeddings and embeddings.reads(query):
            missing = catalogue.unembedded(scope, EMBED_ALL_UP_TO + 1)
            wanted = missing if len(missing) <= EMBED_ALL_UP_TO else list(by_keywords.values())[:CANDIDATES]
            vector = embeddings.vectors([query, *filter(embeddings.reads, wanted)])[query]
            rankings.append(catalogue.by_meaning(vector, scope, depth, LEAST_SIMILARITY))
        hits = []
        for passage, score in _fused(rankings)[:limit]:
            try:
                hits.append(catalogue.hit(passage, scope, score))
            except DamagedFile as error:
                say(f"Warning: {error}")
        return hits


def _fused(rankings: list[list[int]]) -> list[tuple[int, float]]:
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, passage in enumerate(ranking, 1):
            scores[passage] += 1 / (FUSION_CONSTANT + rank)
    return sorted(scores.items(), key=lambda scored: -scored[1])


@contextmanager
def _catalogue(settings: Settings, say: Say, afresh: bool = False) -> Iterator[SearchIndex]:
    path = _path(settings)
    with FileLock(path.with_suffix(".lock")):
        if afresh:
            delete_database(path)
        with closing(SearchIndex(path, settings.jobs_dir)) as catalogue:
            catalogue.refresh(all_jobs(settings.jobs_dir), on_damage=lambda message: say(f"Warning: {message}"))
            yield catalogue


@contextmanager
def _embeddings(settings: Settings, catalogue: SearchIndex, wanted: bool, say: Say) -> Iterator[Embeddings | None]:
    """Always a model in this process: a search has no budget, and sends nothing anywhere."""
    model = load_tiers(settings.models_config or "embedded").get(Tier.EMBEDDINGS) if wanted else None
    if not model:
        yield None
        return
    from connectors.models.embeddings import load_local_encoder  # slow to import

    model = load_tiers("embedded")[Tier.EMBEDDINGS] if model.on_a_server else model
    with closing(VectorStore(settings.data_dir / "vectors", model.label)) as store:
        embeddings = None
        try:
            embeddings = Embeddings(model.label, load_local_encoder(model), store)
            catalogue.use_vectors(store.path)
        except Unavailable as error:
            say(f"Warning: {error} Keywords alone were used.")
        yield embeddings


def _path(settings: Settings) -> Path:
    # Raise the number when the schema, or the way that text becomes passages or terms, changes.
    return settings.data_dir / "index" / f"1-{sha256(str(settings.jobs_dir))[:12]}.sqlite"
