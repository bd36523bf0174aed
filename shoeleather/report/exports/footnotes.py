"""Word's own footnotes, for which python-docx has no interface."""

from typing import cast

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import OxmlElement, parse_xml
from docx.oxml.text.paragraph import CT_P
from docx.shared import Pt
from docx.text.paragraph import Paragraph

_SEPARATORS = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""
_SETTING = f'<w:footnotePr {nsdecls("w")}><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>'


class Footnotes:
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
