"""The flows' parameters as the Prefect UI shows them.

The dialog of a schedule holds the whole form, and saves as an override whatever a control sets on being drawn. Two
controls do that: the "None" tab of an optional value, and the box for an object with no named fields. An override
replaces a whole parameter, so no form may open on either.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from typing import Annotated, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, ValidationError, WithJsonSchema
from pydantic_core import CoreSchema, core_schema

from shoeleather.brief import Brief, Keep
from shoeleather.errors import ShoeleatherError

_COMMAND_OR_FLAG = re.compile(r"`[^`]*`|(?<![\w-])--(no-)?([a-z][a-z0-9-]*)(?: [A-Z]{3,}(?![\w/]))?")
_COMMON_FIELDS = ("goal", "questions", "corpus", "urls", "web", "private", "depth", "budget_usd")
_COMMON_IDENTIFIERS = ("born", "registration")
# With its type in a list, the UI does not take this for the tab of a default of null.
_NULL_TAB = {"type": ["null"], "title": "default"}


class Form:
    """Marks a flow's parameter that is a model. It accepts just what the model does."""

    def __get_pydantic_core_schema__(self, model: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_wrap_validator_function(_validate, handler(model))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        reference = handler(schema)
        for position, (name, field) in enumerate(handler.resolve_ref_schema(reference)["properties"].items()):
            field["position"] = position
            if "anyOf" in field:
                field["anyOf"][-1] = _NULL_TAB
            if name == "identifiers":
                field["description"] = "Of the subject. To see or add others, choose Use JSON Input in the ⋮ menu."
                field["properties"] = {key: {"type": "string", "title": key.title()} for key in _COMMON_IDENTIFIERS}
        return reference


BriefForm = Annotated[Brief, Form()]
KeepForm = Annotated[Keep | None, WithJsonSchema({"anyOf": [{"type": "integer", "minimum": 1}, _NULL_TAB]})]


def short_form(schema: dict[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """A deployment's form: a brief's common fields and those that it sets, with an optional one just left empty.

    Prefect still takes null for such a field in a run or an edit. It does not in a new deployment, so the flows' own
    schemas, which `prefect deploy` uses, keep their tabs.
    """
    schema = deepcopy(schema)
    if brief := schema.get("definitions", {}).get("Brief"):
        _fold_away(brief, parameters.get("brief") or {})
    for model in schema.get("definitions", {}).values():
        for field in model["properties"].values():
            if "anyOf" in field:
                field.update(field.pop("anyOf")[0])
                del field["default"]
    return schema


def _fold_away(brief: dict[str, Any], stored: Mapping[str, Any]) -> None:
    """Prefect checks a field that is given as a pattern, and keeps its value, but does not draw it.

    The UI has nothing that collapses. A tab for the rare fields would empty the brief on being chosen.
    """
    fields = brief["properties"]
    unset = [name for name, field in fields.items() if stored.get(name) in (None, field.get("default"))]
    rare = [name for name in unset if name not in _COMMON_FIELDS]
    brief["patternProperties"] = {f"^{name}$": fields.pop(name) for name in rare}
    brief["description"] = f"For other fields, choose Use JSON Input in the ⋮ menu: {', '.join(rare)}."


def with_field_names(message: str) -> str:
    """Names the form's fields where a message names command-line flags. Whole commands are left as they are."""

    def field_for(flag: re.Match[str]) -> str:
        name = (flag[2] or "").replace("-", "_")
        if not (field := next((one for one in (name, f"{name}s") if one in Brief.model_fields), None)):
            return flag[0]
        label = f"“{field.replace('_', ' ').title()}”"
        return f"switching off {label}" if flag[1] else label

    return _COMMAND_OR_FLAG.sub(field_for, message)


@contextmanager
def advising_for_form() -> Iterator[None]:
    """Rewords the error that Prefect shows for a run. The command line reads its own from the job's folder."""
    try:
        yield
    except ShoeleatherError as error:
        error.args = (with_field_names(str(error)),)
        raise


def _validate(value: object, validate: core_schema.ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"]:
            raise
        raise ValueError(with_field_names(problem["msg"].removeprefix("Value error, "))) from None
