from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from shoeleather.records.printable import plain
from shoeleather.report.markdown import cell, escape

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = [*"\\`*_[]()<>|~&#+=-!.:\n 1a", "<script>", "&amp;", "](http://x.example)", "{{ 7*7 }}", "12. ", "\x1b[2J"]
TEXTS = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=14).map("".join).filter(plain)


def inline_of(markdown):
    tokens = PARSER.parse(markdown)
    return [token.type for token in tokens], [token for token in tokens if token.type == "inline"][-1].children


@given(TEXTS)
def test_text_stays_text_in_a_paragraph(text):
    kinds, children = inline_of(escape(text))
    assert kinds == ["paragraph_open", "inline", "paragraph_close"]
    assert [(child.type, child.content) for child in children] == [("text", plain(text))]


@given(TEXTS)
def test_text_stays_in_its_cell(text):
    _, children = inline_of(f"| a | b |\n|---|---|\n| {cell(text)} | last |")
    assert [child.content for child in children] == ["last"]
