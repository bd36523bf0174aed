"""The tools' long results. They stay in the job's notes/, and the agent gets a summary and an index."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import NamedTuple

from shoeleather.report.render import render
from shoeleather.store.files import write_atomically
from shoeleather.store.folder import JobFolder
from tasks.answer.evidence import Excerpt
from tasks.vetting import is_instruction, one_line

ENTRIES_INDEXED = 8
INDEX_WIDTH = 70
LONGEST_ENTRY = 700


class Result(NamedTuple):
    text: str
    excerpt: Excerpt | None = None


@dataclass
class Notebook:
    folder: JobFolder
    journal: list[str] = field(default_factory=list)
    _notes: list[list[str]] = field(default_factory=list)
    _quoted: dict[tuple[int, int], Excerpt] = field(default_factory=dict)

    def tell(self, summary: str) -> None:
        self.journal.append(one_line(summary))
        self.folder.log("agent", "moved", summary.partition("\n")[0])

    def keep(self, summary: str, results: Sequence[Result]) -> None:
        results = [result for result in results if not is_instruction(result.text)]
        self._notes.append(entries := [one_line(result.text) for result in results])
        number = len(self._notes)
        self._quoted |= {(number, at): result.excerpt for at, result in enumerate(results, 1) if result.excerpt}
        write_atomically(
            self.folder.path / "notes" / f"{number:04}.md", render("note.md", summary=summary, entries=entries)
        )
        index = [f"({at}) {_cut(entry, INDEX_WIDTH)}" for at, entry in enumerate(entries[:ENTRIES_INDEXED], 1)]
        self.tell(f"{summary}\nNote {number} has {len(entries)} entries: {' '.join(index)}" if entries else summary)

    def read(self, note: int, entry: int) -> bool:
        """Returns whether there is such an entry."""
        entries = self._notes[note - 1] if 1 <= note <= len(self._notes) else []
        if is_there := 1 <= entry <= len(entries):
            self.tell(f"Read entry {entry} of note {note}.\n{_cut(entries[entry - 1], LONGEST_ENTRY)}")
        return is_there

    def cite(self, note: int, entry: int) -> Excerpt | None:
        """Returns the quote of that entry, if it is one."""
        if excerpt := self._quoted.get((note, entry)):
            self.tell(f"Cited entry {entry} of note {note}.")
        return excerpt and excerpt.model_copy(update={"answers": True})


def _cut(text: str, width: int) -> str:
    return shorten(text, width, placeholder="…") if " " in text[:width] else text[:width]
