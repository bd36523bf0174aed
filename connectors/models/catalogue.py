"""What two maintained lists say of a provider's models. Both are installed files, and neither is fetched.

LiteLLM's list, which DSPy ships, has limits and retirements. genai-prices also knows the day on which a price changes.
"""

import gzip
import json
import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.metadata import distribution
from typing import Any

from shoeleather.settings.models import Price, Provider

# Read as a file: DSPy's own reader fetches a newer list unless it is told not to.
_LITELLM_LIST = "dspy/clients/model_metadata/snapshot.json.gz"
_DEARER_ABOVE = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")
# Few enough to be priced as a short prompt.
_SAMPLE_TOKENS = 1000


@dataclass(frozen=True)
class Facts:
    """What a list, or a provider's server, says of one model."""

    name: str
    context: int | None = None
    max_output: int | None = None
    price: Price | None = None
    retires: date | None = None
    successor: str = ""
    aliases: tuple[str, ...] = ()
    refused: frozenset[str] = frozenset()
    """The parameters of a request that the model does not take."""


def catalogued(provider: Provider, name: str) -> Facts:
    """The context ends where a longer prompt would cost more, so that one price holds for every call."""
    entry = _entry(provider.litellm_name, name) if provider.litellm_name else {}
    sizes = [int(match[1]) * 1000 for key in entry if (match := _DEARER_ABOVE.fullmatch(key))]
    sizes += [entry["max_input_tokens"]] if entry.get("max_input_tokens") else []
    price = None
    if "input_cost_per_token" in entry and "output_cost_per_token" in entry:
        price = Price.per_token(entry["input_cost_per_token"], entry["output_cost_per_token"])
    refused = set() if entry.get("supports_sampling_params", True) else {"temperature"}
    if provider.litellm_name == "openai" and entry.get("supports_reasoning"):
        refused = {"temperature", "max_tokens"}
    return Facts(
        name,
        context=min(sizes, default=None),
        max_output=entry.get("max_output_tokens"),
        price=price,
        retires=date.fromisoformat(entry["deprecation_date"]) if "deprecation_date" in entry else None,
        successor=entry.get("successor_model", "").removeprefix(f"{provider.litellm_name}/"),
        refused=frozenset(refused),
    )


def price_now(provider: Provider, name: str) -> Price | None:
    if not provider.genai_prices_name:
        return None
    from genai_prices import Usage, calc_price  # slow to import

    usage = Usage(input_tokens=_SAMPLE_TOKENS, output_tokens=_SAMPLE_TOKENS)
    try:
        cost = calc_price(usage, name.removeprefix("google/"), provider_id=provider.genai_prices_name)
    except LookupError:
        return None
    if not cost.total_price:  # it also lists models whose price it does not know
        return None
    return Price.per_token(float(cost.input_price) / _SAMPLE_TOKENS, float(cost.output_price) / _SAMPLE_TOKENS)


def _entry(provider: str, name: str) -> dict[str, Any]:
    # Vertex puts `google/` before the names that LiteLLM gives bare.
    for key in (f"{provider}/{name}", name, name.removeprefix("google/")):
        entry = _litellm_list().get(key, {})
        if entry.get("litellm_provider", "").startswith(provider):
            return entry
    return {}


@cache
def _litellm_list() -> dict[str, dict[str, Any]]:
    with gzip.open(str(distribution("dspy").locate_file(_LITELLM_LIST))) as file:
        entries: dict[str, dict[str, Any]] = json.load(file)
    return entries
