"""Turns the bytes of a file or a page into a `Document`: text that can be quoted, with its blocks.

To read a new format, write a function from a `base.File` to a `Document` in the folder of its family (`text`, `pdf`,
`ocr`, `html`, `office` or `mail`). It makes blocks, and returns `compose(blocks, extension=..., extractor=...)`. Add a
row for it to `FORMATS` in `dispatch`, where the first row that matches decides. A format that is a ZIP file inside must
also be told from an archive, in `archives.office_kind`. One that only holds other files goes in `members`.
"""

from connectors.readers.base import MAX_DOCUMENT_BYTES
from connectors.readers.dispatch import is_container, read_document
from connectors.readers.members import members_of
from shoeleather.text.document import Document, Link

__all__ = ["MAX_DOCUMENT_BYTES", "Document", "Link", "is_container", "members_of", "read_document"]
