from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.readers import read_document
from shoeleather.text.cells import cells_of


def document_of(above, *rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return read_document(f"<html>{above}<table>{body}</table>".encode(), "a.html")


def cells_in(document):
    return {cell.value: cell for block in document.blocks for cell in cells_of(block)}


def cells(above, *rows):
    return cells_in(document_of(above, *rows))


def test_a_cell_knows_its_place_labels_and_amount():
    above = "<h2>Results</h2><p>Trade was slow. They were as follows (in millions):</p>"
    document = document_of(above, "Years ended March 31,|2022|2021", "Sales:||", "Tin|$ 5|$ 6", "Lead|(1,200.5)|—")
    cell = cells_in(document)["(1,200.5)"]
    assert document.text[cell.start : cell.end] == cell.value
    assert (cell.row, cell.group, cell.column, cell.period) == ("Lead", "Sales", "2022", "2022-03-31")
    assert (cell.unit, cell.number, cell.amount) == ("usd", Decimal("-1200.5"), -1_200_500_000)
    assert cells_in(document)["—"].number is None


@pytest.mark.parametrize(
    ("caption", "column", "row", "value", "unit", "scale"),
    [
        ("", "£000", "Sales", "12", "gbp", 1000),
        ("", "2022 €m", "Sales", "12", "eur", 10**6),
        ("", "US$’000", "Sales", "12", "usd", 1000),
        ("", "RMB’Million", "Sales", "12", "cny", 10**6),
        ("(A$ million)", "2022", "Sales", "$12", "aud", 10**6),
        ("(in millions)", "2022", "Sales (in thousands)", "12", "", 1000),
        ("(in millions)", "2022", "Sales", "$1.2bn", "usd", 10**9),
        ("(in millions)", "2022", "Margin", "12%", "%", 1),
        ("($ in millions)", "Change %", "Sales", "12", "%", 1),
        ("($ in millions)", "2022", "5.25% notes of $500 million", "12", "usd", 10**6),
        ("($ in millions)", "2022", "Term (in years)", "12", "year", 1),
        ("($ in millions)", "2022", "Number of employees", "12", "", 1),
        ("($ in millions, except per share data)", "2022", "Earnings per diluted share", "1.20", "usd", 1),
        ("($ in millions, except per share data)", "2022", "Shares used in earnings per share", "12", "", 10**6),
        ("(in thousands, except share and per share data)", "2022", "Weighted average shares", "12", "", 1),
        ("(shares in thousands, $ in millions)", "2022", "Number of shares", "12", "", 1000),
        ("(shares in thousands, $ in millions)", "2022", "Sales", "12", "usd", 10**6),
        ("Why millions of people left", "2022", "Kent", "12", "", 1),
    ],
)
def test_unit_and_scale_come_from_the_nearest_label_that_can_mean_the_figure(caption, column, row, value, unit, scale):
    cell = cells(f"<p>{caption}</p>", f"|{column}|Prior", f"{row}|{value}|7", "Other|8|9")[value]
    assert (cell.unit, cell.scale) == (unit, scale)


def test_a_scale_given_once_serves_the_tables_of_money_after_it():
    notes = "<p>(Dollars in millions)</p><h2>Note 1</h2><p>We make tin.</p><p>It sold well.</p>"
    assert cells(notes, "|2022|2021", "Tin|$5|$6")["$5"].scale == 10**6
    assert cells(notes, "|2022|2021", "Mines|5|6")["5"].scale == 1


@pytest.mark.parametrize(
    ("above", "rows", "period"),
    [
        ("", ["|FY19|FY18", "Sales|5|6"], "2019"),
        ("", ["|2018 (1)|2017", "Loan of 3 May 2011|5|6"], "2018"),
        ("", ["|2022|2021|Change", "Sales|11|6|5"], "2021/2022"),
        ("<p>At 30 June 2020</p>", ["|Total|2021|2022", "Rent|5|2|3"], ""),
        ("<p>At 30 June 2020</p>", ["|Cost|Value", "Land|5|6"], "2020-06-30"),
        ("<p>For 2020 and 2019</p>", ["|Cost|Value", "Land|5|6"], ""),
        ("", ["|Cost|Value", "March 2021|5|6"], "2021-03"),
        ("", ["|Cost|Value", "2021:||", "Land|5|6"], "2021"),
        ("", ["|Units", "Held at 1 May 2020|2", "Granted|5", "Held at 1 May 2021|7"], "2020-05-01/2021-05-01"),
    ],
)
def test_the_period_is_the_columns_or_else_the_rows_the_groups_or_the_captions(above, rows, period):
    assert cells(above, *rows)["5"].period == period


def test_a_row_with_no_label_is_a_total_only_if_it_adds_up():
    found = cells("", "|2022|2021", "Tin|9|1", "Lead|(2)|1", "|7|2", "Zinc|4|1", "|30|3")
    assert (found["7"].row, found["30"].row) == ("Total", "")


def test_a_sheet_gives_its_titles_as_a_caption_and_its_subheadings_as_groups():
    sheet = "Spending in 2023,,\n£000,,\nItem,Plan,Actual\nRoads:,,\nSalt,10,12\nTar,20,21\nTotal,30,33\nParks,4,5\n"
    found = cells_in(read_document(sheet.encode(), "a.csv"))
    cell = found["12"]
    assert (cell.row, cell.group, cell.column, cell.period) == ("Salt", "Roads", "Actual", "2023")
    assert (cell.unit, cell.amount, found["5"].group) == ("gbp", 12_000, "")


def test_a_record_with_only_a_name_is_no_subheading():
    found = cells_in(read_document(b"Payee,Paid,Due\nAcme,1,2\nBrill,,\nCole,3,4\nTotal,4,6\n", "a.csv"))
    assert (found["3"].row, found["3"].group) == ("Cole", "")


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from(["", "$", "£ "]))
def test_a_printed_figure_reads_back(number, sign):
    printed = f"{sign}({-number:,})" if number < 0 else f"{sign}{abs(number):,}"
    [cell] = cells("", "|2022", f"Sales|{printed}").values()
    assert cell.number == number
