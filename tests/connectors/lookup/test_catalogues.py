"""What the archives' cases cannot show: refusals with status 200, and what a record says it lacks."""

import json
import re

import pytest

from connectors.archives import wikidata
from connectors.archives.wikidata import Term, statement_lines
from connectors.lookup.discovery import find_connector
from shoeleather.errors import UsageError
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply


def first_search(ask, name, handler=None):
    return ask(find_connector(name), cases_of(name).searches[0], handler)


def test_a_period_must_run_forwards():
    with pytest.raises(UsageError, match="since is later than until"):
        find_connector("loc").checked({"since": "1910", "until": "1900"})


@pytest.mark.parametrize(
    ("name", "body", "outcome", "detail"),
    [
        ("commons", {"error": {"code": "ratelimited"}}, "blocked", "ratelimited"),
        ("wikidata", {"error": {"code": "maxlag"}}, "unavailable", "maxlag"),
        ("iarchive", {"error": "no", "response": {"numFound": 0, "docs": []}}, "unavailable", "an error"),
        ("europeana", {"success": False, "totalResults": 0}, "unavailable", "failed"),
        ("nara", "<!doctype html><html><body><div id=root></div></body></html>", "changed_shape", "NARA_API_KEY"),
        ("gallica", "<html><title>Vérification de sécurité</title><altcha-widget></html>", "blocked", "challenge"),
    ],
)
def test_a_refusal_with_status_200_is_named(ask, name, body, outcome, detail):
    result = first_search(ask, name, lambda _: Reply(body))
    assert result.outcome == outcome and detail in result.detail


def test_a_record_says_what_was_not_read(ask):
    assert first_search(ask, "nara").records[0].shortfall == "Text was read from 1 of its 2 scans."
    assert "view 3" in first_search(ask, "gallica").records[0].shortfall
    lent = first_search(ask, "iarchive").records[1]
    assert "only lends" in lent.shortfall and lent.document_url is None


def test_an_original_holds_both_the_entry_and_the_text(ask):
    entry, scans = json.loads(first_search(ask, "nara").records[0].original.content)
    assert (entry["naId"], scans["digitalObjects"][0]["extractedText"]) == (101, "We can supply 40 tons.")


def test_gallica_is_asked_for_no_more_pages_than_it_bears(ask, server):
    search = cases_of("gallica").searches[0].model_copy(deep=True)
    listing = search.replies[0].text
    hit = re.search("<srw:record>.*</srw:record>", listing, re.DOTALL)[0]
    hits = "".join(hit.replace("07-15", f"07-2{day}").replace("1</link>", f"{day}</link>") for day in range(6))
    search.replies[0].text = listing.replace(hit, hits).replace(">1</srw:n", ">6</srw:n")
    result = ask(find_connector("gallica"), search)
    assert (result.outcome, len(result.records)) == ("partial", 6)
    assert sum(request.path.endswith("/RequestDigitalElement") for request in server.requests) == 4


def test_a_statement_that_was_cut_short_is_left_out(ask, monkeypatch):
    monkeypatch.setattr(wikidata, "_MAX_ROWS", 2)
    [record] = first_search(ask, "wikidata").records
    assert "Marchbank" in record.document.text and "revenue" not in record.document.text and record.shortfall


def row(value, *, rank="Normal", datatype="", **others):
    cells = {"statement": value, "rank": f"#{rank}Rank", "propertyLabel": "owner", **others}
    terms = {name: Term(type="literal", value=text) for name, text in cells.items()}
    return terms | {"value": Term(type="literal", value=value, datatype=datatype)}


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (row("1850-01-01T00:00:00Z", datatype="#dateTime", valuePrecision="8"), "in the decade of 1850"),
        (row("1850-03-04T00:00:00Z", datatype="#dateTime", valuePrecision="11"), "1850-03-04"),
        (row("0.051", datatype="#decimal", valueUnitLabel="1"), "0.051"),
        (row("http://www.wikidata.org/.well-known/genid/1"), "unknown"),
    ],
)
def test_a_value_is_no_more_exact_than_wikidata_has_it(given, written):
    assert statement_lines([given]) == [{"Owner": [written]}]


def test_a_superseded_value_says_so():
    former, current = statement_lines([row("B", rank="Preferred"), row("A")])
    assert "Wikidata's rank" in former and current == {"Owner": ["B"]}
