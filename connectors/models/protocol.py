"""The OpenAI-compatible protocol, which every provider speaks with small differences."""

import re
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator

from connectors.errors import ChangedShape, ConnectorError, Unavailable
from connectors.http import HttpClient
from connectors.models.servers import Server, own_words
from shoeleather.settings.models import Model, Provider

# Some chat templates open the block in the prompt, so only its end is in the reply.
# Bedrock's and Gemma's blocks are named otherwise.
_THINKING = re.compile(
    r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z|\A\s*<(reasoning|thought)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)
_JSON_OBJECT = TypeAdapter(dict[str, Any])


@dataclass(frozen=True)
class ChatRequest:
    messages: list[dict[str, str]]
    schema: dict[str, Any] | None = None
    temperature: float = 0.0
    image: str | None = None
    """A PNG in base64, which goes with the last message."""

    @property
    def wire_messages(self) -> list[dict[str, Any]]:
        if not self.image:
            return list(self.messages)
        *earlier, last = self.messages
        picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{self.image}"}}
        return [*earlier, {"role": last["role"], "content": [{"type": "text", "text": last["content"]}, picture]}]


class Usage(BaseModel):
    prompt_tokens: int = Field(ge=0)
    completion_tokens: int = Field(0, ge=0)
    total_tokens: int | None = None
    cost: float | None = Field(None, ge=0)

    @field_validator("cost", mode="before")
    @classmethod
    def _total_cost(cls, cost: Any) -> Any:
        """Perplexity itemises it."""
        return cost.get("total_cost") if isinstance(cost, dict) else cost

    @property
    def output_tokens(self) -> int:
        """Some providers charge for reasoning, and count it only in the total."""
        return max(self.completion_tokens, (self.total_tokens or 0) - self.prompt_tokens)


class Metered(BaseModel):
    usage: Usage | None = None


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None  # the same, from Ollama and OpenRouter


class _Choice(BaseModel):
    message: _Message = _Message()  # a filtered reply may have none
    finish_reason: str | None = None


class Completion(Metered):
    choices: list[_Choice] = Field(min_length=1)

    @property
    def text(self) -> str:
        """Given a schema, LM Studio can hold a model's thought to it, and then the answer is where thought goes."""
        message = self.choices[0].message
        if answer := _THINKING.sub("", message.content or "").strip():
            return answer
        thought = (message.reasoning_content or message.reasoning or "").strip()
        try:
            _JSON_OBJECT.validate_json(thought)
        except ValidationError:
            return ""
        return thought

    @property
    def is_whole(self) -> bool:
        return self.choices[0].finish_reason not in ("length", "content_filter", "error")


class _Embedding(BaseModel):
    index: int
    embedding: list[float] = Field(min_length=1)


class Vectors(Metered):
    data: list[_Embedding]


ReplyT = TypeVar("ReplyT", bound=Metered)


@dataclass(frozen=True)
class Dialect:
    """The optional parameters that one model refuses, so that it is not sent them."""

    refused: frozenset[str]

    def chat_body(self, provider: Provider, model: Model, request: ChatRequest, max_tokens: int) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self.refused else provider.limit_field
        body = {
            "model": model.model,
            "messages": request.wire_messages,
            "temperature": request.temperature,
            limit: max_tokens,
        }
        if effort := model.reasoning_effort or provider.reasoning_effort:
            body["reasoning_effort"] = effort
        if request.schema and provider.response_format != "none":
            body["response_format"] = _response_format(provider, request.schema)
        for word, fields in provider.extra_fields.items():
            body |= fields if word in model.model.lower() else {}
        return {name: value for name, value in body.items() if name not in self.refused}

    def after(self, body: dict[str, Any], error: ConnectorError) -> "Dialect | None":
        """What to try after a refusal, if it is worth another try without one of the parameters."""
        signs = {
            "max_tokens": "max_completion_tokens",
            "temperature": "temperature",
            "reasoning_effort": "reasoning|think",
            "response_format": "response_format|schema|grammar|structured",
        }
        if error.status not in (400, 422):
            return None
        blamed = [name for name, sign in signs.items() if name in body and re.search(sign, error.body, re.IGNORECASE)]
        if not blamed and "response_format" in body:
            blamed = ["response_format"]  # some servers do not say what they refuse
        return Dialect(self.refused | {blamed[0]}) if blamed else None


def _response_format(provider: Provider, schema: dict[str, Any]) -> dict[str, Any]:
    """The prompt gives the schema too, for the providers that cannot take it here."""
    schema = _without(provider.refused_keywords, schema)
    if provider.response_format == "json_schema":
        return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
    return {"type": "json_object"} | ({"value": schema} if provider.response_format == "json_object_with_value" else {})


def _without(keywords: frozenset[str], schema: Any, are_names: bool = False) -> Any:
    if isinstance(schema, list):
        return [_without(keywords, item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _without(keywords, value, not are_names and key in ("properties", "$defs"))
        for key, value in schema.items()
        if are_names or key not in keywords
    }


def post(
    client: HttpClient, server: Server, route: str, body: dict[str, Any], kind: type[ReplyT], timeout: float
) -> ReplyT:
    """Sends the call once. The gate decides about another try."""
    content = server.call(client, f"{server.api_url}/{route}", body, timeout=timeout, retries=0)
    try:
        return kind.model_validate_json(content)
    except ValidationError as cause:
        # Once generation has begun, OpenRouter reports an error with status 200.
        failed = b'"error"' in content
        said = own_words(content.decode(errors="replace"), server.key.get_secret_value()) if failed else ""
        reported = f"the server reported an error: {said}".removesuffix(": ")
        error = Unavailable(reported) if failed else ChangedShape("the reply has an unknown form")
        error.maybe_processed = True
        raise error from cause
