"""Who each source is about. A namesake's sentences never enter the index, so no later step can state them."""

from shoeleather.brief import Brief
from shoeleather.identity.records import Identity, Subject
from shoeleather.identity.sorting import Sorter, Sorting
from shoeleather.records import Source
from shoeleather.text.document import Document
from shoeleather.text.names import find_names
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import Span
from tasks.answer.evidence import Excerpt

SHOWN_OF_A_SOURCE = 3


class Identities:
    def __init__(self, brief: Brief) -> None:
        self.subject = Subject(name=brief.subject, identifiers=brief.identifiers) if brief.subject else None
        names = [name for text in (brief.goal, *brief.questions) for name in find_names(f"On {text}") if is_party(name)]
        self._sorter = Sorter(self.subject, names) if self.subject else None
        self._sortings: dict[str, Sorting] = {}
        self.namesakes: list[Excerpt] = []

    def sort(self, source: Source, document: Document) -> list[Span]:
        """Returns the sentences that are a namesake's."""
        if not (sorting := self._sorter and self._sorter.sort(source, document)):
            return []
        self._sortings[source.sha256] = sorting
        self.namesakes += [
            Excerpt(source=source.sha256, start=span.start, end=span.end, text=span.of(document.text), score=0)
            for span in sorting.conflicts[:SHOWN_OF_A_SOURCE]
        ]
        return sorting.hidden

    def of(self, excerpt: Excerpt) -> Identity | None:
        """None if it has nothing to do with the subject."""
        if not (self._sorter and (sorting := self._sortings.get(excerpt.source))):
            return None
        names_them = any(span.start < excerpt.end and excerpt.start < span.end for span in sorting.naming)
        return sorting.identity_of(excerpt.start, excerpt.end) if names_them or not self._sorter.others else None
