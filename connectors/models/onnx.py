"""Small models that run in this process, with no PyTorch."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from connectors.errors import Unavailable
from connectors.models.local import map_on_threads
from shoeleather.store.files import replacing, sha256, write_atomically

WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
GRAPH_VERSION = 2


class OnnxEncoder:
    def __init__(self, repository: str, max_tokens: int) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(model_file(repository, TOKENIZER))
            self._session = _session(model_file(repository, WEIGHTS))
        except Exception as error:  # the hub, the tokenizer and the runtime share no base class
            raise Unavailable(
                f"The embedding model {repository} could not be downloaded or loaded ({type(error).__name__})."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        self._input_names = [model_input.name for model_input in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One at a time: a quantised model scales by the whole batch, so a text's vector would depend on its company.
        return np.array(map_on_threads(self._encode, texts), dtype=np.float32)

    def _encode(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: inputs[name] for name in self._input_names})[0][0]
        return np.asarray(tokens.mean(axis=0), dtype=np.float32)


class Network:
    """A BERT, RoBERTa or DeBERTa-v3 checkpoint on Hugging Face or in a folder. Any thread may run it."""

    def __init__(self, name: str) -> None:
        self.config = json.loads(Path(model_file(name, "config.json")).read_bytes())
        self.tokenizer = Tokenizer.from_file(model_file(name, TOKENIZER))
        self.tokenizer.no_padding()
        self._session = _session(self._converted(Path(model_file(name, "model.safetensors"))))

    def logits(self, tokens: Encoding) -> NDArray[np.float32]:
        """One text at a time, so that its result never depends on the others in a batch."""
        inputs = {"ids": np.array(tokens.ids, np.int64), "types": np.array(tokens.type_ids, np.int64)}
        return np.asarray(self._session.run(None, inputs)[0], np.float32)

    def _converted(self, checkpoint: Path) -> str:
        """The graph is made once on a machine, and kept beside the Hugging Face cache."""
        stat = checkpoint.stat()
        key = sha256(f"{GRAPH_VERSION} {checkpoint.resolve()} {stat.st_size} {stat.st_mtime_ns}")
        path = cached_assets_path("shoeleather", "graphs") / f"{key[:24]}.onnx"
        weights = path.with_suffix(".weights")
        with FileLock(path.with_suffix(".lock")):
            if not (path.exists() and weights.exists()):
                from connectors.models.graphs import graph_of  # slow to import

                with replacing(weights) as file:
                    graph = graph_of(self.config, checkpoint, file, weights.name)
                write_atomically(path, graph)
        return str(path)


def _session(path: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts run side by side, which is faster
    return onnxruntime.InferenceSession(path, options)


def model_file(repository: str, filename: str) -> str:
    """A file that is already here costs no request. A download shows its progress on a terminal."""
    if Path(repository).is_dir():
        return str(Path(repository, filename))
    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return cached
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # its failure is reported once, by us
    return hf_hub_download(repository, filename)
