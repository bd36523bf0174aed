"""The benchmarks' scoring, on made-up reports."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.benchmarks import misreads, scoring
from tests.benchmarks.scoring import Answer
from tests.harness import Job

ASKED = {"question": "How much  was Acme fined?"}


def report_of(*quotes, statements=(), **question):
    """Finding N holds quote N, on page N + 1, and the one question has them all."""
    findings = [
        {"id": at, "quotes": [{"source": "a", "start": at, "end": at + 1, "page": at + 1, "text": text}]}
        for at, text in enumerate(quotes)
    ]
    asked = {"id": "q1", "text": "How much was Acme fined?", "status": "answered", "finding_ids": range(len(quotes))}
    return {
        "findings": findings,
        "statements": statements,
        "questions": [asked | question],
        "sources": [{"sha256": "a", "url": "file:///data/files/acme%202020.pdf", "also_at": []}],
    }


def statement(section, finding, **more):
    return {"section": section, "finding_ids": [finding], "question_id": "q1", "text": "Stated."} | more


def test_a_phrase_is_whole_words_together_whatever_the_case_and_punctuation():
    assert scoring.holds("He was FINED\n$20,000.", "fined $20,000")
    assert not scoring.holds("He was fined in 2040.", "40")
    assert not scoring.holds("He was not fined.", "was fined")


def test_the_first_page_is_the_summary_s_first_700_words_with_each_quote_once():
    statements = [statement("findings", 0), *(statement("summary", at) for at in (1, 1, 2, 3))]
    report = report_of("body", "word " * 698, "one two three", "late", "uncited", statements=statements)
    assert scoring.first_page_quotes(report)[1:] == ["one two"]
    assert scoring.report_quotes(report)[2:] == ["one two three", "late"]


@settings(derandomize=True)
@given(st.lists(st.text("ab \n")), st.integers(0, 20))
def test_a_word_limit_keeps_exactly_the_leading_words(texts, limit):
    assert " ".join(scoring.within(texts, limit)).split() == " ".join(texts).split()[:limit]


def test_a_quote_that_is_given_to_another_party_is_not_misattributed():
    statements = [
        statement("findings", 0),
        statement("findings", 1, about=None),
        statement("findings", 2, about="her husband"),
        statement("namesakes", 3),
    ]
    assert scoring.subject_quotes(report_of("a", "b", "c", "d", statements=statements)) == ["a", "b"]


def test_the_summary_line_stands_for_the_answer_only_in_a_report_without_that_key():
    statements = [statement("summary", 0), statement("summary", 1, question_id="q2"), statement("findings", 1)]

    def answer(**question):
        return scoring.answer_to(report_of("a", "b", statements=statements, **question), ASKED)

    assert answer() == Answer("answered", "Stated.", ["a"])
    assert answer(answer=None) == Answer("answered", "", [])
    assert answer(answer={"text": "$5", "finding_ids": [1]}) == Answer("answered", "$5", ["b"])


@pytest.mark.parametrize(
    ("answer", "labels", "right"),
    [
        (Answer("answered", "$20,000", []), {}, True),
        (Answer("disputed", "$20,000", []), {}, True),
        (Answer("partial", "$20,000", []), {}, False),
        (Answer("answered", "$20,000", []), {"answerable": False}, False),
        (Answer("answered", "$9", ["It was fined $20,000."]), {}, False),
        (Answer("answered", "Yes", ["It was fined $20,000."]), {"answer_forms": []}, True),
        (Answer("answered", "It was fined", ["It paid."]), {"answer_forms": []}, False),
    ],
)
def test_an_answer_of_a_case(answer, labels, right):
    row = {"answerable": True, "answer_forms": ["20,000"], "phrases": ["was fined"]} | labels
    assert scoring.is_right(answer, row) == right


@pytest.mark.parametrize(
    ("kind", "wanted", "text", "right"),
    [
        ("cell", "$(52,982)", "At 30 June 2019, -52982.0", True),
        ("cell", "2,019", "2,019 in 2018", True),
        ("cell", "525", "610, up from 525", False),
        ("cell", "9.6", "9.62", False),
        ("cell", "0", "", False),
        ("arithmetic", -17.45, "17.5%", True),
        ("arithmetic", -17.45, "17.51%", False),
        ("text", "$6.4 million", "It cost $6.4 million.", True),
        ("text", "$6.4 million", "It cost $6.4 billion.", False),
    ],
)
def test_an_answer_from_a_table(kind, wanted, text, right):
    row = {"type": kind, "answer": wanted, "question": "What was it at 30 June?"}
    assert scoring.is_right_from_table(Answer("answered", text, []), row) == right


@pytest.mark.parametrize(("year", "page", "right"), [(2020, 5, True), (2020, 6, False), (2021, 5, False)])
def test_a_gold_page_is_of_the_right_file_and_among_five_quotes(year, page, right):
    row = ASKED | {"file": f"files/acme {year}.pdf", "pages": [page]}
    assert scoring.is_on_gold_page(report_of(*"abcdef"), row) == right


@pytest.mark.parametrize(
    ("spans", "quotes", "status", "right"),
    [
        (["a b c d e f g h i"], ["x", "b c d e f g h i"], "answered", True),
        (["a b c d e f g h i"], ["c d e f g h i"], "answered", False),
        (["1 May 2004"], ["Dated 1 May 2004"], "answered", True),
        (["1 May 2004"], ["x", "y", "Dated 1 May 2004"], "answered", False),
        (["1 May 2004"], ["Dated 1 May 2004"], "partial", False),
        ([], ["x"], "partial", True),
        ([], ["x"], "answered", False),
    ],
)
def test_a_clause(spans, quotes, status, right):
    assert scoring.is_right_on_clause(report_of(*quotes, status=status), ASKED | {"answers": spans}) == right


def test_the_accused_is_named_in_an_allegation():
    report = {"allegations": [{"accused": []}, {"accused": ["Acme Metals Ltd"]}]}
    assert scoring.is_accused(report, "Acme Metals")
    assert not scoring.is_accused(report, "Meta")


def test_the_checks_weigh_true_and_false_claims_alike():
    labels = ["supported", "contradicted", "not_supported", "not_supported", "not_supported"]
    pairs = [{"id": at, "label": label} for at, label in enumerate(labels)]
    verdicts = ["supported", "supported", "contradicted", "not_supported", "not_supported"]
    assert scoring.check_rates(pairs, verdicts) == (0.875, 0.25)


def test_a_misread_says_which_patterns_failed():
    case = {"must_contain": ["recorded 31", "£9"], "must_not_contain": ["314", "corrupt"]}
    assert misreads.faults(case, "It recorded 314 deaths.") == ["lacks /£9/", "has /314/"]


def test_the_printed_answer_leaves_out_the_rest_of_the_report():
    markdown = "# Goal\n## Summary\na\n## Findings\n### Q\nb\n## Sources\nc\n"
    assert misreads.printed_answer(markdown) == "a\n### Q\nb\n"


def test_stored_text_is_of_one_file_with_its_members(tmp_path):
    reads = [
        {"url": "file:///a.zip", "source": None, "detail": "One member is locked."},
        {"url": "file:///a.zip#b.txt", "source": "b", "detail": ""},
        {"url": "file:///c.heic", "source": None, "detail": "It is corrupt."},
    ]
    (tmp_path / "coverage.json").write_text(json.dumps(reads))
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "b.md").write_text("Hello.")
    assert misreads.stored_text(Job(tmp_path), "/a.zip", with_gaps=False) == "Hello."
    assert "locked" in misreads.stored_text(Job(tmp_path), "/a.zip", with_gaps=True)
    assert misreads.stored_text(Job(tmp_path), "/c.heic", with_gaps=False) == "REFUSED\nIt is corrupt."
