"""Everyone named here is fiction."""

from pathlib import Path

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.rules.hypotheses import stance_on
from shoeleather.rules.quotes import QuoteInContext
from shoeleather.rules.timeline import event_dates
from shoeleather.text.structure.plain_text import looks_like_record

PAIRS = yaml.safe_load(Path(__file__).with_name("pairs.yaml").read_text(encoding="utf-8"))
HALDEN = "Halden Foods Ltd"


def verdict(*texts):
    clashes = find_clashes(
        [QuoteInContext(text, str(at), is_record=looks_like_record(text)) for at, text in enumerate(texts)]
    )
    return "none" if not clashes else "update" if clashes[0].is_update else clashes[0].kind


@pytest.mark.parametrize("expected", PAIRS)
def test_a_clash_may_be_missed_but_is_never_invented_or_misnamed(expected):
    verdicts = [verdict(*pair) for pair in PAIRS[expected]]
    assert [
        pair for pair, found in zip(PAIRS[expected], verdicts, strict=True) if found not in (expected, "none")
    ] == []
    assert verdicts.count(expected) >= 0.7 * len(verdicts)


def test_order_does_not_matter_and_nothing_disputes_itself():
    for first, second in (pair for pairs in PAIRS.values() for pair in pairs):
        assert verdict(first, second) == verdict(second, first), (first, second)
        assert verdict(first, first) == "none"
        assert not find_clashes([QuoteInContext(first, "one source"), QuoteInContext(second, "one source")])


@settings(max_examples=60)
@given(st.integers(1_000_000, 900_000_000))
def test_a_rounding_agrees_and_a_double_does_not(amount):
    exact = f"Halden's revenue was £{amount:,} in 2023."
    assert verdict(exact, f"Halden's revenue was £{amount / 1e6:.2f} million in 2023.") == "none"
    assert verdict(exact, f"Halden's revenue was £{2 * amount:,} in 2023.") == "figure"


@pytest.mark.parametrize(
    ("titles", "found"),
    [(("Accounts 2024", "Accounts 2023"), [(1, 0, True)]), (("2024", "2024"), [(0, 1, False)]), (("a", "b"), [])],
)
def test_two_years_accounts_are_no_dispute(titles, found):
    said = [
        QuoteInContext(f"Halden employed {n} people during the year.", str(n), t)
        for n, t in zip((86, 74), titles, strict=True)
    ]
    assert [(clash.first, clash.second, clash.is_update) for clash in find_clashes(said)] == found


PIECES = "Halden|it|employs|about 300|£2m|in|2019|was founded|not|, which|and|said|that|;|,|(|)|.|Staff:|\n|to|from"
ANY_WORDS = st.lists(st.sampled_from(PIECES.split("|")), max_size=10).map(" ".join)


@settings(max_examples=60)
@given(ANY_WORDS, ANY_WORDS)
@example("about 300", "£2m")
def test_any_words_can_be_read_and_no_value_is_invented(first, second):
    texts = [first, second]
    for clash in find_clashes([QuoteInContext(first, "a"), QuoteInContext(second, "b")], [HALDEN]):
        assert clash.values[0] in texts[clash.first] and clash.values[1] in texts[clash.second]


@pytest.mark.parametrize(("before", "count"), [("Halden is growing. ", 1), ("Its rival is Orrin Ltd. ", 0)])
def test_the_company_is_not_taken_for_the_subject_after_another_is_named(before, count):
    other = QuoteInContext("The company employs 45 people.", "b", "Halden in the news", "", before, (HALDEN,))
    assert len(find_clashes([QuoteInContext("Halden employs 310 people.", "a"), other], [HALDEN])) == count


@pytest.mark.parametrize(
    ("supposed", "quote", "stance"),
    [
        ("was fined", "The Food Agency has fined the company £900.", "for"),
        ("was fined", "Halden fined its drivers.", None),
        ("was fined", "A director of Halden was fined.", None),
        ("was fined", "Halden was reprimanded.", None),
        ("was fined", "Halden could be fined.", None),
        ("was fined", "Halden has never been fined.", "against"),
        ("was fined £500", "Halden was fined £900.", "against"),
        ("made a loss", "Prices fell, and the company recorded a loss before tax of £1m.", "for"),
        ("made a loss", "Halden's supplier made a loss.", None),
        ("made a loss", "Halden reported the loss of a contract.", None),
        ("made a loss", "Halden expects to make a loss.", None),
        ("made a loss", "Halden made a profit.", None),
        ("made a loss in 2022", "Halden made a profit in 2022.", "against"),
        ("was sanctioned", "Halden was sanctioned in 2022.", "for"),
        ("was sanctioned", "Halden sanctioned the deal.", None),
    ],
)
def test_a_hypothesis_needs_plain_words(supposed, quote, stance):
    said = QuoteInContext(quote, "a", before=f"This is about {HALDEN}.\n\n", organisations=(HALDEN,))
    assert stance_on(f"{HALDEN} {supposed}.", said, [HALDEN]) == stance


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("The plant closed on 4 May 2021, and was sold in 2022.", ["2021-05-04"]),
        ("Director: Ilse Varga\nBorn: May 1961\nAppointed: 2 June 2019\nResigned: May 2020", ["2019-06-02", "2020-05"]),
        ("Ilse Varga was born in Dunmere in 1961.", []),
        ("Sales were higher than in 2019.", []),
        ("It must comply by 1 March 2026.", []),
    ],
)
def test_dates_of_events(text, dates):
    assert event_dates(text, looks_like_record(text)) == dates


@pytest.mark.parametrize(("other", "values"), [("$743.6 million", []), ("$900 million", [("$744", "$900 million")])])
def test_a_bare_sum_is_compared_in_the_scale_of_its_note(other, values):
    said = "Halden Foods Ltd paid a penalty of {} in 2020.".format
    quotes = [QuoteInContext(said("$744"), "accounts", scale="million"), QuoteInContext(said(other), "news")]
    assert [clash.values for clash in find_clashes(quotes)] == values
