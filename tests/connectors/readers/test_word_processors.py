import io
from datetime import UTC, datetime

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.office.paragraphs import Level, ListCounter, spelled
from shoeleather.text.blocks import Kind, Role
from tests.binary_files import old_word
from tests.samples import zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def read(file):
    data = io.BytesIO()
    file.save(data)
    return read_document(data.getvalue(), "download")


def outline(document):
    return [(block.kind, block.level or block.place, block.text) for block in document.blocks]


def texts(document):
    return [block.text for block in document.blocks]


def level(depth, shape, pattern, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{shape}"/><w:lvlText w:val="{pattern}"/>'
    return f'<w:lvl w:ilvl="{depth}">{settings}{more}</w:lvl>'


def contract():
    """Lists 90 and 91 share one scheme, and 92 starts it again at 1."""
    file = docx.Document()
    levels = level(0, "upperRoman", "Article %1", '<w:pStyle w:val="Heading1"/>')
    levels += level(1, "decimal", "%1.%2", '<w:isLgl/><w:pStyle w:val="Heading2"/>') + level(2, "lowerLetter", "(%3)")
    numbering = file.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {WORD} w:abstractNumId="90">{levels}</w:abstractNum>'))
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    for number, override in ((90, ""), (91, ""), (92, restart)):
        numbering.append(parse_xml(f'<w:num {WORD} w:numId="{number}"><w:abstractNumId w:val="90"/>{override}</w:num>'))
    return file


def number(properties, list_id, depth=None):
    depth = "" if depth is None else f'<w:ilvl w:val="{depth}"/>'
    properties.get_or_add_pPr().append(parse_xml(f'<w:numPr {WORD}>{depth}<w:numId w:val="{list_id}"/></w:numPr>'))


def test_word_clauses_have_the_numbers_that_word_shows():
    file = contract()
    for list_id, depth in [(90, 0), (90, 1), (90, 2), (90, 2), (91, 0), (91, 1), (91, 2), (92, 0), (92, 0), (0, 0)]:
        number(file.add_paragraph("Pay.")._p, list_id, depth)
    numbers = ["Article I", "1.1", "(a)", "(b)", "Article II", "2.1", "(a)", "Article I", "Article II", ""]
    assert texts(read(file)) == [f"{one} Pay.".strip() for one in numbers]


def test_a_deleted_clause_takes_no_number():
    file = contract()
    old, new = file.add_paragraph(), file.add_paragraph("New.")
    for paragraph in (old, new):
        number(paragraph._p, 90, 0)
    old._p.pPr.append(parse_xml(f"<w:rPr {WORD}><w:del/></w:rPr>"))
    old._p.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>Old.</w:delText></w:r></w:del>"))
    assert texts(read(file)) == ["[struck out: Old.]", "Article I New."]


def test_styles_give_numbers_and_headings_but_a_whole_clause_is_no_heading():
    file = contract()
    for style in ("Heading 1", "Heading 2"):
        number(file.styles[style].element, 90)
    file.add_heading("Rent", 1)
    file.add_heading("The Tenant shall pay the rent each quarter.", 2)
    file.add_paragraph("By cheque", "List Bullet")
    for text in ("Late payment", "It was never paid.", "Total due: 4,300"):
        file.add_paragraph().add_run(text).bold = True
    file.sections[0].footer.paragraphs[0].text = "Draft"
    document = read(file)
    assert outline(document) == [
        (Kind.HEADING, 1, "Article I Rent"),
        (Kind.ITEM, "", "1.1 The Tenant shall pay the rent each quarter."),
        (Kind.ITEM, "", "By cheque"),
        (Kind.HEADING, "", "Late payment"),
        (Kind.PARAGRAPH, "", "It was never paid."),
        (Kind.PARAGRAPH, "", "Total due: 4,300"),
        (Kind.PARAGRAPH, "page footer", "Draft"),
    ]
    assert document.blocks[-1].role == Role.MARGIN


@pytest.mark.parametrize(("changed", "day"), [(None, ""), ((2024, 3, 9), "2024-03-05"), ((2025, 1, 1), "")])
def test_the_creation_date_counts_only_if_it_is_the_files_own(changed, day):
    file = docx.Document()
    file.add_paragraph("It paid.")
    if changed:
        file.core_properties.created = datetime(2024, 3, 5, tzinfo=UTC)
        file.core_properties.modified = datetime(*changed, tzinfo=UTC)
    card = read(file).card
    assert (card.date, card.author) == (day, "")


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [(1994, "upperRoman", "MCMXCIV"), (28, "lowerLetter", "bb"), (112, "ordinal", "112th"), (3, "decimalZero", "03")],
)
def test_number_formats(value, style, text):
    assert spelled(value, style) == text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 2), max_size=30))
