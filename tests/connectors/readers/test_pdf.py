import json
import re
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.base import Aids

PARAGRAPH = "The council agreed to pay Acme Holdings for work on the harbour wall before any tender was issued. " * 3


@pytest.fixture(autouse=True)
def no_tesseract(monkeypatch, tmp_path):
    """These tests are of the text layer, and of what is said about the rest."""
    monkeypatch.setenv("PATH", str(tmp_path))


def pdf(*pages, title="", **options):
    with pymupdf.open() as document:
        for draw in pages:
            draw(document.new_page())
        document.set_metadata({"title": title})
        return document.tobytes(**options)


def typed(text, **options):
    return lambda page: page.insert_textbox((72, 72, 500, 700), text, **options)


def scanned(page):
    with pymupdf.open(stream=pdf(typed(PARAGRAPH))) as original:
        page.insert_image(page.rect, pixmap=original[0].get_pixmap(colorspace=pymupdf.csGRAY))


def stamped(page):
    scanned(page)
    page.insert_text((72, 30), "Filed 1 May")


def test_every_page_has_an_offset_and_scans_are_listed():
    document = read_document(pdf(typed("Café one."), scanned, lambda page: None, stamped, typed("Five.")), "download")
    ends = [*document.page_starts[1:], None]
    pages = [document.text[start:end].strip() for start, end in zip(document.page_starts, ends, strict=True)]
    assert pages == ["Café one.", "", "", "Filed 1 May", "Five."]
    assert (document.unread_pages, document.extension) == ([2, 4], "pdf")
    (shortfall,) = document.shortfalls
    assert shortfall.startswith("Pages 2, 4 were not read") and "apt install tesseract-ocr" in shortfall
    assert document.extractor == read_document(pdf(typed("Other.")), "b.pdf").extractor


@pytest.mark.parametrize("options", [{}, {"lineheight": 2.2}, {"rotate": 90}])
def test_wrapped_lines_are_joined(options):
    assert read_document(pdf(typed(PARAGRAPH, **options)), "a.pdf").text == PARAGRAPH.strip()


def test_ligatures_and_footnote_marks():
    data = pdf(
        lambda page: page.insert_htmlbox(page.rect, "<h1>Audit</h1><p>The ofﬁce paid 4,200<sup>1</sup> in all.</p>")
    )
    assert read_document(data, "a.pdf").text == "Audit\n\nThe office paid 4,200¹ in all."


def test_a_hyphen_at_a_line_end_goes_only_from_a_known_word():
    data = pdf(typed("The register, a well-\nknown regis-\nter."))
    assert read_document(data, "a.pdf").text == "The register, a well-known register."


