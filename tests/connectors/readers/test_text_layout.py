import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers import read_document
from shoeleather.text.blocks import Kind
from shoeleather.text.structure.plain_text import plain_blocks

PROSE = "The supplier shall deliver the goods."


def statements(text, name="a.txt"):
    sentences = read_document(text.encode(), name).sentences
    return [" ".join(sentence.text.split()) for sentence in sentences if sentence.is_statement]


def test_headings_nest():
    text = f"Supply terms\n====\n\n1. Delivery.\n\n1.1 Time and Place\n\n{PROSE}\n\n2. PRICE\n\n{PROSE}"
    sections = [block.section for block in read_document(text.encode(), "a.txt").blocks if block.text == PROSE]
    assert sections == [("Supply terms", "1. Delivery.", "1.1 Time and Place"), ("Supply terms", "2. PRICE")]


@pytest.mark.parametrize("text", ["{}", f"{PROSE}\n\n{{}}", f"{PROSE}\n\n{{}}\n\n{PROSE}"])
@pytest.mark.parametrize("line", ["Acme paid the inspector in cash", "He was paid"])
def test_a_short_statement_needs_no_full_stop(text, line):
    assert line in statements(text.format(line))


@pytest.mark.parametrize("page_break", ["\n\n{}\n\nSource: ACME, 10-K\n\n\n\n\n\n", "\nPage {}\n\f", " {}\n\n\n\n\n\n"])
def test_a_sentence_runs_across_the_pages_of_a_converted_pdf(page_break):
    names = ["Velk", "Oram", "Falk", "Kim"]
    halves = [
        (f"The inquiry into the affairs of {name} finds no credible evidence that", f"{name} paid.") for name in names
    ]
    text = "".join(f"{head}{page_break.format(at)}{tail}\n\n" for at, (head, tail) in enumerate(halves, 1))
    assert statements(text) == [" ".join(pair) for pair in halves]


@pytest.mark.parametrize(
    "table",
    [
        "| Item | 2024 | 2023 |\n|---|--:|--:|\n| Sales | 4,300 | 900 |\n| Costs | | 70 |",
        "Item      2024    2023\n----------------------\nSales    4,300     900\n"
        "Costs               70\nTax         10       2",
    ],
)
def test_a_tables_cells_know_their_columns(table):
    document = read_document(f"{PROSE}\n\n{table}\n\n{PROSE}".encode(), "a.md")
    [row] = [block for block in document.blocks if block.text.startswith("Costs")]
    slot = row.slots[-1]
    assert (row.kind, row.table.columns[slot.column], row.text[slot.start : slot.end]) == (Kind.ROW, "2023", "70")


def test_markdown_shows_what_is_struck_out():
    text = read_document(b"It cost ~~90,000~~ 9,000. Type `~~x~~`.", "a.md").text
    assert text == "It cost [struck out: 90,000] 9,000. Type `~~x~~`."


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["\n", "\n\n", " ", "\f", "1. Terms", "===", "a: b", "# H", PROSE, "and so"])))
def test_plain_blocks_keep_the_text(pieces):
    text = "".join(pieces)
    blocks = plain_blocks(text)
    assert not blocks or "".join(block.text + block.after for block in blocks) == text[blocks[0].start :]
