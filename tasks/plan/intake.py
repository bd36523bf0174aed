"""intake.json: what was asked, and the models that were found for it."""

from typing import Any, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, model_validator

from shoeleather.brief import Brief
from shoeleather.errors import ShoeleatherError
from shoeleather.records.base import Record
from shoeleather.settings.models import Model, Tier

_UNKNOWN_KEY_OR_VALUE = ("extra_forbidden", "literal_error", "enum", "value_error")


class Intake(Record):
    brief: Brief
    tiers: dict[Tier, Model] | None = None
    follow_ups: list[str] = Field([], description="Questions added by `research continue`")
    keep: int | None = Field(None, description="How many of its watch's runs to keep")
    _unknown: list[str] = []

    @model_validator(mode="wrap")
    @classmethod
    def _without_what_is_unknown(cls, stored: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """A user's brief is strict, to catch a misspelt option. A stored one may come from a later version."""
        try:
            return validate(stored)
        except ValidationError as error:
            unknown = {
                one["loc"][:2] for one in error.errors() if one["type"] in _UNKNOWN_KEY_OR_VALUE and one["loc"][1:]
            }
            if not unknown:
                raise
        known = {
            part: {key: one for key, one in stored[part].items() if (part, key) not in unknown} for part, _ in unknown
        }
        intake = validate(stored | known)
        intake._unknown = sorted(f"{part}.{key}" for part, key in unknown)
        return intake

    def refuse_unknown(self) -> None:
        """Before running: an option that was passed over might have been a cap, or a rule of privacy."""
        if self._unknown:
            raise ShoeleatherError(f"This version cannot honour the job's {', '.join(self._unknown)}. Upgrade.")
