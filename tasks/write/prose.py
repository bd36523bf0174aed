"""Numbered findings go to a writer, and what it writes comes back checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from prompts.asker import Asker, numbered
from prompts.modules import Attempt, Signature, WriteCheckRepair, Written
from prompts.signatures import Draft, PageDraft
from shoeleather.records import Check
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.text.document import Document
from shoeleather.text.name_matching import has_name
from tasks.checking import Checker
from tasks.vetting import Rejection, describe_card, one_line
from tasks.write.lines import Line, Point, Writing

MOST_CITED = 8
LONGEST_HEADING = 80


@dataclass(frozen=True)
class WriterItem:
    """One numbered item for the writer."""

    points: Sequence[Point]
    text: str
    calculated: Line | None = None


@dataclass(frozen=True)
class Writer:
    """What writing needs, whatever is written."""

    asker: Asker
    checker: Checker
    documents: Mapping[str, Document]
    goal: str
    subject: str = ""

    def entry(self, point: Point, note: str = "") -> WriterItem:
        quote = point.findings[0].quotes[0]
        document = self.documents[quote.source]
        block = document.block_at(quote.start)
        table = block.table if block else None
        notes = [
            describe_card(document.card, block),
            note,
            (point.about or point.via) and f"about {point.about or point.via}",
        ]
        if block and not (block.story or block.speaker or table):  # the place may say that its dollars are millions
            notes += [*(f"under {heading[:LONGEST_HEADING]}" for heading in block.section[-1:]), quote.place]
        notes += [table.caption, "" if table.labels_cells else f"columns: {' | '.join(table.columns)}"] if table else []
        return WriterItem([point], one_line(f"“{point.quote}” ({'; '.join(filter(None, notes))})"))

    def claim(self, text: str, points: Sequence[Point], is_assessment: bool = False, question: str = "") -> Claim:
        """A short answer means nothing without its `question`."""
        quotes = (point.findings[0].quotes[0] for point in points)
        cited = [Cited(quote.text, quote.source, self.documents[quote.source], quote.start) for quote in quotes]
        subject = f"{self.subject}\n{question}".strip()
        return Claim(one_line(f"{question} {text}"), cited, is_assessment, subject, question)

    def write(
        self,
        step: str,
        signature: Signature,
        entries: Sequence[WriterItem],
        asked: Callable[[Draft], str] = lambda draft: "",
        **inputs: str,
    ) -> Written:
        """`asked` gives the question that a draft is the short answer to."""

        def check(drafts: Sequence[Draft]) -> list[list[Check]]:
            faults = [_citing_fault(draft, entries) for draft in drafts]
            sound = (draft for draft, fault in zip(drafts, faults, strict=True) if not fault)
            claims = [
                self.claim(d.text, points_of(d.findings, entries), d.kind == "assessment", asked(d)) for d in sound
            ]
            checked = iter(self.checker.check_all(claims))
            return [[Check(name="citations", passed=False, detail=f)] if f else next(checked) for f in faults]

        module = WriteCheckRepair.of(self.asker, step, signature)
        written: Written = module(check, numbered([entry.text for entry in entries]), goal=self.goal, **inputs)
        return written


def points_of(numbers: Sequence[int], entries: Sequence[WriterItem]) -> list[Point]:
    """Nothing, if any number points at nothing."""
    if not all(1 <= number <= len(entries) for number in numbers):
        return []
    return list({p.findings[0].id: p for number in numbers for p in entries[number - 1].points}.values())


def is_trusted(written: Written) -> bool:
    """Code cannot check a judgement. So one counts only from a writer most of whose facts stood."""
    facts = [attempt for attempt in written.latest if attempt.draft.kind == "fact"]
    return 2 * sum(not attempt.faults for attempt in facts) > len(facts)


def line_of(attempt: Attempt, entries: Sequence[WriterItem], is_trusted: bool) -> Line | None:
    is_assessment = attempt.draft.kind == "assessment"
    if attempt.faults or (is_assessment and not is_trusted):
        return None
    text, points = one_line(attempt.draft.text), points_of(attempt.draft.findings, entries)
    return Line(text=text, points=points, checks=attempt.checks, verbatim=False, is_assessment=is_assessment)


def record_of(attempts: Sequence[Attempt]) -> Writing:
    failed = (attempt for attempt in attempts if attempt.faults)
    return Writing(
        checks=[check for attempt in attempts for check in attempt.checks],
        rejected=[Rejection(kind="statement", text=one_line(a.draft.text), reasons=a.faults) for a in failed],
    )


def _citing_fault(draft: Draft, entries: Sequence[WriterItem]) -> str:
    if not (points := points_of(draft.findings, entries)):
        return "it cites no finding that exists"
    if len(set(draft.findings)) > MOST_CITED:
        return f"it cites more than {MOST_CITED} findings"
    if not all(_may_cite(draft, point) for point in points):
        return "it cites a finding that may be about a namesake"
    return ""


def _may_cite(draft: Draft, point: Point) -> bool:
    """Where only a name links a finding, the writer may propose, by that name, that it is the same party."""
    if not point.may_be_namesake or not isinstance(draft, PageDraft):
        return not point.may_be_namesake
    is_proposal = draft.kind == "assessment" and draft.part == "connection"
    return draft.is_aside or bool(is_proposal and point.via and has_name(draft.text, point.via))
