"""Reading the user's table, a cell's value, and a list's parts."""

import pytest

from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records.tables import Cell
from tasks.answer.columns import Column
from tasks.answer.tables import Filler, answers_of_file, cells_of
from tasks.plan.lists import asks_for_a_list, list_parts
from tasks.plan.users_table import read_users_table


def read(tmp_path, content, **options):
    (tmp_path / "own.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_users_table(Brief(goal="Fill", input_csv=str(tmp_path / "own.csv"), key="name", **options))


@pytest.mark.parametrize(
    "content",
    [
        'Name,CEO\n"Café, Ltd",\n',
        "\ufeffsep=;\r\nName\r\n\r\n NAME ;CEO\r\nCafé, Ltd;\r\n;\r\n",
        "Name\tCEO\rCafé, Ltd\r".encode("utf-16"),
        "Suppliers, 2024;\nName;CEO\nCafé, Ltd; \n".encode("cp1252"),
    ],
)
def test_a_table_as_it_is_saved(tmp_path, content):
    table = read(tmp_path, content)
    assert [(key, table.open_columns(row)) for row, key in table.keys().items()] == [("Café, Ltd", ["CEO"])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Firm,CEO\nAcme,\n", "no column named 'name'. It seems to have: Firm, CEO"),
        ("Name,CEO,CEO\nAcme,,\n", "2 columns named"),
        ("Name,CEO\nAcme, Ltd,Jo\n", "Row 2 .* more cells"),
        ('Name,CEO\n"Acme,\nBeta,\n', "quotation mark"),
        ("Name,CEO\nAcme,Jo\n", "no empty cell"),
        (b"PK\x03\x04" + bytes(60), "Save it as CSV"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        ("Founder", "Acme was founded in Leeds by Ana Ruiz in 1987.", "Ana Ruiz"),
        ("Employees", "Acme Limited employs about 1,400 people.", "about 1,400"),
        ("Vessels", "Acme Ltd sells tickets. It has 14 vessels.", "14"),
        ("CEO", "Ana Ruiz took over as chief executive of Acme Ltd after a long search.", "Ana Ruiz"),
        ("Revenue 2023", "Name: Acme Ltd | Revenue 2024: 5 | Revenue 2023: 4", "4"),
        ("Revenue 2024", "Acme Ltd sells tickets. In 2024 Acme Ltd had revenue of £77.2 million.", "£77.2 million"),
        ("Revenue 2024", "Acme Ltd sells tickets. Turnover rose to £64.4 million in 2024.", "£64.4 million"),
        ("CEO", "Name: Beta Ltd | Parent: Acme Ltd | CEO: Ana Ruiz", None),
        ("CEO", "Acme Ltd said that Ana Ruiz may become its CEO.", None),
        ("CEO", "Acme Inc is led by Ana Ruiz.", None),
        ("CEO", "North Acme is led by Ana Ruiz.", None),
        ("Revenue", "Acme Ltd sells tickets. Revenue rose by £4 million.", None),
        ("Employees", "Acme has employed 46 managers.", None),
        ("Employees", "Acme employs 40 people. Acme employs 52 people.", None),
    ],
)
def test_a_cell_is_filled_only_beyond_doubt(tmp_path, library_of, column, text, value):
    filler = Filler(library_of(text), read(tmp_path, "Name\nAcme Ltd\n", target_columns=[column]))
    assert cells_of(filler.evidence_for("Acme Ltd", [column])).get(column) == value


@pytest.mark.parametrize(
    ("column", "value", "cell"),
    [
        ("Employees", "about 2,987 staff", "about 2,987"),
        ("Revenue", "turnover of more than £4 million", "more than £4 million"),
        ("Revenue", "£4 million a month", "£4 million a month"),
        ("Capacity", "40 tonnes", "40 tonnes"),
    ],
)
def test_a_cell_does_not_repeat_its_heading(column, value, cell):
    assert Column(column).without_own_name(value) == cell


def test_a_row_of_totals_is_no_key(tmp_path):
    table = read(tmp_path, "Name,Staff\nTotal Energies,\nSub-total,\nAcme,\nTOTAL:,\nGrand total (2024),\n")
    assert list(table.keys().values()) == ["Total Energies", "Acme"]


@pytest.mark.parametrize(
    ("value", "answer", "written"),
    [
        ("(5,053)", "−$5,053 million, for 2022 (Net loss)", "−$5,053 million"),
        ("£4.2 million", "£4.2 million, in 2024", "£4.2 million"),
        ("1,400", "1,400, as of 3 May 2024", "1,400"),
    ],
)
def test_a_cell_keeps_the_scale_of_its_table(value, answer, written):
    assert Cell(column="Result", value=value, finding_id="1", answer=answer).with_scale == written


def test_each_file_of_a_grid_answers_for_itself(library_of):
    library = library_of("The tenant is Ana Ruiz. The rent is £900 a month.", "The rent is £450 a month.")
    questions = ["How much is the rent?", "Who is the tenant?"]
    first, second = (answers_of_file(library, source, questions) for source in library.sources)
    assert "£900" in first.cell_answers[questions[0]] and cells_of(first)[questions[1]] == "Ana Ruiz"
    assert list(second.cell_answers) == questions[:1] and "£450" in second.cell_answers[questions[0]]
    assert (first.status, second.status) == ("answered", "partial")


@pytest.mark.parametrize(
    ("goal", "sought", "first", "count"),
    [
        ("List all fines against Acme from 2021 to 2023.", "fines against Acme", ["2021"], 3),
        ("Make a table of dam failures in every state", "dam failures", ["Alabama"], 50),
        ("a list of grants by the EPA, NASA or NOAA in 2020 and 2024", "grants", ["EPA", "2020"], 6),
        ("List the directors of Marks and Spencer", "directors of Marks and Spencer", [], 1),
    ],
)
def test_the_parts_of_a_list(goal, sought, first, count):
    found, parts = list_parts(goal)
    assert asks_for_a_list(goal) and (found, parts[0], len(parts)) == (sought, first, count)
    assert not asks_for_a_list("Is Acme on a list of debarred firms?")
