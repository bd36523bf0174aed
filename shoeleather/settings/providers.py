"""The model providers: where each one is, and how it departs from OpenAI's protocol."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from shoeleather.settings.loading import SHIPPED, load_yaml

# Ollama's smallest default. It cuts a longer prompt without saying so, so guess low.
ASSUMED_CONTEXT = 4096
# A vendor's models are larger, and it refuses a prompt that is too long.
VENDORS_ASSUMED_CONTEXT = 32768


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Price(Strict):
    """US dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)

    @classmethod
    def per_token(cls, input_usd: float, output_usd: float) -> "Price":
        return cls(input=round(input_usd * 1e6, 9), output=round(output_usd * 1e6, 9))

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


class Provider(Strict):
    url: str = Field("", description="Unless `url_variable` is set. {NAME} stands for that variable.")
    url_variable: str
    path: str = Field("", description="Added to a URL that does not end with it")
    key_variable: str = ""
    headers: dict[str, str] = {"Authorization": "Bearer {key}"}
    charges: Literal["always", "never", "unless_private"] = "always"
    lists_models: Literal["all", "some", "none"] = Field("all", description="Of the names that it takes")
    listing_query: str = ""
    unlisted_suffixes: tuple[str, ...] = Field((), description="That any listed name may take")
    listing_headers: dict[str, str] | None = None
    response_format: Literal["json_schema", "json_object", "json_object_with_value", "none"] = "json_schema"
    refused_keywords: frozenset[str] = Field(frozenset(), description="Of JSON Schema")
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    extra_fields: dict[str, dict[str, Any]] = Field({}, description="For the models whose names hold the key")
    reasoning_effort: str | None = Field(None, description="Unless the tier gives one")
    litellm_name: str = Field("", description="The provider's name in LiteLLM's list, if its models go by that list")
    genai_prices_name: str = Field("", description="The same, in genai-prices")


class _Providers(Strict):
    providers: dict[str, Provider]


@cache
def model_providers() -> dict[str, Provider]:
    return load_yaml(SHIPPED / "providers.yaml", _Providers).providers
