"""Sorts a source's sentences into the subject's and a namesake's, by identifiers that are typed or learned."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Protocol

from shoeleather.records import Origin, Source
from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.rules.identity.clues import (
    MentionFinder,
    SubjectMention,
    Written,
    agree,
    clues_in,
    holds_code,
    identifiers_in,
    is_code,
    may_identify,
    own_words,
    weigh,
)
from shoeleather.text.blocks import Kind
from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.document import Document
from shoeleather.text.name_matching import find_mentions, has_name
from shoeleather.text.parties import party_names_in
from shoeleather.text.sentences import Sentence, Span
from shoeleather.text.terms import name_terms, without_legal_form

_OPENING = 700  # characters
_YEARS_AHEAD = 5  # that a document may speak of

_GOES_ON = re.compile(r"[\"“]?(?:He|She|His|Her|It|Its|The (?:company|firm))\b")

_MAJORITY = 2  # the sources about the subject must number more than so many times those about all its namesakes
_SENTENCES_FOR_TIES = 200  # of a source, in which the other parties that it names are looked for

Identifiers = dict[str, str]


@dataclass
class Sorting:
    """Whose each sentence is, in one source that names the subject."""

    identities: dict[Span, Identity] = field(default_factory=dict)
    naming: list[Span] = field(default_factory=list)
    conflicts: list[Span] = field(default_factory=list)
    """The words that show a namesake to be one."""

    @property
    def hidden(self) -> list[Span]:
        return [span for span, identity in self.identities.items() if identity.status == IdentityStatus.NAMESAKE]

    def doubt_namesakes(self) -> None:
        """Keeps their sentences in, for a source that has other ties to the subject."""
        for span in self.hidden:
            self.identities[span] = Identity(reason=self.identities[span].reason)
        self.conflicts.clear()

    def identity_of(self, start: int, end: int) -> Identity:
        """That of the least certain sentence."""
        own = [identity for span, identity in self.identities.items() if span.start < end and start < span.end]
        order = [IdentityStatus.NAMESAKE.value, IdentityStatus.UNCONFIRMED.value, IdentityStatus.MATCH.value]
        return min(own, key=lambda identity: order.index(identity.status), default=Identity())


class Sorter:
    """Sorts the sentences of sources into the subject's, a namesake's and those that may be either's."""

    def __init__(self, subject: Subject, other_names: Sequence[str] = ()) -> None:
        """A source that names one of `other_names` is not all about a namesake."""
        self.subject, self._finder = subject, MentionFinder(subject)
        self.others = [name for name in other_names if not self._finder.may_be_in(name)]

    def sort(self, source: Source, document: Document) -> Sorting | None:
        text, sentences = document.text, document.sentences
        if not self._finder.may_be_in(text):
            return None
        written, sorting = _written_in(source, document), Sorting()
        own: dict[Span, Identity] = {}
        for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
            if not (found := list(self._finder.mentions(sentence))):
                continue
            span = sentence.span
            sorting.naming.append(span)
            extent, identity = span, self._identity(found, written)
            if not identity and following and _GOES_ON.match(more := following.text) and _is_last(found, span, text):
                extent = Span(span.start, following.end)
                identity = self._identity([replace(found[-1], after=own_words(more))], written)
            if identity:
                own[span] = identity
                if identity.status == IdentityStatus.NAMESAKE:
                    sorting.conflicts.append(extent)
        if sorting.naming:
            self._spread(sorting, own, source, document)
        return sorting if sorting.naming else None

    def _identity(self, found: Sequence[SubjectMention], written: Written) -> Identity | None:
        return weigh([clue for mention in found for clue in clues_in(mention, self.subject.identifiers, written)])

    def _spread(self, sorting: Sorting, own: dict[Span, Identity], source: Source, document: Document) -> None:
        """A source that tells of one such person is taken to mean them throughout. Each row of a table stands alone."""
        known = [identity for identity in own.values() if identity.status != IdentityStatus.UNCONFIRMED]
        codes = [(k, v) for k, v in self.subject.identifiers.items() if is_code(k, v) and holds_code(document.text, v)]
        known += [Identity(status=IdentityStatus.MATCH, reason=f"it gives the {key} {value}") for key, value in codes]
        sole = known[0] if len({identity.status for identity in known}) == 1 else None
        is_throughout = sole and (sole.status == IdentityStatus.MATCH or self._is_all_theirs(sorting, source, document))
        naming, latest, is_near = set(sorting.naming), sole, False
        for sentence in document.sentences:
            span, is_row = sentence.span, sentence.block.kind == Kind.ROW and not source.connector
            is_near = span in naming or (is_near and (not sentence.opens_block or bool(_GOES_ON.match(sentence.text))))
            latest = own.get(span, latest)
            inherited = latest if (is_throughout or is_near) and not (is_row and span in naming) else None
            sorting.identities[span] = own.get(span) or inherited or Identity()

    def _is_all_theirs(self, sorting: Sorting, source: Source, document: Document) -> bool:
        is_about = self._finder.may_be_in(source.title) or sorting.naming[0].start < _OPENING
        first = document.block_at(sorting.naming[0].start)
        is_one_of_many = first and (first.story or (first.kind == Kind.ROW and not source.connector))
        if is_one_of_many:
            return False
        return is_about and not any(any(find_mentions(name, document.text)) for name in self.others)


