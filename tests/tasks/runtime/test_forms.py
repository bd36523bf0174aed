"""The forms that the Prefect UI draws for the flows."""

import jsonschema
import pytest
from prefect.exceptions import ParameterTypeError
from prefect.utilities.schema_tools.validation import is_valid

from interfaces.services.deployments import FLOWS
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from tasks.runtime.forms import advising_for_form, short_form, with_field_names


def schema_of(flow, **brief):
    return short_form(FLOWS[flow].parameters.model_dump_for_openapi(), {"brief": brief})


@pytest.mark.parametrize("flow", FLOWS)
def test_no_control_sets_a_value_on_being_drawn(flow):
    schema = FLOWS[flow].parameters.model_dump_for_openapi()
    for model in [schema, *schema.get("definitions", {}).values()]:
        for name, field in model["properties"].items():
            assert "null" not in [tab.get("type") for tab in field.get("anyOf", [])], name
            assert field.get("type") != "object" or field.get("properties"), name


def test_the_form_has_the_common_fields_and_those_that_are_set_and_no_advice_names_a_flag():
    stored = Brief(goal="Acme", subject="Acme Ltd", archive=False).model_dump(mode="json")
    brief = schema_of("research", **stored)["definitions"]["Brief"]
    fields = brief["properties"]
    shown = sorted(fields, key=lambda name: fields[name]["position"])
    assert shown[:8] == ["goal", "questions", "corpus", "urls", "web", "private", "depth", "budget_usd"]
    assert shown[8:] == ["subject", "archive"]
    assert all(name in brief["description"] for name in Brief.model_fields if name not in shown)
    assert not [name for name, field in (fields | brief["patternProperties"]).items() if "--" in field["description"]]


def test_the_nulls_that_release_1_stored_are_accepted_and_wrong_values_are_not():
    brief = Brief(goal="Acme", identifiers={"address": "1 Quay Road"}).model_dump(mode="json")
    assert brief["subject"] is None and is_valid({"name": "a", "brief": brief, "keep": None}, schema_of("watch"))
    # As `prefect deploy` has them checked.
    jsonschema.validate({"brief": brief}, FLOWS["research"].parameters.model_dump_for_openapi())
    assert is_valid({"options": {"tier": "fast", "model": None}}, schema_of("compile"))
    assert is_valid({"brief": brief}, schema_of("research", subject="Acme Ltd", task_cap=9))
    for wrong in ({"task_cap": 0}, {"subject": 3}, {"corpsu": []}, {"private": None}):
        assert not is_valid({"brief": brief | wrong}, schema_of("research")), wrong
    assert not is_valid({"name": "a", "brief": brief, "keep": 0}, schema_of("watch"))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("--no-web rules out --source sec.", "switching off “Web” rules out “Sources” sec."),
        ("Say whom the identifiers are of, with --subject NAME.", "Say whom the identifiers are of, with “Subject”."),
        ("`research resume --budget-usd 9` goes on.", "`research resume --budget-usd 9` goes on."),
        ("Give it with --pdf-password -- or read a--key.txt", "Give it with --pdf-password -- or read a--key.txt"),
    ],
)
def test_advice_names_the_fields(message, shown):
    assert with_field_names(message) == shown


def test_a_run_fails_in_the_words_of_the_form():
    with pytest.raises(ParameterTypeError, match="“Input Csv” needs “Key”"):
        FLOWS["research"].validate_parameters({"brief": {"goal": "Acme", "input_csv": "/firms.csv"}})
    with pytest.raises(UsageError, match="“Vision” needs"), advising_for_form():
        raise UsageError("--vision needs a model that can see.")
