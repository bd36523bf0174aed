"""Which sentences of a source are the subject's, and which a namesake's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from shoeleather.records import Source
from shoeleather.records.evidence import Identity, IdentityStatus, Subject
from shoeleather.rules.identity.clues import Written, clues_in, holds_code, is_code, weigh
from shoeleather.rules.identity.naming import Mention, Namer, own_words
from shoeleather.text.blocks import Kind
from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.document import Document
from shoeleather.text.name_matching import find_mentions
from shoeleather.text.sentences import Span

OPENING = 700  # characters
YEARS_AHEAD = 5  # that a document may speak of

_GOES_ON = re.compile(r"[\"“]?(?:He|She|His|Her|It|Its|The (?:company|firm))\b")


@dataclass
class Sorting:
    """Of one source that names the subject."""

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
    def __init__(self, subject: Subject, other_names: Sequence[str] = ()) -> None:
        """A source that names one of `other_names` is not all about a namesake."""
        self.subject, self._namer = subject, Namer(subject)
        self.others = [name for name in other_names if not self._namer.may_be_in(name)]

    def sort(self, source: Source, document: Document) -> Sorting | None:
        text, sentences = document.text, document.sentences
        if not self._namer.may_be_in(text):
            return None
        written, sorting = written_in(source, document), Sorting()
        own: dict[Span, Identity] = {}
        for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
            if not (found := list(self._namer.mentions(sentence))):
                continue
            span = sentence.span
            sorting.naming.append(span)
            extent, identity = span, self._identity(found, written)
            if not identity and following and _GOES_ON.match(more := following.text) and _is_last(found, span, text):
                extent = Span(span.start, following.end)
                identity = self._identity([replace(found[-1], after=own_words(more))], written)
            if identity:
                own[span] = identity
                sorting.conflicts += [extent] * (identity.status == IdentityStatus.NAMESAKE)
        if sorting.naming:
            self._spread(sorting, own, source, document)
        return sorting if sorting.naming else None

    def _identity(self, found: Sequence[Mention], written: Written) -> Identity | None:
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
        is_about = self._namer.may_be_in(source.title) or sorting.naming[0].start < OPENING
        first = document.block_at(sorting.naming[0].start)
        is_one_of_many = first and (first.story or (first.kind == Kind.ROW and not source.connector))
        if is_one_of_many:
            return False
        return is_about and not any(any(find_mentions(name, document.text)) for name in self.others)


def _is_last(found: Sequence[Mention], span: Span, text: str) -> bool:
    """Whether the sentence names nobody after them, whom a pronoun could mean."""
    return span.of(text).replace("\n", " ").endswith(found[-1].after) and bool(found[-1].after)


def written_in(source: Source, document: Document) -> Written:
    text, now, published = document.text, source.retrieved_at.year, source.published or document.card.date
    opening = {date.year for date in find_calendar_dates(text[:OPENING]) if date.year and date.day}
    years = [year for year in map(int, re.findall(r"\b(?:19|20)\d\d\b", text)) if year <= now]
    if published[:4].isdecimal():
        return Written(int(published[:4]), int(published[:4]))
    if years and max(years) in opening:
        return Written(max(years), max(years))
    return Written(max(years, default=1900) - YEARS_AHEAD, now)
