"""Quoted rows, remedies, the direction of text and the gathering of parties, each by itself."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.records import Quote, Screening
from shoeleather.records.ownership import Ownership, Party, Tie
from shoeleather.records.tables import Cell, Part, Table
from shoeleather.report.html.markup import directed
from shoeleather.report.parties import parties_of
from shoeleather.report.quoted_rows import rows_in
from shoeleather.report.render import render_report
from shoeleather.report.views import for_readers
from tests.built import built_job


def table(text, headers="", said=""):
    place = headers and f"p. 1, table headed “{headers}”"
    quote = Quote(source="0" * 64, text_sha256="", start=0, end=len(text), text=text, place=place, is_record=True)
    head, _, *rows = rows_in(quote).table(said)
    return [head, *rows]


@pytest.mark.parametrize(
    ("text", "headers", "said", "lines"),
    [
        ("Debt | (570) | 58", "| 2022 | 2021", "−$570", ["|  | 2022 | 2021 |", "| Debt | **(570)** | 58 |"]),
        ("Debt | 58 | 58", "| 2022 | 2021", "58 in 2021", ["|  | 2022 | 2021 |", "| Debt | 58 | **58** |"]),
        ("Debt | 5 | 31", "| A | B", "5, at 31 May 2021", ["|  | A | B |", "| Debt | **5** | 31 |"]),
        ("Sold | | 7", "| A | B | C", "", ["|  | A | B | C |", "| Sold |  | 7 |  |"]),
        ("Name: Acme | Town: Bath", "", "Bath", ["| Name | Town |", "| Acme | **Bath** |"]),
        # Headers that may be out of step with the cells are not set above them.
        ("12 | 14", "| A | B", "", ["|  |  |", "| 12 | 14 |"]),
        ("Debt | 1 | 2 | 3", "| A | B", "", ["|  |  |  |  |", "| Debt | 1 | 2 | 3 |"]),
    ],
)
def test_a_row_stands_under_its_own_headers_with_the_cited_cell_marked(text, headers, said, lines):
    assert table(text, headers, said) == lines


def test_a_long_row_is_set_downwards():
    lines = table(" | ".join(map(str, range(100, 122))), " | ".join(f"c{at}" for at in range(22)), "121")
    assert len(lines) == 23 and lines[-1] == "| c21 | **121** |"


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("It is locked; give it with --pdf-password", "It is locked."),
        ("It needs a contact. Set RESEARCH_CONTACT to your address.", "It needs a contact."),
        ("Work was left undone. `research resume` goes on with it.", "Work was left undone."),
        ("Set ACME_KEY; see https://acme.test", 'See "Notes for the operator".'),
        ("BOEING_2020_10K.pdf was cut short -- at page 3.", "BOEING_2020_10K.pdf was cut short -- at page 3."),
    ],
)
def test_a_reader_gets_the_cause_without_the_remedy(reason, shown):
    assert for_readers(reason) == shown


@pytest.mark.parametrize(
    ("text", "from_the_right"),
    [
        ("“Goldman Sachs Group Inc دفعت الغرامة.” (", "“Goldman Sachs Group Inc دفعت الغرامة.”"),
        ("Acme אמרה “לא” אתמול בערב. ", "Acme אמרה “לא” אתמול בערב."),
        ("Penalty: شركة النور للتجارة", "شركة النور للتجارة"),
        ("“The firm is called شركة النور at home.”", None),
    ],
)
def test_a_sentence_runs_the_way_that_most_of_its_words_do(text, from_the_right):
    found = re.search('dir="rtl"[^>]*>(.*?)<', directed(text))
    assert (found and found[1]) == from_the_right


@settings(derandomize=True, deadline=None)
@given(st.text('אب Ab“”<>&"(:.1\n'))
def test_setting_the_direction_keeps_text_as_text(text):
    bare = re.sub(r"</?bdi[^>]*>", "", str(directed(text)))
    assert "<" not in bare and html.unescape(bare) == text


@pytest.mark.parametrize(("kind", "noun"), [("list", "Part"), ("filled", "Key"), ("dossiers", "File")])
def test_a_table_is_in_the_report_and_cites_a_finding_that_no_statement_does(configure, kind, noun):
    quotes = ["Alder Mills was fined $4,000.", "Reed Tools was fined $900."]
    report = built_job(configure(), {"a.txt": quotes[0], "b.txt": quotes[1]}, quotes).report()
    del report.statements[1]
    cells = [Cell(column="Fine", value=value, finding_id=one) for value, one in (("$900", "000002"), ("$7", "gone"))]
    part = Part(name="Ohio", question_id="q1", status="complete", cells=cells)
    report.tables = [Table(name="t", kind=kind, parts=[part])]
    text = render_report(report, [])
    assert f"| {noun} | Fine |\n|---|---|\n| Ohio | $900 [2] |\n\n" in text and "\n[2] **" in text


def gathered(configure, abouts, **fields):
    quotes = [f"Sentence {at} was written." for at in range(len(abouts))]
    report = built_job(configure(), {"a.txt": " ".join(quotes)}, quotes).report().model_copy(update=fields)
    for statement, about in zip(report.statements, abouts, strict=True):
        statement.about = about
    return parties_of(report)


def test_a_short_name_joins_a_party_only_if_it_fits_no_other(configure):
    abouts = ["Orrin", "Orrin Oil Ltd", "Lin", "Jo Lin", "Bill Lin", "the husband of Jo Lin", "Jo Lin, an owner"]
    counts = {entry.name: len(entry.about) for entry in gathered(configure, abouts)}
    assert counts == {"Orrin Oil Ltd": 2, "Jo Lin": 2, "Bill Lin": 1, "Lin": 1, "the husband of Jo Lin": 1}


def test_two_people_of_one_name_in_a_register_stay_two(configure):
    people = [Party(id=born, name="Jo Lin", born=born, is_person=True) for born in ("1950-01", "1980-02")]
    ties = [Tie(kind="officer", holder=person.id, company="c") for person in people]
    owned = {"parties": [Party(id="c", name="Orrin Ltd"), *people], "ties": ties, "max_layers": 1, "max_lookups": 1}
    hit = Screening(name="Jo Lin", born="1980-02", connector="sanctions", list_name="A list", result="hit")
    ownership = Ownership(name="Orrin", resolution="resolved", **owned)
    entries = gathered(configure, ["Jo Lin"], ownership=ownership, screenings=[hit])
    found = {one.particulars: (len(one.ties), len(one.screenings), len(one.about)) for one in entries[1:]}
    assert found == {"born 1950-01": (1, 0, 0), "born 1980-02": (1, 1, 0), "": (0, 0, 1)}
