from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.structure.compose import Spelling, across_breaks


def paragraph(text, page, **facts):
    return Block(Kind.PARAGRAPH, text, page=page, **facts)


def test_margins_and_notes_move_aside_to_their_own_pages():
    note = Block(Kind.NOTE, "See above.", page=1)
    footer, header = paragraph("1", 1, role=Role.MARGIN), paragraph("Report", 2, role=Role.MARGIN)
    blocks = across_breaks([paragraph("There is no proof that", 1), note, footer, header, paragraph("Velk lied.", 2)])
    assert blocks == [note, footer, paragraph("There is no proof that Velk lied.", 1, page_breaks=(23,)), header]


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("The wall was paid for in May.", "Velk lied."),
        ("Yours sincerely", "Annex"),
        ("Q. And did you then --", "A. No."),
    ],
)
def test_what_ends_with_its_page_is_left(head, tail):
    blocks = [paragraph(head, 1), paragraph(tail, 2)]
    assert across_breaks(blocks) == blocks


def test_a_word_cut_by_a_page_is_mended():
    (block,) = across_breaks([paragraph("One register is the regis-", 1), paragraph("ter of firms.", 2)])
    assert (block.text, block.text[block.page_breaks[0] :]) == (
        "One register is the register of firms.",
        "ter of firms.",
    )


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [("well-", "known", "well-known"), ("har\xad", "bour", "harbour"), ("short-", "and long", "short- and long")],
)
def test_hyphens_at_line_ends(first, second, joined):
    assert Spelling([]).joined(first, second) == joined


PARTS = st.tuples(
    st.sampled_from([Kind.PARAGRAPH, Kind.PARAGRAPH, Kind.ITEM, Kind.NOTE, Kind.HEADING, Kind.ROW]),
    st.sampled_from([Role.BODY, Role.BODY, Role.MARGIN, Role.STAMP]),
    st.sampled_from(["w{}", "W{}.", "W{} a b c d e", "w{} a b c d e."]),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(PARTS, max_size=4), max_size=5))
def test_no_text_is_lost_and_each_word_keeps_its_page(pages):
    blocks = [
        Block(kind, text.format(f"{page}.{at}"), role=role, page=page)
        for page, parts in enumerate(pages, 1)
        for at, (kind, role, text) in enumerate(parts)
    ]

    def words_by_page(blocks):
        return Counter(
            (block.page + turned, word)
            for block in blocks
            for turned, (start, end) in enumerate(zip((0, *block.page_breaks), (*block.page_breaks, None), strict=True))
            for word in block.text[start:end].split()
        )

    def body(blocks):
        return " ".join(block.text for block in blocks if block.role == Role.BODY and block.kind != Kind.NOTE)

    joined = across_breaks(blocks)
    assert words_by_page(joined) == words_by_page(blocks)
    assert body(joined) == body(blocks)
