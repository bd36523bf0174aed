"""Sets the report's Markdown as a Word document, so that both say the same. Each citation becomes a footnote."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import cast

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import OxmlElement, parse_xml
from docx.oxml.text.paragraph import CT_P
from docx.shared import Cm, Pt
from docx.text.paragraph import Paragraph
from markdown_it.token import Token
from slugify import slugify

from shoeleather.records import Report
from shoeleather.records.printable import plain
from shoeleather.report.changes.render import render_changes
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.report.html.markup import CITATION, PARSER, direction
from shoeleather.report.html.receipts import Receipt, receipts_of, receipts_of_changes

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIST_STYLES = ("Normal", "List Bullet", "List Bullet 2", "List Bullet 3")
_CONTINUING_STYLES = ("Normal", "List Continue", "List Continue 2", "List Continue 3")
_HEADING_STYLES = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2"}
_CELL_STYLE = "Table Text"
_QUOTATION = re.compile("“[^“”]*”")
_MAX_PROPERTY, _MAX_BOOKMARK = 255, 40  # characters
_LINE_CHARACTERS, _LONGEST_WORD = 80, 16  # of a table's text


_SEPARATORS = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""
_SETTING = f'<w:footnotePr {nsdecls("w")}><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>'


def word_document(job: SharedJob) -> bytes:
    report, changes = job.report(), job.changes()
    receipts = receipts_of(job, report) | receipts_of_changes(job, report, changes)
    writer, tokens = _Writer(report, receipts), PARSER.parse(job.markdown(links_citations=True))
    if changes:  # a watch's run leads with them
        first_section = next(at for at, token in enumerate(tokens) if token.tag == "h2")
        news = PARSER.parse(render_changes(changes, report.goal, (one.finding for one in receipts.values())))
        for token in news:
            token.tag = {"h1": "h2", "h2": "h3"}.get(token.tag, token.tag)
        tokens[first_section:first_section] = news
    titles = [title.content for token, title in pairwise(tokens) if token.tag == "h2" and token.nesting > 0]
    contents, day = " · ".join(f"[{title}](#{slugify(title)})" for title in titles), report.created_at
    tokens[3:3] = PARSER.parse(f"Research report, {day.day} {day:%B %Y}\n\n**Contents:** {contents}")  # under the title
    writer.add_blocks(iter(tokens))
    writer.document.save(content := io.BytesIO())
    return content.getvalue()


class _Writer:
    def __init__(self, report: Report, receipts: Mapping[str, Receipt]) -> None:
        self.document = docx.Document()
        self._receipts = receipts
        self._quoted: set[str] = set()
        self._footnotes = _Footnotes(self.document)
        cells = self.document.styles.add_style(_CELL_STYLE, WD_STYLE_TYPE.PARAGRAPH)
        cells.font.size = Pt(9)
        cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(2)
        # python-docx searches every style each time that it is given one, and the whole body to add to its end.
        self._style_ids = {style.name: style.style_id for style in self.document.styles}
        self._end = self.document.add_paragraph()
        self._set_up(report)

    def _set_up(self, report: Report) -> None:
        properties, section = self.document.core_properties, self.document.sections[0]
        properties.title = _legal(plain(report.goal))[:_MAX_PROPERTY]
        properties.author = properties.comments = ""
        properties.created = properties.modified = report.created_at
        section.page_width, section.page_height = Cm(21), Cm(29.7)  # A4, as the PDF is
        section.left_margin = section.right_margin = Cm(2.5)
        self.document.styles["Normal"].paragraph_format.space_after = Pt(6)
        for name in (*_LIST_STYLES, *_CONTINUING_STYLES):  # an item is often a long quote, which needs room around it
            for crowding in self.document.styles[name].element.xpath(".//w:contextualSpacing"):
                crowding.getparent().remove(crowding)
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    def add_blocks(self, tokens: Iterator[Token]) -> None:
        depth, heading, paragraph, styles = 0, "", self._end, _LIST_STYLES
        for number, token in enumerate(tokens):
            if token.type.startswith(("bullet_list", "ordered_list")):
                depth += token.nesting
            elif token.type == "list_item_open":
                styles = _LIST_STYLES
            elif token.type.startswith("heading"):
                heading = _HEADING_STYLES.get(token.tag, "Heading 3") if token.nesting > 0 else ""
            elif token.type == "table_open":
                paragraph.paragraph_format.keep_with_next = True
                self._add_table(list(takewhile(lambda inner: inner.type != "table_close", tokens)))
            elif token.type == "inline":
                paragraph = self._end.insert_paragraph_before()
                paragraph._p.style = self._style_ids[heading or styles[min(depth, len(styles) - 1)]]
                styles = _CONTINUING_STYLES  # only an item's first paragraph has a bullet
                self._fill(paragraph, token)
                if heading == _HEADING_STYLES["h2"]:
                    identity, name = {qn("w:id"): str(number)}, {qn("w:name"): _bookmark(token.content)}
                    paragraph._p.append(OxmlElement("w:bookmarkStart", identity | name))
                    paragraph._p.append(OxmlElement("w:bookmarkEnd", identity))

    def _add_table(self, tokens: Sequence[Token]) -> None:
        rows: list[list[Token]] = []
        for token in tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(token)
        table = self.document.add_table(0, len(rows[0]), "Table Grid")
        self._end._p.addprevious(table._tbl)
        self._end.insert_paragraph_before()
        table.autofit = False
        whole = sum(column.width for column in table.columns)
        for column, share in zip(table.columns, _column_shares(rows), strict=True):
            column.width = int(whole * share)
        for row in rows if any(header.content for header in rows[0]) else rows[1:]:
            added = table.add_row()
            added._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader" if row is rows[0] else "w:cantSplit"))
            for cell, inline in zip(added.cells, row, strict=True):
                cell.paragraphs[0]._p.style = self._style_ids[_CELL_STYLE]
                cell.paragraphs[0].paragraph_format.keep_with_next = row is rows[0] or None
                self._fill(cell.paragraphs[0], inline, is_bold=row is rows[0])

    def _fill(self, paragraph: Paragraph, inline: Token, is_bold: bool = False) -> None:
        bold, italic, children = int(is_bold), 0, inline.children or []
        said = plain("".join(child.content or " " for child in children))
        remaining = iter(enumerate(children))
        for at, token in remaining:
            if token.tag in ("strong", "em"):
                bold, italic = (
                    (bold + token.nesting, italic) if token.tag == "strong" else (bold, italic + token.nesting)
                )
            elif token.type == "link_open":
                label = "".join(one.content for _, one in takewhile(lambda pair: pair[1].tag != "a", remaining))
                if _is_citation(token):
                    self._footnotes.add(paragraph, self._note(str(token.attrGet("href"))[2:], label, said))
                else:
                    self._add_link(paragraph, label, str(token.attrGet("href")))
            else:
                text = {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
                is_before_mark = at + 1 < len(children) and _is_citation(children[at + 1])
                if is_before_mark and text == ", ":
                    self._footnotes.add_comma(paragraph)
                elif text := text.rstrip() if is_before_mark else text:
                    run = paragraph.add_run(_run_text(text))
                    run.bold, run.italic = bool(bold) or None, bool(italic) or None

    def _note(self, finding_id: str, marker: str, said: str) -> str:
        """It gives the quote, unless the paragraph or an earlier note has."""
        receipt = self._receipts[finding_id]
        source, table = receipt.source, receipt.table
        parts = [
            f"Source {marker}: {source.title}",
            "" if receipt.where in marker else receipt.where,
            source.name or source.url,
            source.published and f"Dated {source.published}",
            source.archive_url and f"Archived at {source.archive_url}",
            receipt.confidence_in_brief,
            receipt.label,
        ]
        if plain(receipt.quote.text) in said:
            words = "."
        elif finding_id in self._quoted:
            words = ", quoted in an earlier note."
        else:
            self._quoted.add(finding_id)
            words = f", from a table. {table.caption} {table.on_one_line()}" if table else f": “{receipt.quote.text}”"
        return _run_text(plain(". ".join(filter(None, parts)) + words))

    def _add_link(self, paragraph: Paragraph, label: str, url: str) -> None:
        run = paragraph.add_run(_run_text(label))
        if url.startswith(("http://", "https://")):
            target = {qn("r:id"): self.document.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)}
        elif url.startswith("#"):
            target = {qn("w:anchor"): _bookmark(url)}
        else:
            return
        run.underline = True
        paragraph._p.append(link := OxmlElement("w:hyperlink", target))
        link.append(run.element)


class _Footnotes:
    """Adds Word's own footnotes, for which python-docx has no interface."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._notes = parse_xml(_SEPARATORS)
        self._count = 0
        part = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._notes, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        # The schema fixes the order of the settings.
        document.settings.element.find(qn("w:compat")).addprevious(parse_xml(_SETTING))
        self._text_style = document.styles.add_style("footnote text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        self._text_style.base_style = document.styles["Normal"]
        self._text_style.font.size = Pt(8)
        self._text_style.paragraph_format.space_after = Pt(2)
        self._text_style.paragraph_format.line_spacing = 1
        self._mark_style = document.styles.add_style("footnote reference", WD_STYLE_TYPE.CHARACTER, builtin=True)
        self._mark_style.font.superscript = True

    def add(self, paragraph: Paragraph, text: str) -> None:
        self._count += 1
        identity = {qn("w:id"): str(self._count)}
        self._mark(paragraph, "w:footnoteReference", identity)
        self._notes.append(note := OxmlElement("w:footnote", identity))
        note.append(element := cast(CT_P, parse_xml(f"<w:p {nsdecls('w')}/>")))
        element.style = self._text_style.style_id
        inside = Paragraph(element, self._document)
        self._mark(inside, "w:footnoteRef", {})
        inside.add_run(f" {text}")

    def add_comma(self, paragraph: Paragraph) -> None:
        """Between two marks, which would otherwise read as one number."""
        paragraph.add_run(",").element.style = self._mark_style.style_id

    def _mark(self, paragraph: Paragraph, tag: str, attributes: dict[str, str]) -> None:
        run = paragraph.add_run().element
        run.style = self._mark_style.style_id
        run.append(OxmlElement(tag, attributes))


def _bookmark(title: str) -> str:
    return slugify(title, separator="_", max_length=_MAX_BOOKMARK)


def _run_text(text: str) -> str:
    """An Arabic or Hebrew quotation is embedded, so that a Latin name in it keeps its place."""
    return _QUOTATION.sub(lambda one: f"\u202b{one[0]}\u202c" if direction(one[0]) == "rtl" else one[0], _legal(text))


def _column_shares(rows: Sequence[Sequence[Token]]) -> list[float]:
    """Each column has room for its longest word. The rest goes by the root of its longest cell."""
    columns = [[_printed(cell) for cell in column] for column in zip(*rows, strict=True)]
    least = [min(max(map(len, " ".join(texts).split()), default=0), _LONGEST_WORD) + 3 for texts in columns]
    wants = [max(map(len, texts)) ** 0.5 + 1 for texts in columns]
    spare = max(_LINE_CHARACTERS - sum(least), 0)
    widths = [own + spare * want / sum(wants) for own, want in zip(least, wants, strict=True)]
    return [width / sum(widths) for width in widths]


def _printed(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])


def _is_citation(token: Token) -> bool:
    return token.type == "link_open" and bool(CITATION.match(str(token.attrGet("href"))))


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
