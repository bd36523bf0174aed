"""The sources that a ranking may look at, and the two ways to compare text with them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from connectors.models.cross_encoders import Reranker
from connectors.models.embeddings import Embeddings
from shoeleather.index import Index, Passage
from shoeleather.text.terms import terms


@dataclass(frozen=True)
class Keywords:
    """A text's terms, each with its share of their total rarity."""

    shares: dict[str, float]

    def coverage(self, found: Iterable[str]) -> float:
        present = set(found)
        return sum(share for term, share in self.shares.items() if term in present)

    def without(self, found: Iterable[str]) -> "Keywords":
        present = set(found)
        return Keywords({term: share for term, share in self.shares.items() if term not in present})


@dataclass(frozen=True)
class Library:
    index: Index
    embeddings: Embeddings | None
    public_only: bool = False
    checkpoint: Callable[[], None] = lambda: None
    """Raises to end a ranking early."""
    reranker: Reranker | None = None

    def search(self, any_of: Iterable[str], limit: int, phrase: Sequence[str] = ()) -> list[Passage]:
        self.checkpoint()
        return self.index.search(any_of, limit, phrase=phrase, public_only=self.public_only)

    def sources_with(self, phrase: Sequence[str]) -> list[str]:
        return self.index.sources_with(phrase, public_only=self.public_only)

    def keywords(self, wanted: Iterable[str]) -> Keywords:
        rarities = {term: self.index.rarity(term) for term in wanted}
        total = sum(rarities.values())
        return Keywords({term: rarity / total for term, rarity in rarities.items()})

    def similarities(self, query: str, texts: Sequence[str]) -> list[float]:
        """Closeness of meaning, from about 0 to 1. With no model that reads them, shared keywords stand in for it."""
        self.checkpoint()
        embeddings = self.embeddings
        readable = [text for text in texts if embeddings.reads(text)] if embeddings and embeddings.reads(query) else []
        known = dict(zip(readable, embeddings.similarities(query, readable), strict=True)) if embeddings else {}
        keywords = self.keywords(terms(query) if len(readable) < len(texts) else [])
        return [known[text] if text in known else 0.8 * keywords.coverage(terms(text)) for text in texts]
