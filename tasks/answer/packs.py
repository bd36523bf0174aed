"""Which passages a model reads, and how they are laid out for it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, zip_longest

from connectors.models.gate import estimate_tokens
from shoeleather.store.index import Passage
from shoeleather.text.structure.paperwork import is_page_stamp
from shoeleather.text.terms import terms
from tasks.answer.library import Library
from tasks.answer.scope import Scope
from tasks.answer.topics import asks_of, bearing_passages
from tasks.evidence import Evidence, Excerpt
from tasks.plan.questions import Inquiry, Plan
from tasks.vetting import describe_card, is_instruction, one_line, safe_line

HITS = 16  # for each search
TOKENS_FOR_LAYOUT = 30  # for each passage: its numbers and labels
READ_WHOLE = 100_000  # characters, up to which even what seems beside the point is read
SHORTEST_REPEAT = 320  # characters


@dataclass
class Pack:
    """What one call reads."""

    text: str = ""
    sentences: list[tuple[Passage, int]] = field(default_factory=list)
    """Numbered from 1: each one's passage, and its place there."""


def likeliest(
    library: Library, plan: Plan, questions: Sequence[Inquiry], evidence: Mapping[str, Evidence]
) -> Iterator[Passage]:
    """Yields what the ranking stated, then each question's best in turn, then the rest that is near the subject."""
    excerpts = [excerpt for question in questions for excerpt in evidence[question.id].excerpts]
    yield from _holding(library, (excerpt for excerpt in excerpts if excerpt.answers))
    is_person = bool(plan.playbook and plan.playbook.about == "person")
    scopes = [Scope(library, name, is_person) for name in plan.subjects if plan.playbook and plan.playbook.about]
    near = {p: None for scope in scopes for source in scope.sources for p in bearing_passages(library, scope, source)}
    searches = [words for question in questions for words in _searches(question)]
    found = found_by(library, searches, near if scopes else None)
    yield from chain(_holding(library, excerpts), found)
    yield from sorted(near, key=lambda passage: len(passage.document.text))
    if sum(len(library.index.documents[source].text) for source in library.sources) <= READ_WHOLE:
        yield from (passage for source in library.sources for passage in library.index.passages_of(source))


def found_by(library: Library, searches: Sequence[str], among: Collection[Passage] | None = None) -> list[Passage]:
    """Each search's best hit, then each one's second. Where years of a report repeat themselves, the latest leads."""
    sources = list(dict.fromkeys(passage.source for passage in among or ()))
    hits = []
    for words in searches:
        found = [p for p in library.search(terms(words), 3 * HITS, among=sources) if among is None or p in among]
        periods = sorted({passage.document.card.period for passage in found}, reverse=True)
        behind = {p: at + 3 * periods.index(p.document.card.period) for at, p in enumerate(found)}
        hits.append(sorted(found, key=behind.__getitem__)[:HITS])
    return [passage for row in zip_longest(*hits) for passage in row if passage]


def within(passages: Iterable[Passage], tokens: float, is_read: Collection[tuple[str, int]]) -> list[Passage]:
    """Returns the first that are new and that fit, with one of those that differ only in their figures."""
    chosen: dict[str, Passage] = {}
    for passage in (passage for passage in passages if (passage.source, passage.start) not in is_read):
        is_prose = len(passage.text) > SHORTEST_REPEAT and not passage.sentences[0].is_record
        wording = re.sub(r"[\W\d]", "", passage.text) if is_prose else f"{passage.source} {passage.start}"
        if wording not in chosen and any(sentence.is_statement for sentence in passage.sentences):
            if (tokens := tokens - _tokens(passage)) < 0:
                break
            chosen[wording] = passage
    return list(chosen.values())


def packs_of(passages: Sequence[Passage], room: int, stated: Sequence[Excerpt]) -> list[Pack]:
    """A document's passages go together, in its own order."""
    order = {source: at for at, source in enumerate(dict.fromkeys(passage.source for passage in passages))}
    groups: list[list[Passage]] = []
    left = 0
    for passage in sorted(passages, key=lambda passage: (order[passage.source], passage.position)):
        heading = estimate_tokens(describe_card(passage.document.card))
        is_new_document = not groups or groups[-1][-1].source != passage.source
        if (left := left - _tokens(passage) - heading * is_new_document) < 0:
            groups.append([])
            left = room - _tokens(passage) - heading
        groups[-1].append(passage)
    return [_laid_out(group, stated) for group in groups]


def _laid_out(passages: Sequence[Passage], stated: Sequence[Excerpt]) -> Pack:
    pack, lines, heading = Pack(), [], ""
    for passage in passages:
        own = [excerpt for excerpt in stated if excerpt.source == passage.source]
        lines += [f"({labels})"] if (labels := safe_line(passage.labels)) else []
        for block, places in groupby(enumerate(passage.sentences), lambda entry: entry[1].block):
            if heading != (heading := describe_card(passage.document.card, block)):
                lines.insert(len(lines) - bool(labels and lines and lines[-1] == f"({labels})"), f"\n# {heading}")
            shown = []
            for at, sentence in [] if is_instruction(block.text) else places:
                if is_page_stamp(sentence.text):  # a watch would pay for a new reading at every tick of a clock
                    continue
                if not sentence.is_statement:
                    shown.append(one_line(sentence.text))
                    continue
                pack.sentences.append((passage, at))
                is_stated = any(excerpt.start <= sentence.start < excerpt.end for excerpt in own)
                shown.append(f"[{len(pack.sentences)}{'*' if is_stated else ''}] {one_line(sentence.text)}")
            lines += [" ".join(shown)] if shown else []
    pack.text = "\n".join(lines).strip()
    return pack


def _searches(question: Inquiry) -> list[str]:
    if not question.topic:
        return [question.text, *question.queries]
    facts = [text.replace("{subject}", "") for text in question.topic.facts.values()]
    return facts + [" ".join([*ask.questions, *ask.cues]) for ask in asks_of(question.topic)]


def _holding(library: Library, excerpts: Iterable[Excerpt]) -> Iterator[Passage]:
    for excerpt in sorted(excerpts, key=lambda excerpt: -excerpt.score):
        passages = library.index.passages_of(excerpt.source)
        yield from (p for p in passages if p.start <= excerpt.start < p.sentences[-1].end)


def _tokens(passage: Passage) -> int:
    return estimate_tokens(passage.labels + passage.text) + TOKENS_FOR_LAYOUT
