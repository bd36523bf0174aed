"""What the models that run in this process share: their threads, and loading with sentence-transformers."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Literal, TypeVar

from connectors.errors import Unavailable

_LOADING = threading.Lock()  # transformers changes torch's global state while it builds a model

InputT = TypeVar("InputT")
OutputT = TypeVar("OutputT")

_thread_limit: int | None = None
_pool = ThreadPoolExecutor(os.cpu_count(), "model")


def set_model_threads(count: int) -> None:
    """Sets how many threads all the models of this process use together. Until it is called, one for each core.

    Worker processes call it to share the cores between them. Scores do not depend on it.
    """
    global _pool, _thread_limit
    _pool, _thread_limit = ThreadPoolExecutor(count, "model"), count  # the old pool's threads end once they are idle
    _limit_torch()


def map_on_threads(run: Callable[[InputT], OutputT], inputs: Iterable[InputT]) -> list[OutputT]:
    """Runs a model on each input alone, so that no result depends on the others in a batch."""
    return list(_pool.map(run, inputs))


def has_extra() -> bool:
    """Says whether sentence-transformers, which is the `cross-encoders` extra, is installed."""
    return find_spec("sentence_transformers") is not None


def load_pretrained(kind: Literal["CrossEncoder", "SentenceTransformer"], name: str, role: str) -> Any:
    """`name` is on Hugging Face, or a folder. A model that is already here costs no request."""
    with _LOADING:
        try:
            import sentence_transformers  # slow to import
        except (ImportError, OSError) as error:
            raise Unavailable(f"The {role} model {name} needs the cross-encoders extra ({error}).") from error
        _limit_torch()
        for library in ("huggingface_hub", "sentence_transformers", "transformers"):
            logging.getLogger(library).setLevel(logging.ERROR)  # a failure is reported once, by us
        build = getattr(sentence_transformers, kind)
        with suppress(Exception):
            return build(name, local_files_only=True).float()
        try:
            return build(name).float()  # some are stored in half precision, which is slow on a CPU
        except Exception as error:  # the hub, the tokenizer and torch share no base class
            cause = type(error).__name__
            raise Unavailable(f"The {role} model {name} could not be downloaded or loaded ({cause}).") from error


def _limit_torch() -> None:
    if _thread_limit and (torch := sys.modules.get("torch")):
        torch.set_num_threads(_thread_limit)
