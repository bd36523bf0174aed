"""Turns a signature into a prompt, and sends it through our gate in place of DSPy's client, cache and retries."""

from collections.abc import Mapping
from typing import Any, get_args, get_origin

import dspy
from dspy.lm15 import Message, Request, Response, Usage
from pydantic import BaseModel

from connectors.models.gate import SECOND_TEMPERATURE, Gate, ModelFailed, estimate_tokens
from connectors.models.protocol import ChatRequest
from shoeleather.errors import ShoeleatherError
from shoeleather.settings.models import Tier

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


class ReplyMalformed(ModelFailed):
    """The model answered, so this is its own failing and no outage."""


class BriefAdapter(dspy.JSONAdapter):  # type: ignore[misc]
    """Words a signature briefly, since on a laptop prompt tokens are the main cost of a call.

    DSPy's own wording lists the fields three times and spells out a schema that the request already carries.
    """

    def format_system_message(self, signature: type[dspy.Signature]) -> str:
        shape = _object(signature.output_fields)
        return f"{signature.instructions}\nReply in JSON, on one line with no indentation: {shape}"

    def user_message_output_requirements(self, signature: type[dspy.Signature]) -> str:
        return f"Respond with JSON: {', '.join(f'`{name}`' for name in signature.output_fields)}."


class _GateEngine:
    supports_response_schema = True
    supported_params = frozenset({"response_format", "temperature"})

    def __init__(self, gate: Gate, tier: Tier, temperature: float, max_items: int) -> None:
        self._gate = gate
        self._tier = tier
        self._temperature = temperature
        self._max_items = max_items
        self.asked: ChatRequest | None = None
        self.error: ShoeleatherError | None = None

    def complete(self, request: Request) -> Response:
        messages = [{"role": "system", "content": request.system}]
        messages += [{"role": message.role, "content": message.text} for message in request.messages]
        schema = _with_bounded_lists(request.config.response_format["schema"], self._max_items)
        self.asked = ChatRequest(messages, schema, self._temperature)
        try:
            text = self._gate.chat(self._tier, self.asked)
        except ShoeleatherError as error:
            self.error = error  # DSPy wraps what an engine raises
            raise
        return Response(
            id=None, model=request.model, message=Message.assistant(text or " "), finish_reason="stop", usage=Usage()
        )


def predict(gate: Gate, tier: Tier, module: dspy.Module, max_items: int, **inputs: str) -> dspy.Prediction:
    """Raises `ModelFailed` or `BudgetSpent`. A malformed reply is asked for once more."""
    for temperature in (0.0, SECOND_TEMPERATURE):
        engine = _GateEngine(gate, tier, temperature, max_items)
        model = dspy.LM(str(tier), engine=engine, cache=False, num_retries=0)
        try:
            with dspy.context(lm=model, adapter=BriefAdapter(), disable_history=True, max_trace_size=0):
                return module(**inputs)
        except Exception:  # whatever the parser makes of a hostile reply
            if engine.error:
                raise engine.error from None
            if not engine.asked:
                raise
            gate.forget(tier, engine.asked)
    raise ReplyMalformed(f"{gate.tiers[tier].label}: the reply was malformed twice")


def prompt_tokens(predictor: dspy.Predict, inputs: Mapping[str, str]) -> int:
    """As the gate will count them."""
    filled = dict.fromkeys(predictor.signature.input_fields, "") | dict(inputs)
    prompt = BriefAdapter().format(predictor.signature, predictor.demos, filled)
    return sum(map(estimate_tokens, [prompt.system, *(message.text for message in prompt.messages)]))


def _with_bounded_lists(schema: Any, max_items: int) -> Any:
    """A small model that may make a list of any length often never ends it."""
    if isinstance(schema, list):
        return [_with_bounded_lists(item, max_items) for item in schema]
    if not isinstance(schema, dict):
        return schema
    bounded = {name: _with_bounded_lists(value, max_items) for name, value in schema.items()}
    return bounded | {"maxItems": max_items} if schema.get("type") == "array" else bounded


def _object(fields: dict[str, Any]) -> str:
    return "{" + ", ".join(f'"{name}": {_shape(field.annotation)}' for name, field in fields.items()) + "}"


def _shape(annotation: Any) -> str:
    if get_origin(annotation) is list:
        return f"[{_shape(get_args(annotation)[0])}]"
    if get_args(annotation):  # a Literal
        return " or ".join(f'"{value}"' for value in get_args(annotation))
    return _object(annotation.model_fields) if issubclass(annotation, BaseModel) else _JSON_TYPES[annotation]
