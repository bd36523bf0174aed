"""Lays out a BERT, RoBERTa or DeBERTa-v3 checkpoint as a quantised ONNX graph, so that it runs without PyTorch."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnx.external_data_helper import set_external_data
from safetensors import safe_open

# Weights get seven bits: with eight, sums overflow on processors that have no VNNI instructions.
_LARGEST_WEIGHT = 63
_BLOCK = 128
# A constant of this size goes to the file of weights, at a multiple of it: Windows maps files in such steps.
_PAGE_BYTES = 65_536


def graph_of(config: Mapping[str, Any], checkpoint: Path, weights: IO[bytes], weights_name: str) -> bytes:
    """Returns a graph that takes one text's token `ids` and `types`, and gives logits for the text or for each token.

    Its large constants are written to `weights`, which must lie beside it as `weights_name`. The runtime maps that file
    into memory instead of copying it, so a model loads quickly and all processes share one copy of its embeddings.
    """
    family, architecture = config["model_type"], config["architectures"][0]
    is_plain = config["hidden_act"] == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    is_deberta = family == "deberta-v2" and config.get("share_att_key") and not config.get("conv_kernel_size")
    if not (is_plain and (is_deberta or family in ("bert", "roberta"))):
        raise ValueError(f"{architecture} is not BERT, RoBERTa or DeBERTa-v3")
    family = family.removesuffix("-v2")
    with safe_open(checkpoint, "numpy") as stored:
        graph = (_DebertaGraph if is_deberta else _Graph)(config, stored.get_tensor, weights, weights_name)
        hidden = graph.embedded(f"{family}.embeddings")
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.layer(hidden, f"{family}.encoder.layer.{layer}")
        return graph.serialised(graph.head(hidden, architecture))


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    projection = "{}.attention.self.{}"

    def __init__(
        self, config: Mapping[str, Any], tensor: Callable[[str], NDArray[Any]], weights: IO[bytes], weights_name: str
    ) -> None:
        self._config = config
        self._weights, self._weights_name = weights, weights_name
        self._tensor = tensor
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embedded(self, name: str) -> str:
        # RoBERTa counts positions from after its padding token, and has one type of token.
        is_roberta = self._config["model_type"] == "roberta"
        first = self._config["pad_token_id"] + 1 if is_roberta else 0
        words = self._node("Gather", self._weight(f"{name}.word_embeddings.weight").astype(np.float16), "ids")
        places = self._weight(f"{name}.position_embeddings.weight")[first:]
        types = self._weight(f"{name}.token_type_embeddings.weight")
        total = self._node(
            "Sum",
            self._node("Cast", words, to=TensorProto.FLOAT),
            self._node("Slice", places, np.array([0], np.int64), self._node("Shape", "ids")),
            types[0] if is_roberta else self._node("Gather", types, "types"),
        )
        return self._normalised(total, name)

    def layer(self, hidden: str, name: str) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]

        def by_head(part: str, order: list[int]) -> str:
            projected = self._quantised(hidden, self.projection.format(name, part))
            split = self._node("Reshape", projected, np.array([-1, heads, width // heads], np.int64))
            return self._node("Transpose", split, perm=order)

        attention = self._node("Softmax", self._scores(by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]), name))
        mixed = self._node("Transpose", self._node("MatMul", attention, by_head("value", [1, 0, 2])), perm=[1, 0, 2])
        joined = self._node("Reshape", mixed, np.array([-1, width], np.int64))
        attended = self._added(hidden, joined, f"{name}.attention.output")
        widened = self._node("Gelu", self._quantised(attended, f"{name}.intermediate.dense"))
        return self._added(attended, widened, f"{name}.output")

    def head(self, hidden: str, architecture: str) -> str:
        if architecture.endswith("ForQuestionAnswering"):
            return self._exact(hidden, "qa_outputs")
        is_roberta = self._config["model_type"] == "roberta"
        pooler, classifier = ("classifier", "classifier.out_proj") if is_roberta else ("bert.pooler", "classifier")
        first_token = self._node("Gather", hidden, np.array([0], np.int64))
        return self._exact(self._node("Tanh", self._exact(first_token, f"{pooler}.dense")), classifier)

    def serialised(self, result: str) -> bytes:
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in ("ids", "types")]
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, ["rows", "labels"])
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())

    def _scores(self, queries: str, keys: str, name: str) -> str:
        size = self._config["hidden_size"] // self._config["num_attention_heads"]
        return self._node("Mul", self._node("MatMul", queries, keys), np.array(size**-0.5, np.float32))

    def _added(self, residual: str, value: str, name: str) -> str:
        return self._normalised(self._node("Add", self._quantised(value, f"{name}.dense"), residual), name)

    def _normalised(self, value: str, name: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", value, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _exact(self, value: str, name: str) -> str:
        return self._node("Gemm", value, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def _quantised(self, value: str, name: str) -> str:
        weight = self._weight(f"{name}.weight").T
        scales = np.abs(weight).max(axis=0).clip(min=1e-12) / np.float32(_LARGEST_WEIGHT)
        whole = np.round(weight / scales).astype(np.int8)
        bias = self._weight(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", value, whole, scales, "", bias, domain="com.microsoft")

    def _weight(self, name: str) -> NDArray[np.float32]:
        return self._tensor(name).astype(np.float32)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        constant = numpy_helper.from_array(value, name)
        if value.nbytes >= _PAGE_BYTES:
            self._weights.write(bytes(-self._weights.tell() % _PAGE_BYTES))
            set_external_data(constant, self._weights_name, self._weights.tell(), value.nbytes)
            self._weights.write(constant.raw_data)
            constant.ClearField("raw_data")
        self._constants.append(constant)
        return name


class _DebertaGraph(_Graph):
    """Its tokens have no positions. Instead, attention weighs each token against the distance to the other."""

    projection = "{}.attention.self.{}_proj"

    def embedded(self, name: str) -> str:
        count = self._node("Shape", "ids")
        table = _distance_buckets(self._config["position_buckets"], self._config["max_position_embeddings"])
        own = self._node("Slice", table[None], np.zeros(2, np.int64), self._pair(count), np.array([1, 2], np.int64))
        heads = np.array([self._config["num_attention_heads"], 1, 1], np.int64)
        self._distances = self._node("Tile", own, heads)
        words = self._node("Gather", self._weight(f"{name}.word_embeddings.weight").astype(np.float16), "ids")
        return self._normalised(self._node("Cast", words, to=TensorProto.FLOAT), name)

    def head(self, hidden: str, architecture: str) -> str:
        first_token = self._node("Gather", hidden, np.array([0], np.int64))
        return self._exact(self._node("Gelu", self._exact(first_token, "pooler.dense")), "classifier")

    def _scores(self, queries: str, keys: str, name: str) -> str:
        by_query = self._node("MatMul", queries, self._of_distances(name, "key").transpose(1, 2, 0))
        by_key = self._node("MatMul", self._of_distances(name, "query").transpose(1, 0, 2), keys)
        total = self._node(
            "Sum",
            self._node("MatMul", queries, keys),
            self._node("GatherElements", by_query, self._distances, axis=2),
            self._node("GatherElements", by_key, self._distances, axis=1),
        )
        size = self._config["hidden_size"] // self._config["num_attention_heads"]
        return self._node("Mul", total, np.array((3 * size) ** -0.5, np.float32))

    def _quantised(self, value: str, name: str) -> str:
        """A few of its activations dwarf the rest, so one scale for a whole text would wipe the rest out."""
        weight, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2).clip(min=1e-12) / np.float32(127)
        whole = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"N": len(weight), "K": weight.shape[1], "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
        return self._node("MatMulNBits", value, whole, scales, "", "", bias, domain="com.microsoft", **shape)

    def _of_distances(self, name: str, part: str) -> NDArray[np.float32]:
        """Returns each distance as a query or a key, by head. It is the same for every text."""
        rows = self._weight("deberta.encoder.rel_embeddings.weight")
        spread = np.sqrt(rows.var(-1, keepdims=True) + np.float32(self._config["layer_norm_eps"]))
        rows = (rows - rows.mean(-1, keepdims=True)) / spread * self._weight("deberta.encoder.LayerNorm.weight")
        rows += self._weight("deberta.encoder.LayerNorm.bias")
        projection = self.projection.format(name, part)
        projected = rows @ self._weight(f"{projection}.weight").T + self._weight(f"{projection}.bias")
        return np.asarray(projected, np.float32).reshape(len(rows), self._config["num_attention_heads"], -1)

    def _pair(self, value: str) -> str:
        return self._node("Concat", value, value, axis=0)


def _distance_buckets(buckets: int, longest: int) -> NDArray[np.int32]:
    """For each pair of positions. Near distances have a bucket each, and far ones share theirs on a log scale."""
    distances = np.arange(longest)[:, None] - np.arange(longest)
    near = buckets // 2
    far = np.ceil(np.log(np.abs(distances).clip(min=near) / near) / np.log((longest - 1) / near) * (near - 1)) + near
    signed = np.where(np.abs(distances) <= near, distances, far * np.sign(distances))
    return np.asarray(signed + buckets, np.int32).clip(0, 2 * buckets - 1)
