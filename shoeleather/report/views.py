"""Arranges a report as its templates need it: citations, the first page, ownership, screening and reasons."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, permutations

from slugify import slugify

from shoeleather.records import (
    Attempt,
    Lead,
    ListMatch,
    Part,
    Question,
    Quote,
    Report,
    Screening,
    ScreeningResult,
    Section,
    Source,
    Statement,
    StatementKind,
    Translation,
)
from shoeleather.records.evidence import IdentityStatus
from shoeleather.records.ownership import Chain, Ownership, Tie, TieKind
from shoeleather.records.reports import Allegation
from shoeleather.records.tables import Cell
from shoeleather.records.tables import Part as TablePart
from shoeleather.report.markdown import Markdown, cell, escape, quotation
from shoeleather.report.quoted_rows import headers_of, rows_in, without_headers
from shoeleather.rules.registers import wording
from shoeleather.text.name_matching import Grade, find_mentions, has_name
from shoeleather.text.terms import has_legal_form

LEADS_SHOWN = 2
UNCONFIRMED = "Identity unconfirmed"

_LONGEST_LINKED_PLACE = 30
_SECTION_NAMED = re.compile(r'(?:(?<=[Ss]ee )|(?<=under ))"([A-Z][a-z ]+)"')


SIMILAR_SHOWN = 3
_SCREENING_LABELS: dict[str, str] = {
    ScreeningResult.HIT: "Hit",
    ScreeningResult.LEAD: "Lead only",
    ScreeningResult.SIMILAR: "Similar name",
    ScreeningResult.NAMESAKE: "Namesake set aside",
    ScreeningResult.NONE: "No match",
    ScreeningResult.COULD_NOT_CHECK: "Could not check",
    ScreeningResult.NOT_CHECKED: "Not checked",
}


NOTES = "Notes for the operator"

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`-])")
_FOR_AN_OPERATOR = re.compile(
    r"(?<![\w-])--[a-z]|(?<![\w/.=-])[A-Z]{2,}(?:_[A-Z0-9]+)+(?![\w/-]|\.\w)|[`\"]research \w|: research \w"
)


class ReportView:
    """Answers the templates' questions about a report. Sources are numbered in the order of their first citation."""

    def __init__(self, report: Report, links_citations: bool = False) -> None:
        """With `links_citations`, each marker is a link to `#f` and its finding's id."""
        self._links_citations = links_citations
        self._asked = " ".join([report.goal, *(question.subject or "" for question in report.questions)])
        self.reviews = Counter(finding.review.status for finding in report.findings if finding.review)
        self._quotes = {finding.id: finding.quotes for finding in report.findings}
        self._translations = {finding.id: finding.translation for finding in report.findings if finding.translation}
        self._sources = {source.sha256: source for source in report.sources}
        self._stated: dict[str | None, list[Statement]] = defaultdict(list)
        self._cited: dict[str, dict[tuple[int, int], Quote]] = {}
        self._questions = {question.id: question for question in report.questions}
        self.identities = {finding.id: finding.identity for finding in report.findings if finding.identity}
        self.namesakes = [statement for statement in report.statements if statement.section == Section.NAMESAKES]
        self.first_page = FirstPageView(report)
        self.ownership = OwnershipView(report.ownership) if report.ownership else None
        self._in_ownership = {one.finding_ids[0] for one in report.statements if one.section == Section.OWNERSHIP}
        self.summary = [statement for statement in report.statements if statement.section == Section.SUMMARY]
        for statement in report.statements:
            if statement.section == Section.FINDINGS:
                self._stated[statement.question_id].append(statement)
            for quote in self.quotes(statement):
                self._cited.setdefault(quote.source, {})[quote.start, quote.end] = quote
        for one in (one for table in report.tables for part in table.parts for one in self.cells(part)):
            for quote in self._quotes[one.finding_id]:
                self._cited.setdefault(quote.source, {})[quote.start, quote.end] = quote
        self._numbers = {sha256: number for number, sha256 in enumerate(self._cited, 1)}
        self.addressed = [question for question in report.questions if self._stated[question.id]]
        self.open = [question for question in report.questions if not self._stated[question.id]]
        self.disputes = [found for found in report.disagreements if not found.is_update]
        self.updates = [found for found in report.disagreements if found.is_update]
        self._caveats = _caveats(report)
        self._replies = {step.finding_id: a.denials for a in report.allegations for step in a.steps}
        self._unnamed = {step.finding_id for a in report.allegations if not a.accused for step in a.steps}
        self.statuses = Counter(question.status for question in report.questions)
        facts = (one for one in report.statements if one.section == Section.FINDINGS and one.kind == StatementKind.FACT)
        self._first_shown = {quote.text: (one.id, quote) for one in list(facts)[::-1] for quote in self.quotes(one)}
        self._printed = self.first_page.quoted
        self._said = said_of_findings(report)
        self.cases = [case for case in report.allegations if self._adds_to_its_quote(case)]
        self._printed |= {finding_id for case in self.cases for finding_id in case.finding_ids}

    def _adds_to_its_quote(self, case: Allegation) -> bool:
        """A lone step against nobody in particular, or one that the first page gives with its status, is no case."""
        return len(set(case.finding_ids)) > 1 or (bool(case.accused) and case.steps[0].finding_id not in self._printed)

    def told_above(self, question: Question) -> list[Statement]:
        """A standard question does not quote again what the first page or a case has quoted, with nothing to add."""
        return [
            statement
            for statement in self._stated[question.id]
            if question.topic
            and statement.verbatim
            and not (self.caveats(statement) or self.translations(statement))
            and (
                self._in_ownership.issuperset(statement.finding_ids)
                or (statement.finding_ids[0] in self._printed and statement.identity != "match")
            )
        ]

    def quotes(self, statement: Statement) -> list[Quote]:
        return [quote for finding_id in statement.finding_ids for quote in self._quotes[finding_id]]

    def stated(self, question_id: str | None) -> list[Statement]:
        return self._stated[question_id] if question_id else []

    def cells(self, part: TablePart) -> list[Cell]:
        """An export leaves out a finding from a private file that no statement cites, and its cells go with it."""
        return [one for one in part.cells if one.finding_id in self._quotes]

    def question(self, question_id: str) -> Question:
        return self._questions[question_id]

    def quote(self, finding_id: str) -> Quote:
        return self._quotes[finding_id][0]

    def citation(self, finding_id: str, indent: int = 2) -> Markdown:
        quote = self.quote(finding_id)
        doubt = f" ***{UNCONFIRMED}.***" if self._is_unconfirmed(finding_id) else ""
        return Markdown(f"{self.quoted(quote, indent)} ({self.title(quote)} {self.markers([finding_id])}){doubt}")

    def quoted(self, quote: Quote, indent: int = 2, statement: Statement | None = None) -> Markdown:
        """For an item of a list. A row is a table within the item, and what follows it begins a new paragraph."""
        rows, headers = rows_in(quote), ", ".join(filter(None, headers_of(quote)))
        table = f"a table headed “{escape(headers)}”" if headers and not (rows and any(rows.headers)) else ""
        if not rows:
            return Markdown(quotation(quote, indent) + (table and f" (in {table})"))
        said = "\n".join(self._said[statement.question_id, quote.source, quote.start]) if statement else ""
        origin = table or ("the record" if self.source(quote).connector else "a table")
        lines = [f"From {origin}:", "", *rows.table(said), ""]
        return Markdown("\n".join(line and " " * indent + line for line in lines).lstrip() + "\n" + " " * (indent - 1))

    def in_cell(self, finding_id: str) -> Markdown:
        quote = self.quote(finding_id)
        rows = rows_in(quote)
        return cell(rows.on_one_line()) if rows else Markdown(f"“{cell(quote.text)}”")

    def title(self, quote: Quote) -> Markdown:
        return Markdown(f"*{escape(self.source(quote).title)}*")

    def see(self, section: str) -> Markdown:
        return Markdown(f"[{section}](#{slugify(section)})" if self._links_citations else f'"{section}"')

    def reason(self, reason: str) -> Markdown:
        """Why something was not done, without the remedy that only an operator can use."""
        return Markdown(_SECTION_NAMED.sub(lambda named: self.see(named[1]), escape(for_readers(reason))))

    def caveats(self, statement: Statement) -> list[tuple[str, str]]:
        """What must be read with it: a label, and a finding."""
        found = (caveat for finding_id in statement.finding_ids for caveat in self._caveats.get(finding_id, []))
        return [caveat for caveat in dict.fromkeys(found) if caveat[1] not in statement.finding_ids]

    def replies(self, statement: Statement) -> list[str]:
        """The findings that answer an allegation which it states."""
        found = (reply for finding_id in statement.finding_ids for reply in self._replies.get(finding_id, []))
        return [reply for reply in dict.fromkeys(found) if reply not in statement.finding_ids]

    def labels(self, finding_id: str) -> list[str]:
        labels = (label for label, _ in self._caveats.get(finding_id, []))
        worded = list(dict.fromkeys("Since updated" if label == "Later" else label for label in labels))
        return [*worded, UNCONFIRMED] if self._is_unconfirmed(finding_id) else worded

    def _is_unconfirmed(self, finding_id: str) -> bool:
        return finding_id in self.identities and self.identities[finding_id].status == IdentityStatus.UNCONFIRMED

    def accuses_unnamed(self, statement: Statement) -> bool:
        return not statement.about and not self._unnamed.isdisjoint(statement.finding_ids)

    def translations(self, statement: Statement) -> list[Translation]:
        return [
            self._translations[finding_id] for finding_id in statement.finding_ids if finding_id in self._translations
        ]

    @property
    def has_ocr(self) -> bool:
        return any(quote.ocr for quotes in self._cited.values() for quote in quotes.values())

    def source(self, quote: Quote) -> Source:
        return self._sources[quote.source]

    def label(self, statement: Statement) -> str:
        question = self._questions[statement.question_id or ""]
        is_shared = sum(other.topic == question.topic for other in self._questions.values()) > 1
        return f"{question.topic}:" if question.topic and not is_shared else question.text

    def by_source(self, question: Question) -> list[tuple[Source, list[Statement]]]:
        """Runs of statements that share a source, a link and an identity."""
        told = self.told_above(question)
        stated = (one for one in self._stated[question.id] if one.verbatim and one not in told)
        runs = groupby(stated, lambda s: (self.quotes(s)[0].source, s.via, s.identity))
        return [(self._sources[sha256], list(statements)) for (sha256, *_), statements in runs]

    def prose(self, question: Question) -> list[Statement]:
        return [one for one in self._stated[question.id] if not (one.verbatim or one.calculation)]

    def unnamed_party(self, statement: Statement) -> str:
        """The other party that it is about, unless its wording names that party already."""
        about = statement.about or ""
        is_named = any(found.grade >= Grade.SHORT for found in find_mentions(about, statement.text)) if about else False
        # A company goes by its first word and a person by their last, unless the subject does too.
        short = about.split()[0 if has_legal_form(about) else -1] if about else ""
        is_shortened = about[:1].isupper() and has_name(statement.text, short) and not has_name(self._asked, short)
        return about if statement.verbatim or not (is_named or is_shortened) else ""

    def new_quotes(self, statement: Statement) -> list[Quote]:
        """Those of a model's fact that no earlier one has shown."""
        return [quote for quote in self.quotes(statement) if self._first_shown.get(quote.text) == (statement.id, quote)]

    def labels_of(self, statement: Statement) -> list[str]:
        return self.labels_of_all(statement.finding_ids[:1] if statement.verbatim else statement.finding_ids)

    def labels_of_all(self, finding_ids: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(label for finding_id in finding_ids for label in self.labels(finding_id)))

    def calculated(self, question: Question) -> list[Statement]:
        return [statement for statement in self._stated[question.id] if statement.calculation]

    def markers(self, finding_ids: Iterable[str], is_brief: bool = False) -> Markdown:
        """A brief one gives a page, and no longer place such as a speaker or a story's headline."""
        quotes = [(finding_id, quote) for finding_id in finding_ids for quote in self._quotes[finding_id]]
        markers = (self._marker(one, quote, quotes[0][1], is_brief) for one, quote in quotes)
        return Markdown(", ".join(dict.fromkeys(markers)))

    def place(self, quote: Quote, is_brief: bool = False) -> str:
        """A table's headers are left out, as they stand above its row."""
        return quote.model_copy(update={"place": None if is_brief else without_headers(quote.place or "")}).where

    def _marker(self, finding_id: str, quote: Quote, first: Quote, is_brief: bool) -> str:
        """Copies of one message share a place, which is given once. A long place stands outside the link."""
        is_given = quote.source != first.source and not quote.page and quote.where == first.where
        where = "" if is_given else self.place(quote, is_brief)
        page = re.match(r"(?:pp?\. [\d–]+(?=, ))?", where)
        linked = where if len(where) <= _LONGEST_LINKED_PLACE or not page else page[0]
        marker = f"[{self._numbers[quote.source]}] {escape(linked)}".rstrip()
        rest: str = escape(where.removeprefix(linked).removeprefix(", "))
        if self._links_citations:
            marker, rest = f"[{marker}](#f{escape(finding_id)})", rest and f"*{rest}*"
        return f"{marker}{', ' if linked else ' '}{rest}" if rest else marker

    def is_syndicated(self, statement: Statement) -> bool:
        return statement.verbatim and statement.independent_sources < len(
            {quote.source for quote in self.quotes(statement)}
        )

    def leads(self, question: Question) -> list[Quote]:
        return [self._quotes[finding_id][0] for finding_id in question.finding_ids[:LEADS_SHOWN]]

    def unstated(self, question: Question) -> list[Quote]:
        ids = question.finding_ids[0 if self._stated[question.id] else LEADS_SHOWN :]
        quotes = (self._quotes[finding_id][0] for finding_id in ids)
        return [quote for quote in quotes if (quote.start, quote.end) not in self._cited.get(quote.source, {})]

    def cited_sources(self) -> list[tuple[int, Source, list[Quote]]]:
        return [
            (self._numbers[sha256], self._sources[sha256], [quote for _, quote in sorted(quotes.items())])
            for sha256, quotes in self._cited.items()
        ]


