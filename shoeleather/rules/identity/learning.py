"""Learning a party's date of birth or company number from the sources, so that nobody has to type it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from shoeleather.records import Origin, Source
from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.rules.identity.clues import agree, identifiers_in, may_identify
from shoeleather.rules.identity.naming import Namer
from shoeleather.rules.identity.sorting import Sorter, Sorting, written_in
from shoeleather.text.document import Document
from shoeleather.text.name_matching import find_mentions, has_name
from shoeleather.text.parties import party_names_in
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import name_terms, without_legal_form

MAJORITY = 2  # the sources about the subject must number more than so many times those about all its namesakes
SENTENCES_FOR_TIES = 200  # of a source, in which the other parties that it names are looked for

Identifiers = dict[str, str]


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
    """What one source gives for the name. Where it gives two values, it gives none."""
    namer, last = Namer(Subject(name=name)), name_terms(name)[-1:]
    sentences = [one for one in document.sentences if may_identify(one.text) and set(last) <= set(one.terms)]
    if not sentences:
        return {}
    written = written_in(source, document)
    mentions = (mention for sentence in sentences for mention in namer.mentions(sentence) if not mention.other_name)
    stated = _agreed(identifiers_in(mention, written, document.text) for mention in mentions)
    # A surname alone is anybody's, unless the source gives the whole name.
    return stated if stated and any(find_mentions(name, document.text)) else {}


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
    return votes.index(most) if most > MAJORITY * (sum(votes) - most) else None


def _parties_in(documents: Iterable[Document], name: str) -> list[str]:
    texts = [one.unwrapped for document in documents for one in document.sentences[:SENTENCES_FOR_TIES]]
    lines = [line for text in texts for line in re.split(r"\n|: ", text)]
    return [party for party in party_names_in(lines, [name]) if not has_name(party, name)]


def _names_any(document: Document, names: Sequence[str]) -> bool:
    text = " ".join(document.text.casefold().split())
    return any(without_legal_form(name).casefold() in text for name in names)
