"""`research setup`, with its answers on standard input."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from interfaces.cli import app, setup
from shoeleather.brief import Brief
from shoeleather.settings import load_settings
from shoeleather.settings.environment import save_variables, variable_layers, variables_for_child
from shoeleather.settings.models import Tier, load_tiers
from tests.first_day import KEY, services

CONTACT = "Zoë Lee <zoe@paper.test>"


@pytest.fixture
def answer(configure):
    def answer(*lines):
        return CliRunner().invoke(app, ["setup"], input="".join(f"{line}\n" for line in lines))

    with services() as web:
        configure(**web.variables, RESEARCH_ALLOW_HOSTS="127.0.0.1")
        yield answer


def test_each_answer_is_tried_and_only_its_owner_can_read_them(answer):
    result = answer("zoe", CONTACT, "12", "tavily", "wrong", "n", "tavily", KEY, "gpt", "openai/small", KEY)
    settings = load_settings()
    assert result.exit_code == 0 and result.output.count("It works.") == 3 and "refused the key" in result.output
    assert (settings.contact, settings.search, settings.variable("TAVILY_API_KEY")) == (
        CONTACT,
        ["tavily", "auto"],
        KEY,
    )
    assert load_tiers(settings.models_config)[Tier.FRONTIER].label == "openai/small"
    holders = [file for file in settings.home.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]
    assert [(file.name, file.stat().st_mode & 0o777) for file in holders] == [("setup.env", 0o600)]
    assert not [line for line in result.output.splitlines() if KEY in line and "(not shown)" not in line]


def test_a_second_pass_changes_only_what_is_answered_and_an_early_end_loses_nothing(answer):
    assert answer(CONTACT, "tavily", KEY).exit_code == 1
    assert "keenable, tavily (paid)" in answer("", "1", "").output
    assert (load_settings().contact, load_settings().search) == (CONTACT, ["keenable", "auto"])
    answer("none", "none", "none")
    settings = load_settings()
    assert (settings.contact, settings.search, settings.tavily_api_key) == ("", [], None)


def test_what_fails_is_saved_only_on_request(answer):
    answer("", "tavily", "wrong", "")
    assert not load_settings().search
    answer("", "tavily", "wrong", "y", "")
    assert load_settings().variable("TAVILY_API_KEY") == "wrong"


def test_the_environment_comes_first_and_a_worker_sees_later_answers(answer, monkeypatch):
    monkeypatch.setenv("RESEARCH_CONTACT", "desk@paper.test")
    monkeypatch.setenv("RESEARCH_SEARCH", "")
    assert "RESEARCH_CONTACT is also set in your environment" in answer(CONTACT, "1", "").output
    settings = load_settings()
    assert (settings.contact, settings.search[0]) == ("desk@paper.test", "keenable")
    assert not variables_for_child(settings)["RESEARCH_SEARCH"]


def test_any_value_is_read_back_as_it_was_saved(configure):
    home = configure().home

    @given(st.text("aé \"'\\#${}=", min_size=1, max_size=12))
    def check(value):
        save_variables(home, {"RESEARCH_CONTACT": f"<{value}>"})
        assert variable_layers()["setup.env"]["RESEARCH_CONTACT"] == f"<{value}>"

    check()


@pytest.mark.parametrize(("typed", "offers"), [("n\n", 1), ("", 2)])
def test_it_is_offered_until_someone_answers_and_only_for_the_web(configure, monkeypatch, typed, offers):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    configure()
    monkeypatch.setattr("sys.stdin", Terminal(typed))
    monkeypatch.setattr("sys.stderr", screen := Terminal())
    setup.offer_setup(Brief(goal="Acme", web=False, urls=["https://acme.test/"]))
    assert not screen.getvalue()
    for _ in range(2):
        setup.offer_setup(Brief(goal="Acme"))
    assert screen.getvalue().count("Set it up now?") == offers
