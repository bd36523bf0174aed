"""Models that read two texts together: the reranker, the reader, and the entailment model."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from connectors.errors import Unavailable
from connectors.models.local import has_extra, load_pretrained, map_on_threads
from shoeleather.store.databases import Cache
from shoeleather.store.files import sha256
from shoeleather.text.terms import is_latin

MAX_TOKENS = 512
BATCH = 8
# The reader goes through a long text in windows that overlap, with the question in each.
WINDOW_OVERLAP_TOKENS = 96
MAX_QUESTION_BYTES = 360
MAX_ANSWER_TOKENS = 48
READINGS_PER_TEXT = 3

Pair = tuple[str, str]
Scorer = Callable[[list[Pair]], Iterable[Any]]


def is_switched_off(setting: str) -> bool:
    return setting.strip().lower() in ("", "none")


class CrossEncoder(ABC):
    """Any thread may call it. Results are kept for all jobs, by model and content.

    The model is loaded at the first result that is not kept. If it cannot be, that call raises `Unavailable`.
    """

    role: ClassVar[str]
    version: ClassVar[str] = "1"

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self.failure: Unavailable | None = None
        self._scorer: Scorer | None = None
        self._lock = threading.RLock()  # one call already uses all of the models' threads
        self._results = Cache(cache / f"{sha256(self.role + self.version + name)[:16]}.sqlite")

    @classmethod
    @contextmanager
    def opened(cls, setting: str, data_dir: Path) -> Iterator[Self | None]:
        """Gives None if the setting switches the model off."""
        if is_switched_off(setting):
            yield None
            return
        with closing(cls(setting.strip(), data_dir / "cache" / "scores")) as model:
            yield model

    def close(self) -> None:
        self._results.close()

    def forget(self) -> None:
        self._results.clear()

    def load(self) -> Scorer:
        """Fetches the model if it is not here. A failure is remembered, so it costs one wait."""
        with self._lock:
            if self.failure:
                raise self.failure
            try:
                self._scorer = self._scorer or self._load()
            except Unavailable as error:
                self.failure = error
                raise
            except Exception as error:  # the hub, the tokenizer and the runtime share no base class
                cause = type(error).__name__
                self.failure = Unavailable(
                    f"The {self.role} model {self.name} could not be downloaded or loaded ({cause})."
                )
                raise self.failure from error
            return self._scorer

    @abstractmethod
    def _load(self) -> Scorer: ...

    def _score(self, pairs: Sequence[Pair]) -> list[Any]:
        keys = [json.dumps(pair) for pair in pairs]
        with self._lock:
            known = self._results.get(keys)
            if missing := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
                results = self.load()(list(missing.values()))
                new = {key: json.dumps(result).encode() for key, result in zip(missing, results, strict=True)}
                self._results.put(new)
                known |= new
        return [json.loads(known[key]) for key in keys]

    def _load_classifier(self, suits: Callable[[list[str]], bool]) -> Scorer:
        """Each result holds logits by the model's own label, in lower case. Models differ in the order of theirs."""
        try:
            numbered, logits = _with_onnx(self.name)
        except Exception:  # the extra runs other architectures, and weights in other formats
            if not has_extra():
                raise
            numbered, logits = _with_extra(self.name, self.role)
        labels = [label.lower() for _, label in sorted(numbered.items(), key=lambda item: int(item[0]))]
        if not suits(labels):
            raise Unavailable(f"{self.name} is no {self.role} model: its labels are {', '.join(labels)}.")
        return lambda pairs: [dict(zip(labels, row, strict=True)) for row in logits(pairs)]


def _with_onnx(name: str) -> tuple[dict[Any, str], Scorer]:
    from connectors.models.onnx import Network  # slow to import

    network = Network(name)
    network.tokenizer.enable_truncation(MAX_TOKENS)

    def logits(pair: Pair) -> Any:
        return network.logits(network.tokenizer.encode(*pair))[0].tolist()

    unnamed = {number: f"label_{number}" for number in range(len(logits(("", ""))))}
    return network.config.get("id2label", unnamed), lambda pairs: map_on_threads(logits, pairs)


