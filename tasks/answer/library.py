"""The sources that a ranking may look at, and the models that compare text with them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from connectors.errors import Unavailable
from connectors.models.cross_encoders import CrossEncoder, Entailment, Reader, Reading, Reranker
from connectors.models.embeddings import Embeddings
from shoeleather.records import Origin
from shoeleather.store.index import Index, Passage
from shoeleather.text.terms import terms

# With no reranker, these put similarity and keyword coverage on its scale.
ODDS_OF_NOTHING = -12.0
MEANING_ODDS = 16.0
KEYWORD_ODDS = 8.0
IMPLIED = 0.5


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

    def rescaled(self) -> "Keywords":
        """Makes the shares add up to 1."""
        total = sum(self.shares.values())
        return Keywords({term: share / total for term, share in self.shares.items()})


@dataclass(frozen=True)
class Library:
    index: Index
    embeddings: Embeddings | None
    public_only: bool = False
    checkpoint: Callable[[], None] = lambda: None
    """Raises to end a ranking early."""
    reranker: Reranker | None = None
    reader: Reader | None = None
    do_without: Callable[[CrossEncoder], None] = lambda model: None
    """Is told of a model that could not be loaded."""
    only: Sequence[str] = ()
    """If given, no other source is looked at."""
    entailment: Entailment | None = None

    def search(
        self, any_of: Iterable[str], limit: int, phrase: Sequence[str] = (), among: Sequence[str] = ()
    ) -> list[Passage]:
        self.checkpoint()
        if self.only:
            among = [source for source in among if source in self.only] if among else self.only
            if not among:
                return []
        return self.index.search(any_of, limit, phrase=phrase, among=among, public_only=self.public_only)

    @property
    def sources(self) -> list[str]:
        sources = self.index.sources
        return [key for key in self.only or sources if not self.public_only or sources[key].origin == Origin.PUBLIC]

    def sources_with(self, phrase: Sequence[str]) -> list[str]:
        sources = self.index.sources_with(phrase, public_only=self.public_only)
        return [source for source in sources if source in self.only] if self.only else sources

    def keywords(self, wanted: Iterable[str]) -> Keywords:
        return Keywords({term: self.index.rarity(term) for term in wanted}).rescaled()

    def similarities(self, query: str, texts: Sequence[str]) -> list[float]:
        """Closeness of meaning, from about 0 to 1. With no model that reads them, shared keywords stand in for it."""
        self.checkpoint()
        embeddings = self.embeddings
        readable = [text for text in texts if embeddings.reads(text)] if embeddings and embeddings.reads(query) else []
        known = dict(zip(readable, embeddings.similarities(query, readable), strict=True)) if embeddings else {}
        keywords = self.keywords(terms(query) if len(readable) < len(texts) else [])
        return [known[text] if text in known else 0.8 * keywords.coverage(terms(text)) for text in texts]

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """Gives the log-odds that each text answers the query: from about -11 to 10, and above 0 if it likely does."""
        self.checkpoint()
        known: dict[str, float] = {}
        if self.reranker and self.reranker.reads(query):
            readable = [text for text in texts if self.reranker.reads(text)]
            try:
                known = dict(zip(readable, self.reranker.relevance(query, readable), strict=True))
            except Unavailable:
                self.do_without(self.reranker)
        if others := [text for text in texts if text not in known]:
            keywords = self.keywords(terms(query))
            for text, similarity in zip(others, self.similarities(query, others), strict=True):
                known[text] = (
                    ODDS_OF_NOTHING + MEANING_ODDS * similarity + KEYWORD_ODDS * keywords.coverage(terms(text))
                )
        return [known[text] for text in texts]

    def read(self, question: str, texts: Sequence[str]) -> list[list[Reading]]:
        """Gives each text's likeliest answers, best first. A text that no model can read has none."""
        self.checkpoint()
        known: dict[str, list[Reading]] = {}
        if self.reader and self.reader.reads(question):
            readable = [text for text in texts if self.reader.reads(text)]
            try:
                known = dict(zip(readable, self.reader.read(question, readable), strict=True))
            except Unavailable:
                self.do_without(self.reader)
        return [known.get(text, []) for text in texts]

    def not_implying(self, statements: Sequence[str], texts: Sequence[str], least: float = IMPLIED) -> set[str]:
        """Returns the texts from which none of the statements follows. One that no model can read is not among them."""
        if not (self.entailment and statements):
            return set()
        doubted = [text for text in texts if self.entailment.reads(text)]
        try:
            for statement in statements:
                self.checkpoint()
                inferences = self.entailment.infer([(text, statement) for text in doubted])
                doubted = [text for text, found in zip(doubted, inferences, strict=True) if found.entailment < least]
        except Unavailable:
            self.do_without(self.entailment)
            return set()
        return set(doubted)