class FirstPageView:
    """Sorts the statements of the first page into its parts, each with those that follow it."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._questions = {question.id: question for question in report.questions}
        self._all = [statement for statement in report.statements if statement.section == Section.SUMMARY]
        self._following: dict[str, list[Statement]] = {}
        self._heads: list[Statement] = []
        for statement in self._all:
            head = self._heads[-1] if self._heads else None
            # Its own head may have been rejected since.
            if head and statement.lead and statement.lead.follows in head.finding_ids:
                self._following.setdefault(head.id, []).append(statement)
            else:
                self._heads.append(statement)
        self.has_one_subject = len({question.subject for question in report.questions} - {None}) == 1

    def part(self, part: str) -> list[Statement]:
        return [head for head in self._heads if (head.lead.part if head.lead else Part.ANSWER) == part]

    def following(self, head: Statement) -> list[Statement]:
        return self._following.get(head.id, [])

    @property
    def answers(self) -> list[tuple[Question, list[Statement]]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.part(Part.ANSWER):
            found.setdefault(statement.question_id or "", []).append(statement)
        return [(self._questions[question_id], statements) for question_id, statements in found.items()]

    @property
    def quoted(self) -> set[str]:
        """The findings whose words it prints. Of a key fact it prints only the value."""
        printed = (one for one in self._all if one.verbatim and not (one.lead and one.lead.part == Part.KEY_FACT))
        return {statement.finding_ids[0] for statement in printed}

    @property
    def further_flags(self) -> int:
        return len(set(self._report.red_flags) - {one for statement in self._all for one in statement.finding_ids})

    @property
    def has_dated_story(self) -> bool:
        return not self.is_written and can_be_ordered([event.lead for event in self.part(Part.STORY) if event.lead])

    @property
    def is_written(self) -> bool:
        """Whether a model wrote it, and put it in order."""
        return any(
            not one.verbatim and one.lead and one.lead.part not in (Part.ANSWER, Part.OWNERSHIP) for one in self._heads
        )

    def subject(self, statement: Statement) -> str:
        return self._questions[statement.question_id or ""].subject or ""

    def allegation(self, statement: Statement) -> Allegation | None:
        """The one case that it is a step of. Of two who were charged together, only one may have been cleared."""
        cases = [a for a in self._report.allegations if any(s.finding_id in statement.finding_ids for s in a.steps)]
        return cases[0] if len({case.status for case in cases}) == 1 else None

    def bearing(self, statement: Statement) -> str:
        """What it is to the statement that it follows."""
        if statement.calculation:
            return "Calculated here"
        cited = set(statement.finding_ids)
        if any(cited & set(allegation.denials) for allegation in self._report.allegations):
            return "Reply"
        if any(cited & set(found.finding_ids) for found in self._report.disagreements):
            return "Another account"
        return "In the same matter"


class OwnershipView:
    """Sorts the ties of a report's ownership into owners, officers and former ones."""

    particulars = staticmethod(wording.particulars)
    candidate_line = staticmethod(wording.candidate_line)
    identifier_of = staticmethod(wording.identifier_of)
    holding = staticmethod(wording.holding)
    most_chains = 4  # shown of one stake

    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._ties = {tie.id: tie for tie in ownership.ties}
        self.parties = {party.id: party for party in ownership.parties}
        current = [tie for tie in ownership.ties if tie.is_current]
        self.owners = [tie for tie in current if tie.kind != TieKind.OFFICER]
        self.officers = [tie for tie in current if tie.kind == TieKind.OFFICER]
        self.former = [tie for tie in ownership.ties if not tie.is_current]

    @property
    def own_officers(self) -> list[Tie]:
        return [tie for tie in self.officers if tie.company == self._ownership.parties[0].id]

    def route(self, chain: Chain) -> str:
        return wording.route(self._ownership, [chain])

    def working(self, chain: Chain) -> str:
        """Returns the bands that were multiplied, from the top down."""
        bands = [self._ties[tie_id].shares for tie_id in reversed(chain.tie_ids)]
        return " × ".join(f"({band})" for band in bands) if chain.shares and len(bands) > 1 else ""


