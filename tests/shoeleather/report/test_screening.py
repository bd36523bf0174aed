"""The screening table, from a job's lookups to the printed report."""

import pytest

from shoeleather.brief import Brief
from shoeleather.records import Attempt, ListMatch, LookupFacts, Review, Screening, now
from shoeleather.report.render import render_report
from shoeleather.report.signoff import signed_off
from tasks.analyse.screening import screening_table
from tasks.answer.answers import Answers
from tasks.collect.replay import Replay
from tasks.collect.sources import Sources
from tasks.evidence import Evidence
from tasks.plan.lookups import Lookup
from tasks.plan.questions import make_plan
from tasks.write.gaps import gaps_in_coverage
from tests.built import built_job
from tests.scripted import assistant_with

LISTING = "Orla Fenwray is on the UK sanctions list, under the Fictional Regulations 2020."


@pytest.fixture
def report(configure):
    return built_job(configure(), {"listing.txt": LISTING}, [LISTING]).report()


def row(name, result, list_name="UK Sanctions List", **fields):
    return Screening(name=name, connector="sanctions", list_name=list_name, result=result, **fields)


def asked(connector, name, outcome, detail="", screenings=()):
    facts = LookupFacts(screenings=list(screenings))
    return Attempt(action="lookup", where=connector, what=name, outcome=outcome, detail=detail, lookup=facts)


def table(configure, tmp_path, attempts, **fields):
    brief = Brief(goal="Due diligence on Harbrook Haulage Ltd", **fields)
    with assistant_with(configure, tmp_path) as (assistant, _):
        plan = make_plan(brief, None, assistant)
    evidence, sources = {question.id: Evidence() for question in plan.questions}, Sources(None, brief)
    sources.attempts = attempts
    rows = screening_table(sources, plan, Answers(evidence, evidence), brief)
    return {one.list_name: (one.result, one.reason) for one in rows}


def test_each_list_that_was_not_searched_says_why(configure, tmp_path):
    attempts = [asked("sam_exclusions", "Harbrook Haulage Ltd", "needs_key", "Set SAM_API_KEY.")]
    rows = table(configure, tmp_path, attempts, exclude_sources=["sanctions"])
    assert rows["SAM.gov exclusions"] == ("could_not_check", "Set SAM_API_KEY.")
    assert rows["UK Sanctions List"] == ("not_checked", "The job's choice of sources ruled it out.")
    assert "--source opensanctions" in rows["OpenSanctions"][1] and "limit" in rows["ICIJ Offshore Leaks"][1]


@pytest.mark.parametrize("has_statements", [True, False])
def test_the_first_page_says_that_no_sanctions_list_was_searched(report, has_statements):
    report.screened_for = ["Sanctions"]
    report.statements = report.statements if has_statements else []
    report.screenings = [row("Orla Fenwray", "not_checked", reason="The job ran with --no-web.")]
    first_page, _, rest = render_report(report, []).partition("## Screening")
    assert first_page.count("**Sanctions lists** were not screened") == 1
    findings, _, notes = rest.partition("## Notes for the operator")
    assert '| Orla Fenwray | UK Sanctions List | Not checked | See "Notes for the operator". |' in findings
    assert "--no-web" not in findings and "UK Sanctions List: The job ran with --no-web." in notes


def test_one_outage_is_one_gap_and_one_row_for_all_names(report):
    names, down = ["Ida Crane", "Piet | Draven"], {"reason": "It was down.", "is_incomplete": True}
    rows = {
        name: [row(name, "none", dated="2026-01-02"), row(name, "could_not_check", "EU list", **down)] for name in names
    }
    attempts = [asked("sanctions", name, "partial", f"About {name}.", own) for name, own in rows.items()]
    assert [gap.reason for gap in gaps_in_coverage(attempts)] == ["It was down."]
    report.screenings = [one for own in rows.values() for one in own]
    text = render_report(report, attempts)
    assert "| Ida Crane; Piet \\| Draven | EU list | Could not check | It was down. |" in text
    assert text.count("| UK Sanctions List (2026-01-02) | No match |") == 2 and "**could not check** EU list" in text


def test_a_hit_that_a_reviewer_rejects_is_no_longer_a_hit(report):
    match = ListMatch(result="hit", name="Orla FENWRAY", url=report.sources[0].url, reason="")
    report.screenings = [row("Orla Fenwray", "hit", dated="2026-01-02", matches=[match])]
    assert "a hit for Orla Fenwray" in render_report(report, [])
    rejected = [
        finding.model_copy(update={"review": Review(status="rejected", at=now())}) for finding in report.findings
    ]
    text = render_report(signed_off(report, rejected), [])
    assert "a hit for" not in text and "**Hit**" not in text and "A reviewer rejected" in text


def test_names_with_too_many_like_them_are_one_gap():
    attempts = [
        asked("sanctions", name, "partial", f"Only 10 of {count} were read.", [row(name, "similar")])
        for name, count in [("Ida Crane", 12), ("Piet Draven", 30)]
    ]
    assert [gap.target for gap in gaps_in_coverage(attempts)] == ["sanctions: Ida Crane; Piet Draven"]


def test_a_resumed_job_screens_again_what_release_1_put_to_two_lists(configure):
    folder = built_job(configure(), {"listing.txt": LISTING}, [LISTING])
    earlier = asked("sanctions", "Ida Crane", "empty")
    later = asked("sanctions", "Piet Draven", "empty", screenings=[row("Piet Draven", "none")])
    folder.store_coverage([one.model_copy(update={"cycle": 1}) for one in (earlier, later)])
    recalled = Replay(folder, with_links=False)
    lookups = [Lookup(connector="sanctions", query=one.what) for one in (earlier, later)]
    assert [bool(recalled.lookup(one, 1)) for one in lookups] == [False, True]
