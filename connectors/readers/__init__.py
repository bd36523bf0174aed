"""Turns the bytes of a file or a page into text that can be quoted."""

from connectors.readers.archives import MAX_DOCUMENT_BYTES
from connectors.readers.dispatch import read_document
from connectors.readers.members import is_container, members_of
from shoeleather.text.document import Document, Link

__all__ = ["MAX_DOCUMENT_BYTES", "Document", "Link", "is_container", "members_of", "read_document"]
