"""Going back to a stored original."""

from contextlib import suppress
from functools import partial

from connectors.errors import Unavailable
from connectors.lookup.discovery import find_connector
from connectors.models.cross_encoders import Entailment
from connectors.readers import read_document
from connectors.readers.base import NO_AIDS, Aids, clean
from connectors.readers.decoding import decode
from shoeleather.records import Origin, Source
from shoeleather.report.changes.snapshots import Readers
from shoeleather.store.documents import facts_of
from shoeleather.store.files import read_bytes
from shoeleather.store.folder import JobFolder
from shoeleather.text.document import Document
from tasks.collect.reading import links_of, name_of_page

# The probability of entailment. A change that is taken for a rewording is news lost, so it is high.
FOLLOWS = 0.9


def readers_with(aids: Aids, entailment: Entailment | None) -> Readers:
    return Readers(partial(_reread, aids), _whole_text, partial(_implies, entailment))


def links_in(folder: JobFolder, source: Source) -> dict[str, str]:
    document = _read_original(source, read_bytes(folder.original_file(source)), NO_AIDS)
    return links_of(document) if document else {}


def _implies(entailment: Entailment | None, first: str, second: str) -> bool:
    with suppress(Unavailable):  # the edit is then reported as a change
        if entailment and entailment.reads(first):
            return entailment.infer([(first, second)])[0].entailment >= FOLLOWS
    return False


def _reread(aids: Aids, source: Source, original: bytes) -> tuple[Source, Document] | None:
    document = _read_original(source, original, aids)
    return (
        (source.model_copy(update=facts_of(document) | {"extension": source.extension}), document) if document else None
    )


def _read_original(source: Source, original: bytes, aids: Aids) -> Document | None:
    with suppress(Exception):  # a parser's own fault too
        if source.connector:
            record = find_connector(source.connector).reread(original)
            return record.document if record else None
        if source.origin == Origin.LOCAL:
            return read_document(original, source.name, aids=aids)
        return read_document(original, name_of_page(source.url), source.content_type, source.url, aids)
    return None


def _whole_text(source: Source, original: bytes) -> str:
    from connectors.readers.html.reader import whole_text  # slow to import

    is_page = source.extension == "html" and not source.connector
    with suppress(Exception):
        return whole_text(clean(decode(original, source.content_type))) if is_page else ""
    return ""
