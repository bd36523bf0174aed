"""Who each source is about. A namesake's sentences never enter the index, so no later step can state them."""

from collections.abc import Sequence

from shoeleather.brief import Brief
from shoeleather.records import Origin, Source
from shoeleather.records.evidence import Identity, Subject
from shoeleather.rules.identity.namesakes import (
    Identifiers,
    Learned,
    Sorter,
    Sorting,
    learn_subject,
    stated_identifiers,
)
from shoeleather.store.index import Index
from shoeleather.text.document import Document
from shoeleather.text.name_matching import has_name
from shoeleather.text.names import find_names
from shoeleather.text.parties import is_party
from shoeleather.text.sentences import Span
from tasks.evidence import Excerpt

SHOWN_OF_A_SOURCE = 3


class Identities:
    def __init__(self, brief: Brief) -> None:
        self._given = Subject(name=brief.subject, identifiers=brief.identifiers) if brief.subject else None
        self._typed = self._given
        texts = (brief.goal, *brief.questions)
        self._names = [name for text in texts for name in find_names(f"On {text}") if is_party(name)]
        self._stated: dict[str, Identifiers] = {}
        self._learned: Learned | None = None
        self._start(self._given)

    def _start(self, subject: Subject | None) -> None:
        self.subject = subject
        self._sorter = Sorter(subject, self._names) if subject else None
        self._sortings: dict[str, Sorting] = {}
        self.namesakes: list[Excerpt] = []

    def sort(self, source: Source, document: Document) -> list[Span]:
        """Returns the sentences that are a namesake's."""
        if not (sorting := self._sorter and self._sorter.sort(source, document)):
            return []
        if self._learned and source.sha256 not in self._learned.namesakes:
            sorting.doubt_namesakes()
        self._sortings[source.sha256] = sorting
        for span in sorting.conflicts[:SHOWN_OF_A_SOURCE]:
            block, text = document.block_at(span.start), span.of(document.text)
            is_record = bool(block and block.is_record)
            self.namesakes.append(
                Excerpt(source=source.sha256, start=span.start, end=span.end, text=text, score=0, is_record=is_record)
            )
        return sorting.hidden

    def hidden_by_the_brief(self, source: Source, document: Document) -> list[Span]:
        """The sentences that what the user typed shows to be a namesake's, whatever has been learned since."""
        sorting = self._given and Sorter(self._given, self._names).sort(source, document)
        return sorting.hidden if sorting else []

    def learn(self, index: Index, subjects: Sequence[str]) -> bool:
        """Where the user gave no identifiers, the sources give them. Returns whether they must be sorted again."""
        names = [self._given.name] if self._given else subjects
        if len(names) != 1 or (self._given and self._given.identifiers):
            return False
        self._note_stated(index, names[0])
        beside = [name for name in self._names if not (has_name(name, names[0]) or has_name(names[0], name))]
        learned = learn_subject(index, names[0], self._stated, beside)
        if learned == self._learned:
            return False
        self._learned = learned
        self._start(learned.subject if learned else self._given)
        return True

    def resolve(self, registered: Subject) -> bool:
        """Adds a register's identifiers to the user's, in place of any that it gave before.

        Returns whether the sources must be sorted again.
        """
        subject = self._typed
        if subject and subject.name != registered.name:
            return False
        if registered.identifiers:
            typed = subject.identifiers if subject else {}
            subject = Subject(name=registered.name, identifiers=registered.identifiers | typed)
        if subject == self._given:
            return False
        self._given, self._learned = subject, None
        self._start(subject)
        return True

    def numbers_in_files(self, index: Index, name: str) -> set[str]:
        """Returns the company numbers that the user's own files give for the subject."""
        if self._given and self._given.name != name:
            return set()
        self._note_stated(index, name)
        own = (self._stated[key] for key, source in index.sources.items() if source.origin == Origin.LOCAL)
        return {stated["registration"] for stated in own if "registration" in stated}

    def _note_stated(self, index: Index, name: str) -> None:
        for sha256 in index.sources.keys() - self._stated.keys():
            self._stated[sha256] = stated_identifiers(name, index.sources[sha256], index.documents[sha256])

    def without_namesakes(self, index: Index) -> Index:
        """A new index of the same sources."""
        sorted_index = Index()
        for sha256, source in index.sources.items():
            document = index.documents[sha256]
            sorted_index.add(source, document, hidden=self.sort(source, document))
        return sorted_index

    def of(self, excerpt: Excerpt) -> Identity | None:
        """None if it has nothing to do with the subject."""
        if not (self._sorter and (sorting := self._sortings.get(excerpt.source))):
            return None
        names_them = any(span.start < excerpt.end and excerpt.start < span.end for span in sorting.naming)
        return sorting.identity_of(excerpt.start, excerpt.end) if names_them or not self._sorter.others else None
