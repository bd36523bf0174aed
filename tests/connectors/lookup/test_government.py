"""What the connectors to US government records do that their cases cannot say."""

import json
from dataclasses import replace

import pytest

from connectors.lookup import Answer, Original, Record
from connectors.lookup.discovery import find_connector
from connectors.lookup.queries import name_phrase
from connectors.records.courtlistener import Docket
from shoeleather.errors import UsageError
from tests.connectors.lookup.replay import SERVICES, cases_of
from tests.loopback import Reply


def case_of(name, kind):
    return next(search for search in cases_of(name).searches if search.options.get("kind") == kind)


@pytest.mark.parametrize("fault", [{"timed_out": True}, {"_shards": {"failed": 2}}])
def test_a_search_of_part_of_edgar_is_not_nothing_found(ask, server, fault):
    search = cases_of("edgar").empty
    result = ask(find_connector("edgar"), search, lambda _: Reply(search.replies[0].json_body | fault))
    assert result.outcome == "unavailable"
    assert server.requests[0].headers["User-Agent"] == "Desk desk@example.org"


def test_a_short_name_is_searched_under_both_spellings_of_its_legal_form():
    assert name_phrase("The Tarnwick Company") == '"Tarnwick Co" OR "Tarnwick Company"'
    assert [name_phrase(name) for name in ("Tarnwick AG", "Limited")] == ['"Tarnwick AG"', '"Limited"']


def test_a_lobbying_issue_is_asked_as_one_phrase(ask, server):
    search = cases_of("lda").empty.model_copy(update={"query": 'Clean "Cells" Act', "options": {"kind": "issues"}})
    ask(find_connector("lda"), search, lambda _: Reply(search.replies[0].json_body))
    [sent] = server.requests
    assert (sent.path, sent.query["filing_specific_lobbying_issues"]) == ("/lda/main/filings/", '"Clean Cells Act"')


def test_a_docket_that_may_have_more_entries_says_so():
    def shortfall(entries):
        docket = {"caseName": "A v. B", "court": "C", "docket_absolute_url": "/d/", "dateFiled": None}
        body = json.dumps(docket | {"recap_documents": [{"description": "Motion"}] * entries})
        return Answer("", 200, body.encode()).json(Docket).record().shortfall

    assert shortfall(3) and not shortfall(2)


def test_no_line_of_a_record_is_its_subject_alone():
    facts = [{"Purpose": "word " * 200}]
    record = Record(title="Award 7", url="https://a.example", original=Original(b"{}", "json"), facts=facts)
    assert [line[:22] for line in record.document.text.split("\n\n")] == ["# Award 7", "Award 7 | Purpose: wor", ""]


def test_a_full_list_of_candidates_needs_a_cycle(ask):
    search = case_of("fec", "all_candidates").model_copy(update={"options": {"kind": "all_candidates"}})
    with pytest.raises(UsageError, match="needs a cycle"):
        ask(find_connector("fec"), search)


def test_another_award_is_not_taken_for_the_full_record(ask):
    search = case_of("usaspending", None)

    def answer(request):
        reply = search.answer("usaspending", request)
        other = {"generated_unique_award_id": "OTHER", "total_obligation": 7}
        return replace(reply, body=json.dumps(json.loads(reply.body) | other).encode())

    result = ask(find_connector("usaspending"), search, answer)
    assert result.outcome == "partial" and "Amount obligated: $412,500.50" in result.records[0].document.text


@pytest.mark.shared
@pytest.mark.parametrize(("kind", "amount"), [("contracts", "$4,345,585,999.01"), ("grants", "$156,725,919.62")])
def test_a_real_list_of_awards_serves_when_the_full_record_fails(ask, kind, amount):
    if not SERVICES.is_dir():
        pytest.skip("../shared, which holds real responses, is absent")
    body = (SERVICES / "usaspending" / f"search_{kind}.json").read_bytes()
    search = cases_of("usaspending").empty.model_copy(update={"options": {"kind": kind}, "limit": 1})
    result = ask(find_connector("usaspending"), search, lambda sent: Reply(body, 200 if sent.method == "POST" else 404))
    assert f"Space Administration | Amount obligated: {amount}" in result.records[0].document.text
