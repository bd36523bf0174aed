"""What a model made of the passages that it read. It points, and code cuts the quotes."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

from prompts.asker import Asker
from prompts.modules import Read
from prompts.signatures import Pick
from shoeleather.records import QuestionStatus
from shoeleather.settings.playbooks import GRAVEST, RED_FLAG
from shoeleather.store.index import Passage
from shoeleather.text.name_matching import Grade, compare_names, has_name
from shoeleather.text.names import find_names
from shoeleather.text.terms import name_terms
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.packs import Pack
from tasks.evidence import Evidence, Excerpt, Flag, Key
from tasks.plan.questions import Inquiry
from tasks.vetting import one_line

MOST_SEARCHES = 5
SOMEONE_ELSE = "another party"
# On the scale of the ranking's own weights.
LEAST_WEIGHT, WEIGHT_OF_SERIOUSNESS = 5.0, 2.0


@dataclass
class ModelNotes:
    """It outlasts each new ranking, and is laid over it."""

    picks: dict[str, list[Excerpt]] = field(default_factory=lambda: defaultdict(list))
    """By question."""
    dropped: set[Key] = field(default_factory=set)
    searches: list[str] = field(default_factory=list)
    """What it asked to see. They may hold private text, so only the job's own sources are searched."""
    passages: set[tuple[str, int]] = field(default_factory=set)
    sources_at_hand: int = 0
    questions: set[str] = field(default_factory=set)

    def add(self, other: "ModelNotes") -> None:
        for question_id, excerpts in other.picks.items():
            self.picks[question_id] += excerpts
        self.dropped |= other.dropped
        self.searches += other.searches
        self.passages |= other.passages

    def laid_over(self, question: Inquiry, ranked: Evidence, others: Collection[Evidence] = ()) -> Evidence:
        """`others` is all that the ranking found, which knows the namesakes and what only a name links."""
        elsewhere = [excerpt for found in others for excerpt in found.answering]
        namesakes = {e.source for found in others for e in found.namesakes} - {e.source for e in elsewhere}
        links = {excerpt.source: excerpt for excerpt in elsewhere if excerpt.via}
        linked = links.keys() - {excerpt.source for excerpt in elsewhere if not excerpt.via}
        everyone = [pick for picks in self.picks.values() for pick in picks]
        kept = [_with_party(excerpt, everyone) for excerpt in ranked.excerpts]
        # Standard questions share the sentences out between them.
        told = [*ranked.answering, *(elsewhere if question.topic else ())]
        for pick in (pick for pick in self.picks[question.id] if not any(map(pick.overlaps, told))):
            if pick.source in namesakes:
                continue
            link = {"via": links[pick.source].via, "link": links[pick.source].link} if pick.source in linked else {}
            kept.append(pick.model_copy(update=link))
        evidence = ranked.model_copy(update={"excerpts": without_overlaps(kept)})
        if evidence.answering and evidence.status == QuestionStatus.UNANSWERED:
            is_own = question.topic and any(not (e.about or e.via) for e in evidence.answering)
            evidence.status = QuestionStatus.ANSWERED if is_own else QuestionStatus.PARTIAL
        denials = {excerpt.key for excerpt in kept if excerpt.rebuts}
        return without(evidence, self.dropped - denials)


def read(asker: Asker, goal: str, questions: Sequence[Inquiry], pack: Pack, stated: Sequence[Excerpt]) -> ModelNotes:
    notes = Read.of(asker)(goal, [question.text for question in questions], pack.text, len(pack.sentences))
    if not notes:
        return ModelNotes()
    reading = ModelNotes(searches=list(map(one_line, notes.look_for[:MOST_SEARCHES])))
    reading.passages = {(passage.source, passage.start) for passage, _ in pack.sentences}
    for place, pick in enumerate(notes.picks):
        question = questions[pick.question - 1]
        passage, at = pack.sentences[pick.sentence - 1]
        excerpt, sentence = _excerpt(pick, question, passage, at, place), passage.sentences[at]
        if any(map(excerpt.overlaps, chain(stated, *reading.picks.values()))):  # its context is quoted already
            excerpt.start, excerpt.end, excerpt.text = sentence.start, sentence.end, sentence.text
        reading.picks[question.id].append(excerpt)
    shown = [(passage.source, passage.sentences[at].start) for passage, at in pack.sentences]
    for quote in stated:
        own = {
            n
            for n, (source, start) in enumerate(shown, 1)
            if source == quote.source and quote.start <= start < quote.end
        }
        if own and own <= set(notes.drop):  # a routine sentence must not take a grave one with it
            reading.dropped.add(quote.key)
    return reading


