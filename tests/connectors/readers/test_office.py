import io
from datetime import date, datetime, timedelta

import docx
import pptx
import pytest
import xlsxwriter
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from connectors.errors import Unreadable
from connectors.readers import archives, read_document
from connectors.readers.office.sheets import shown
from tests.binary_files import compound
from tests.samples import zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:compatibility"'
BOX = [Inches(4)] * 4


def saved(file):
    data = io.BytesIO()
    file.save(data)
    return data.getvalue()


def picture():
    data = io.BytesIO()
    Image.new("L", (8, 8)).save(data, "PNG")
    return io.BytesIO(data.getvalue())


def workbook(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        fill(book, book.add_worksheet("Sales"))
    return data.getvalue()


def placed(document):
    ends = [start for start, _ in document.places[1:]] + [None]
    return {place: document.text[start:end].strip() for (start, place), end in zip(document.places, ends, strict=True)}


def fill_table(table, rows):
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            table.cell(row, column).text = value


def test_word_parts_are_read_in_their_places():
    file = docx.Document()
    paragraph = file.add_paragraph("It paid 4,200")
    box = "<w:pict><w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent></w:pict>"
    for run in ('<w:footnoteReference w:id="7"/>', f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"):
        paragraph._p.append(parse_xml(f"<w:r {WORD}>{run}</w:r>"))
    note = (
        f'<w:footnotes {WORD}><w:footnote w:id="7"><w:p><w:r><w:t>In cash.</w:t></w:r></w:p></w:footnote></w:footnotes>'
    )
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", note.encode(), file.part.package)
    file.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    file.add_comment(paragraph.runs[0], "Too much?", author="Ann")
    file.sections[0].header.paragraphs[0].text = "Confidential"
    table = file.add_table(3, 3)
    fill_table(table, [["Name", "Year", "Fee"], ["Acme", "2020", "5"], ["", "2021", "6"]])
    table.cell(1, 0).merge(table.cell(2, 0))
    file.add_paragraph("The end.")
    document = read_document(saved(file), "download")
    assert document.text.startswith("It paid 4,200¹\n\n") and not document.shortfalls
    assert placed(document) == {
        "text box": "Boxed.",
        "table 1, row 1": "Name | Year | Fee",
        "table 1, row 2": "Name: Acme | Year: 2020 | Fee: 5",
        "table 1, row 3": "Name: Acme | Year: 2021 | Fee: 6",
        "": "The end.",
        "footnote 1": "In cash.",
        "comment 1 by Ann": "Too much?",
        "page header": "Confidential",
    }


def test_deleted_text_is_marked():
    file = docx.Document()
    paragraph = file.add_paragraph("The fee is ")
    paragraph._p.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>5</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {WORD}><w:r><w:t>6</w:t></w:r></w:ins>"))
    paragraph.add_run("7").font.strike = True
    document = read_document(saved(file), "a.docx")
    assert document.text == "The fee is [struck out: 5]6[struck out: 7]\n\n" and not document.shortfalls


def test_a_form_is_not_given_a_header():
    file = docx.Document()
    fill_table(file.add_table(3, 2), [["Name", "Acme"], ["Founded", "1990"], ["City", "Leeds"]])
    assert placed(read_document(saved(file), "a.docx"))["table 1, row 2"] == "Founded | 1990"


def test_a_scan_in_word_is_named():
    file = docx.Document()
    file.add_picture(picture(), Inches(6))
    with pytest.raises(Unreadable, match=r"only pictures.*save it as PDF"):
        read_document(saved(file), "a.docx")
    file.add_paragraph("Exhibit A")
    file.add_picture(picture(), Inches(0.5))
    assert "1 picture was not read" in read_document(saved(file), "a.docx").shortfalls[0]


def test_slides_are_pages():
    deck = pptx.Presentation()
    first, scan, last = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (5, 6, 6))
    first.shapes.title.text = "Fees"
    first.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Grouped\vtext"
    first.notes_slide.notes_text_frame.text = "Say little."
    scan.shapes.add_picture(picture(), *BOX)
    fill_table(last.shapes.add_table(2, 2, *BOX).table, [["Name", "Fee"], ["Acme", "5"]])
    figures = CategoryChartData()
    figures.categories = ["East", "West"]
    figures.add_series("Sales", [1.5, 2])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, figures)
    document = read_document(saved(deck), "download")
    assert placed(document) == {
        "slide 1": "Fees\n\nGrouped\ntext",
        "slide 1, notes": "Say little.",
        "slide 3, table row 1": "Name | Fee",
        "slide 3, table row 2": "Name: Acme | Fee: 5",
        "slide 3, chart": "Chart series: Sales | East: 1.5 | West: 2",
    }
    assert document.page_starts == [0, *[document.text.index("Name | Fee")] * 2]
    assert document.unread_pages == [2] and "on slide 2" in document.shortfalls[0]