def test_the_numbers_of_a_list_only_rise(depths):
    levels = {depth: Level("decimal", "%1.%2.%3"[: 3 * depth + 2]) for depth in range(3)}
    counter = ListCounter()
    numbers = [tuple(map(int, counter.next(levels, depth).split("."))) for depth in depths]
    assert numbers == sorted(set(numbers))


def test_slides_have_titles_and_numbers_and_never_run_on():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    first.shapes.title.text = "Fees"
    first.placeholders[1].text = "Paid\nThe rest is owed by the"
    for paragraph in first.placeholders[1].text_frame.paragraphs:
        properties = paragraph._p.get_or_add_pPr()
        properties.append(properties.makeelement(properties.tag.replace("pPr", "buAutoNum"), type="alphaLcParenR"))
    second.placeholders[1].text = "other matters"
    assert outline(read(deck)) == [
        (Kind.HEADING, 1, "Fees"),
        (Kind.ITEM, "slide 1", "a) Paid"),
        (Kind.ITEM, "slide 1", "b) The rest is owed by the"),
        (Kind.ITEM, "slide 2", "other matters"),
    ]


def test_old_word_files_are_read():
    document = read_document(old_word("Renée paid £4,200.\rIt was late.\r"), "download")
    assert (texts(document), document.extension) == (["Renée paid £4,200.", "It was late."], "doc")
    with pytest.raises(Unreadable, match="cut short"):
        read_document(old_word("It paid. " * 100)[:-1024], "a.doc")
    with pytest.raises(Unreadable, match="password"):
        read_document(old_word("It paid.\r", flags=0x0300), "a.doc")


def test_an_old_word_file_with_tracked_deletions_says_that_they_are_left_out():
    plain = old_word("It paid.\r")
    tracked = plain.replace(
        bytes(7) + "It paid".encode("utf-16-le"), bytes.fromhex("00088163480100") + "It paid".encode("utf-16-le")
    )
    assert not read_document(plain, "a.doc").shortfalls and "tracked" in read_document(tracked, "a.doc").shortfalls[0]