@pytest.mark.parametrize(
    "order", [[0, 1, 2, 3, 4, 5, 6, 7], [3, 2, 1, 0, 7, 6, 5, 4], [0, 4, 1, 2, 3, 5, 6, 7], [0, 1, 2, 3, 7, 6, 5, 4]]
)
def test_a_table_row_is_one_line_in_whatever_order_it_was_drawn(order):
    cells = ["Acme", "Leeds", "54", "Closed", "Birch", "York", "7", "Open"]

    def table(page):
        for index in order:
            page.insert_text((72 + 110 * (index % 4), 100 + 14 * (index // 4)), cells[index])

    assert read_document(pdf(table), "a.pdf").text == "Acme | Leeds | 54 | Closed\nBirch | York | 7 | Open"


@pytest.mark.parametrize(
    ("declared", "title"), [("Audit", "Audit"), ("Microsoft Word - x.doc", "a"), ("untitled", "a")]
)
def test_junk_titles_are_passed_over(declared, title):
    assert read_document(pdf(typed(PARAGRAPH), title=declared), "a.pdf").card.title == title


def test_what_cannot_be_read_says_why_and_prints_nothing(capfd):
    whole = pdf(*[typed(PARAGRAPH)] * 4)
    for data, cause in [
        (pdf(scanned, scanned), "pages 1-2 were not read: OCR needs Tesseract; install"),
        (pdf(lambda page: None), "it is blank"),
        (pdf(typed("x"), encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw"), "password"),
        (whole[: len(whole) // 2], "truncated"),
        (b"%PDF-1.7\nnonsense\n%%EOF", "corrupt"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read_document(data, "a.pdf")
    assert capfd.readouterr().out == ""


def test_a_page_with_a_damaged_stream_is_unread_not_blank():
    def damaged(page):
        typed("Lost.")(page)
        (stream,) = page.get_contents()
        page.parent.update_stream(stream, b"not deflated", compress=False)
        page.parent.xref_set_key(stream, "Filter", "/FlateDecode")

    assert read_document(pdf(typed("Kept."), damaged), "a.pdf").unread_pages == [2]


def test_threads_get_their_own_text():
    texts = [f"File {n}." for n in range(12)]
    files = [pdf(typed(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda data: read_document(data, "a.pdf").text, files)) == texts


def test_passwords_are_tried_in_turn_and_never_repeated():
    data = pdf(typed("Inside."), encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sésame", owner_pw="owner")
    assert read_document(data, "a.pdf", aids=Aids(pdf_passwords=["hunter2", "sésame"])).text == "Inside."
    with pytest.raises(Unreadable, match="none of those given") as refusal:
        read_document(data, "a.pdf", aids=Aids(pdf_passwords=["hunter2", "\udcff"]))
    assert "hunter2" not in str(refusal.value)


def test_an_error_from_the_checkpoint_passes_through():
    def stop():
        raise RuntimeError("cancelled")

    with pytest.raises(RuntimeError, match="cancelled"):
        read_document(pdf(typed("One.")), "a.pdf", aids=Aids(checkpoint=stop))


def lines_at(rows, lefts, **options):
    def draw(page):
        for index, row in enumerate(rows):
            for left, text in zip(lefts, row, strict=False):
                page.insert_text((left, 80 + 22 * index), text, **options)

    return draw


@pytest.mark.parametrize("in_one_string", [False, True])
def test_a_transcript_loses_its_line_numbers(in_one_string):
    speech = ["Q. And on that day did you pay the sum of", "40 dollars to the clerk of the harbour", "board?"] * 4
    rows = [(f"{n:2} {text}",) if in_one_string else (str(n), text) for n, text in enumerate(speech, 1)]
    text = read_document(pdf(lines_at(rows, (50, 100), fontname="cour")), "a.pdf").text
    assert text.split() == " ".join(speech).split()


@pytest.mark.parametrize("cells", [("Acme Holdings", "54"), ("Acme Holdings",)])
def test_the_numbers_of_rows_stay(cells):
    rows = [(str(number), *cells) for number in range(1, 26)]
    text = read_document(pdf(lines_at(rows, (50, 100, 300))), "a.pdf").text
    assert text.splitlines() == [" | ".join(row) for row in rows]


def test_columns_drawn_line_by_line_are_read_in_turn():
    left = [
        "The board met in May and",
        "agreed to pay for the new",
        "wall before any tender had",
        "been put out at all.",
    ]
    right = [
        "The auditor wrote in June",
        "that she had not been told",
        "of the payment by any of",
        "the members of it.",
    ]
    text = read_document(pdf(lines_at(list(zip(left, right, strict=True)), (72, 320))), "a.pdf").text
    assert text.split() == " ".join(left + right).split()


def test_rows_on_a_later_page_are_placed_under_their_headers():
    first = [("Firm", "Town", "Jobs"), ("Acme", "Leeds", "54"), ("Birch", "York", "7")]
    second = [("Cole", "Hull", "19"), ("Dunn", "Bath", "3"), ("That is all.",)]
    document = read_document(pdf(*(lines_at(rows, (72, 200, 330)) for rows in (first, second))), "a.pdf")

    def place_of(phrase):
        return [name for offset, name in document.places if offset <= document.text.index(phrase)][-1]

    assert place_of("Dunn | Bath | 3") == "p. 2, table headed “Firm | Town | Jobs”"
    assert place_of("That is all.") == ""


def test_a_row_of_words_is_not_taken_for_a_header():
    rows = [("Acme", "Leeds", "Open"), ("Birch", "Leeds", "Shut"), ("Cole", "York", "Open"), ("Dunn", "York", "Shut")]
    assert read_document(pdf(lines_at(rows, (72, 200, 330))), "a.pdf").places == []


def test_form_fields_stand_beside_their_labels():
    def form(page):
        lines_at([("Payee",), ("", "Is a relative"), ("", "Is a donor"), ("Signed in Leeds.",)], (72, 92))(page)
        for name, kind, value, box in [
            ("f1", pymupdf.PDF_WIDGET_TYPE_TEXT, "Acme Holdings of Leeds and York", (150, 68, 220, 84)),
            ("f2", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, True, (72, 92, 84, 104)),
            ("f3", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, False, (72, 114, 84, 126)),
            ("Amount", pymupdf.PDF_WIDGET_TYPE_TEXT, "4,200", (72, 300, 200, 316)),
        ]:
            field = pymupdf.Widget()
            field.field_name, field.field_type, field.field_value, field.rect = name, kind, value, pymupdf.Rect(box)
            page.add_widget(field)

    assert [line for line in read_document(pdf(form), "a.pdf").text.splitlines() if line] == [
        "Payee | Acme Holdings of Leeds and York",
        "[x] Is a relative",
        "[ ] Is a donor",
        "Signed in Leeds.",
        "Amount: 4,200",
    ]


def test_an_attachment_is_named_as_unread():
    def attach(page):
        typed("See the ledger.")(page)
        page.parent.embfile_add("ledger.csv", b"a,b")

    assert "ledger.csv" in read_document(pdf(attach), "a.pdf").shortfalls[0]


def test_a_hidden_layer_is_marked_and_a_poor_one_is_flagged():
    def layered(text):
        return lambda page: (scanned(page), typed(text, render_mode=3)(page))

    def covered(page):
        typed(PARAGRAPH)(page)
        scanned(page)

    document = read_document(pdf(layered(PARAGRAPH), covered, layered("The c0uncil pa_id l6,000 to Acme")), "a.pdf")
    assert document.ocr_pages == dict.fromkeys([1, 2, 3], "the file's own OCR layer")
    assert [shortfall[:28] for shortfall in document.shortfalls] == ["Page 3 was read only in part"]


def test_a_picture_that_claims_a_huge_size_is_not_decoded():
    def huge(page):
        scanned(page)
        for side in ("Width", "Height"):
            page.parent.xref_set_key(page.get_images()[0][0], side, "60000")

    assert "pixels" in read_document(pdf(typed("Kept."), huge), "a.pdf").shortfalls[0]


@pytest.mark.shared
def test_real_text_layers(shared):
    def words(text):
        return " ".join(re.findall(r"\w+", text.lower()))

    folder = shared / "data" / "documents"
    rows = map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    readable = [row for row in rows if row["file"].endswith(".pdf") and not row["needs_ocr"] and "password" not in row]
    assert readable
    for row in readable:
        document = read_document((folder / row["file"]).read_bytes(), row["file"])
        start, end = [*document.page_starts, None][row["page"] - 1 : row["page"] + 1]
        assert words(row["phrase"]) in words(document.text[start:end]), row["file"]


def test_a_page_whose_stream_is_cut_is_not_read_as_whole():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for line in range(40):
        page.insert_text((50, 50 + 15 * line), f"Line {line} of the notice is about item {31 * line}.")
    mangled = pdf.tobytes(expand=255).replace(b"\n", b"  \n")  # as a mail gateway pads lines
    assert "damaged" in " ".join(read_document(mangled, "notice.pdf").shortfalls)
