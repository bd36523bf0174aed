"""The model providers, and the model of each tier. A tier is the name by which code asks for a model."""

from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from shoeleather.errors import ConfigError
from shoeleather.settings.loading import SHIPPED, configured_path, load_yaml

# Ollama's smallest default. It cuts a longer prompt without saying so, so guess low.
ASSUMED_CONTEXT = 4096
# A vendor's models are larger, and it refuses a prompt that is too long.
VENDORS_ASSUMED_CONTEXT = 32768


_IN_PROCESS = ("onnx", "sentence-transformers")
WHICHEVER_IS_LOADED = "loaded"

AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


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
    """Where a provider is, and how it departs from OpenAI's protocol."""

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


class Tier(StrEnum):
    FAST = "fast"
    GENERAL = "general"
    REASONER = "reasoner"
    VISION = "vision"
    EMBEDDINGS = "embeddings"
    FRONTIER = "frontier"
    FRONTIER_ALT = "frontier_alt"
    FRONTIER_SPEED = "frontier_speed"


CHAT_TIERS = [tier for tier in Tier if tier != Tier.EMBEDDINGS]


class Model(Strict):
    """The model of a tier, and the one to turn to if it fails."""

    provider: Annotated[str, AnyCase]
    model: str = ""
    context: int | None = Field(None, ge=64)
    max_output: int | None = Field(None, ge=1)
    reasoning_effort: Annotated[str | None, AnyCase] = None
    price: Price | None = None
    concurrency: int | None = Field(None, ge=1)
    probe: bool = True
    fallback: "Model | None" = None

    @field_validator("provider")
    @classmethod
    def _is_known(cls, provider: str) -> str:
        if provider not in (known := [*model_providers(), *_IN_PROCESS, "none"]):
            raise ValueError(f"it must be one of {', '.join(known)}")
        return provider

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if not self.model and self.provider != "none":
            raise ValueError("name a `model`")
        return self

    @property
    def label(self) -> str:
        return f"{self.provider}/{self.model}"

    def with_fallbacks(self) -> list["Model"]:
        return [self, *(self.fallback.with_fallbacks() if self.fallback else [])]

    @property
    def on_a_server(self) -> bool:
        return self.provider in model_providers()


class _Preset(Strict):
    tiers: dict[Annotated[Tier, AnyCase], Model]

    @model_validator(mode="after")
    def _chat_needs_a_server(self) -> Self:
        for tier, model in self.tiers.items():
            if (tier in CHAT_TIERS and model.provider in _IN_PROCESS) or (
                model.fallback and not model.fallback.on_a_server
            ):
                raise ValueError(f"{tier}: the provider must be one of {', '.join(model_providers())}")
        return self


class _Presets(Strict):
    presets: dict[str, _Preset]


def load_tiers(preset_or_file: str, chat_model: str | None = None) -> dict[Tier, Model]:
    """Returns the model of each tier that has one. `chat_model`, as PROVIDER/NAME, sets every chat tier."""
    presets = load_yaml(SHIPPED / "models.yaml", _Presets).presets
    path = configured_path(preset_or_file)
    if preset_or_file.lower() in presets:
        tiers = presets[preset_or_file.lower()].tiers
    elif path.is_file():
        tiers = load_yaml(path, _Preset).tiers
    else:
        raise ConfigError(f"'{preset_or_file}' is neither a models file nor a preset ({', '.join(presets)}).")
    if chat_model:
        tiers = tiers | dict.fromkeys(CHAT_TIERS, _parse_model(chat_model))
    inherited = dict.fromkeys(CHAT_TIERS, tiers[Tier.GENERAL]) if Tier.GENERAL in tiers else {}
    merged = presets["embedded"].tiers | inherited | tiers
    return {tier: model for tier, model in merged.items() if model.provider != "none"}


def _parse_model(label: str) -> Model:
    provider, _, name = label.strip().partition("/")
    providers = model_providers()
    if provider.lower() not in providers or not name:
        raise ConfigError(f"'{label}' is not a model. Write PROVIDER/NAME, with one of {', '.join(providers)}.")
    return Model.model_validate({"provider": provider, "model": name})
