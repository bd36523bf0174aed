"""The blocks of a typed PDF, and what the eye sees on its pages."""

import unicodedata

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers import read_document
from connectors.readers.base import NO_AIDS
from connectors.readers.layout.lines import Line, Sheet
from connectors.readers.layout.page_blocks import lay_out
from connectors.readers.page_pictures import pictures_of
from shoeleather.records import Quote, Source
from shoeleather.text.blocks import Kind, Role

OPENING = "Having weighed all of that material with care, the Court finds no credible evidence that"
REST = "Dorian Velk took bribes from the Harbour Authority."
WHOLE = f"{OPENING} {REST}"


def read(*pages):
    return read_document(printed(*pages), "a.pdf")


def printed(*pages):
    """A page is a list of (left, baseline, text, options), or of functions that draw."""
    with pymupdf.open() as pdf:
        for marks in pages:
            page = pdf.new_page()
            for mark in marks:
                if callable(mark):
                    mark(page)
                else:
                    page.insert_text(mark[:2], mark[2], **(mark[3] if len(mark) > 3 else {}))
        return pdf.tobytes()


def rows(top, lefts, *cells):
    return [
        (left, top + 14 * down, text)
        for down, row in enumerate(cells)
        for left, text in zip(lefts, row, strict=False)
        if text
    ]


def texts(document, role=Role.BODY):
    return [block.text for block in document.blocks if block.role == role]


def html(markup):
    return lambda page: page.insert_htmlbox((72, 120, 520, 760), markup)


def over(words, draw):
    return lambda page: draw(page, page.search_for(words)[0])


def black_box(page, box):
    page.draw_rect(box, fill=(0, 0, 0))


def test_headings_items_and_footnotes():
    document = read(
        [
            html(
                f"<h1>Audit</h1><h3>Findings</h3><p>{WHOLE} It paid 31<sup>4</sup> in all.</p>"
                "<p><b>We depend heavily on a single customer for our sales.</b></p>"
                "<ul><li>A wall was paid for</li><li>A crane was not</li></ul>"
                "<p style='font-size: 8px'><sup>4</sup> In thousands of pounds.</p>"
            )
        ]
    )
    kinds = [Kind.HEADING] * 2 + [Kind.PARAGRAPH] * 2 + [Kind.ITEM] * 2 + [Kind.NOTE]
    assert [block.kind for block in document.blocks] == kinds
    assert document.blocks[2].section == ("Audit", "Findings") and "31⁴ in all" in document.text


def test_each_question_and_answer_is_a_block():
    speech = ["Q.  What did the dam cost to", "Repair in 2022?", "A.  About", "14 million.", "MR. VOSS:  Objection."]
    numbers = [(60, 80 + 26 * at, str(at + 1)) for at in range(25)]
    document = read(numbers + [(100, 80 + 26 * at, line) for at, line in enumerate(speech)])
    asked, answered, objected = texts(document)
    assert asked.endswith("dam cost to Repair in 2022?") and answered.endswith("About 14 million.")
    assert objected.endswith("Objection.")


@pytest.mark.parametrize(
    ("first", "second", "role"),
    [
        ([(300, 790, "1")], [(300, 790, "2")], Role.MARGIN),
        ([(72, 40, "Harbour inquiry")], [(72, 40, "Harbour inquiry")], Role.MARGIN),
        ([], [(72, 40, "Harbour inquiry")], Role.MARGIN),
        ([], [(72, 60, "Ms Lena Marsh"), (72, 73, "Page 2")], Role.MARGIN),
        ([(450, 800, "HARB-000121")], [(450, 800, "HARB-000122")], Role.STAMP),
        ([], [(72, 30, "Case 1:24-cv-817 Document 42 Filed 03/04/25")], Role.STAMP),
        ([(30, 500, "Received by the clerk", {"rotate": 90})], [], Role.STAMP),
        ([], [(150, 400, "DRAFT", {"fontsize": 80, "fill_opacity": 0.2})], Role.STAMP),
    ],
)
def test_nothing_in_a_margin_cuts_a_sentence(first, second, role):
    document = read([(72, 700, OPENING), *first], [(72, 120, REST), *second])
    assert texts(document) == [WHOLE]
    assert texts(document, role) == [mark[2] for mark in first + second]


def test_headers_may_alternate():
    heads = [f"{n} The harbour inquiry" if n % 2 else f"Findings of fact {n}" for n in range(1, 7)]
    document = read(*([(72, 50, head), (72, 120, f"{REST} {'Yes. ' * n}")] for n, head in enumerate(heads)))
    assert texts(document, Role.MARGIN) == heads


