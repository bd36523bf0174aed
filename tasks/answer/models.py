"""The models of a run: the chat models behind one budget, and the small ones that rank, read and check."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from connectors.errors import Unavailable
from connectors.models.cross_encoders import CrossEncoder, Entailment, Reader, Reranker
from connectors.models.embeddings import Embeddings, Encoder, load_local_encoder
from connectors.models.gate import ModelFailed
from prompts.steps import Assistant
from shoeleather.errors import BudgetSpent, ShoeleatherError
from shoeleather.records import Gap
from shoeleather.settings.models import Model
from shoeleather.store.index import Index
from shoeleather.store.ledger import Ledger
from shoeleather.store.vectors import VectorStore
from tasks.answer.library import Library
from tasks.checking import Checker

R = TypeVar("R")


class ModelChoice(BaseModel):
    """Names the small models, so that another process can open the same ones."""

    data_dir: Path
    embeddings: Model | None
    reranker: str
    reader: str
    entailment: str


@dataclass
class SmallModels:
    """A job does without one that fails, and tells `on_gap`."""

    choice: ModelChoice
    on_gap: Callable[[Gap], None]
    reranker: Reranker | None
    reader: Reader | None
    entailment: Entailment | None
    embeddings: Embeddings | None = None

    @property
    def cross_encoders(self) -> list[str]:
        return [model.name for model in (self.entailment, self.reranker, self.reader) if model and not model.failure]

    @property
    def can_be_opened_elsewhere(self) -> bool:
        """Not embeddings from a server, whose calls count against the budget, nor a model that has failed here."""
        wanted = self.choice.embeddings
        has_failed = any(model and model.failure for model in (self.entailment, self.reranker, self.reader))
        return not has_failed and not (wanted and (wanted.on_a_server or not self.embeddings))

    def library(
        self, index: Index, public_only: bool = False, checkpoint: Callable[[], None] = lambda: None
    ) -> Library:
        return Library(
            index,
            self.embeddings,
            public_only,
            checkpoint,
            self.reranker,
            self.reader,
            self.do_without,
            entailment=self.entailment,
        )

    def even_without_embeddings(self, work: Callable[[], R]) -> R:
        """Does the work again by keywords if their server fails, or the budget does not cover it."""
        try:
            return work()
        except (ModelFailed, BudgetSpent) as error:
            self.do_without_embeddings(error)
            return work()

    def do_without(self, model: CrossEncoder) -> None:
        if model is self.reranker:
            target, instead = "reranking", "Passages were ranked without it."
        elif model is self.entailment:
            target, instead = "the entailment check", "Meaning was judged by words alone."
        else:
            target, instead = "reading answers", "Whole sentences stand for short answers."
        self.on_gap(Gap(kind="model", target=target, reason=f"{model.failure} {instead}"))

    def do_without_embeddings(self, error: ShoeleatherError) -> None:
        self.embeddings = None
        self.on_gap(Gap(kind="embeddings", target="ranking by meaning", reason=f"{error} Keywords alone were used."))


@dataclass(frozen=True)
class Models:
    assistant: Assistant
    checker: Checker
    ledger: Ledger
    small: SmallModels
    has_cloud_model: bool


@contextmanager
def open_small_models(
    choice: ModelChoice, on_gap: Callable[[Gap], None], encoder_of: Callable[[Model], Encoder] = load_local_encoder
) -> Iterator[SmallModels]:
    with ExitStack() as stack:
        models = SmallModels(
            choice,
            on_gap,
            stack.enter_context(Reranker.opened(choice.reranker, choice.data_dir)),
            stack.enter_context(Reader.opened(choice.reader, choice.data_dir)),
            stack.enter_context(Entailment.opened(choice.entailment, choice.data_dir)),
        )
        if model := choice.embeddings:
            store = stack.enter_context(closing(VectorStore(choice.data_dir / "vectors", model.label)))
            try:
                models.embeddings = Embeddings(model.label, encoder_of(model), store)
            except Unavailable as error:
                models.do_without_embeddings(error)
        yield models