def test_sheets_read_as_the_user_sees_them():
    def fill(book, sheet):
        sheet.write_row("C3", ["Name", "Paid", "Share", "On", "Ratio"])
        sheet.write("C5", "Acme")
        for cell, value, code in [("D5", 4300, '"$"#,##0.00'), ("E5", 0.125, "0.0%"), ("F5", date(2024, 3, 1), 14)]:
            sheet.write(cell, value, book.add_format({"num_format": code}))
        sheet.write_formula("G5", "=1/0", None, "#DIV/0!")
        sheet.write_formula("H5", "=1+1", None, "")
        sheet.write_comment("D5", "Disputed")
        hidden = book.add_worksheet("Private")
        hidden.write("A1", "Offshore")
        hidden.hide()
        book.add_worksheet("Empty")

    document = read_document(workbook(fill), "download")
    found = placed(document)
    assert (
        found["sheet Sales, row 5"] == "Name: Acme | Paid: $4,300.00 | Share: 12.5% | On: 2024-03-01 | Ratio: #DIV/0!"
    )
    assert (found["sheet Sales, comment on D5"], found["sheet Private (hidden), row 1"]) == ("Disputed", "Offshore")
    assert "1 formula on sheet Sales" in document.shortfalls[0]


def test_merged_labels_serve_each_row_and_column():
    def fill(book, sheet):
        sheet.merge_range("A1:A2", "Name", None)
        sheet.merge_range("B1:C1", "Sales", None)
        sheet.write_row("B2", ["Home", "Abroad"])
        sheet.merge_range("A3:A4", "Acme", None)
        sheet.write_row("B3", [1, 2])
        sheet.write_row("B4", [3, 4])

    found = placed(read_document(workbook(fill), "a.xlsx"))
    assert found["sheet Sales, row 4"] == "Name: Acme | Sales Home: 3 | Sales Abroad: 4"


def test_a_vast_empty_range_costs_only_its_sheet():
    def fill(book, sheet):
        sheet.write("A1", "Kept")
        vast = book.add_worksheet("Vast")
        vast.write("A1", "a")
        vast.write("XFD5000", "b")

    document = read_document(workbook(fill), "a.xlsx")
    assert "Kept" in document.text and "sheet Vast was not read" in document.shortfalls[0]


def open_sheet(rows):
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table"))
    table = f'<table:table table:name="Fees">{rows}</table:table>'
    content = f"<office:document-content {names}>{table}</office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


def open_row(text, rows=1, columns=1):
    value = f'office:value-type="string" office:string-value="{text}"' if text else ""
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {value}></table:table-cell>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def test_open_document_sheets():
    data = open_sheet(open_row("", rows=3) + open_row("Acme") + open_row("", 1_000_000, 1024))
    assert placed(read_document(data, "download"))["sheet Fees, row 4"] == "Acme"
    for rows in (open_row("a", 2100, 1000), open_row("a", 1, 1000) + open_row("", 21_000) + open_row("b")):
        with pytest.raises(Unreadable, match="empty or repeated cells"):
            read_document(open_sheet(rows), "a.ods")


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12345678901.0, "", "12345678901"),
        (2.5, "0", "3"),
        (501, "00000", "00501"),
        (1.5, "0.0##", "1.5"),
        (-1234.5, "#,##0.00_);[Red]\\(#,##0.00\\)", "(1,234.50)"),
        (-5, "0;[Red]0", "-5"),
        (-5, "[$€-407]\\ 0.00", "-€ 5.00"),
        (4_300_000, '0.0,,"m"', "4.3m"),
        (5, '0"%"', "5%"),
        (0.75, "# ?/?", "0.75"),
        (12345, "0.00E+00", "12345"),
        (date(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime.fromisoformat("2024-03-01 09:30"), "", "2024-03-01 09:30:00"),
        (timedelta(hours=26), "[h]:mm", "26:00:00"),
    ],
)
def test_number_formats(value, code, text):
    assert shown(value, code) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (compound({"EncryptedPackage": b"x"}), "remove the password"),
        (compound({"WordDocument": b"x"}), "damaged"),
        (compound({"PowerPoint Document": b"x"})[:700], "cut short"),
        (compound({"Workbook": b"x"}), "damaged"),
        (saved(docx.Document())[:9000], "cut short"),
        (saved(docx.Document()), "empty"),
        (zipped({"word/document.xml": "<"}), "damaged"),
        (zipped({"xl/workbook.xml": "<a/>"}), "damaged"),
        (zipped({"ppt/presentation.xml": "<a/>"}), "damaged"),
        (zipped({"word/document.xml": bytes(3_000_000)}), "past the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(data, cause, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 1_000_000)
    with pytest.raises(Unreadable, match=cause):
        read_document(data, "a")