def without(evidence: Evidence, dropped: Collection[Key]) -> Evidence:
    """What is dropped is not lost: it becomes a lead, in the report's appendix."""
    excerpts = [e.model_copy(update={"answers": False}) if e.key in dropped else e for e in evidence.excerpts]
    left = evidence.model_copy(update={"excerpts": sorted(excerpts, key=lambda excerpt: not excerpt.answers)})
    if left.answer and any(key in dropped for key in left.answer.keys):
        left.answer, left.status = None, QuestionStatus.PARTIAL
    if evidence.answering and not left.answering:
        left.status = QuestionStatus.UNANSWERED
    return left


def _excerpt(pick: Pick, question: Inquiry, passage: Passage, at: int, place: int) -> Excerpt:
    seriousness = min(pick.seriousness, GRAVEST) if question.topic and pick.seriousness >= RED_FLAG else 0
    weight = LEAST_WEIGHT + WEIGHT_OF_SERIOUSNESS * seriousness - place / 100
    excerpt = cut(passage, at, weight, qualified=bool(seriousness))
    excerpt.answers, excerpt.about = True, _party(pick.about, question.subject, passage)
    excerpt.date = passage.sentences[at].day
    # In a source that never names the subject, it is the name alone that ties a party to it.
    if excerpt.about and question.subject and not _is_named(question.subject, passage):
        excerpt.via = excerpt.about
    if question.topic and seriousness:
        excerpt.flag = Flag(name=question.topic.name, seriousness=seriousness)
    return excerpt


def _party(said: str, subject: str | None, passage: Passage) -> str | None:
    """It is printed, so it must be a name that the document gives."""
    if not (said := one_line(said)):
        card = passage.document.card  # another company's annual report is about that company
        is_anothers = subject and card.issuer and card.period and compare_names(card.issuer, subject) < Grade.SHORT
        return card.issuer if is_anothers and not has_name(passage.text, subject or "") else None
    if subject and compare_names(said, subject) >= Grade.FULL and find_names(f"of {said}") == [said]:
        return None
    opener, *rest = said.split()
    if any(word.islower() for word in rest) and re.search(rf"\b{re.escape(opener.lower())}\b", passage.document.text):
        said = " ".join(rest)  # a description, such as "Former director", whose capital makes no name
    names = (name for name in find_names(f"of {said}") if not subject or compare_names(name, subject) < Grade.SHORT)
    spellings = (spelling for name in names for spelling in (name, name.split()[-1]))  # a judgment says "Mr Lin"
    return next((name for name in spellings if has_name(passage.document.text, name)), SOMEONE_ELSE)


def _with_party(excerpt: Excerpt, picks: Sequence[Excerpt]) -> Excerpt:
    """A model may say whose matter it is. It may not make another's matter the subject's."""
    about = next((pick.about for pick in picks if pick.about and pick.overlaps(excerpt)), None)
    return excerpt.model_copy(update={"about": (excerpt.about if about in (None, SOMEONE_ELSE) else about) or about})


def _is_named(subject: str, passage: Passage) -> bool:
    """Whether its document has the first or the last word of the name, as a short form would."""
    own = name_terms(subject)
    return any(not {*own[:1], *own[-1:]}.isdisjoint(sentence.terms) for sentence in passage.document.sentences)