@dataclass(frozen=True)
class ScreeningRow:
    names: Sequence[str]
    lists: Sequence[str]
    result: str
    reason: str = ""
    matches: Sequence[ListMatch] = ()
    more: int = 0  # matches that are not shown

    @property
    def label(self) -> str:
        return _SCREENING_LABELS.get(self.result, self.result)


class ScreeningView:
    """Builds the screening table: what was found comes first, and rows that say the same thing are joined."""

    def __init__(self, screenings: Sequence[Screening]) -> None:
        searched = [one for one in screenings if one.dated]
        self.names = list(dict.fromkeys(one.name for one in searched))
        self.has_searched_sanctions = any(one.connector in ("sanctions", "opensanctions") for one in searched)
        self.failed = list(dict.fromkeys(one.list_name for one in screenings if one.is_incomplete))
        screened = {name.casefold() for name in self.names}
        self.unscreened = list(dict.fromkeys(one.name for one in screenings if one.name.casefold() not in screened))
        self._screenings = screenings
        rows = [*(row for one in screenings for row in _match_rows(one)), *_plain_rows(screenings)]
        order = list(_SCREENING_LABELS)
        self.rows = sorted(rows, key=lambda row: order.index(row.result) if row.result in order else 0)

    def names_with(self, result: str) -> dict[str, bool]:
        """The names that have such a match, each with whether a date of birth agrees."""
        names: dict[str, bool] = {}
        for one in self._screenings:
            for match in (match for match in one.matches if match.result == result):
                names[one.name] = names.get(one.name, False) or match.birth_agrees
        return names


