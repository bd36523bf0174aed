import plistlib
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.html.reader import html_blocks
from connectors.readers.members import members_of
from shoeleather.text.blocks import Kind, Role

PROSE = "".join(
    f"<p>At meeting {n}, the council debated the harbour contract at length, and then put off a vote.</p>"
    for n in range(15)
)
SITE = '<html><script src="a.js"></script><nav><a href="/">Home</a></nav>{}<footer>Served at noon</footer>'


def read(markup, url=None):
    return read_document(markup.encode(), "page.html", base_url=url)


def fetch(content):
    return read(SITE.format(content), "https://news.test/a")


def shown(markup):
    return [(block.kind, block.text) for block in html_blocks(markup)]


def test_blocks_have_the_kinds_that_the_markup_gives():
    markup = """<h2>Terms</h2><div>One<br><br>Two</div><ol start=3><li><p>Pay</p><ol type=a><li>soon</ol><li>Go</ol>
        <dl><dt>Status<dd>Active</dl><table><tr><th>Owner<td>Jo Lin<tr><th>Town<td>Ely</table>
        <p class=footnote>Unaudited.</p>"""
    assert shown(markup) == [
        (Kind.HEADING, "Terms"),
        (Kind.PARAGRAPH, "One"),
        (Kind.PARAGRAPH, "Two"),
        (Kind.ITEM, "3. Pay"),
        (Kind.ITEM, "a. soon"),
        (Kind.ITEM, "4. Go"),
        (Kind.FIELDS, "Status | Active"),
        (Kind.FIELDS, "Owner | Jo Lin\nTown | Ely"),
        (Kind.NOTE, "Unaudited."),
    ]


def test_a_filings_bold_lines_are_headings_under_its_items():
    bold = '<div><span style="font-weight:700">{}</span></div>'
    lines = ["PART I", "Item 1. Business", "Item 3. Legal Proceedings", "Patents", "We may lose these suits."]
    last = read("<html>" + "".join(map(bold.format, lines))).blocks[-1]
    assert (last.kind, last.section) == (Kind.PARAGRAPH, ("PART I", "Item 3. Legal Proceedings", "Patents"))


def test_quoted_blocks_are_marked_on_request():
    markup = "<p>No.</p><blockquote>Did you?<br>Say.<blockquote>Pay him.</blockquote></blockquote>"
    assert [block.text for block in html_blocks(markup, marks_quotes=True)] == [
        "No.",
        "> Did you?\n> Say.",
        "> > Pay him.",
    ]


@pytest.mark.parametrize(
    "old",
    [
        "<s>$<b>500</b></s>",
        '<span style="TEXT-DECORATION: underline line-through">$500</span>',
        "<style>/* } */ a, span.gone {text-decoration-line: line-through}</style><span class='x gone'>$500</span>",
    ],
)
def test_struck_out_text_is_marked(old):
    assert read(f"<p>It is {old} $2,000.</p>").text == "It is [struck out: $500] $2,000."


def test_a_rule_for_print_strikes_nothing_out():
    assert read("<style>@media print { p {text-decoration: line-through} }</style><p>Due</p>").text == "Due"


@pytest.mark.parametrize(
    ("style", "text"),
    [
        ("vertical-align:super", "31⁴ died"),
        ("position:relative;top:-3pt;font-size:6pt", "31⁴ died"),
        ("vertical-align:top;font-size:70%", "31⁴ died"),
        ("vertical-align:top", "314 died"),
    ],
)
def test_raised_digits_do_not_join_a_figure(style, text):
    assert read(f'<p>31<span style="{style}">4</span> died</p>').text == text


def test_rows_repeat_the_cell_that_spans_them_and_keep_their_lists():
    table = """<table><tr><th rowspan=2>Firm<th colspan=2>Case<tr><th>Staff<th>Fine
        <tr><td rowspan=2>Ombry<td><ul><li>Ida<li>Noor</ul><td>£12<tr><td>Otto<td>£480</table>"""
    rows = html_blocks(table)[2:]
    assert [row.text for row in rows] == ["Ombry | Ida; Noor | £12", "Ombry | Otto | £480"]
    assert rows[0].table.columns == ("Firm", "Case Staff", "Case Fine")


def test_tables_that_only_arrange_the_page_are_no_tables():
    bullet = "<table><tr><td></td><td>•</td><td>We sold the mine.</td></tr></table>"
    markup = f"<table><tr><td>Menu</td><td><h1>News</h1>{bullet}</td></tr></table>"
    assert shown(markup) == [(Kind.PARAGRAPH, "Menu"), (Kind.HEADING, "News"), (Kind.ITEM, "• We sold the mine.")]


@pytest.mark.parametrize(
    "rows", ["<tr>" + "<td colspan=1000>a" * 6, f"<tr><td rowspan=0>{'a ' * 500}<td>1" + "<tr><td>1" * 2000]
)
def test_a_table_that_would_swell_is_refused(rows):
    with pytest.raises(Unreadable, match="a table in it"):
        read(f"<table>{rows}</table>")


def test_a_sentence_runs_across_a_filings_page_break():
    turn = '<p>Acme | 10-K | {}</p><hr style="page-break-after:always"><p><a href="#toc">Table of Contents</a></p>'
    pages = ["<p>We dig.</p>", "<p>The court found no evidence that</p>", "<p>Dorian Velk took bribes.</p>"]
    document = read("<html>" + "".join(page + turn.format(number) for number, page in enumerate(pages, 1)))
    assert [block.text for block in document.blocks if block.role != Role.MARGIN] == [
        "We dig.",
        "The court found no evidence that Dorian Velk took bribes.",
    ]