def test_a_first_line_and_a_repeated_table_header_are_not_margins():
    table = [rows(50, (72, 300), ("Firm", "Jobs"), (name, "54"), ("Dunn", "7")) for name in ("Acme", "Birch")]
    assert not texts(read(*table), Role.MARGIN)
    assert not texts(read([(72, 80, REST)], [(72, 80, "The wall was paid for."), (72, 120, REST)]), Role.MARGIN)


def test_a_sentence_runs_from_one_column_to_the_next_past_a_footnote():
    left = [
        "The board met in May and it",
        "agreed to pay for the new",
        "wall, though the auditor has",
        "found no proof that",
    ]
    right = [
        "Dorian Velk had been told of",
        "the payment by any of the",
        "members of the board or by",
        "the clerk at the time.",
    ]
    note = (72, 200, "1 See the minutes.", {"fontsize": 8})
    document = read([*rows(120, (72,), *zip(left)), note, *rows(120, (320,), *zip(right))])
    assert [(b.kind, b.text) for b in document.blocks] == [
        (Kind.PARAGRAPH, " ".join(left + right)),
        (Kind.NOTE, note[2]),
    ]


def test_a_wide_gap_in_a_paragraph_makes_no_table():
    document = read([(72, 120, OPENING), (72, 134, "the firm in"), (300, 134, "had paid for"), (72, 148, "the wall.")])
    assert document.text == f"{OPENING} the firm in had paid for the wall."


def test_a_table_has_its_caption_wrapped_labels_and_empty_cells_on_every_page():
    lefts = (72, 300, 380, 460)
    first = rows(
        140,
        lefts,
        ("", "2022", "2021", "2020"),
        ("Revenue", "66,608", "62,286", "58,158"),
        ("Debt that falls due within",),
        ("one year", "", "1,296", "1,693"),
    )
    second = rows(120, lefts, ("Tax", "31", "", "2,535"), ("Interest", "28", "", "43"))
    document = read([(72, 105, "Results", {"fontname": "hebo"}), (72, 122, "(in millions)"), *first], second)
    body = [block for block in document.blocks if block.table and block.role == Role.BODY]
    assert [block.text for block in body[1:3]] == [
        "Debt that falls due within one year | | 1,296 | 1,693",
        "Tax | 31 | | 2,535",
    ]
    assert {(b.table.columns, b.table.caption) for b in body} == {
        (("", "2022", "2021", "2020"), "Results\n(in millions)")
    }


@pytest.mark.parametrize(
    ("draw", "is_struck"),
    [
        (lambda page, box: page.draw_line((box.x0, 116.5), (box.x1, 116.5)), True),
        (lambda page, box: page.add_strikeout_annot(box), True),
        (lambda page, box: page.draw_line((box.x0, 121.5), (box.x1, 121.5)), False),
        (lambda page, box: page.draw_line((20, 116.5), (580, 116.5)), False),
    ],
    ids=["line", "annotation", "underline", "rule"],
)
def test_struck_out_words(draw, is_struck):
    document = read([(72, 120, "The firm shall not pay."), over("not", draw)])
    assert document.text == f"The firm shall {'[struck out: not]' if is_struck else 'not'} pay."


def test_a_redaction_leaves_a_mark_in_its_sentence():
    def redact(page, box):
        page.add_redact_annot(box, fill=(0, 0, 0))
        page.apply_redactions()

    document = read([(72, 120, "They found that nobody at Acme forged it."), over("nobody at", redact)])
    assert (document.text, document.shortfalls) == ("They found that [redacted] Acme forged it.", [])


@pytest.mark.parametrize("cover", [black_box, lambda page, box: page.add_redact_annot(box)])
def test_text_under_a_black_box_comes_with_a_warning(cover):
    document = read([(72, 120, "The informant is Lena Marsh of Leeds."), over("Lena Marsh", cover)])
    assert document.text == "The informant is [hidden under a black box: Lena Marsh] of Leeds."
    assert "black box" in document.shortfalls[0]


def test_white_text_on_a_dark_band_is_ordinary():
    document = read([lambda page: black_box(page, (60, 105, 500, 126)), (72, 120, REST, {"color": (1, 1, 1)})])
    assert (document.text, document.shortfalls) == (REST, [])


