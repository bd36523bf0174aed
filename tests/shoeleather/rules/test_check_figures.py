from shoeleather.rules.checks import omitted_figures, unknown_figures


def test_unknown_figures_are_given_as_spelled_and_in_order():
    known = ["Acme has twelve mills", "as of 5 January 2024"]
    text = "Did 12 mills lose $4.3m in 2024, or nine million by March 2019 (case AB-123)?"
    assert unknown_figures(text, iter(known)) == ["$4.3m", "nine million", "March 2019", "AB-123"]


def test_a_question_without_figures_has_no_unknown_ones():
    assert unknown_figures("Who may own the mill, and did no one object?", []) == []


def test_omitted_figures_include_a_date_made_less_precise():
    quote = "On 5 January 2024 Acme cut 38% of its 412 staff."
    assert omitted_figures("Acme cut 38 percent of staff in January 2024.", quote) == ["5 January 2024", "412"]
    assert omitted_figures(quote, quote) == []
