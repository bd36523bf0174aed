"""A model writes the sections, several in a call, and settles their questions. Another model scores them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from connectors.models.gate import estimate_tokens
from prompts import steps
from prompts.asker import numbered
from prompts.signatures import Draft, SectionDraft, Write
from shoeleather.records import QuestionStatus
from shoeleather.records.reports import Scores
from tasks.analyse.critique import Mark
from tasks.answer.analyst import without
from tasks.evidence import Evidence, Key, ShortAnswer
from tasks.vetting import one_line, vet_label
from tasks.write.lines import Line, Writing
from tasks.write.prose import Writer, is_trusted, line_of, points_of, record_of
from tasks.write.sections import QuestionSection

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


def batches_of(writer: Writer, sections: Sequence[QuestionSection]) -> list[list[QuestionSection]]:
    """As many as one call can write. A section that is too long alone goes in parts."""
    room = writer.asker.room("write", writer.goal) - TOKENS_FOR_QUESTIONS
    batches: list[list[QuestionSection]] = []
    left = 0
    for section in (section for section in sections if section.is_prose):
        points = [point for point in section.points if point.may_be_reworded]
        sizes = [max(estimate_tokens(writer.entry(point).text) + 12, room // MOST_POINTS) for point in points]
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


def write_body(writer: Writer, sections: Sequence[QuestionSection], min_score: float, max_iterations: int) -> Body:
    """A revision passes the same checks as a first draft, and is kept only if it scores no worse."""
    body = _marked(writer, sections, _draft(writer, sections, {}))
    for _ in range(max_iterations):
        low = {q: prose.mark for q, prose in body.prose.items() if prose.mark and prose.mark.scores.lowest < min_score}
        if not (weak := [section for section in sections if section.question.id in low]):
            break
        again = _marked(
            writer, weak, _draft(writer, sections, {q: _criticism(mark, min_score) for q, mark in low.items()})
        )
        body.record.add(again.record)
        is_unchanged = all(again.prose[q].lines == body.prose[q].lines for q in low)
        for question_id, earlier in low.items():
            if (mark := again.prose[question_id].mark) and mark.scores.lowest >= earlier.scores.lowest:
                body.prose[question_id], earlier = again.prose[question_id], mark
            earlier.revisions = low[question_id].revisions + 1
        if is_unchanged:  # and the same criticism would bring the same reply
            break
    return body


def _draft(writer: Writer, sections: Sequence[QuestionSection], criticisms: Mapping[str, str]) -> Body:
    """With criticisms, only those sections are written, from the findings of all."""
    places = {at: s for at, s in enumerate(sections, 1) if not criticisms or s.question.id in criticisms}
    owners: dict[str, list[int]] = defaultdict(list)
    for number, own in enumerate(sections, 1):
        for point in own.points:
            owners[point.findings[0].id].append(number)
    points = {point.findings[0].id: point for section in sections for point in section.points}
    entries = [writer.entry(point, f"for question {', '.join(map(str, owners[id_]))}") for id_, point in points.items()]
    entries = entries[: len(writer.asker.fitting("write", [entry.text for entry in entries], writer.goal))]
    questions = [
        _asked(s, criticisms.get(s.question.id, "")) if at in places else "Written already: write nothing for it."
        for at, s in enumerate(sections, 1)
    ]

    def asked(draft: Draft) -> str:
        assert isinstance(draft, SectionDraft)
        return places[draft.question].question.text if draft.is_short_answer and draft.question in places else ""

    written = writer.write("write", Write, entries, asked, questions=numbered(questions))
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


def _asked(section: QuestionSection, criticism: str) -> str:
    return one_line(f"{section.question.text} {'(to settle)' if _is_to_settle(section) else ''} {criticism}")


def _is_to_settle(section: QuestionSection) -> bool:
    """A standard question or a story has no one answer."""
    question = section.question
    return question.kind == "question" and not (question.topic or question.is_story or section.is_continued)


def _marked(writer: Writer, sections: Sequence[QuestionSection], body: Body) -> Body:
    written = [section for section in sections if body.prose[section.question.id].lines]
    shown = [_shown(writer, section.question.text, body.prose[section.question.id]) for section in written]
    for at, review in steps.criticise(writer.asker, shown).items():
        scores = Scores(**{name: min(max(getattr(review, name), WORST), BEST) for name in Scores.model_fields})
        advice = vet_label("advice", review.advice, [writer.goal, shown[at], _PLACES], body.record.rejected) or ""
        question = written[at].question
        body.prose[question.id].mark = Mark(question=question.text, scores=scores, advice=advice, revisions=0)
    return body


def _shown(writer: Writer, question: str, prose: Prose) -> str:
    parts = [
        question,
        f"(Answer, checked apart: {prose.answer.text})" if prose.answer else "",
    ]
    for line in prose.lines:
        parts += [f"Statement: {line.text} Its quotes:", *(writer.entry(point).text for point in line.points)]
    return " ".join(filter(None, parts))


def _criticism(mark: Mark, min_score: float) -> str:
    low = [name for name, score in mark.scores if score < min_score]
    return f"(Criticism: weak in {', '.join(low)}. {mark.advice})"


def settle(
    evidence: Mapping[str, Evidence],
    sections: Mapping[str, QuestionSection],
    prose: Mapping[str, Prose],
    companions: Mapping[str, Sequence[str]],
    against: Collection[Key] = (),
) -> dict[str, Evidence]:
    """It cannot drop what its own sentences cite, a key fact, or the reply or outcome of anything that it keeps.

    Nor can it drop what was found `against` a conclusion.
    """
    excerpts = {excerpt.key: excerpt for found in evidence.values() for excerpt in found.answering}
    findings = {finding.id: finding for section in sections.values() for finding in section.findings}
    lines = (line for one in prose.values() for line in one.lines)
    needed = {finding.key for line in lines for point in line.points for finding in point.findings}
    needed |= {key for one in prose.values() if one.answer for key in one.answer.keys}
    needed |= {key for key, excerpt in excerpts.items() if excerpt.fact or excerpt.rebuts}
    dropped = {key for one in prose.values() for key in one.dropped} - needed - set(against)
    kept = [id_ for id_, finding in findings.items() if finding.key in excerpts and finding.key not in dropped]
    dropped -= {findings[other].key for id_ in kept for other in companions.get(id_, [])}

    settled = dict(evidence)
    for question_id, one in prose.items():
        found = without(evidence[question_id], dropped)
        if one.status == QuestionStatus.UNANSWERED and not one.lines:
            found = without(found, {excerpt.key for excerpt in found.answering})
        elif one.status:
            found.status = QuestionStatus.PARTIAL if one.status == QuestionStatus.UNANSWERED else one.status
            if one.answer and not (found.answer and found.answer.working):
                lacking = [key for key in one.answer.keys if key not in {e.key for e in found.answering}]
                found.excerpts = [excerpts[key] for key in lacking] + [
                    e for e in found.excerpts if e.key not in lacking
                ]
                found.answer, found.missing = one.answer, ""
        settled[question_id] = found
    return settled
