from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from shoeleather.text.sentences import MAX_SENTENCE, passages_in
from shoeleather.text.structure.compose import over_text

PIECES = [
    "Dr. ",
    "Name: x\n",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "It ran. ",
    "😀",
    "é",
    "。",
    " | ",
    "word " * 150,
    "\u2028",
    "\t",
]
TEXTS = st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=12)), max_size=30).map("".join)


def sentences(text):
    return [sentence.text for sentence in over_text(text).sentences]


def is_heading(line):
    return over_text(f"{line}\n\nIt was opened in May.").sentences[0].is_heading


@given(TEXTS)
def test_spans_are_ordered_bounded_and_lose_no_letter(text):
    found = over_text(text).sentences
    spans = [sentence.span for sentence in found]
    assert all(0 <= span.start < span.end <= len(text) and span.length <= MAX_SENTENCE for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    covered = {at for span in spans for at in range(*span)}
    lost = [at for at, char in enumerate(text) if char.isalpha() and at not in covered]
    assert all(text[at - 1 : at + 2 : 2] == "()" for at in lost), "only a list's (a) may be left out"
    searched = {one for passage in passages_in(found) for one in passage}
    assert searched >= {one for one in found if one.is_statement}


def test_wrapped_prose_is_one_sentence():
    text = "A petition over unpaid tax of £3.4\nmillion was presented by the Collector of\nrevenue. It failed."
    assert sentences(text) == [text.removesuffix(" It failed."), "It failed."]


def test_a_record_stays_together_and_apart_from_its_heading():
    assert sentences("OFFICERS\n\nDirector: Jo Lin\nBorn: 1970\n\nDirector: Al Bee") == [
        "OFFICERS",
        "Director: Jo Lin\nBorn: 1970",
        "Director: Al Bee",
    ]
    assert is_heading("OFFICERS") and not is_heading("Director: Al Bee")


def test_an_endless_line_is_cut():
    assert "".join(sentences("x" * 10_000)) == "x" * 10_000


def test_each_dated_line_of_a_register_is_a_statement_of_its_own():
    lines = [
        "Priya Vantongeren, appointed 2 May 2016, resigned 30 June 2024",
        "Jo Lin, appointed on March 14, 2013",
        "3 February 2022 Change of registered office address to 4 Mill Lane",
        "18/11/2023 Registration of a charge",
    ]
    assert sentences("\n".join(lines)) == lines
    assert not any(map(is_heading, lines))
    assert is_heading("Board minutes, 5 November 2024") and is_heading("Annual report, published 5 May 2024")


def test_a_colon_at_the_start_of_a_wrapped_line_makes_no_field():
    text = 'The inquiry found that the harbour police had been posted on the site. It\nadded: "Nobody was hurt."'
    assert [sentence.text for sentence in over_text(text).sentences][-1] == 'It\nadded: "Nobody was hurt."'


def test_initials_after_a_hyphen_end_no_sentence():
    text = "Sales to non-U.S. customers rose. Others fell."
    assert [one.text for one in over_text(text).sentences] == ["Sales to non-U.S. customers rose.", "Others fell."]