@pytest.mark.parametrize("reader", [fetch, lambda content: read(SITE.format(content))], ids=["fetched", "saved"])
@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (f"<article>{PROSE}</article><aside>Correction: it was £9,000</aside>", "£9,000"),
        (f"<article>{PROSE}<aside><p>The firm denies all of the claims.</p></aside></article>", "denies"),
        (f"<article>{PROSE}<div><span>The value per share was $5.22 in May.</span></div></article>", "$5.22"),
        (f"<article><p><del>Jarrow holds a waste licence.</del></p>{PROSE}</article>", "[struck out: Jarrow holds"),
        (
            f"<main><div>{PROSE}</div><h2>Board</h2><div><a href=/1><h3>Imre Solano</h3></a><span>Chair</span></div>",
            "Imre Solano\n\nChair",
        ),
    ],
    ids=["correction", "aside", "div", "struck", "card"],
)
def test_content_beside_an_article_is_kept(reader, content, wanted):
    text = reader(content).text
    assert wanted in text and "Home" not in text


def test_only_a_fetched_page_loses_its_teasers_comments_and_footer():
    extras = """<div><h3><a href=/b>Ten beaches that you must see</a></h3><p>The third will amaze you.</p></div>
        <div id=comments><p>I never did trust that council at all.</p></div>"""
    content = f"<main><article>{PROSE}</article>{extras}</main>"
    fetched, saved = fetch(content).text, read(SITE.format(content)).text
    for phrase in ("amaze", "never did trust", "Served at"):
        assert phrase in saved and phrase not in fetched


def test_an_archives_entries_keep_their_dates_and_titles_apart():
    entry = "<dt>May 6, 2012; Justice Department<dd><a href=/a>Owner Pleads Guilty</a><br>He took $2 million."
    assert [text for _, text in shown(f"<dl>{entry}</dl>")] == [
        "May 6, 2012; Justice Department",
        "Owner Pleads Guilty",
        "He took $2 million.",
    ]


def test_an_edgar_submission_is_read_without_its_wrapper():
    parts = {
        "8-K": f"<XBRL><html><div style='display:none'><ix:header>{'0001 ' * 500}</ix:header></div><p>We sold it.</p>",
        "EX-99": "<TABLE>\n<S>   <C>\nThe price was fair.\n</TABLE>",
        "GRAPHIC": "begin 644 a.jpg\nM_]C_\nend",
        "EX-2": "<PDF>\nbegin 644 deed.pdf\nM_]C_\nend",
        "EX-101.SCH": "<XBRL><schema>labels</schema>",
    }
    header = "<SEC-DOCUMENT>1.txt\n<SEC-HEADER>\nFILED AS OF DATE:\t20240105\n</SEC-HEADER>\n"
    wrapped = (f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n" for kind, body in parts.items())
    document = read_document((header + "".join(wrapped)).encode(), "1.txt")
    assert [(block.place, block.text) for block in document.blocks[1:]] == [
        ("", "We sold it."),
        ("EX-99", "The price was fair."),
    ]
    assert document.card.date == "2024-01-05"
    assert ["EX-2" in shortfall for shortfall in document.shortfalls] == [True]


SAVED = "<html><p>The café <span class=old>kept</span> lost its licence. <a href=b>Order</a></p>"
SHEET = ".old { text-decoration: line-through }"


def mhtml():
    message = EmailMessage()
    message["From"], message["Date"] = "<Saved by Blink>", "Mon, 5 May 2025 10:00:00 -0000"
    message["Snapshot-Content-Location"] = "https://news.test/a"
    message.add_related(SAVED, subtype="html", charset="cp1252", headers=["Content-Location: https://news.test/a"])
    message.add_related(SHEET, subtype="css")
    message.add_related(b"GIF89a", "image", "gif", filename="logo.gif")
    return message.as_bytes()


def web_archive():
    def resource(text, kind):
        fields = {"Data": text.encode("cp1252"), "MIMEType": kind, "TextEncodingName": "windows-1252"}
        return {f"WebResource{key}": value for key, value in (fields | {"URL": "https://news.test/a"}).items()}

    archive = {"WebMainResource": resource(SAVED, "text/html"), "WebSubresources": [resource(SHEET, "text/css")]}
    return plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)


@pytest.mark.parametrize(("data", "name"), [(mhtml(), "a.mhtml"), (mhtml(), "a"), (web_archive(), "a.webarchive")])
def test_a_saved_page_is_read_as_the_page(data, name):
    document = read_document(data, name)
    assert document.text == "The café [struck out: kept] lost its licence. Order"
    assert (document.card.date, document.links[0].url) == ("", "https://news.test/b")
    assert not list(members_of(data, name))


def test_a_web_archive_that_was_cut_short_says_so():
    with pytest.raises(Unreadable, match="cut short"):
        read_document(web_archive()[:-40], "a.webarchive")


_TAGS = ["p", "div", "b", "br", "h2", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "pre"]
_TOKENS = st.sampled_from([*(f"<{tag}>" for tag in _TAGS), *(f"</{tag}>" for tag in _TAGS), *["word"] * 20])


@given(st.lists(_TOKENS, max_size=40))
def test_no_word_is_lost_or_doubled_however_the_tags_fall(tokens):
    tokens = [f" Word{at}. " if token == "word" else token for at, token in enumerate(tokens)]
    text = " ".join(block.text for block in html_blocks("<html><body>" + "".join(tokens)))
    assert all(text.count(token.strip()) == 1 for token in tokens if "Word" in token)