class ReadSources(Protocol):
    """The sources of a job and their documents, by hash, as its index holds them."""

    sources: dict[str, Source]
    documents: dict[str, Document]


@dataclass(frozen=True)
class Learned:
    subject: Subject
    namesakes: list[str]
    """The sources that give other identifiers, and have no party in common with the subject's."""


def identify(
    index: ReadSources, name: str, own_sources: Collection[str], registered: Identifiers | None = None
) -> Callable[[str, Sentence], Identity]:
    """Returns a function that says whether a source's sentence is about the party whom `own_sources` call `name`.

    What a register gives for the party outranks what those sources do.
    """
    stated = (stated_identifiers(name, index.sources[sha], index.documents[sha]) for sha in sorted(own_sources))
    sorter = Sorter(Subject(name=name, identifiers=_agreed(stated) | (registered or {})))

    @cache
    def sorting_of(source: str) -> Sorting | None:
        return sorter.sort(index.sources[source], index.documents[source])

    def identity_of(source: str, sentence: Sentence) -> Identity:
        if source in own_sources:
            return Identity(status=IdentityStatus.MATCH, reason="its source is about the subject")
        sorting = sorting_of(source)
        return sorting.identities.get(sentence.span, Identity()) if sorting else Identity()

    return identity_of


def learn_subject(
    index: ReadSources, name: str, stated: Mapping[str, Identifiers], beside: Sequence[str]
) -> Learned | None:
    """Tells the subject from its namesakes. None if the sources show no namesake, or not which of two is meant.

    `stated` is what each source gives for the name, and `beside` holds the other parties that the user named.
    """
    groups = _grouped({source: identifiers for source, identifiers in stated.items() if identifiers})
    if len(groups) < 2:
        return None
    ties = [_parties_in((index.documents[source] for source in group), name) for group in groups]
    if (meant := _group_meant(index, name, groups, ties, beside)) is None:
        return None
    others = [source for at, group in enumerate(groups) if at != meant for source in group]
    # A slip in an age must not hide a story that names the subject's own company.
    namesakes = [source for source in others if not _names_any(index.documents[source], [*ties[meant], *beside])]
    identifiers = _agreed(stated[source] for source in groups[meant])
    return Learned(Subject(name=name, identifiers=identifiers), namesakes) if namesakes else None