def said_of_findings(report: Report) -> dict[tuple[str | None, str, int], list[str]]:
    """What the report makes of each quote, by question, source and offset. That shows which cell of a row it cites."""
    spans = {finding.id: finding.key[:2] for finding in report.findings}
    said: dict[tuple[str | None, str, int], list[str]] = defaultdict(list)
    for question in report.questions:
        for finding_id in question.answer.finding_ids if question.answer else []:
            if question.answer and finding_id in spans:
                said[question.id, *spans[finding_id]].append(question.answer.text)
    for one in report.statements:
        words = [one.lead.value] if one.lead and one.lead.value else [] if one.verbatim else [one.text]
        if one.calculation:
            words = [operand.spelling for operand in one.calculation.operands]
        for finding_id in one.finding_ids:
            said[one.question_id, *spans[finding_id]] += words
    return said


def can_be_ordered(story: Sequence[Lead]) -> bool:
    """Says whether enough of the events have dates to be told in order of time."""
    return 2 * sum(bool(event.date) for event in story) >= len(story)


def for_readers(reason: str) -> str:
    """Leaves out of a reason what only the operator can act on: an option, a variable or a command."""
    kept = []
    for sentence in _SENTENCE_END.split(reason):
        if not (found := _FOR_AN_OPERATOR.search(sentence)):
            kept.append(sentence)
        elif cause := sentence[: found.start()].rpartition("; ")[0]:
            kept.append(f"{cause}.")
    return " ".join(kept) or (reason and f'See "{NOTES}".')


