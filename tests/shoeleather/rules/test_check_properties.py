from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.rules.checks import check_statement, omitted_figures, unknown_figures
from shoeleather.text.names import find_names

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PIECES = """1 20 2019 000 , . - / : $ % ' " ( ½ ² ٣ 万 one twenty hundred million half a and to between third May Jan
    not no said may which Acme Ltd of van 's İ ſ K m st sold by rose fell fold point minus"""
fragments = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n", "\n\n", "\0"]), max_size=20)
texts = st.text(max_size=60) | fragments.map("".join) | fragments.map(" ".join)
amounts = st.integers(0, 10**12)
date_formats = st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%b. %d, %Y"])
dates = st.dates().filter(lambda date: date.year >= 1000)


def passes(text, quote):
    return all(check.passed for check in check_statement(text, [quote]))


@seeded
@given(texts, st.lists(texts, max_size=3), texts)
def test_any_input_gets_the_same_checks_and_a_reason_for_each_failure(text, quotes, titles):
    checks = check_statement(text, quotes, titles)
    assert [check.name for check in checks] == ["numbers", "dates", "names", "negation", "hedges", "wording"]
    assert all(check.passed != bool(check.detail) for check in checks)


@seeded
@given(texts, texts)
def test_a_quote_supports_itself(quote, other):
    assert all(check.passed for check in check_statement(quote, [other, quote]))
    assert unknown_figures(quote, [other, quote]) == omitted_figures(quote, quote) == []


@seeded
@given(amounts, st.integers(-2, 2))
def test_an_amount_passes_only_when_it_is_equal(amount, error):
    assert passes(f"It paid {amount + error} dollars.", f"It paid ${amount:,}.") == (error == 0)


@seeded
@given(dates, dates, date_formats, date_formats)
def test_a_date_passes_only_when_it_is_equal(date, other, said_as, quoted_as):
    quote = f"It opened on {date.strftime(quoted_as)}."
    assert passes(f"It opened on {date.strftime(said_as)}.", quote)
    assert passes(f"It opened on {other.strftime(said_as)}.", quote) == (other == date)


@seeded
@given(fragments.map(lambda pieces: " ".join(" ".join(pieces).split())))
def test_names_are_spelled_as_in_the_text(text):
    assert all(name in text for name in find_names(text))
