"""How two statements relate."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.rules.quotes import QuoteInContext
from shoeleather.rules.relating import relate, relate_values

PAIRS = {
    "same": [
        ("Acme’s sales were £4.3 million.", "Acme's sales were £4,300,000"),
        ("Acme Ltd was founded on 5 May 1987.", "Acme was founded on May 5, 1987."),
        ("Jürgen Müller chairs Smith & Sons.", "Juergen Mueller chairs Smith and Sons."),
        ("ACME CLOSES ITS YARD", "Acme closes its yard."),
    ],
    "rounded": [
        ("Acme had revenue of £4.2 million in 2023.", "Acme had revenue of £4,213,000 in 2023."),
        ("Acme employs about 300 people.", "Acme employs 312 people."),
        ("Acme was founded in May 1987.", "Acme was founded in 1987."),
    ],
    "update": [
        ("Acme had revenue of £4m in 2023.", "Acme had revenue of £5m in 2024."),
        ("Acme holds a waste licence.", "Acme no longer holds a waste licence."),
        (
            QuoteInContext("Acme employs 52 people.", "", published="2020"),
            QuoteInContext("Acme employs 80 people.", "", published="2024"),
        ),
    ],
    "conflict": [
        ("Acme had revenue of £4.2 million in 2023.", "Acme had revenue of £4.3 million in 2023."),
        ("Acme made a profit of £4m in 2023.", "Acme made a loss of £4m in 2023."),
        ("Acme made a profit of £4m in 2023.", "Acme posted a loss of £1.5m in 2023."),
        ("Müller Bau was founded in 1987.", "Mueller Bau was founded in 1989."),
        ("Acme holds a waste licence.", "Acme does not hold a waste licence."),
    ],
    "unrelated": [
        ("Acme Mining employs 52 people.", "Acme Mines employs 80 people."),
        ("Acme Ltd employs 52 people.", "Acme GmbH employs 80 people."),
        ("Acme employs more than 100 people.", "Acme employs 5,000 people."),
        ("Acme was fined £4m.", "Acme was fined $4m."),
        ("Ann Lee sued Bob Ray.", "Bob Ray sued Ann Lee."),
        ("Acme left before 2024.", "Acme left after 2024."),
        ("Rating: AA+", "Rating: AA-"),
    ],
}


@pytest.mark.parametrize("expected", PAIRS)
def test_each_relation(expected):
    assert [(pair, relate(*pair)) for pair in PAIRS[expected] if relate(*pair) != expected] == []


def test_a_restatement_is_of_the_same_matter_but_may_round():
    quote = "Inspectors who came on 5 May 2024 seized goods worth £4,213,000."
    other_day = quote.replace("5 May", "9 July")
    assert (relate(other_day, quote), relate(other_day, quote, restates=True)) == ("unrelated", "conflict")
    assert relate("Inspectors seized goods worth £4.2 million.", quote, restates=True) == "unrelated"
    assert relate("Inspectors seized goods worth £4.4 million.", quote, restates=True) == "conflict"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("310", "310 employees", "same"),
        ("£4m", "4,000,000", "same"),
        ("acme ltd", "Acme Limited", "same"),
        ("£4.2 million", "£4,213,000", "rounded"),
        ("1987", "5 May 1987", "rounded"),
        ("£4m", "$4m", "conflict"),
        ("-5", "5", "conflict"),
        ("Acme Ltd", "Acme Inc", "conflict"),
        ("12 Mill Lane", "12 Dock Road", "conflict"),
    ],
)
def test_two_values_for_a_cell(first, second, expected):
    assert relate_values(first, second) == relate_values(second, first) == expected


PARTS = (
    ["Müller & Co", "Acme Mines", "The company"],
    ["made a profit of", "made a loss of", "did not make a profit of", "was fined"],
    ["£4.2 million", "£4,213,000", "about £4m", "over £9m"],
    ["in 2023.", "in May 2023.", "in 2024."],
)
STATEMENTS = st.sampled_from([" ".join(parts) for parts in product(*PARTS)])


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(STATEMENTS, STATEMENTS)
def test_neither_order_nor_spelling_matters(first, second):
    respelled = first.replace("Müller & Co", "Mueller & Company").replace("4.2 million", "4.2m")
    assert relate(first, first) == relate(first, respelled) == "same"
    assert relate(first, second) == relate(second, first) == relate(respelled, second)
