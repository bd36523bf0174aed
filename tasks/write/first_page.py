"""The first page: the answers, the red flags, the key facts, and the story or the background, in that order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from shoeleather.records import Finding, Lead, Part
from shoeleather.report.views import can_be_ordered
from shoeleather.rules.timeline import event_dates
from shoeleather.settings.playbooks import RED_FLAG
from tasks.analyse.conclusions import MAX_CONCLUSIONS, Conclusion, answers, background, red_flags
from tasks.evidence import Evidence, Excerpt, Key
from tasks.plan.questions import Inquiry, Plan
from tasks.write.lines import Line, quoted
from tasks.write.sections import QuestionSection

WORDS = 680  # quoted: three minutes' reading
WORDS_FOR_FLAGS = 440  # before the key facts have had theirs
MOST_FLAGS = 14
OF_A_KIND = {5: 4, 4: 4, 3: 2, 2: 1}  # the most flags of one kind, by its seriousness
LEAST_WEIGHT, LEAST_FOR_A_MINOR_FLAG = 4.5, 7.0
MOST_LINES = 22  # up to which background is added
NEAR = 2000  # characters


@dataclass
class PageLine:
    question_id: str | None
    line: Line
    lead: Lead


def first_page(
    plan: Plan,
    evidence: Mapping[str, Evidence],
    sections: Mapping[str, QuestionSection],
    companions: Mapping[str, Sequence[str]],
    written: Sequence[tuple[Part, Line]] = (),
) -> list[PageLine]:
    """`written` is a model's page, which takes the place of the red flags, the story and the background."""
    page = _Page(evidence, sections, companions)
    stated = [(question, excerpt) for question in plan.open_questions for excerpt in evidence[question.id].answering]
    answering = list(answers(plan, evidence))
    shown = list(dict.fromkeys(question.id for question, _ in answering))[:MAX_CONCLUSIONS]
    page.add(Part.ANSWER, [(q, e) for q, e in answering if q.id in shown])
    page.add(Part.RED_FLAG, [(q, e) for q, e in stated if e.flag and e.flag.is_listing])
    if written:
        page.add_written(written)
        page.add(Part.KEY_FACT, [(q, e) for q, e in stated if e.fact])
        return page.entries()
    flags = list(_leading(red_flags(plan, evidence)))
    page.add(Part.RED_FLAG, flags, page.words + WORDS_FOR_FLAGS, MOST_FLAGS)
    page.add(Part.KEY_FACT, [(q, e) for q, e in stated if e.fact], WORDS)
    page.add(Part.STORY, [(q, e) for q, e in stated if q.is_story], max(WORDS, page.words + WORDS // 2))
    page.add(Part.RED_FLAG, flags, WORDS, MOST_FLAGS)
    page.add(Part.BACKGROUND, background(plan, evidence), WORDS, max(MOST_LINES - page.lines, 0))
    return page.entries()


def _leading(flags: Iterable[Conclusion]) -> Iterator[Conclusion]:
    kinds: Counter[str] = Counter()
    texts: set[str] = set()
    for question, excerpt in flags:
        assert excerpt.flag
        least = LEAST_WEIGHT if excerpt.flag.seriousness > RED_FLAG else LEAST_FOR_A_MINOR_FLAG
        has_room = kinds[excerpt.flag.name] < OF_A_KIND[excerpt.flag.seriousness]
        if excerpt.score >= least and has_room and (text := " ".join(excerpt.text.split())) not in texts:
            kinds[excerpt.flag.name] += 1
            texts.add(text)
            yield question, excerpt


def with_companions(
    summary: Sequence[tuple[str, Line]],
    sections: Mapping[str, QuestionSection],
    companions: Mapping[str, Sequence[str]],
) -> list[PageLine]:
    """A given summary, and after each line whatever it would mislead without."""
    entry_of = _lines_by_finding(sections)
    given = {finding.id for _, line in summary for finding in _cited(line)}
    entries = []
    for entry in summary:
        wanted = (other for finding in _cited(entry[1]) for other in companions.get(finding.id, []))
        entries += [entry, *(entry_of[finding_id] for finding_id in wanted if finding_id not in given)]
    return list({line.text: PageLine(asked, line, Lead(part=Part.VERDICT)) for asked, line in entries}.values())


class _Page:
    def __init__(
        self,
        evidence: Mapping[str, Evidence],
        sections: Mapping[str, QuestionSection],
        companions: Mapping[str, Sequence[str]],
    ) -> None:
        self._sections, self._companions = sections, companions
        self._lines = _lines_by_finding(sections)
        self._ids = {finding.key: finding.id for section in sections.values() for finding in section.findings}
        self._excerpts = {self._ids[e.key]: e for asked in sections for e in evidence[asked].answering}
        points = (point for section in sections.values() for point in section.points)
        self._points = {finding.id: point for point in points for finding in point.findings}
        self._groups: list[list[PageLine]] = []
        self._quoted: set[Key] = set()
        self._printed: set[Key] = set()
        """Those quoted, less the key facts, of which only the values are shown."""
        self.words = 0

    @property
    def lines(self) -> int:
        return len(self._groups)

    def add(self, part: Part, conclusions: Iterable[Conclusion], up_to: int | None = None, most: int = WORDS) -> None:
        """Each comes with whatever it would mislead without, or not at all."""
        for question, excerpt in conclusions:
            if sum(group[0].lead.part == part for group in self._groups) >= most:
                break
            is_repeat = excerpt.key in self._printed and part not in (Part.ANSWER, Part.KEY_FACT)
            if is_repeat or not (group := self._group(part, question, excerpt)):
                continue
            cited = (f for entry in group for point in entry.line.points for f in point.findings + point.corroborating)
            words = sum(len(text.split()) for text in {f.quotes[0].text for f in cited if f.key not in self._quoted})
            if up_to is None or self.words + words <= up_to:
                self._groups.append(group)
                keys = {finding.key for entry in group for finding in _cited(entry.line)}
                self._quoted |= keys
                self._printed |= set() if part == Part.KEY_FACT else keys
                self.words += words

    def add_written(self, written: Sequence[tuple[Part, Line]]) -> None:
        """A reply, an outcome or another account that no fact of it cites is quoted under the line that needs it."""
        told = {finding.id for _, line in written if not line.is_assessment for finding in _cited(line)}
        for part, line in {(part, line.text): (part, line) for part, line in written}.values():
            cited = [finding.id for finding in _cited(line)]
            asked = next((self._lines[one][0] for one in cited if one in self._lines), None)
            lead = _lead(part, self._excerpts[cited[0]]) if line.verbatim else Lead(part=part)
            if line.calculation and self._groups and (head := self._groups[-1][0]).lead.part == part:
                lead.follows = _cited(head.line)[0].id
                self._groups[-1].append(PageLine(asked, line, lead))
                continue
            self._groups.append([PageLine(asked, line, lead)])
            for other in (other for one in cited for other in self._companions.get(one, []) if other not in told):
                if other not in cited:
                    told.add(other)
                    following = Lead(part=part, follows=cited[0])
                    self._groups[-1].append(PageLine(self._lines[other][0], quoted(self._points[other]), following))

    def entries(self) -> list[PageLine]:
        story = [group[0].lead for group in self._groups if group[0].lead.part == Part.STORY]
        is_dated = can_be_ordered(story)

        def place(group: list[PageLine]) -> tuple[int, str, int]:
            lead, quote = group[0].lead, _cited(group[0].line)[0].quotes[0]
            order = list(Part).index(Part(lead.part))
            if lead.part == Part.BACKGROUND:  # it reads best as its source tells it
                return order, quote.source, quote.start
            return order, (lead.date or "undated") if lead.part == Part.STORY and is_dated else "", 0

        return [entry for group in sorted(self._groups, key=place) for entry in group]

    def _group(self, part: Part, question: Inquiry, excerpt: Excerpt) -> list[PageLine]:
        own = self._ids[excerpt.key]
        lines = (line for line in self._sections[question.id].writing.lines if not line.is_assessment)
        line = next(line for line in lines if own in (finding.id for finding in _cited(line)))
        line = quoted(self._points[own]) if part == Part.KEY_FACT else line
        listed = (entry for group in self._groups for entry in group if entry.question_id == question.id)
        if part == Part.ANSWER and any(entry.line is line for entry in listed):
            return []
        head = PageLine(question.id, line, _lead(part, excerpt))
        others = [*self._companions.get(own, []), *(self._rebuttals(excerpt) if part == Part.RED_FLAG else [])]
        group = {line.text: head}
        for other in others if part != Part.KEY_FACT else []:
            if part == Part.ANSWER or self._excerpts[other].key not in self._printed:
                lead = _lead(part, self._excerpts[other]).model_copy(update={"label": "", "follows": own})
                group.setdefault(self._lines[other][1].text, PageLine(*self._lines[other], lead))
        return [entry for text, entry in group.items() if entry is head or not any(text in o != text for o in group)]

    def _rebuttals(self, flagged: Excerpt) -> list[str]:
        """Finds "Nobody has been charged" in the source that tells of the inquiry."""
        near = ((id_, e) for id_, e in self._excerpts.items() if e.rebuts and e.source == flagged.source)
        return [id_ for id_, e in near if e.about == flagged.about and 0 <= e.start - flagged.end < NEAR][:1]


def _lead(part: Part, excerpt: Excerpt) -> Lead:
    happened = next(iter(event_dates(excerpt.text, excerpt.is_record)), "")
    lead = Lead(part=part, date=happened or excerpt.date, is_source_date=not happened and bool(excerpt.date))
    if part == Part.KEY_FACT and excerpt.fact:
        lead.label, lead.value = excerpt.fact.label, excerpt.fact.value
    elif part == Part.RED_FLAG and excerpt.flag:
        lead.label = excerpt.flag.name
    return lead


def _cited(line: Line) -> list[Finding]:
    return [finding for point in line.points for finding in point.findings]


def _lines_by_finding(sections: Mapping[str, QuestionSection]) -> dict[str, tuple[str, Line]]:
    lines = [(question_id, line) for question_id, section in sections.items() for line in section.writing.lines]
    return {
        finding.id: entry for entry in reversed(lines) if not entry[1].is_assessment for finding in _cited(entry[1])
    }
