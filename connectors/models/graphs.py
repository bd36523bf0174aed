"""Lays out a BERT or RoBERTa checkpoint as a quantised ONNX graph, so that it runs without PyTorch."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

# Weights get seven bits: with eight, sums overflow on processors that have no VNNI instructions.
_LARGEST_WEIGHT = 63


def graph_of(config: Mapping[str, Any], checkpoint: Path) -> bytes:
    """The graph takes one text's token `ids` and `types`, and gives a row of logits for the text or for each token."""
    family, architecture = config["model_type"], config["architectures"][0]
    is_plain = config["hidden_act"] == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    if family not in ("bert", "roberta") or not is_plain:
        raise ValueError(f"{architecture} is neither BERT nor RoBERTa")
    with safe_open(checkpoint, "numpy") as weights:
        graph = _Graph(config, weights.get_tensor)
        hidden = graph.embedded(f"{family}.embeddings")
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.layer(hidden, f"{family}.encoder.layer.{layer}")
        return graph.serialised(graph.head(hidden, architecture))


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: Mapping[str, Any], tensor: Callable[[str], NDArray[Any]]) -> None:
        self._config = config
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
            projected = self._quantised(hidden, f"{name}.attention.self.{part}")
            split = self._node("Reshape", projected, np.array([-1, heads, width // heads], np.int64))
            return self._node("Transpose", split, perm=order)

        scores = self._node("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        attention = self._node("Softmax", self._node("Mul", scores, np.array((width // heads) ** -0.5, np.float32)))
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
        self._constants.append(numpy_helper.from_array(value, name))
        return name
