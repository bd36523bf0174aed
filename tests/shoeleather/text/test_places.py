from connectors.readers import read_document


def test_a_bare_sum_is_cited_with_the_note_that_gives_its_scale():
    paragraphs = ["We were fined $900.", "(Dollars in millions)", "We paid a penalty of $200.", "We owe $3 million."]
    document = read_document("".join(f"<p>{text}</p>" for text in paragraphs).encode(), "accounts.html")
    start, end = document.text.index("We paid"), document.text.index("We owe")
    assert document.places == [(start, "after the note “Dollars in millions”"), (end, "")]


def test_a_row_is_cited_with_the_scale_that_only_its_caption_gives():
    table = (
        "<table><caption>Debt ({})</caption><tr><th></th><th>{}</th></tr><tr><td>Loans</td><td>57,001</td></tr></table>"
    )
    noted = read_document(table.format("in millions, except shares", "2022").encode(), "debt.html")
    headed = read_document(table.format("in millions", "2022 (in millions)").encode(), "debt.html")
    assert noted.places[-1][1].endswith("after the note “in millions, except shares”")
    assert "the note" not in headed.places[-1][1]
