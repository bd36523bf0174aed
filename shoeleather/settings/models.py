"""Tiers: the names by which code asks for a model."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from shoeleather.settings.loading import SHIPPED, ConfigError, configured_path, load_yaml
from shoeleather.settings.providers import Price, Strict, model_providers

_IN_PROCESS = ("onnx", "sentence-transformers")
WHICHEVER_IS_LOADED = "loaded"

AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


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
    """The model of each tier that has one. `chat_model`, as PROVIDER/NAME, sets every chat tier."""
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
