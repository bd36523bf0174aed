"""Which connectors a brief leads to."""

import pytest

from shoeleather.brief import Brief
from shoeleather.errors import ConfigError, UsageError
from shoeleather.settings.playbooks import SHIPPED_PLAYBOOKS, load_playbook
from tasks.plan.connectors import choose_lookups, lookups_for_added
from tasks.plan.lookups import check_playbook_sources
from tasks.plan.preflight import preflight
from tasks.plan.questions import Inquiry, Plan, make_plan
from tests.scripted import assistant_with, fields_of, posts, step_of

COMPANY = "Due diligence on Varrowmere Recycling Ltd"


@pytest.fixture
def choose(configure, tmp_path):
    def choose(goal, proposed=(), variables=None, **fields):
        with assistant_with(configure, tmp_path / str(len(calls)), lookups=lambda _: list(proposed)) as (
            assistant,
            model,
        ):
            settings = configure(RESEARCH_MODELS_CONFIG="embedded", **variables or {})
            brief = preflight(Brief.of({"goal": goal, **fields}), settings).brief
            choose.plan = make_plan(brief, None, assistant)
            lookups = choose_lookups(choose.plan, brief, settings, assistant)
        calls.append([fields_of(request) for request in posts(model) if step_of(request) == "lookups"])
        return [(lookup.connector, lookup.query, lookup.options) for lookup in lookups]

    choose.calls = calls = []
    return choose


def names(lookups):
    return {connector for connector, *_ in lookups}


@pytest.mark.parametrize("name", SHIPPED_PLAYBOOKS)
def test_shipped_playbooks_name_real_connectors_and_options(name):
    check_playbook_sources(load_playbook(name))


def test_the_playbook_asks_about_the_subject(choose):
    lookups = choose(COMPANY)
    assert names(lookups) >= {"sanctions", "courtlistener", "opencorporates", "usaspending", "sec_facts"}
    assert {query for _, query, _ in lookups} == {"Varrowmere Recycling Ltd"}


def test_words_of_the_goal_choose_connectors_and_options(choose):
    assert choose("What does the 10-K of Tarnwick Ferries say of its debts?") == [
        ("edgar", "Tarnwick Ferries", {"forms": "10-K"})
    ]
    assert choose("Find preprints on arXiv about sparse attention") == [("arxiv", "sparse attention", {})]
    assert choose("Who owns Tarnwick Ferries?") == []


@pytest.mark.parametrize(
    ("goal", "wanted"),
    [
        ("Are Ivo Brandt, Tarnwick Ferries and Ana Sorel sanctioned?", ["Ivo Brandt", "Tarnwick Ferries", "Ana Sorel"]),
        ("What did Tarnwick's 10-K and 8-K say?", ["Tarnwick; 10-K", "Tarnwick; 8-K"]),
        ("Has Tarnwick been sued in Ohio?", ["Tarnwick"]),
        ("What was Tarnwick Ferries' revenue in 2022?", ["Tarnwick Ferries; figures"]),
        ("Which insiders sold shares in Tarnwick Inc?", ["Tarnwick Inc; insiders"]),
        ("Who is behind www.shop.tarnwick.co.uk?", ["tarnwick.co.uk"]),
        ("Does notes.md or https://paper.com/story name jo.to@mail.com or Tarnwick Ltd.It may", []),
        ("who sued tarnwick", ["tarnwick"]),
        ('Which SEC filings say "going concern"?', ["going concern"]),
        (
            "list all FEC candidates for Senate in Ohio in 2026",
            ["US Senate candidates in Ohio; all_candidates; 2026; senate; OH"],
        ),
        ("Who are the candidates for the Ohio state senate?", []),
        ("Who sponsored S. 1409 in the 118th Congress?", ["S. 1409; 118"]),
        ("Who is on the ballot for governor in Texas?", ["governor; TX"]),
        ("Who lobbied on the Clean Cells Act?", ["Clean Cells Act; issues"]),
        ("What caused the Spanish Civil War?", ["caused Spanish Civil War"]),
        ("What did Edgar Allan Poe tell the Indian National Congress?", []),
    ],
)
def test_a_goal_is_asked_whole_and_as_meant(goal, wanted):
    assert cued(goal, []) == wanted