def _with_extra(name: str, role: str) -> tuple[dict[Any, str], Scorer]:
    model = load_pretrained("CrossEncoder", name, role)
    model.max_seq_length = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)

    def logits(pairs: list[Pair]) -> Any:
        rows = model.predict(pairs, batch_size=BATCH, activation_fn=lambda x: x, show_progress_bar=False)
        return rows.reshape(len(pairs), -1).tolist()

    return model.config.id2label, logits


class Inference(NamedTuple):
    """Probabilities. What is left of 1 is for neither."""

    entailment: float
    contradiction: float


class Entailment(CrossEncoder):
    role = "entailment"

    def reads(self, text: str) -> bool:
        return not self.failure and is_latin(text)

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """Each pair is a premise, and what may follow from it."""
        inferences = []
        for logits in self._score(pairs):
            total = np.logaddexp.reduce(list(logits.values()))
            inferences.append(Inference(*(float(np.exp(logits.get(at, -np.inf) - total)) for at in Inference._fields)))
        return inferences

    def _load(self) -> Scorer:
        return self._load_classifier(lambda labels: "entailment" in labels and len(labels) > 1)


class Reranker(CrossEncoder):
    role = "reranker"

    def reads(self, text: str) -> bool:
        """The MS MARCO models know only English."""
        return not self.failure and (is_latin(text) or "ms-marco" not in self.name.lower())

    def relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        """Gives the log-odds that each text answers the query."""
        return [score for logits in self._score([(query, text) for text in texts]) for score in logits.values()]

    def _load(self) -> Scorer:
        return self._load_classifier(lambda labels: len(labels) == 1)


class Reading(NamedTuple):
    """Words of a text that may answer a question."""

    start: int
    end: int
    text: str
    score: float
    """The log-odds of these words against the text holding no answer."""


class Reader(CrossEncoder):
    """An extractive model in the manner of SQuAD 2, whose first token stands for "no answer"."""

    role = "reader"

    def reads(self, text: str) -> bool:
        return not self.failure and is_latin(text)

    def read(self, question: str, texts: Sequence[str]) -> list[list[Reading]]:
        """Gives each text's few likeliest answers, which do not overlap, best first."""
        question = question.encode()[:MAX_QUESTION_BYTES].decode(errors="ignore")
        return [[Reading(*found) for found in result] for result in self._score([(question, text) for text in texts])]

    def _load(self) -> Scorer:
        from connectors.models.onnx import Network  # slow to import

        network = Network(self.name)
        if not network.config["architectures"][0].endswith("ForQuestionAnswering"):
            raise Unavailable(f"{self.name} is no reader model: it does not point at an answer.")
        network.tokenizer.enable_truncation(MAX_TOKENS, stride=WINDOW_OVERLAP_TOKENS, strategy="only_second")

        def read(pair: Pair) -> list[Reading]:
            first = network.tokenizer.encode(*pair)
            windows = [first, *first.overflowing]
            found = [reading for tokens in windows for reading in _readings(pair[1], tokens, network.logits(tokens))]
            kept: list[Reading] = []
            for reading in sorted(found, key=lambda reading: -reading.score):
                if all(reading.end <= other.start or other.end <= reading.start for other in kept):
                    kept.append(reading)
            return kept[:READINGS_PER_TEXT]

        return lambda pairs: map_on_threads(read, pairs)


def _readings(text: str, tokens: Any, logits: Any) -> Iterator[Reading]:
    """Gives the best spans of one window. `logits` has a row for each token: as a start, and as an end."""
    own = [at for at, sequence in enumerate(tokens.sequence_ids) if sequence == 1]
    if not own:
        return
    offsets = tokens.offsets
    scores = logits[own, 0, None] + logits[None, own, 1] - logits[0].sum()
    lengths = np.arange(len(own))[None, :] - np.arange(len(own))[:, None]
    scores[(lengths < 0) | (lengths >= MAX_ANSWER_TOKENS)] = -np.inf
    for _ in range(READINGS_PER_TEXT):
        first, last = divmod(int(scores.argmax()), len(own))
        if scores[first, last] == -np.inf:
            return
        start, end = offsets[own[first]][0], offsets[own[last]][1]
        if words := text[start:end].strip():
            start = text.index(words, start)
            yield Reading(start, start + len(words), words, round(float(scores[first, last]), 3))
        scores[: last + 1, first:] = -np.inf
