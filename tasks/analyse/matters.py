"""Groups the stated passages by the matter that they are about, so that they can be set against each other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from shoeleather.records import Quote
from shoeleather.rules.allegations.accusations import read_accusations
from shoeleather.rules.allegations.cases import Case, CaseMention, find_allegations
from shoeleather.rules.quotes import LEAD_UP, QuoteInContext, is_named
from shoeleather.store.index import Index
from shoeleather.text.names import find_names
from shoeleather.text.parties import is_party
from shoeleather.text.terms import has_legal_form, name_terms, terms
from tasks.answer.library import Library
from tasks.evidence import Evidence, Excerpt, Key
from tasks.plan.questions import Inquiry, Plan

SURE = 3.0  # log-odds
_WHO = {
    "investigated": "Who was arrested or investigated?",
    "alleged": "Who was accused or sued?",
    "charged": "Who was charged?",
    "settled": "Who agreed to pay?",
    "penalised": "Who was fined?",
    "convicted": "Who was convicted or sentenced?",
    "dismissed": "Who was cleared?",
}


@dataclass
class Matter:
    """All that is stated about one subject, or for one question that has none."""

    subjects: list[str]
    via: str | None = None
    excerpts: list[Excerpt] = field(default_factory=list)
    questions: dict[Key, list[Inquiry]] = field(default_factory=lambda: defaultdict(list))

    def is_named_in(self, text: str) -> bool:
        return any(is_named(subject, text) for subject in self.subjects)


def matters(questions: Iterable[Inquiry], evidence: Mapping[str, Evidence]) -> list[Matter]:
    """What only a name links may be about someone else, so each such name is a matter of its own."""
    found: dict[tuple[str, str | None], Matter] = {}
    # The rows of a list are about different things, and a cell's sources have been compared already.
    for question in (question for question in questions if question.kind not in ("part", "row")):
        for excerpt in evidence[question.id].answering:
            new = Matter(subjects_of(question, excerpt), excerpt.via)
            matter = found.setdefault((question.subject or question.id, excerpt.via), new)
            if excerpt.key not in matter.questions:
                matter.excerpts.append(excerpt)
            matter.questions[excerpt.key].append(question)
    return list(found.values())


def subjects_of(question: Inquiry, excerpt: Excerpt) -> list[str]:
    if excerpt.via:
        return [excerpt.via]
    return [question.subject] if question.subject else find_names(question.text) * (question.kind == "question")


def cases_in(matter: Matter, said: Sequence[QuoteInContext], library: Library | None = None) -> list[Case]:
    """The subject's first. A nameless bystander's conviction is no part of the story."""

    def is_relevant(case: Case) -> bool:
        texts = [said[step.index].text for step in case.steps]
        is_described = all(found.accused.kind == "unknown" for text in texts for found in read_accusations(text))
        is_near = any(map(matter.is_named_in, texts)) and not matter.is_named_in(case.steps[0].speaker)
        is_bystander = is_described and case.status != "alleged" and not is_near
        return bool(case.accused) or not matter.subjects or not is_bystander

    cases = filter(is_relevant, find_allegations(said, lambda step: bool(library and is_anothers(step, library))))
    return sorted(cases, key=lambda case: (not matter.is_named_in(case.accused), not case.accused))


def is_anothers(step: CaseMention, library: Library) -> bool:
    """Whether the reader is sure that the step is another party's than the one whom the grammar found.

    It is too often wrong to name anyone itself, but it catches the judge or prosecutor whom a stray comma accuses.
    """
    if step.actor.kind != "named":
        return False
    [readings] = library.read(_WHO[step.status], [" ".join(step.text.split())])
    if not readings or readings[0].score < SURE or not any(map(is_party, find_names(f"It is {readings[0].text}"))):
        return False
    own = {term for name in step.actor.names for term in name_terms(name)}
    return not any(reading.score > 0 and own & set(terms(reading.text)) for reading in readings)


def as_said(
    quotes: Iterable[Excerpt | Quote], subjects: Iterable[str], plan: Plan, index: Index
) -> list[QuoteInContext]:
    known = plan.subjects if plan.playbook and plan.playbook.about == "organisation" else []
    organisations = tuple(subject for subject in subjects if subject in known or has_legal_form(subject))
    return [_said(quote, organisations, index) for quote in quotes]


def _said(quote: Excerpt | Quote, organisations: tuple[str, ...], index: Index) -> QuoteInContext:
    source, document = index.sources[quote.source], index.documents[quote.source]
    block = document.block_at(quote.start)
    note = document.scale_notes.get(block.start) if block else None
    lead_up = index.lead_up(quote.source, quote.start, LEAD_UP)
    story = block and block.story
    opens_block = [
        *(sentence.opens_block for sentence in lead_up[1:]),
        not (block and lead_up and lead_up[-1].block is block),
    ]
    return QuoteInContext(
        quote.text,
        quote.source,
        title=(story and story.title) or source.title,
        published=(story and story.date) or (block and block.date) or source.published,
        before="".join(s.text + ("\n\n" if opens else " ") for s, opens in zip(lead_up, opens_block, strict=False)),
        organisations=organisations,
        is_record=bool(block and block.is_record),
        headings=frozenset(sentence.text for sentence in lead_up if sentence.is_heading),
        issuer="" if story or (block and block.speaker) else source.issuer,
        scale=note.scale if note else "",
    )
