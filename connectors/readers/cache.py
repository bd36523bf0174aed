"""Keeps the documents that this machine has read, by their content, so that no job reads one again."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

import pydantic

import shoeleather.text
from connectors.readers.base import Aids
from connectors.readers.dispatch import title_from
from connectors.readers.text.chats import is_slack_day
from shoeleather.store.files import DamagedFile, read_record, sha256, write_atomically
from shoeleather.text.document import Document
from shoeleather.text.outline import Outline, blocks_in, outline_of
from shoeleather.text.structure.compose import over_text
from shoeleather.text.word_lists import WORD_LISTS


class _Entry(pydantic.BaseModel):
    document: Document
    """Without its blocks."""
    outline: Outline
    is_untitled: bool
    """Its title is only the name that the file then had."""


class DocumentCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def entry(self, data: bytes, name: str, content_type: str | None, is_local: bool, aids: Aids) -> Path:
        """An entry's name holds all that its reading depends on."""
        file = (PurePosixPath(name).suffix.lower(), content_type, is_local)
        slack = (name, sorted(aids.slack_users.items())) if is_slack_day(name) else None
        given = (_software(), _tesseract(), list(aids.ocr_languages), bool(aids.look), file, slack)
        return self._entries_of(sha256(data)) / f"{sha256(repr(given))[:16]}.json"

    def load(self, entry: Path, name: str) -> Document | None:
        try:
            stored = read_record(entry, _Entry)
            text, card = stored.document.text, stored.document.card
            blocks = over_text(text, blocks_in(stored.outline, text)).blocks
        except (DamagedFile, ValueError):
            return None
        card = replace(card, title=title_from(name)) if stored.is_untitled else card
        return replace(stored.document, blocks=blocks, card=card)

    def store(self, entry: Path, name: str, document: Document) -> None:
        stored = _Entry.model_construct(
            document=replace(document, blocks=[]),
            outline=outline_of(document.blocks),
            is_untitled=document.card.title == title_from(name),
        )
        with suppress(OSError):  # a full or read-only cache costs only time
            write_atomically(entry, stored.model_dump_json(), mode=0o600)

    def forget(self, hashes: Iterable[str]) -> None:
        # A hash comes from a job's folder, which may be someone else's.
        for digest in filter(re.compile("[0-9a-f]{64}").fullmatch, hashes):
            shutil.rmtree(self._entries_of(digest), ignore_errors=True)

    def _entries_of(self, digest: str) -> Path:
        return self._folder / digest[:2] / digest


def _tesseract() -> tuple[int, int] | None:
    """Tells one installation from another without running it, or importing the libraries for OCR."""
    if not (program := shutil.which("tesseract")):
        return None
    status = Path(program).stat()
    return status.st_size, status.st_mtime_ns


@cache
def _software() -> str:
    """Changes with any reader's code, any word list or any library's version, so that nobody has to raise a number."""
    folders = (Path(__file__).parent, Path(shoeleather.text.__file__).parent)
    files = [*(file for folder in folders for file in folder.rglob("*.py")), *WORD_LISTS.glob("*.yaml")]
    code = [sha256(file.read_bytes()) for file in sorted(files)]
    libraries = sorted(found.name for found in Path(pydantic.__file__).parent.parent.glob("*.dist-info"))
    return sha256(repr((code, libraries)))
