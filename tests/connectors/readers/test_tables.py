import json

import pytest

from connectors.readers import read_document

ROWS = ["Name: Acme | City: Zürich | Sales: 4300", "Name: Bolt | City: Leeds | Sales: 12"]
CLEAN = "Name,City,Sales\nAcme,Zürich,4300\nBolt,Leeds,12\n"


def placed(text, name="a.csv", encoding="utf-8"):
    document = read_document(text.encode(encoding), name)
    ends = [start for start, _ in document.places[1:]] + [None]
    return {place: document.text[start:end].strip() for (start, place), end in zip(document.places, ends, strict=True)}


def lines(text, name="a.csv"):
    return read_document(text.encode(), name).text.strip().split("\n\n")


@pytest.mark.parametrize("name", ["a.csv", "export", "a.txt"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Sales report\n\n" + CLEAN,
        "Sales report,,\nExported by,Jane,\n,,\n" + CLEAN,
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, name):
    assert list(placed(text, name, "utf-16").values())[-2:] == ROWS


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert placed('Report\n\nName,Sales\n"Acme\nLtd",1\n\nBolt,2') == {
        "row 1": "Report",
        "row 3": "Name | Sales",
        "row 4": "Name: Acme Ltd | Sales: 1",
        "row 6": "Name: Bolt | Sales: 2",
    }


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Acme,Leeds,4300\nBolt,York,12", "Bolt | York | 12"),
        ("Acme,Leeds,open\nBolt,York,open", "Bolt | York | open"),
        ("INV-1,Acme,Leeds\nINV-2,Bolt,York", "INV-2 | Bolt | York"),
        ("Acme,Leeds,2019\nBolt,York,2020", "Bolt | York | 2020"),
        ("Acme,Leeds,n/a\nBolt,York,12\nCask,Hull,7", "Cask | Hull | 7"),
        ("Name,Sales,Share\n,$m,%\nAcme,1,2", "Name: Acme | Sales $m: 1 | Share %: 2"),
        ("Country,2019,2020\nFrance,5,6", "Country: France | 2019: 5 | 2020: 6"),
        ("Name,Sales\nAcme,1\nCask,3\nBolt,2,more,still", "Name: Bolt | Sales: 2 | more | still"),
        ("Name,City,Sales\nAcme,Leeds,1\nBolt,,2", "Name: Bolt | Sales: 2"),
        ("Name;Net;Tax\nAcme;1,5;0,2\nBolt;2,5;0,3", "Name: Bolt | Net: 2,5 | Tax: 0,3"),
        ('Name,Sales\n"Acme,1\nBolt,007', "Name: Bolt | Sales: 007"),
        ("Name,Sales\nAcme,1\n\nTown,Staff\nLeeds,9", "Town: Leeds | Staff: 9"),
        ("Name,Sales\nAcme,1\n\nBolt,n/a\nCask,9", "Name: Cask | Sales: 9"),
    ],
)
def test_a_value_gets_its_own_label_or_none(text, last):
    assert lines(text)[-1] == last


def test_the_title_of_a_second_table_takes_no_label_from_the_first():
    assert "In euros | Second half" in lines("Name,Net,Tax\nAcme,1,2\n\nIn euros,,Second half\n\nTown,A,B\nLeeds,9,8")


def test_a_row_is_one_sentence():
    document = read_document(b"Name,Note\nAcme Inc.,It paid. Then it left.\nBolt,None", "a.csv")
    assert document.sentences[1].text == "Name: Acme Inc. | Note: It paid. Then it left."


def test_each_piece_of_a_wide_row_names_its_subject():
    columns = range(100)
    text = f"Name,{','.join(f'Column {n}' for n in columns)}\nAcme,{','.join(map(str, columns))}"
    pieces = placed(text)["row 2"].split("\n\n")
    assert len(pieces) > 1 and all(piece.startswith("Name: Acme | ") and len(piece) <= 600 for piece in pieces)
    assert [cell for piece in pieces for cell in piece.split(" | ")[1:]] == [f"Column {n}: {n}" for n in columns]


@pytest.mark.parametrize(
    "text",
    [
        "Who owns Acme, and since when?\nWho audits it, and why?\nWho runs it, and how?\n",
        "1.\tWho owns Acme\n2.\tWho audits it\n3.\tWho runs it\n",
        "Costs rose to 4,300\nThey fell to 2,100\nThey ended at 1,900\n",
        "Smith, John, director\nJones, Ann, 1990\nBrown, Tom, 1985\n",
        "From: Ann <ann@example.org>\nTo: Bob\nSubject: Fees\n\nPay them.\n",
        "| Name | Fee |\n| Acme | 1 |\n| Bolt | 2 |\n",
        "[1] Smith, 2020\n[2] Jones, 2021\n",
        '{"cut": "short',
    ],
)
def test_prose_is_kept_as_written(text):
    document = read_document(text.encode(), "notes.txt")
    assert (document.text, document.places) == (text, [])


def test_questions_saved_as_csv_stay_whole():
    questions = ["Who owns Acme, and since when?", "Who paid 4,300, and why?", "List the owners"]
    assert lines("\n".join(questions)) == lines("\n".join(f'"{line}"' for line in questions)) == questions


def test_json_records_are_named_by_path_and_say_whose_they_are():
    text = (
        '{"firms": [{"name": "Acme", "fee": 1.10, "fee": null, "tags": ["a", "b"], "head office": {"city": "York"}}]}'
    )
    assert placed(text, "download") == {
        "$.firms[0]": "firms.name: Acme | firms.fee: 1.10 | firms.fee: null | firms.tags: a; b",
        '$.firms[0]["head office"]': "firms.name: Acme | firms.head office.city: York",
    }


def test_json_lines_keep_a_line_that_was_cut_short():
    assert placed('{"a": "é"}\n\n{"a": 2}\n{"a": 3', "a.jsonl") == {
        "line 1": "a: é",
        "line 3": "a: 2",
        "line 4": '{"a": 3',
    }


def test_a_json_array_of_rows_is_a_table():
    assert lines(json.dumps([["Name", "City", "Sales"], ["Acme", "Zürich", 4300]]), "a.json")[-1] == ROWS[0]


def test_endlessly_nested_json_is_kept_as_text():
    text = "[" * 5000 + "1" + "]" * 5000
    assert read_document(text.encode(), "a.json").text == text