RTF = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}{\f1\fcharset128 Mincho;}}{\stylesheet{\s1 heading 1;}}
{\info{\title Lease}{\author Ann}{\creatim\yr2024\mo3\dy5}{\revtim\yr2024\mo3\dy6}}{\header Draft\par}
\pard\outlinelevel0 Rent\par
\pard{\listtext 2.1\tab}It is \'a3{\deleted 5}{\revised 6}, or 31{\super 4}.{\super\chftn}{\footnote\chftn In cash.}\par
{\f1\'93\'8c\'8b\'9e} {\uc1\u8364?\u-10179?\u-8704?} \{{\field{\*\fldinst HYPERLINK x}{\fldrslt here}}\}.
{\*\atnauthor Bo}{\*\annotation Why?}\par
\trowd\intbl Acme\cell 5\cell\row\pard{\pict\bin2 }{}}"""


def test_rtf_is_read_with_its_structure():
    document = read_document(RTF, "letter.doc")
    assert outline(document) == [
        (Kind.HEADING, 1, "Rent"),
        (Kind.ITEM, "", "2.1 It is £[struck out: 5]6, or 31⁴.¹"),
        (Kind.PARAGRAPH, "", "東京 €😀 {here}."),
        (Kind.ROW, "table 1, row 1", "Acme | 5"),
        (Kind.NOTE, "footnote 1", "In cash."),
        (Kind.NOTE, "comment 1 by Bo", "Why?"),
        (Kind.PARAGRAPH, "page header", "Draft"),
    ]
    assert (document.card.author, document.card.date, document.extension) == ("Ann", "2024-03-05", "rtf")
    assert len(document.shortfalls) == 1 and "1 picture" in document.shortfalls[0]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(6, len(RTF) - 1))
def test_rtf_that_is_cut_short_says_so(length):
    try:
        said = read_document(RTF[:length], "a.rtf").shortfalls[0]
    except Unreadable as error:
        said = str(error)
    assert "cut short" in said


def open_document(kind, body, styles="", master=""):
    names = 'xmlns="urn:odf" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'
    content = f"<automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body>"
    parts = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "content.xml": f"<document-content {names}>{content}</document-content>",
        "styles.xml": f"<document-styles {names}>{master}</document-styles>",
    }
    return read_document(zipped(parts), "download")


def test_open_document_text_is_read_with_its_structure():
    styles = """<style name="T1"><text-properties text-line-through-style="solid"/></style>
    <list-style name="L1"><list-level-style-number level="1" num-format="1" num-suffix="."/>
    <list-level-style-number level="2" num-format="a" display-levels="2"/></list-style>"""
    master = """<styles><outline-style><outline-level-style level="1" num-format="I"/></outline-style></styles>
    <master-styles><master-page><footer><p>Draft</p></footer></master-page></master-styles>"""
    body = """<tracked-changes><changed-region id="c1"><deletion><change-info><p>Fixed</p></change-info><p>5</p>
    </deletion></changed-region></tracked-changes><h outline-level="1">Rent</h>
    <list style-name="L1"><list-item><p>It is <change change-id="c1"/>6<span style-name="T1"> or 7</span>.</p>
    <list><list-item><p>Paid.<note note-class="footnote"><note-citation>1</note-citation><note-body><p>In cash.</p>
    </note-body></note></p></list-item></list></list-item></list>
    <table><table-row><table-cell><p>Acme</p></table-cell><table-cell><p>5</p></table-cell></table-row></table>
    <list style-name="L1" continue-numbering="true"><list-item>
    <p>Late.<annotation><creator>Bo</creator><p>Why?</p></annotation></p></list-item></list>"""
    assert outline(open_document("text", body, styles, master)) == [
        (Kind.HEADING, 1, "I Rent"),
        (Kind.ITEM, "", "1. It is [struck out: 5]6 [struck out: or 7]."),
        (Kind.ITEM, "", "1.a Paid.¹"),
        (Kind.ROW, "table 1, row 1", "Acme | 5"),
        (Kind.ITEM, "", "2. Late."),
        (Kind.NOTE, "footnote 1", "In cash."),
        (Kind.NOTE, "comment 1 by Bo", "Why?"),
        (Kind.PARAGRAPH, "page footer", "Draft"),
    ]


def test_open_document_slides_are_pages():
    def frame(role, text):
        return f'<draw:frame class="{role}"><draw:text-box><p>{text}</p></draw:text-box></draw:frame>'

    first = frame("outline", "Acme paid") + frame("title", "Fees") + f"<notes>{frame('notes', 'Say little.')}</notes>"
    scan = '<draw:frame width="20cm" height="15cm"><draw:image/></draw:frame>'
    document = open_document("presentation", f"<draw:page>{first}</draw:page><draw:page>{scan}</draw:page>")
    assert outline(document) == [
        (Kind.HEADING, 1, "Fees"),
        (Kind.ITEM, "slide 1", "Acme paid"),
        (Kind.NOTE, "slide 1, notes", "Say little."),
    ]
    assert document.unread_pages == [2] and "on slide 2" in document.shortfalls[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_rtf_that_a_text_editor_saved(encoding):
    data = r"{\rtf1\ansi\ansicpg1252 M\u252üller paid £4,200 for the caf\'e9.}".encode(encoding)
    assert read_document(data, "a.rtf").text.strip() == "Müller paid £4,200 for the café."


def test_word_xml_is_named_and_not_read_as_markup():
    with pytest.raises(Unreadable, match="Word document in XML"):
        read_document(b'<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?><w:wordDocument/>', "a.doc")
