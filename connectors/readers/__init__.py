"""Turns the bytes of a file or a page into a `Document`: text that can be quoted, with its blocks.

To read a new format, write a function from a `base.File` to a `Document` in the folder of its family (`text`, `pdf`,
`ocr`, `html`, `office` or `mail`), and add a row for it to `FORMATS` in `dispatch`. A format that only holds other
files, as an archive does, goes in `members`.
"""

from connectors.readers.base import MAX_DOCUMENT_BYTES
from connectors.readers.dispatch import is_container, read_document
from connectors.readers.members import members_of
from shoeleather.text.document import Document, Link

__all__ = ["MAX_DOCUMENT_BYTES", "Document", "Link", "is_container", "members_of", "read_document"]
