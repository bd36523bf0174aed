import json

import pytest

from connectors.errors import Unreadable
from connectors.readers import Link, read_document

PARAGRAPHS = [
    f"At meeting {n}, the council debated the harbour contract at length, and then put off a vote." for n in range(15)
]
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
RECORD = """<dl><dt>Status</dt> <dd>Active</dd><div><dt>Number</dt><dd>0123</dd></div></dl>
    <table>\n<tr><th>Name</th><th>Left</th><th>Fee</th></tr>\n<tr><td>A_*B*</td><td></td><td><p>£5</p></td></tr></table>"""


def page(content):
    return f"""<!doctype html><html><head><title>Harbour</title><script>var a;</script></head><body>
        <nav><a href="/">Home</a></nav><div class="cookie-banner">Accept cookies</div>
        {content}<footer>Served at 12:01</footer></body></html>"""


def read(markup, name="page"):
    return read_document(markup.encode(), name, base_url="https://news.test/2024/story")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h1>Acme</h1><p>It was\n fined.</p>", "Acme\n\nIt was fined."),
        ("<p>One</p>", "One"),
        ("<html><body>Bare<br>lines</body></html><p>after</p>", "Bare\nlines\n\nafter"),
        ("<p>Fee: <del>£9</del> £4,200<sup>1</sup>&#1;<span hidden>x</span></p>", "Fee: [struck out: £9] £4,200¹"),
        ("<html><pre>a\nb</pre>", "a\nb"),
        ("<?xml version='1.0' encoding='utf-8'?>\n<html><p>é</p></html>", "é"),
        (page(f"<h1>Acme</h1>{RECORD}"), "Acme\n\nStatus | Active\nNumber | 0123\n\nName | Left | Fee\nA_*B* | | £5"),
    ],
)
def test_short_pages_are_kept_whole_and_once(markup, text):
    assert read(markup).text == text


def test_an_article_loses_its_furniture_and_keeps_its_links():
    links = """<p>The council's own officers objected in <a href="../audit.pdf#p2">the audit</a>,
        which <a href="mailto:a@b.test">a reader</a> sent to us, as we said <a href="#top">above</a>.</p>"""
    document = read(page(f"<article>{ARTICLE}{links}</article>"))
    closing = "The council's own officers objected in the audit, which a reader sent to us, as we said above."
    assert document.text == "\n\n".join([*PARAGRAPHS, closing])
    assert (document.card.title, document.extension) == ("Harbour", "html")
    assert document.links == [Link("the audit", "https://news.test/audit.pdf")]


@pytest.mark.parametrize("layout", ["<article>{0}{1}</article>", "<article>{0}</article><div>{1}</div>", "{1}{0}"])
def test_a_long_page_keeps_its_records_once(layout):
    lines = read(page(layout.format(ARTICLE, RECORD))).text.splitlines()
    assert [lines.count(line) for line in ("Status | Active", "A_*B* | | £5", PARAGRAPHS[0])] == [1, 1, 1]


def test_a_long_table_keeps_every_row():
    rows = "".join(f"<tr><td><a href='/{n}'>Firm {n}</a></td><td>Active</td></tr>" for n in range(300))
    lines = read(page(f"<h1>Register</h1><table>{rows}</table>")).text.splitlines()
    assert [line for line in lines if "Firm" in line] == [f"Firm {n} | Active" for n in range(300)]


@pytest.mark.parametrize("wrapper", ['<div class="sidebar">{}</div>', "<noscript>{}</noscript>"])
def test_content_wrapped_as_furniture_is_kept(wrapper):
    assert PARAGRAPHS[7] in read(page(wrapper.format(ARTICLE))).text


def test_links_honour_the_base_element():
    document = read('<html><head><base href="/files/"></head><p><a href="a">A</a> <a href="http://[">B</a></p>')
    assert document.links == [Link("A", "https://news.test/files/a")]


def test_an_error_page_named_pdf_is_html():
    document = read("<html><title>Untitled Document</title><h1>Not found</h1>", "report.pdf")
    assert (document.extension, document.card.title) == ("html", "Not found")


@pytest.mark.parametrize(
    "markup", [page("<noscript>Enable JavaScript</noscript>"), "<div>" * 3000 + "deep"], ids=["script", "deep"]
)
def test_a_page_whose_text_is_out_of_reach_is_unreadable(markup):
    with pytest.raises(Unreadable):
        read(markup)


def linked_data(*nodes):
    return f'<script type="application/ld+json">{json.dumps({"@graph": nodes})}</script>'


STORY = {"@type": "NewsArticle", "author": [{"@id": "#a"}, "Li Na"], "datePublished": "2024-03-01T23:30:00-08:00"}


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", ("", "", "")),
        (linked_data(STORY, {"@id": "#a", "name": "Zoë Ng"}), ("Zoë Ng; Li Na", "2024-03-01", "")),
        ('<meta name="Author" content="By A. Roy"><meta property="og:locale" content="pt_BR">', ("A. Roy", "", "pt")),
        (
            '<meta name="citation_date" content="2019/7/4"><script type="application/ld+json">{</script>',
            ("", "2019-07-04", ""),
        ),
        ('<meta property="article:author" content="https://social.test/a">', ("", "", "")),
        ('<meta property="article:modified_time" content="2024-03-01">', ("", "", "")),
        *(
            (f'<meta name="date" content="{day}">', ("", "", ""))
            for day in ("03/04/2024", "2024", "2024-02-30", "0001-01-01")
        ),
        (linked_data({"@type": "Comment", "author": "A reader", "datePublished": "2024-03-02"}, None), ("", "", "")),
    ],
)
def test_metadata_is_what_the_page_declares_and_is_never_guessed(head, expected):
    document = read(f"<html><head>{head}</head><article><p>It rained on 3 May 2021.</p>{ARTICLE}</article>")
    assert (document.card.author, document.card.date, document.language) == expected


@pytest.mark.parametrize(("days", "published"), [(["2024-05-01"], "2024-05-01"), (["2024-05-01", "2023-01-09"], "")])
def test_a_date_in_the_body_counts_only_if_it_is_the_only_one(days, published):
    times = "".join(f'<time itemprop="datePublished" datetime="{day}">then</time>' for day in days)
    document = read(f'<html lang="de-AT"><article>{times}{ARTICLE}</article>')
    assert (document.card.date, document.language) == (published, "de")
