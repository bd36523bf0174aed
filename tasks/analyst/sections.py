"""A model writes the sections, several in a call, and settles their questions. Another scores them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from connectors.models.gate import estimate_tokens
from prompts import steps as investigating
from prompts.asker import numbered
from prompts.signatures import Draft, SectionDraft, Write
from shoeleather.records import QuestionStatus
from shoeleather.records.reports import Scores
from tasks.analyst.drafting import Desk, is_trusted, line_of, points_of, record_of
from tasks.answer.evidence import Key, ShortAnswer
from tasks.critique.review import Mark
from tasks.synthesis.sections import Section
from tasks.synthesis.writing import Line, Writing
from tasks.vetting import one_line, vet_label

MOST_POINTS = 80  # so that the reply fits too
TOKENS_FOR_QUESTIONS = 400
ANSWER_WORDS = 40
WORST, BEST = 1, 5
# In "put the denial first" these are no figures of the critic's own.
_PLACES = "first, second, third"


@dataclass
class Prose:
    """What a writer made of one section."""

    lines: list[Line] = field(default_factory=list)
    status: QuestionStatus | None = None
    answer: ShortAnswer | None = None
    dropped: set[Key] = field(default_factory=set)
    mark: Mark | None = None


@dataclass
class Body:
    prose: dict[str, Prose] = field(default_factory=lambda: defaultdict(Prose))
    """By question."""
    record: Writing = field(default_factory=Writing)


def batches_of(desk: Desk, sections: Sequence[Section]) -> list[list[Section]]:
    """As many as one call can write. A section that is too long alone goes in parts."""
    room = desk.asker.room("write", desk.goal) - TOKENS_FOR_QUESTIONS
    batches: list[list[Section]] = []
    left = 0
    for section in (section for section in sections if section.is_prose):
        points = [point for point in section.points if point.may_be_reworded]
        sizes = [max(estimate_tokens(desk.entry(point).text) + 12, room // MOST_POINTS) for point in points]
        left = left if sum(sizes) <= left else 0
        for at, (point, size) in enumerate(zip(points, sizes, strict=True)):
            if is_full := (left := left - size) < 0:
                batches.append([])
                left = room - size
            if is_full or not at:
                batches[-1].append(section.model_copy(update={"points": [], "is_continued": bool(at)}))
            batches[-1][-1].points.append(point)
    return batches


def joined(bodies: Sequence[Body]) -> dict[str, Prose]:
    """By question. One that went in parts has the status of its first, and the scores of its worst."""
    found: dict[str, Prose] = {}
    for question_id, part in (entry for body in bodies for entry in body.prose.items()):
        if (whole := found.setdefault(question_id, part)) is not part:
            whole.lines += part.lines
            whole.dropped |= part.dropped
            whole.mark = min(filter(None, (whole.mark, part.mark)), key=lambda mark: mark.scores.lowest, default=None)
    return found


def write_body(desk: Desk, sections: Sequence[Section], min_score: float, max_iterations: int) -> Body:
    """A revision passes the same checks as a first draft, and is kept only if it scores no worse."""
    body = _marked(desk, sections, _draft(desk, sections, {}))
    for _ in range(max_iterations):
        low = {q: prose.mark for q, prose in body.prose.items() if prose.mark and prose.mark.scores.lowest < min_score}
        if not (weak := [section for section in sections if section.question.id in low]):
            break
        again = _marked(desk, weak, _draft(desk, sections, {q: _criticism(mark, min_score) for q, mark in low.items()}))
        body.record.add(again.record)
        is_unchanged = all(again.prose[q].lines == body.prose[q].lines for q in low)
        for question_id, earlier in low.items():
            if (mark := again.prose[question_id].mark) and mark.scores.lowest >= earlier.scores.lowest:
                body.prose[question_id], earlier = again.prose[question_id], mark
            earlier.revisions = low[question_id].revisions + 1
        if is_unchanged:  # and the same criticism would bring the same reply
            break
    return body


def _draft(desk: Desk, sections: Sequence[Section], criticisms: Mapping[str, str]) -> Body:
    """With criticisms, only those sections are written, from the findings of all."""
    places = {at: s for at, s in enumerate(sections, 1) if not criticisms or s.question.id in criticisms}
    owners: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(sections, 1):
        for point in own.points:
            owners[point.findings[0].id].append(number)
    points = {point.findings[0].id: point for section in sections for point in section.points}
    entries = [desk.entry(point, f"for question {', '.join(map(str, owners[id_]))}") for id_, point in points.items()]
    entries = entries[: len(desk.asker.fitting("write", [entry.text for entry in entries], desk.goal))]
    questions = [
        _asked(s, criticisms.get(s.question.id, "")) if at in places else "Written already: write nothing for it."
        for at, s in enumerate(sections, 1)
    ]

    def asked(draft: Draft) -> str:
        assert isinstance(draft, SectionDraft)
        return places[draft.question].question.text if draft.is_short_answer and draft.question in places else ""

    written = desk.write("write", Write, entries, asked, questions=numbered(questions))
    body, trusted = Body(record=record_of(written.attempts)), is_trusted(written)
    for attempt in written.latest:
        assert isinstance(attempt.draft, SectionDraft)
        if (section := places.get(attempt.draft.question)) and (line := line_of(attempt, entries, trusted)):
            prose = body.prose[section.question.id]
            if not attempt.draft.is_short_answer:
                prose.lines.append(line)
            elif _is_to_settle(section) and not line.is_assessment and len(line.text.split()) <= ANSWER_WORDS:
                prose.answer = ShortAnswer(text=line.text, keys=[point.findings[0].key for point in line.points])
    for point in points_of([n for n in written.reply.drop if 1 <= n <= len(entries)], entries) if trusted else []:
        for at in places.keys() & owners[point.findings[0].id]:
            body.prose[places[at].question.id].dropped |= {finding.key for finding in point.findings}
    for one in written.reply.questions if trusted else []:
        if (section := places.get(one.question)) and _is_to_settle(section):
            # It may always say less than the ranking did. To say `answered`, its answer must have passed the checks.
            prose = body.prose[section.question.id]
            prose.status = QuestionStatus(one.status) if prose.answer or one.status != "answered" else None
    return body


def _asked(section: Section, criticism: str) -> str:
    return one_line(f"{section.question.text} {'(to settle)' if _is_to_settle(section) else ''} {criticism}")


def _is_to_settle(section: Section) -> bool:
    """A standard question or a story has no one answer."""
    question = section.question
    return question.kind == "question" and not (question.topic or question.is_story or section.is_continued)


def _marked(desk: Desk, sections: Sequence[Section], body: Body) -> Body:
    written = [section for section in sections if body.prose[section.question.id].lines]
    shown = [_shown(desk, section.question.text, body.prose[section.question.id]) for section in written]
    for at, review in investigating.criticise(desk.asker, shown).items():
        scores = Scores(**{name: min(max(getattr(review, name), WORST), BEST) for name in Scores.model_fields})
        advice = vet_label("advice", review.advice, [desk.goal, shown[at], _PLACES], body.record.rejected) or ""
        question = written[at].question
        body.prose[question.id].mark = Mark(question=question.text, scores=scores, advice=advice, revisions=0)
    return body


def _shown(desk: Desk, question: str, prose: Prose) -> str:
    parts = [
        question,
        f"(Answer, checked apart: {prose.answer.text})" if prose.answer else "",
    ]
    for line in prose.lines:
        parts += [f"Statement: {line.text} Its quotes:", *(desk.entry(point).text for point in line.points)]
    return " ".join(filter(None, parts))


def _criticism(mark: Mark, min_score: float) -> str:
    low = [name for name, score in mark.scores if score < min_score]
    return f"(Criticism: weak in {', '.join(low)}. {mark.advice})"
