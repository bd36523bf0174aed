"""One version of a source, with the quotes that are tracked in it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Self

from shoeleather.records import Quote, Source
from shoeleather.records.changes import Place, Tracked
from shoeleather.records.printable import plain
from shoeleather.report.changes.alignment import Alignment, Unit
from shoeleather.store.documents import open_document
from shoeleather.store.files import read_bytes
from shoeleather.store.folder import JobFolder
from shoeleather.text.document import Document


@dataclass(frozen=True)
class Readers:
    """What a comparison needs from outside this package. A source is given as its record and its original."""

    reread: Callable[[Source, bytes], tuple[Source, Document] | None]
    """The record and document as today's extractor makes them, unless it cannot."""
    whole_text: Callable[[Source, bytes], str]
    """Of a web page: with what lies outside its main text."""
    implies: Callable[[str, str], bool] = lambda first, second: False
    """Whether a model finds that the second sentence follows from the first."""


@dataclass
class Version:
    folder: JobFolder
    source: Source
    document: Document
    tracked: list[Tracked]
    _whole_text: str | None = None

    @classmethod
    def at(cls, place: Place, folder: JobFolder) -> Self:
        assert place.source
        source = folder.source(place.source)
        return cls(folder, source, open_document(folder, source), place.tracked)

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def original(self) -> bytes:
        return read_bytes(self.folder.original_file(self.source))

    def quote(self, unit: Unit) -> Quote:
        return Quote.cut(self.source, self.text, *unit.span, unit.is_record)

    def tracking(self, unit: Unit) -> Tracked | None:
        """The finding that a sentence is part of. A stated one goes before a lead, and a red flag first."""
        holding = (tracked for tracked in self.tracked if unit.overlaps(tracked.quote.start, tracked.quote.end))
        ordered = sorted(holding, key=lambda tracked: (not tracked.stated, tracked.red_flag or inf))
        answers = {label: value for tracked in ordered for label, value in tracked.answers.items()}
        return ordered[0].model_copy(update={"answers": answers}) if ordered else None

    def tracked_in(self, other: "Version", alignment: Alignment | None = None) -> list[Tracked]:
        """Our quotes, or what they have become, as quotes of another version."""
        if self.tracked and not alignment and self.text != other.text:
            alignment = Alignment(self.document, other.document)
        moved = []
        for tracked in self.tracked:
            span = tracked.quote.start, tracked.quote.end
            for start, end in alignment.follow(*span) if alignment else [span]:
                quote = Quote.cut(other.source, other.text, start, end, tracked.quote.is_record)
                moved.append(tracked.model_copy(update={"quote": quote}))
        return moved

    def shows_outside(self, sentence: str, readers: Readers) -> bool:
        """What counts as a page's main text can shift when other parts of the page change."""
        if self._whole_text is None:
            self._whole_text = plain(readers.whole_text(self.source, self.original))
        return plain(sentence) in self._whole_text and plain(sentence) not in self._plain_text

    @cached_property
    def _plain_text(self) -> str:
        return plain(self.text)

    def read_again(self, readers: Readers) -> "Version":
        if not (result := readers.reread(self.source, self.original)):
            return self
        version = Version(self.folder, *result, tracked=[])
        version.tracked = self.tracked_in(version)
        return version