def stated_identifiers(name: str, source: Source, document: Document) -> Identifiers:
    """Returns what one source gives for the name. Where it gives two values, it gives none."""
    finder, last = MentionFinder(Subject(name=name)), name_terms(name)[-1:]
    sentences = [one for one in document.sentences if may_identify(one.text) and set(last) <= set(one.terms)]
    if not sentences:
        return {}
    written = _written_in(source, document)
    mentions = (mention for sentence in sentences for mention in finder.mentions(sentence) if not mention.other_name)
    stated = _agreed(identifiers_in(mention, written, document.text) for mention in mentions)
    # A surname alone is anybody's, unless the source gives the whole name.
    return stated if stated and any(find_mentions(name, document.text)) else {}


def _is_last(found: Sequence[SubjectMention], span: Span, text: str) -> bool:
    """Says whether the sentence names nobody after them, whom a pronoun could mean."""
    return span.of(text).replace("\n", " ").endswith(found[-1].after) and bool(found[-1].after)


def _written_in(source: Source, document: Document) -> Written:
    text, now, published = document.text, source.retrieved_at.year, source.published or document.card.date
    opening = {date.year for date in find_calendar_dates(text[:_OPENING]) if date.year and date.day}
    years = [year for year in map(int, re.findall(r"\b(?:19|20)\d\d\b", text)) if year <= now]
    if published[:4].isdecimal():
        return Written(int(published[:4]), int(published[:4]))
    if years and max(years) in opening:
        return Written(max(years), max(years))
    return Written(max(years, default=1900) - _YEARS_AHEAD, now)


def _agreed(stated: Iterable[Identifiers]) -> Identifiers:
    """The most exact value under each key on which all agree."""
    values: dict[str, list[str]] = {}
    for identifiers in stated:
        for key, value in identifiers.items():
            values.setdefault(key, []).append(value)
    best = {key: min(given, key=_vagueness) for key, given in values.items()}
    return {key: value for key, value in best.items() if all(agree(key, value, other) for other in values[key])}


def _vagueness(value: str) -> tuple[bool, int, str]:
    return value.startswith("about"), -len(value), value


def _grouped(stated: Mapping[str, Identifiers]) -> list[list[str]]:
    """The sources that may be about one party. The order in which they arrived does not matter."""
    groups: list[list[str]] = []
    for source in sorted(stated, key=lambda source: (min(map(_vagueness, stated[source].values())), source)):
        for group in groups:
            first = stated[group[0]]
            if all(agree(key, value, first.get(key, value)) for key, value in stated[source].items()):
                group.append(source)
                break
        else:
            groups.append([source])
    return groups


def _group_meant(
    index: ReadSources, name: str, groups: Sequence[list[str]], ties: Sequence[list[str]], beside: Sequence[str]
) -> int | None:
    """The one beside a party that the user named, or else the one that most of the user's own files are about.

    Web pages have no say, since most of them are about whoever is the best known.
    """
    named = [at for at, group in enumerate(groups) if any(_names_any(index.documents[one], beside) for one in group)]
    if named:
        return named[0] if len(named) == 1 else None
    votes = [0] * len(groups)
    for source, document in index.documents.items():
        if index.sources[source].origin != Origin.LOCAL or not any(find_mentions(name, document.text)):
            continue
        stating = [at for at, group in enumerate(groups) if source in group]
        fitting = stating or [at for at, parties in enumerate(ties) if _names_any(document, parties)]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
    most = max(votes)
    return votes.index(most) if most > _MAJORITY * (sum(votes) - most) else None


def _parties_in(documents: Iterable[Document], name: str) -> list[str]:
    texts = [one.unwrapped for document in documents for one in document.sentences[:_SENTENCES_FOR_TIES]]
    lines = [line for text in texts for line in re.split(r"\n|: ", text)]
    return [party for party in party_names_in(lines, [name]) if not has_name(party, name)]


def _names_any(document: Document, names: Sequence[str]) -> bool:
    text = " ".join(document.text.casefold().split())
    return any(without_legal_form(name).casefold() in text for name in names)