def remedies(report: Report, attempts: Sequence[Attempt]) -> dict[str, list[str]]:
    """Gives each reason that `for_readers` shortens, in full, with the things that it was given for."""
    found: dict[str, dict[str, str]] = {}
    for what, reason in _reasons(report, attempts):
        if _FOR_AN_OPERATOR.search(reason):
            # A service is named once, with its query or without.
            found.setdefault(reason, {}).setdefault(what.partition(": ")[0], what)
    return {reason: list(things.values()) for reason, things in found.items()}


def _caveats(report: Report) -> dict[str, list[tuple[str, str]]]:
    caveats = defaultdict(list)
    for disagreement in report.disagreements:
        for side, other in permutations(disagreement.sides, 2):
            if not disagreement.is_update or other is disagreement.sides[-1]:
                for finding_id in side.finding_ids:
                    caveats[finding_id].append(
                        ("Later" if disagreement.is_update else "Disputed", other.finding_ids[0])
                    )
    cases = Counter(f for a in report.allegations for f in {step.finding_id for step in a.steps})
    for allegation in report.allegations:
        last = allegation.steps[-1]
        for step in allegation.steps:
            if last.status == "dismissed" and step.status != last.status:
                # Of two who were charged together, only one may have been cleared.
                whom = f" as to {allegation.accused[0]}" if cases[step.finding_id] > 1 and allegation.accused else ""
                caveats[step.finding_id].append((f"Since dismissed{whom}", last.finding_id))
    return caveats


