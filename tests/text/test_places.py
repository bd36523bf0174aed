from connectors.readers import read_document


def test_a_bare_sum_is_cited_with_the_note_that_gives_its_scale():
    paragraphs = ["We were fined $900.", "(Dollars in millions)", "We paid a penalty of $200.", "We owe $3 million."]
    document = read_document("".join(f"<p>{text}</p>" for text in paragraphs).encode(), "accounts.html")
    start, end = document.text.index("We paid"), document.text.index("We owe")
    assert document.places == [(start, "after the note “Dollars in millions”"), (end, "")]
