"""Readings kept on disk, so that a picture is read once."""

import hashlib
from contextlib import suppress
from pathlib import Path

from PIL import Image
from pydantic import BaseModel, ValidationError

from connectors.readers.pdf_lines import Line
from shoeleather.store.files import write_atomically


class Reading(BaseModel, frozen=True, extra="forbid"):
    lines: list[Line] = []
    languages: str
    problem: str
    """Why the page was not read or was read poorly, and the remedy. Empty for a good reading or a blank page."""
    clockwise: int = 0
    is_clear: bool = False
    """Read with such confidence that it may overrule a text layer."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def entry_for(folder: Path, picture: Image.Image, settings: object) -> Path:
    digest = hashlib.sha256(repr((picture.size, settings)).encode())
    digest.update(picture.tobytes())
    key = digest.hexdigest()
    return folder / key[:2] / f"{key}.json"


def load(entry: Path) -> Reading | None:
    try:
        return Reading.model_validate_json(entry.read_bytes())
    except (OSError, ValidationError):
        return None


def store(entry: Path, reading: Reading) -> None:
    with suppress(OSError):  # a full or read-only cache costs only time
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(entry, reading.model_dump_json(), mode=0o600)