def cued(question, subjects):
    plan, asked = Plan(subjects=subjects, questions=[]), Inquiry(id="q1", text=question, asked_by="user", queries=[])
    lookups = lookups_for_added([asked], plan, Brief.of({"goal": COMPANY}))
    return ["; ".join([lookup.query, *lookup.options.values()]) for lookup in lookups]


def test_a_question_about_someone_else_is_not_answered_for_the_subject():
    assert cued("Is Tarnwick, Ivo Brandt or Ana Sorel sanctioned?", ["Tarnwick Ltd"]) == [
        "Tarnwick Ltd",
        "Ivo Brandt",
        "Ana Sorel",
    ]


def test_a_bills_number_stays_in_the_subject(choose):
    assert ("congress", "H.R. 1234", {}) in choose("What is the status of H.R. 1234 in Congress?")


def test_flags_override_the_planner_and_the_setting(choose):
    assert names(choose(COMPANY, sources=["BBB"], variables={"RESEARCH_SOURCES": "none"})) == {"bbb"}
    assert names(choose(COMPANY, sources=["bbb", "auto"])) == names(choose(COMPANY)) | {"bbb"}
    assert names(choose(COMPANY, exclude_sources=["lda"])) == names(choose(COMPANY)) - {"lda"}
    assert "courtlistener" not in names(choose(COMPANY, exclude_domains=["courtlistener.com"]))
    assert choose(COMPANY, sources=["none"]) == choose(COMPANY, web=False, urls=["https://example.org"]) == []
    assert choose(COMPANY, exclude_sources=["bbb"], variables={"RESEARCH_SOURCES": "bbb"}) == []


def test_an_opt_in_connector_is_used_only_by_name(choose):
    goal, proposed = (
        "Google News headlines on ferry strikes",
        [{"service": "news", "query": "x", "options": [], "question": 1}],
    )
    assert choose(goal, proposed) == []
    assert choose(goal, sources=["news"]) == [("news", "ferry strikes", {})]


def test_a_models_choices_are_vetted(choose):
    def choice(service, query, *options):
        return {"service": service, "query": query, "options": options, "question": 1}

    proposed = [
        choice("USAspending", "Tarnwick Ferries", "kind=loans"),
        choice("usaspending", "Tarnwick Ferries", "kind=bribes"),
        choice("interpol", "Tarnwick Ferries"),
        choice("gdelt", "http://elsewhere.example/steal"),
    ]
    assert choose("Who lends to Tarnwick Ferries?", proposed) == [
        ("usaspending", "Tarnwick Ferries", {"kind": "loans"})
    ]
    assert len(choose.plan.rejected) == 3
    [shown] = choose.calls[0]
    assert "kind: contracts, grants, loans" in shown["services"] and "opencorporates" not in shown["services"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"sources": ["edgr"]}, "Did you mean edgar"),
        ({"exclude_sources": ["edgr"]}, "Did you mean edgar"),
        ({"sources": ["opencorporates"]}, "Set OPENCORPORATES"),
        ({"sources": ["lda"], "exclude_sources": ["lda"]}, "both named"),
        ({"sources": ["lda"], "web": False, "urls": ["example.org"]}, "--no-web"),
        ({"sources": ["brave"]}, "--search brave"),
    ],
)
def test_a_wrong_source_is_refused_before_the_job(configure, fields, message):
    with pytest.raises((UsageError, ConfigError), match=message):
        preflight(Brief.of({"goal": COMPANY, **fields}), configure(RESEARCH_MODELS_CONFIG="embedded"))
