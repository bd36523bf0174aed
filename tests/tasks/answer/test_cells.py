"""Answers from table cells, and the arithmetic that `research verify` runs again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers import read_document
from shoeleather.records import Finding, Quote, Source
from shoeleather.rules.calculations.recheck import calculation_faults
from shoeleather.rules.checks.evidence import Cited
from shoeleather.store.files import sha256
from shoeleather.store.index import Index
from tasks.answer.cells import answer_from_cells
from tasks.answer.library import Library
from tasks.answer.question import read_question
from tasks.write.calculations import computed_answer


def table(heading, *rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return f"<h2>{heading}</h2><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def report(year, *tables, issuer="Acme Inc."):
    cover = (
        "<p>UNITED STATES SECURITIES AND EXCHANGE COMMISSION</p><p>FORM 10-K</p>"
        f"<p>For the fiscal year ended December 31, {year}</p><p>{issuer}</p>"
        "<p>(Exact name of registrant as specified in its charter)</p>"
    )
    return f"{issuer}{year}.html", f"<html><body>{cover}{''.join(tables)}</body></html>"


HEADS = "(in millions) Years ended December 31,|2022|2021|2020"
LATEST = report(
    2022,
    table("Ferries", HEADS, "Revenues|$70|$60|$50", "Fuel|7|6|5"),
    table(
        "Consolidated Statements of Operations",
        HEADS,
        "Other revenues|$30|$20|$10",
        "Revenues|1,200|1,000|800",
        "Wages|300|250|200",
        "Net (loss) income|(45)|(30)|12",
    ),
    table("Debt", "(in millions)|December 31, 2022|December 31, 2021", "Net debt|$400|$410", "Total debt|$570|$581"),
    table(
        "Quarters",
        "(in millions)|Three months ended March 31, 2023|Three months ended March 31, 2022",
        "Revenues|$9|$8",
    ),
)
EARLIER = report(
    2021, table("Consolidated Statements of Operations", "(in millions)|2021|2020|2019", "Revenues|$990|$800|$640")
)
RIVAL = report(2023, table("Consolidated Statements", "(in millions)|2023|2022", "Revenues|$5|$4"), issuer="Beta Corp.")
PAYMENTS = (
    "payments.csv",
    "Supplier,Town,Date,Paid,Refunded\nQuill Arts,Ayr,2021-03-01,3590,210\nDray Mills,Hull,2021-04-01,70,0\n"
    "Dray Mills,Hull,2022-05-01,50,5\n",
)


def library_with(*files):
    index = Index()
    for name, text in files:
        fields = {"text_sha256": "", "extractor": "", "origin": "local", "url": "", "title": name, "extension": "txt"}
        index.add(Source(sha256=sha256(text), **fields), read_document(text.encode(), name))
    return Library(index, None)


@pytest.fixture(scope="module")
def library():
    return library_with(RIVAL, EARLIER, LATEST, PAYMENTS)


def ask(library, question):
    passages = [library.index.passages_of(source)[0] for source in library.sources]
    return answer_from_cells(library, read_question(library, question), passages)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What was the total debt of Acme?", "$570 million, at 31 December 2022, the latest given (Total debt)"),
        ("What was Acme's net debt in 2021?", "$410 million, at 31 December 2021"),
        ("What was the total revenue of Acme?", "$1,200 million, for the year to 31 December 2022, the latest"),
        ("What was Acme's turnover in 2021?", "$1,000 million"),
        ("What was Acme's revenue in 2019?", "$640 million, for 2019"),
        ("What was Acme's revenue in the three months to March 2022?", "$8 million, for the three months to 31 March"),
        ("What was the net profit or loss of Acme?", "−$45 million"),
        ("What was Acme's percentage change in revenue in 2022?", "20%: (1,200 − 1,000) ÷ 1,000 × 100, from 31 Dec"),
        ("What was the change in Acme's net loss from 2021 to 2022?", "−$15 million: (−45) − (−30)"),
        ("What were Acme's average wages from 2020 to 2022?", "$250 million: (200 + 250 + 300) ÷ 3"),
        ("What were Acme's total wages for 2020 and 2022?", "$500 million: 200 + 300"),
        ("What were Acme's wages as a percentage of revenues in 2021?", "25%: 250 ÷ 1,000 × 100"),
        ("What was the ratio of Acme's revenues to wages in 2022?", "4: 1,200 ÷ 300"),
        ("What was the difference between Acme's total debt and net debt in 2022?", "$170 million: 570 − 400"),
        ("How much was paid to Quill Arts?", "3590"),
        ("How much was refunded to Dray Mills in 2022?", "5"),
        ("How much was paid to Dray Mills in total?", "120: 70 + 50"),
        ("What town is Quill Arts in?", "Ayr"),
    ],
)
def test_an_answer_leads_with_its_figure(library, question, answer):
    evidence = ask(library, question)
    assert evidence.status == "answered" and evidence.answer.text.startswith(answer)
    assert evidence.answer.keys == [excerpt.key for excerpt in evidence.answering]
    if evidence.answer.working:
        assert computed_answer(evidence.answer, findings_of(evidence)).figures


@pytest.mark.parametrize(
    ("question", "missing"),
    [
        ("What was Acme's total debt in 2019?", "is given for 2021 and 2022, and not for 2019"),
        ("What was Acme's revenue in 2023?", "not for"),
        ("What was the percentage change in Acme's net income from 2020 to 2021?", "has no meaning"),
    ],
)
def test_a_refusal_says_why(library, question, missing):
    evidence = ask(library, question)
    assert evidence.status == "unanswered" and not evidence.answering and missing in evidence.missing


def test_cells_that_fit_equally_and_differ_give_no_answer():
    tables = (
        table(name, "(in millions)|2022|2021", f"Revenues|${n}|$1", "Fuel|1|1")
        for n, name in ((7, "Ferries"), (8, "Buses"))
    )
    assert "$7 and $8" in ask(library_with(report(2022, *tables)), "What was Acme's revenue?").missing


@pytest.mark.parametrize(
    "question",
    [
        "What was the revenue of Gamma Ltd?",
        "What was Acme's deferred revenue in 2022?",
        "Why did Acme's revenue rise?",
        "How much was paid to Zed Arts?",
        "Who audits Acme?",
    ],
)
def test_another_partys_or_another_lines_figure_is_no_answer(library, question):
    evidence = ask(library, question)
    assert evidence is None or evidence.status != "answered"


def findings_of(evidence):
    quotes = (Quote(source=e.source, text_sha256="", start=e.start, end=e.end, text=e.text) for e in evidence.excerpts)
    return [Finding(id=f"{at:06}", claim=quote.text, quotes=[quote]) for at, quote in enumerate(quotes)]


@pytest.mark.parametrize(
    ("text", "operand", "fault"),
    [
        (("20%", "21%"), {}, "does not lead with"),
        (("20%", "−20%"), {}, "does not lead with"),
        (("1,200 −", "1,300 −"), {}, "does not show"),
        (("", ""), {"value": "1300"}, "is not a cell"),
        (("", ""), {"value": "200", "spelling": "200"}, "is not a cell"),
    ],
)
def test_an_altered_calculation_is_caught(library, text, operand, fault):
    evidence = ask(library, "What was Acme's percentage change in revenue in 2022?")
    [row] = findings_of(evidence)
    [figure] = computed_answer(evidence.answer, [row]).figures
    figure.calculation.operands[0] = figure.calculation.operands[0].model_copy(update=operand)
    assert fault in " ".join(
        calculation_faults(figure.text.replace(*text), figure.calculation, {row.id: [Cited(row.claim)]})
    )


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.decimals(-99999, 99999, places=2), min_size=2, max_size=2), st.sampled_from(["change in", "average"])
)
def test_whatever_is_computed_passes_the_check(values, asked):
    printed = "|".join(f"({-value:,})" if value < 0 else f"{abs(value):,}" for value in values)
    library = library_with(report(2022, table("Results", "£000|2022|2021", f"Margin|{printed}", "Fuel|1|1")))
    evidence = ask(library, f"What was the {asked} margin from 2021 to 2022?")
    assert computed_answer(evidence.answer, findings_of(evidence)).figures
