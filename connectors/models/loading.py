"""The encoder of the `embeddings` tier, wherever it runs."""

from connectors.models.embeddings import Encoder
from connectors.models.gate import Gate
from connectors.models.pretrained import SentenceEncoder
from shoeleather.settings.models import Model

DEFAULT_TOKENS = 256


def load_encoder(model: Model, gate: Gate) -> Encoder:
    return gate.embed if model.on_a_server else load_local_encoder(model)


def load_local_encoder(model: Model) -> Encoder:
    if model.provider == "sentence-transformers":
        return SentenceEncoder(model.model, model.context or DEFAULT_TOKENS)
    from connectors.models.onnx import OnnxEncoder  # slow to import

    return OnnxEncoder(model.model, model.context or DEFAULT_TOKENS)
