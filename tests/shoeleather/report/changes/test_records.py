"""A connector that writes its records, or asks its service, in a new way after an upgrade brings no news by that."""

from uuid import uuid4

import pytest

from connectors.lookup import Answer
from connectors.readers.base import NO_AIDS
from connectors.records.sanctions.index import record_of
from connectors.records.sanctions.uk import read_uk
from shoeleather.records import Attempt, Finding, LookupFacts, Quote, Source
from shoeleather.report.changes.snapshots import snapshot_of
from shoeleather.store.documents import facts_of, store_document
from shoeleather.store.files import sha256
from shoeleather.store.jobs import create_job
from shoeleather.text.structure.compose import over_text
from tasks.collect.rereading import readers_with
from tests.shoeleather.report.changes.jobs import kinds, report_of, watched

UK_LIST = """Report Date: {day}-Dec-2026
Unique ID,Name 6,Name 1,Name 2,Name 3,Name 4,Name 5,Name type,Name non-latin script,Regime Name,Designation Type,D.O.B
FIC0001,FENWRAY,Orla,,,,,Primary Name,,The Fictional Regulations 2020,Individual,{born}
"""
AS_RELEASE_1_WROTE_IT = """# Orla FENWRAY

Orla FENWRAY | On the UK sanctions list: FIC0001 | Under: The Fictional Regulations 2020 | Type: Individual

Orla FENWRAY | Born (day/month/year): 23/04/1968"""


@pytest.fixture
def run(tmp_path):
    """Builds a job with one lookup. It stores the record of `original` and `document`, and cites its last line."""

    def build(connector, original=None, document=None, form="https://service.example/?q=Fenwray"):
        folder = create_job(tmp_path, "goal", uuid4())
        folder.intake_file.write_text('{"brief": {}}')
        facts = LookupFacts(search_form=form)
        coverage = [Attempt(action="lookup", where=connector, what="Fenwray", outcome="found", lookup=facts)]
        findings, sources = [], []
        if original:
            where = {"url": "https://service.example/1#record", "inside": coverage[0].address}
            known = facts_of(document) | {"extractor": "record 1", "extension": "csv", "connector": connector}
            source = Source(**known, sha256=sha256(original), origin="public", url=where["url"])
            sources.append(store_document(folder, source, document, original))
            coverage.append(Attempt(action="read", where=connector, what="", outcome="found", **where))
            coverage[-1].source, text = source.sha256, document.text.rstrip()
            quote = Quote.cut(source, text, text.rfind("\n") + 1, len(text), is_record=True)
            findings.append(Finding(id="1", claim=quote.text, quotes=[quote]))
        folder.store_coverage(coverage)
        folder.store_report(report_of(folder.path.name, findings, sources), "")
        return snapshot_of(folder)

    return build


def uk_record(day, born):
    [(entry, original)] = read_uk(Answer("list", 200, UK_LIST.format(day=day, born=born).encode())).entries
    return original.content, record_of(entry, original, None).document


@pytest.mark.parametrize(("born", "expected"), [("23/04/1968", []), ("23/04/1969", ["changed"])])
def test_a_listing_that_is_written_in_a_new_way_has_changed_only_if_the_list_has(run, born, expected):
    before = run("sanctions", uk_record("01", "23/04/1968")[0], over_text(AS_RELEASE_1_WROTE_IT))
    [changes] = watched([before, run("sanctions", *uk_record("02", born))], readers_with(NO_AIDS, None))
    assert kinds(changes.findings) == kinds(changes.sources) == expected
    assert [change.before.text for change in changes.findings] == ["Orla FENWRAY | Born: 1968-04-23"] * len(expected)


def test_a_record_is_gone_only_if_the_same_search_no_longer_gives_it(run):
    def first():
        return run("fedregister", b"notice", over_text("A notice | Type: Rule"))

    [same] = watched([first(), run("fedregister")])
    assert kinds(same.sources) == ["gone"] and same.headline

    narrower = [run("fedregister", form='https://service.example/?q="Fenwray"') for _ in range(2)]
    upgraded, later = watched([first(), *narrower])
    assert (kinds(upgraded.sources), upgraded.headline) == (["unchecked"], "")
    assert (later.sources, later.findings) == ([], [])
