"""The lists that are asked remotely: what they are sent, what may be stated, and the makers' own examples."""

import json
from types import SimpleNamespace

import pytest

from connectors.lookup.discovery import find_connector
from connectors.lookup.limits import Breaker
from shoeleather.brief import Brief
from tasks.collect.reading import Reading
from tasks.collect.records import Records
from tasks.plan.lookups import Lookup
from tests.connectors.lookup import replay
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply


def test_opensanctions_is_not_sent_the_date_of_birth_and_only_a_listing_is_a_hit(ask, server):
    result = ask(find_connector("opensanctions"), cases_of("opensanctions").searches[0])
    (sent,), (row,) = server.requests, result.screenings
    assert "1968" not in f"{sent.query} {sent.body}" and sent.headers["Authorization"].startswith("ApiKey ")
    assert [match.result for match in row.matches] == ["hit", "lead", "namesake"]
    assert [record.is_near_match for record in result.records] == [False, True, True]


def test_a_leak_is_never_more_than_a_lead(ask):
    result = ask(find_connector("icij_offshore"), cases_of("icij_offshore").searches[0])
    assert [row.result for row in result.screenings] == ["lead"]
    assert [record.is_near_match for record in result.records] == [True, True] and not result.urls_to_read


@pytest.mark.parametrize("is_subject", [True, False])
def test_a_similar_name_in_a_leak_is_raised_only_for_the_subject(configure, client, server, is_subject):
    spec, search = find_connector("icij_offshore"), cases_of("icij_offshore").searches[0]
    server.handler = lambda request: search.answer(spec.name, request)
    settings = configure(**replay.variables_for(spec, server.url))
    searcher = SimpleNamespace(breaker=Breaker(), within=None)
    reader = SimpleNamespace(read_one=lambda item, _: Reading(attempt=item.attempt))
    clerk = Records(client, settings, Brief(goal="Acme"), settings.depths["quick"], None, searcher, reader)
    facts = clerk.look_up(Lookup(connector=spec.name, query=search.query, screens=is_subject), 1).attempt.lookup
    assert len(facts.near_matches) == is_subject
    assert [match.result for match in facts.screenings[0].matches] == ["lead", "similar"]


def test_more_exclusions_than_were_read_clear_nobody(ask, server):
    search = cases_of("sam_exclusions").searches[1]
    page = {**search.replies[0].json_body, "totalRecords": 45}
    result = ask(
        find_connector("sam_exclusions"), search.model_copy(update={"query": "Orla Fenwray"}), lambda _: Reply(page)
    )
    assert (result.outcome, result.screenings[0].result, len(server.requests)) == ("partial", "could_not_check", 2)


def as_match(entity):
    return {"responses": {"party": {"status": 200, "results": [entity], "total": {"value": 1}}}}


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "file", "wrap", "query", "results"),
    [
        ("opensanctions", "entity_record.json", as_match, "Joint-Stock Company TransKomplektHolding", ["hit"]),
        ("sam_exclusions", "search_docs_example.json", dict, "Supreme Fuels GmbH & Co. KG", ["hit"]),
        ("icij_offshore", "reconcile_modelled.json", dict, "Mossack Fonseca & Co.", ["lead", "similar"]),
    ],
)
def test_it_reads_the_published_example(ask, name, file, wrap, query, results):
    if not replay.SERVICES.is_dir():
        pytest.skip("../shared, which holds real responses, is absent")
    body = wrap(json.loads((replay.SERVICES / name / file).read_bytes()))
    result = ask(find_connector(name), cases_of(name).empty.model_copy(update={"query": query}), lambda _: Reply(body))
    assert [match.result for match in result.screenings[0].matches] == results and not result.has_failed