def test_comments_are_notes_and_stay_out_of_the_text():
    def comment(page):
        page.add_text_annot((400, 90), "Never tested.").set_info(title="Ann")
        page.add_freetext_annot((72, 300, 300, 340), "Check this.")

    assert [(block.kind, block.place, block.text) for block in read([(72, 120, REST), comment]).blocks] == [
        (Kind.PARAGRAPH, "", REST),
        (Kind.NOTE, "p. 1, comment by Ann", "Never tested."),
        (Kind.NOTE, "p. 1, comment", "Check this."),
    ]


def test_a_printed_hyphen_that_the_font_calls_soft_is_a_hyphen():
    def remap(page):
        pdf, mapping = page.parent, page.parent.get_new_xref()
        pdf.update_object(mapping, "<<>>")
        ranges = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <2d> <00ad> endbfchar"
        pdf.update_stream(mapping, b"begincmap " + ranges + b" endcmap")
        pdf.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{mapping} 0 R")

    assert read([(72, 120, "Number 1-30999 must pay."), remap]).text == "Number 1-30999 must pay."


def test_a_page_with_only_a_rule_or_dust_is_blank():
    def dust(page):
        page.draw_line((20, 30), (570, 30))
        for at in range(12):
            page.draw_circle((80 + 37 * at, 100 + 53 * at), 0.5, fill=(0, 0, 0))
        page.draw_circle((20, 400), 8, fill=(0, 0, 0))

    document = read([(72, 120, REST)], [dust])
    assert (document.unread_pages, document.shortfalls) == ([], [])


def test_a_quote_with_a_mark_that_runs_on_is_marked_on_its_first_page(tmp_path):
    strike = over("credible", lambda page, box: page.add_strikeout_annot(box))
    data = printed([(72, 700, OPENING), strike], [(72, 120, REST)])
    document = read_document(data, "a.pdf")
    source = Source.model_construct(sha256="a" * 64, extension="pdf", page_starts=document.page_starts)
    quote = Quote.model_construct(start=0, end=len(document.text), text=document.text)
    (box,) = pictures_of(NO_AIDS, tmp_path, source, data, {1: [quote]})[1].marks[quote.text]
    assert "[struck out: credible]" in quote.text and box.left < 13 and box.width > 65


