from hypothesis import given
from hypothesis import strategies as st

from shoeleather.text.blocks import Role, Table
from shoeleather.text.printed_tables import Piece, printed_table


def grid(*lines):
    """Each line is a row, and a cell that is only "<" widens the one before it."""
    rows = []
    for line in lines:
        row = []
        for at, text in enumerate(map(str.strip, line.split("|"))):
            row.append(row.pop()._replace(right=at + 1) if text == "<" else Piece(text, at, at + 1))
        rows.append(row)
    return rows


def test_signs_in_cells_of_their_own_join_their_figure():
    blocks = printed_table(
        grid(
            "|Year ended December 31,|<|<|<|<|<",
            "|2022|<|<|2021|<|<",
            "Net loss|$|(5,053|)|$ 4.22|<|",
            "Margin|(5.3|<|)%|4.6|<|%",
            "Zorran Holdings||||$|45,000|",
        )
    )
    assert [block.text for block in blocks[1:]] == [
        "| 2022 | 2021",
        "Net loss | $(5,053) | $4.22",
        "Margin | (5.3)% | 4.6%",
        "Zorran Holdings | | $45,000",
    ]
    assert blocks[-1].table.columns == ("", "Year ended December 31, 2022", "Year ended December 31, 2021")
    assert [block.role for block in blocks] == [Role.COLUMN_HEADS] * 2 + [Role.BODY] * 3


def test_a_sign_that_heads_a_column_stays_a_label():
    blocks = printed_table(grid("|2022|%", "|$|%", "Sales in $ terms|10|4"))
    assert [block.text for block in blocks] == ["| 2022 | %", "| $ | %", "Sales in $ terms | 10 | 4"]


def test_a_header_that_lost_its_span_heads_all_of_its_columns():
    [*_, row] = printed_table(grid("||Fiscal 2019||Fiscal 2018", "|High|Low|High|Low", "First|8|6|4|3"))
    assert row.table.columns[1:] == ("Fiscal 2019 High", "Fiscal 2019 Low", "Fiscal 2018 High", "Fiscal 2018 Low")
    [*_, row] = printed_table(grid("||June 30,|Useful", "|2019|2018|life", "Land|8|6|40"))
    assert row.table.columns[1:] == ("June 30, 2019", "June 30, 2018", "Useful life")


def test_columns_are_found_from_positions_on_a_page():
    blocks = printed_table(
        [
            [Piece("Years ended", 340, 400)],
            [Piece("2022", 290, 310), Piece("2021", 360, 380), Piece("2020", 430, 450)],
            [Piece("Tax", 50, 65), Piece("$", 275, 280), Piece("5", 320, 325), Piece("1,700", 370, 395)],
            [Piece("Total", 70, 95), Piece("—", 296, 304), Piece("9", 390, 395), Piece("8", 460, 465)],
        ]
    )
    assert [block.text for block in blocks[2:]] == ["Tax | $5 | 1,700", "Total | — | 9 | 8"]
    assert blocks[-1].table.columns == ("", "Years ended 2022", "Years ended 2021", "Years ended 2020")


def test_subheadings_group_the_rows_up_to_their_total():
    blocks = printed_table(grid("|2022", "Current assets:|", "Cash|5", "Total current assets|5", "Goodwill|7"))
    assert [block.group for block in blocks[2:]] == ["Current assets", "Current assets", ""]


def test_a_second_header_labels_the_rows_below_it():
    blocks = printed_table(grid("|2022|<", "|Cost|Value", "Bonds|1|2", "|2021|<", "Bonds|3|4", "|Low|High", "Tin|5|6"))
    assert [block.table.columns[1] for block in blocks if block.role == Role.BODY] == ["2022 Cost", "2021 Cost", "Low"]


def test_words_among_figures_are_no_header():
    blocks = printed_table(grid("|2022|2021", "Auditor|Hale|Roe", "Fee|5|6", "Due|2030|2031", "Rate|5%|6%"))
    assert [block.role for block in blocks[1:]] == [Role.BODY] * 4


def test_a_table_with_no_header_continues_one_of_its_width():
    earlier = Table(("Payee", "Paid"), "Payments")
    assert printed_table(grid("Acme|5", "Brill|6"), continues=earlier)[0].table is earlier
    assert not any(printed_table(grid("Acme|5|6", "Brill|6|7"), continues=earlier)[0].table.columns)


_TEXTS = st.sampled_from(["", "$", ")", "%", "(5", "2022", "1,200", "Sales", "Year ended", "(in millions)", "—"])
_PIECES = st.builds(lambda text, at, size: Piece(text, at, at + size), _TEXTS, st.integers(0, 9), st.integers(0, 4))


@given(st.lists(st.lists(_PIECES, max_size=6), max_size=8))
def test_every_row_keeps_its_text_in_columns_of_its_own(rows):
    blocks = printed_table(rows)
    filled = [sorted(row, key=lambda piece: piece.left) for row in rows if any(piece.text for piece in row)]
    for row, block in zip(filled, blocks, strict=True):
        assert "".join(block.text[slot.start : slot.end] for slot in block.slots) == "".join(p.text for p in row)
        columns = [slot.column for slot in block.slots]
        assert columns == sorted(set(columns))
        assert columns[-1] < len(block.table.columns)
