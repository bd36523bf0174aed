"""Stores a document in a job's folder, and opens it again with its structure."""

from typing import Any

from shoeleather.records import Source
from shoeleather.store.files import DamagedFile, read_record, sha256
from shoeleather.store.folder import JobFolder
from shoeleather.text.card import Card
from shoeleather.text.document import Document
from shoeleather.text.outline import Outline, blocks_in, outline_of
from shoeleather.text.structure.compose import over_text


def store_document(folder: JobFolder, source: Source, document: Document, original: bytes) -> Source:
    return folder.store_source(source, document.text, original, outline_of(document.blocks).model_dump_json())


def open_document(folder: JobFolder, source: Source) -> Document:
    """Returns a stored source's document. One that was stored with no blocks is read as plain text."""
    text, file = folder.text(source.sha256), folder.blocks_file(source.sha256)
    try:
        blocks = blocks_in(read_record(file, Outline), text) if file.exists() else None
    except ValueError as error:
        raise DamagedFile(f"{file} is damaged, or its text has changed. Run `research verify`.") from error
    return over_text(text, blocks, card=card_of(source), page_starts=source.page_starts)


def quotable_document(folder: JobFolder, source: Source) -> Document:
    """Returns what may be quoted of a source. Of a record under a name that is only similar, that is nothing."""
    return Document("", []) if source.is_near_match else open_document(folder, source)


def card_of(source: Source) -> Card:
    return Card(
        title=source.title,
        kind=source.kind,
        date=source.published,
        period=source.period,
        author=source.author,
        issuer=source.issuer,
        terms=source.defined_terms,
    )


def facts_of(document: Document) -> dict[str, Any]:
    """Returns the fields of a source's record that reading gives."""
    card = document.card
    names = "extractor", "extension", "page_starts", "places", "ocr_pages", "shortfalls", "language"
    return {name: getattr(document, name) for name in names} | {
        "text_sha256": sha256(document.text),
        "title": card.title,
        "kind": card.kind,
        "published": card.date,
        "period": card.period,
        "author": card.author,
        "issuer": card.issuer,
        "defined_terms": card.terms,
    }