WORDS = [
    "1",
    "2022",
    "(3)",
    "$",
    "4,200 $",
    "•",
    "Q.",
    "—",
    "....",
    "Tax .... 5",
    "Page 2",
    "a",
    "well-",
    OPENING,
    REST,
]
LINES = st.tuples(st.sampled_from(WORDS), st.integers(0, 8), st.integers(0, 30), st.sampled_from([6, 10, 10, 16]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(LINES, max_size=25, unique_by=lambda line: line[1:3]), max_size=3))
def test_layout_keeps_every_letter_and_digit_of_any_page(pages):
    sheets = [
        Sheet(
            [Line(text, y // 4, 60 * x, 60 * x + 4 * len(text), 40 + 6 * y, size) for text, x, y, size in page], 0, 260
        )
        for page in pages
    ]

    def letters(texts):
        return {letter for letter in unicodedata.normalize("NFKC", "".join(texts)) if letter.isalnum()}

    for sheet, blocks in zip(sheets, lay_out(sheets), strict=True):
        assert letters(block.text for block in blocks) == letters(line.text for line in sheet.lines)


SMALL = {"fontsize": 8}
BODY = ["The board met in May and agreed to pay for the new wall, though the", "auditor had asked it to wait."]


def note_mark(page):
    page.insert_text((72, 697), "1", fontsize=5)


@pytest.mark.parametrize("rule", [[], [(72, 688, "_" * 12, SMALL)]])
def test_a_footnote_that_runs_over_the_page_keeps_its_sentence_whole(rule):
    body = rows(120, (72,), *zip([*BODY, "The clerk has said that he was never told of the"]))
    first = [*body, note_mark, (76, 700, OPENING, SMALL)]
    second = [(72, 660, "payment by the board."), (72, 674, REST), *rule, (72, 700, f"{REST} See the file.", SMALL)]
    document = read(first, second)
    notes = [(block.page, block.place, block.text.lstrip("¹ ")) for block in document.blocks if block.kind == Kind.NOTE]
    assert notes == [(1, "pp. 1–2", WHOLE), (2, "", "See the file.")]
    assert "never told of the payment by the board." in document.text


def test_small_print_does_not_continue_a_finished_footnote():
    first = [*rows(120, (72,), *zip(BODY)), note_mark, (76, 700, WHOLE, SMALL)]
    document = read(first, [(72, 120, WHOLE), (72, 700, "The wall still stands.", SMALL)])
    assert texts(document)[-1] == "The wall still stands." and not any(block.place for block in document.blocks)


FINDINGS = [("Party", "Finding", "Fine"), ("Acme", "It kept no books.", "200")]
CUT_ROW = ("Velk", "The Court finds no credible evidence that", "300")


@pytest.mark.parametrize("header", [[], FINDINGS[:1]])
@pytest.mark.parametrize("start", ["he", "Dorian Velk"])
def test_a_row_that_runs_over_the_page_is_whole(header, start):
    rest = [("", f"{start} took bribes from the"), ("", "Harbour Authority."), ("Marsh", "She lied.", "400")]
    document = read(rows(600, (72, 160, 450), *FINDINGS, CUT_ROW), rows(120, (72, 160, 450), *header, *rest))
    assert [(block.place, block.text) for block in document.blocks if block.role == Role.BODY] == [
        ("", "Acme | It kept no books. | 200"),
        ("pp. 1–2", f"Velk | {CUT_ROW[1]} {start} took bribes from the Harbour Authority. | 300"),
        ("", "Marsh | She lied. | 400"),
    ]


def test_a_new_row_on_the_next_page_stays_apart():
    further = [("Marsh", "she lied", "400"), ("Oakes", "he fled", "500")]
    document = read(rows(600, (72, 160, 450), *FINDINGS, CUT_ROW), rows(120, (72, 160, 450), *further))
    assert texts(document)[1:] == [" | ".join(row) for row in (CUT_ROW, *further)]


@pytest.mark.parametrize(
    ("producer", "expected"),
    [
        ("EDGAR PDF Generator", "It was not able to pay charges of $455 million in 2017."),
        ("Another", "It was not able to pay cha rges of $4 55 million in 201 7 ."),
    ],
)
def test_spaces_that_a_filing_agent_printed_inside_words_are_closed(producer, expected):
    def runs(page):
        page.parent.set_metadata({"producer": producer})
        left = 72
        for run in ("It was not ", "able to pay cha ", "rges of $4 ", "55 ", "million in 201 ", "7 ", "."):
            page.insert_text((left, 120), run)
            left += pymupdf.get_text_length(run)

    assert texts(read([runs, (72, 300, "It was able to list the notable charges.")]))[0] == expected


def test_the_times_beside_a_filmed_deposition_are_left_out():
    speech = [("Q", "Did you take the money from"), ("", "the harbour fund?"), ("A", "-- no, I never did.")] * 3
    page = []
    for at in range(25):
        page += [(60, 80 + 26 * at, str(at + 1)), (500, 80 + 26 * at, f"01:{at + 10}")]
    for at, (label, words) in enumerate(speech):
        page += [(100, 80 + 26 * at, label), (130, 80 + 26 * at, words)]
    assert texts(read(page)) == ["Q Did you take the money from the harbour fund?", "A -- no, I never did."] * 3


def test_a_pleading_that_is_largely_blacked_out_loses_its_line_numbers():
    numbers = [(60, 80 + 24 * at, str(at + 1)) for at in range(28)]
    boxes = [lambda page, at=at: black_box(page, (100, 70 + 24 * at, 500, 83 + 24 * at)) for at in range(1, 27)]
    document = read([*numbers, (100, 80, "The firm pays its agents as is set out here."), (100, 728, REST), *boxes])
    assert document.text.startswith("The firm pays") and not any(map(str.isdigit, document.text))


def test_words_under_a_hatched_black_box_are_hidden():
    def hatch(page, box):
        black_box(page, box)
        page.draw_line(box.tl, box.br, color=(1 / 3,) * 3, width=2)

    assert read([(72, 120, REST), over("Dorian Velk", hatch)]).text.startswith(
        "[hidden under a black box: Dorian Velk]"
    )


def test_headers_are_found_where_a_small_page_is_printed_on_office_paper():
    words = ("wall", "crane", "dock", "pier", "road")
    pages = [[(250, 150, "Opinion of the Court", SMALL), (150, 180, f"It paid for the {word}.")] for word in words]
    assert texts(read(*pages), Role.MARGIN) == ["Opinion of the Court"] * 5


def test_a_starred_page_number_is_no_bullet():
    lines = ["The court said the same of the harbour in Velk, 2020 WL 2059848, at", "*3, and has not said it since."]
    assert texts(read(rows(120, (72,), *zip(lines)))) == [" ".join(lines)]