def _match_rows(screening: Screening) -> list[ScreeningRow]:
    by_result = defaultdict(list)
    for match in screening.matches:
        by_result[match.result].append(match)
    rows = []
    for result, matches in by_result.items():
        shown = matches[:SIMILAR_SHOWN] if result == ScreeningResult.SIMILAR else matches
        reason = screening.reason if result == screening.result else ""
        rows.append(
            ScreeningRow([_who(screening)], [_which(screening)], result, reason, shown, len(matches) - len(shown))
        )
    return rows


def _plain_rows(screenings: Sequence[Screening]) -> list[ScreeningRow]:
    """Joins the lists that gave one name the same result, and then the names that were left unchecked alike."""
    by_name: dict[tuple[str, str], list[Screening]] = defaultdict(list)
    for one in screenings:
        if all(match.result != one.result for match in one.matches):
            outcome = one.result if one.result == ScreeningResult.NONE else one.result + one.reason
            by_name[_who(one), outcome].append(one)
    rows: dict[tuple[object, ...], ScreeningRow] = {}
    for (who, _), own in by_name.items():
        result, lists = own[0].result, list(dict.fromkeys(map(_which, own)))
        reason = " ".join(dict.fromkeys(one.reason for one in own if one.reason))
        key = (who if result == ScreeningResult.NONE else "", result, reason, *lists)
        rows[key] = ScreeningRow([*rows[key].names, who] if key in rows else [who], lists, result, reason)
    return list(rows.values())


def _who(screening: Screening) -> str:
    return f"{screening.name} (born {screening.born})" if screening.born else screening.name


def _which(screening: Screening) -> str:
    return f"{screening.list_name} ({screening.dated})" if screening.dated else screening.list_name


def _reasons(report: Report, attempts: Sequence[Attempt]) -> Iterable[tuple[str, str]]:
    yield from ((one.list_name, one.reason) for one in report.screenings)
    yield from ((gap.target, gap.reason) for gap in report.gaps)
    yield from ((one.where, one.detail) for one in attempts)
    yield from ((question.topic or question.text, question.missing) for question in report.questions)
    yield from ((table.name, part.reason) for table in report.tables for part in table.parts)
    yield from (("Archiving", source.archive_reason) for source in report.sources)
    yield from (("The model", probe.consequence) for probe in report.method.probes if not probe.passed)
    if ownership := report.ownership:
        reasons = [ownership.reason, *ownership.unchecked, *(spot.reason for spot in ownership.dark)]
        yield from (("Ownership", reason) for reason in reasons)
