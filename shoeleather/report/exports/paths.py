"""Taking this machine's folders out of text. A folder's name can give away a story or a source."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

_SEPARATOR = r"(?:[\\/]|%(?:25)?(?:2F|5C))+"
# Evidence is never changed, even where it names a path itself.
_EVIDENCE = frozenset({"quotes", "statements", "claim", "places", "before", "after", "added", "removed", "cells"})


def steps_of(path: str) -> list[str]:
    """A job may have run on another system."""
    return [step for step in re.split(r"[\\/]", path) if step]


def relative_url(name: str) -> str:
    return f"file:./{quote(name)}"


class PathHider:
    def __init__(self, folders: Iterable[Sequence[str]]) -> None:
        """Each is given as its steps. Its parents are hidden too, short of the likes of /home."""
        hidden = {tuple(steps[:end]) for steps in folders if steps for end in range(min(2, len(steps)), len(steps) + 1)}
        choices = "|".join(map(_pattern, sorted(hidden, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?:file(?::|%3A)|(?<![\w./\\])|(?=//|%))(?:{choices})(?![\w-])", re.IGNORECASE)

    def in_text(self, text: str) -> str:
        return self._pattern.sub("…", text)

    def within(self, value: Any) -> Any:
        """In every string of a record's dump."""
        if isinstance(value, dict):
            return {key: part if key in _EVIDENCE else self.within(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [self.within(part) for part in value]
        return self.in_text(value) if isinstance(value, str) else value


def _pattern(steps: Sequence[str]) -> str:
    spelt = _SEPARATOR.join(map(_spellings, steps))
    start = r"(?:[\\/]|%(?:25)?(?:2F|5C)){1,4}"
    return f"(?:{start})?{spelt}" if steps[0].endswith(":") else start + spelt  # a drive needs no slash before it


def _spellings(step: str) -> str:
    encoded = quote(step, errors="replace")
    return f"(?:{'|'.join(map(re.escape, dict.fromkeys([step, encoded, quote(encoded)])))})"
