"""Whose figures `sec_facts` gives, and that questions are answered from them."""

import pytest

from connectors.lookup.discovery import find_connector
from shoeleather.records import Source
from shoeleather.store.index import Index
from tasks.answer.cells import answer_from_cells
from tasks.answer.library import Library
from tasks.answer.question import read_question
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply

SPEC = find_connector("sec_facts")
FIGURES = cases_of("sec_facts").searches[0]


@pytest.mark.parametrize(
    ("query", "outcome", "detail"),
    [
        ("varrowmere recycling", "found", "The filer is"),
        ("NASDAQ: VRWM.P", "found", "The filer is"),
        ("CIK 9999901", "found", ""),
        ("Varrowmere", "partial", "Holdings Corp (CIK 9999902)"),
        ("VRWM", "partial", "CIK 9999901"),
        ("Harbrook Bancorp", "partial", "/NC/ (CIK 9999904); HARBROOK BANCORP /PR/"),
        ("Varrowmere Recycling plc", "empty", "No company with a US ticker"),
        ("Varrowmere Recycling Europe Corp", "empty", "No company"),
        ("Ketterlow Ltd", "empty", "No company"),
        ("J Marsh Inc", "empty", "No company"),
    ],
)
def test_only_the_one_filer_of_that_name_is_read(ask, query, outcome, detail):
    result = ask(SPEC, FIGURES.model_copy(update={"query": query}))
    assert (result.outcome, bool(result.records)) == (outcome, outcome == "found") and detail in result.detail


def test_a_filer_with_no_tagged_figures_is_not_nothing_found(ask, server):
    result = ask(SPEC, FIGURES.model_copy(update={"query": "CIK 7"}), lambda _: Reply("<Error/>", 404))
    assert (result.outcome, result.has_failed) == ("partial", False)
    assert [request.headers["User-Agent"] for request in server.requests] == ["Desk desk@example.org"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was Varrowmere Recycling's revenue in 2022?", "$84,250,000"),
        ("What was the total revenue of Varrowmere Recycling Corp?", "$101,100,000"),
        ("By how much did Varrowmere Recycling's revenue rise from 2022 to 2023?", "16,850,000"),
        ("What was Varrowmere Recycling's revenue in 2019?", None),
        ("What was Ketterlow's revenue in 2022?", None),
    ],
)
def test_a_question_is_answered_from_the_lines(ask, question, answer):
    [record], index = ask(SPEC, FIGURES).records, Index()
    fields = {"text_sha256": "", "extractor": "", "origin": "public", "url": record.url, "extension": "json"}
    index.add(Source(sha256="0" * 64, title=record.title, **fields), record.document)
    library = Library(index, None)
    evidence = answer_from_cells(library, read_question(library, question), library.search(["revenu"], 8))
    text = evidence.answer.text if evidence and evidence.answer else None
    assert answer in text if answer else text is None
