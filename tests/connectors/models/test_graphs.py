"""Our ONNX graphs against a plain forward pass in numpy, at full precision, and how the models load."""

import json
import math
import os
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from connectors.errors import Unavailable
from connectors.models.cross_encoders import Reader, Reranker
from connectors.models.local import map_on_threads, set_model_threads
from connectors.models.onnx import Network, model_file

QUESTION = "Who won the dredging contract?"
TEXTS = ["The harbour dredging contract went to Ostrava Marine for £2 million.", "The ferry sails from Hull at noon."]


def reference_logits(name, tokens):
    config = json.loads(Path(model_file(name, "config.json")).read_bytes())
    family, heads = config["model_type"], config["num_attention_heads"]
    stored = load_file(model_file(name, "model.safetensors"))
    weights = {key.removeprefix(f"{family}."): value for key, value in stored.items()}

    def dense(x, key):
        return x @ weights[f"{key}.weight"].T + weights[f"{key}.bias"]

    def norm(x, key):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + config["layer_norm_eps"])
        return x * weights[f"{key}.LayerNorm.weight"] + weights[f"{key}.LayerNorm.bias"]

    places = np.arange(len(tokens)) + (2 if family == "roberta" else 0)
    rows = {"word": tokens.ids, "position": places, "token_type": tokens.type_ids if family == "bert" else 0}
    x = norm(sum(weights[f"embeddings.{kind}_embeddings.weight"][at] for kind, at in rows.items()), "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        parts = (dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        query, key, value = (part.reshape(len(x), heads, -1) for part in parts)
        scores = np.einsum("qhd,khd->hqk", query, key) / math.sqrt(query.shape[-1])
        attention = np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))
        mixed = np.einsum("hqk,khd->qhd", attention, value).reshape(x.shape)
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide = wide * (1 + np.vectorize(math.erf, otypes=[np.float32])(wide / math.sqrt(2))) / 2
        x = norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    if "qa_outputs.weight" in weights:
        return dense(x, "qa_outputs")
    return dense(np.tanh(dense(x[:1], "pooler.dense")), "classifier")


@pytest.mark.parametrize("role", ["reranker", "reader"])
def test_a_graph_agrees_with_its_checkpoint(role, request):
    name = request.getfixturevalue(role).name
    network = Network(name)
    for text in TEXTS:
        tokens = network.tokenizer.encode(QUESTION, text)
        ours, expected = network.logits(tokens), reference_logits(name, tokens)
        assert np.abs(ours - expected).mean() < 0.4
        assert ours.argmax(axis=0).tolist() == expected.argmax(axis=0).tolist()


@pytest.mark.parametrize(
    ("premise", "statement", "by_pytorch"),
    [
        ("Nobody has been charged.", "Someone was charged.", [-3.18, -1.43, 4.75]),
        ("Acme bought Orrin in 2020.", "Orrin bought Acme in 2020.", [-2.42, -2.43, 4.66]),
        (
            " ".join(f"Item {number} of the agenda was noted." for number in range(40)) + " Acme was fined.",
            "Acme was fined.",
            [4.94, -2.35, -2.40],
        ),
    ],
    ids=["denial", "roles", "far apart"],
)
def test_the_entailment_graph_agrees_with_pytorch(premise, statement, by_pytorch, entailment):
    [logits] = entailment.load()([(premise, statement)])
    assert list(logits.values()) == pytest.approx(by_pytorch, abs=0.2)


def test_a_score_does_not_depend_on_the_other_texts(reranker, tmp_path):
    with closing(Reranker(reranker.name, tmp_path)) as other:
        assert other.relevance(QUESTION, TEXTS[:1]) == reranker.relevance(QUESTION, TEXTS)[:1]


def test_a_process_can_keep_to_one_thread_and_gets_the_same_scores(reranker):
    usual = reranker.load()([(QUESTION, text) for text in TEXTS])
    set_model_threads(1)
    try:
        assert reranker.load()([(QUESTION, text) for text in TEXTS]) == usual
        assert len(set(map_on_threads(lambda _: time.sleep(0.01) or threading.get_ident(), range(4)))) == 1
    finally:
        set_model_threads(os.cpu_count())


def test_a_graph_whose_weights_were_deleted_is_made_again(reranker, tmp_path, monkeypatch):
    monkeypatch.setattr("connectors.models.onnx.cached_assets_path", lambda *_: tmp_path)
    first = Network(reranker.name)
    tokens = first.tokenizer.encode(QUESTION, TEXTS[0])
    expected = first.logits(tokens).tolist()
    del first  # Windows cannot delete a file that is mapped
    [weights] = tmp_path.glob("*.weights")
    weights.unlink()
    assert Network(reranker.name).logits(tokens).tolist() == expected


def test_the_reader_reaches_the_end_of_a_long_text(reader):
    text = " ".join(f"Item {number} of the agenda was noted." for number in range(90)) + f" {TEXTS[0]}"
    (best, *_), (idle, *_), nothing = reader.read(QUESTION, [text, TEXTS[1], ""])
    assert (best.text, text[best.start : best.end], nothing) == ("Ostrava Marine", "Ostrava Marine", [])
    assert best.score > idle.score


def test_a_kept_score_needs_no_model(reranker, tmp_path):
    with closing(Reranker(reranker.name, tmp_path)) as first:
        scores = first.relevance(QUESTION, TEXTS)
    with closing(Reranker(reranker.name, tmp_path)) as second:
        second.failure = Unavailable("It must not be loaded.")
        assert second.relevance(QUESTION, TEXTS) == scores


def test_a_model_of_the_wrong_kind_is_refused(reranker, reader, tmp_path):
    with closing(Reader(reranker.name, tmp_path)) as wrong, pytest.raises(Unavailable, match="is no reader model"):
        wrong.load()
    with closing(Reranker(reader.name, tmp_path)) as wrong, pytest.raises(Unavailable, match="is no reranker model"):
        wrong.load()
