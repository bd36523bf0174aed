"""Draws the dated events and red flags by year. Each is a picture of its own, so that a row wraps at any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil

from shoeleather.records import Part, Report, Statement
from shoeleather.records.printable import plain
from shoeleather.report.html.charts.drawing import (
    LINE,
    TARGET,
    Drawing,
    Mark,
    paragraphs,
    short_date,
    text_width,
    wrapped,
)
from shoeleather.report.views import ReportView

FEWEST_DATES = 3
FEW_EVENTS = 12  # have room for their quotes
MANY_EVENTS, SHORT_ROW = 30, 3  # beyond both, an event that is not on the first page is only a dot
MOST_YEARS = 12  # that have a row each; earlier ones go by decade
WIDEST_TEXT = 260


@dataclass(frozen=True)
class TimelineEvent:
    date: str
    finding_id: str
    quote: str
    label: str = ""
    """The kind of red flag, or the topic under which the report states it."""
    caveats: str = ""
    """Whom else it is about, and what must be read with it."""
    is_flag: bool = False
    is_on_first_page: bool = False
    is_source_date: bool = False

    @property
    def when(self) -> str:
        return ("Source dated " if self.is_source_date else "") + short_date(self.date)


def events_of(report: Report, view: ReportView, stated: dict[str, Statement]) -> list[TimelineEvent]:
    """Returns them in order of time. `stated` has a statement for each finding that may be charted."""
    topics = {question.id: question.topic for question in report.questions}
    answered = {step.finding_id for case in report.allegations if case.denials for step in case.steps}

    def event(date: str, finding_id: str, flag: Statement | None) -> TimelineEvent:
        statement, lead = flag or stated[finding_id], flag.lead if flag else None
        caveats = [_whose(statement), *view.labels(finding_id), "There is a reply" if finding_id in answered else ""]
        return TimelineEvent(
            date,
            finding_id,
            plain(view.quote(finding_id).text),
            label=(lead and lead.label) or topics.get(statement.question_id or "") or "",
            caveats=". ".join(filter(None, caveats)),
            is_flag=bool(flag) or finding_id in report.red_flags,
            is_on_first_page=bool(flag),
            is_source_date=bool(lead and lead.is_source_date),
        )

    dated: dict[tuple[str, str], Statement | None] = {(one.date, one.finding_id): None for one in report.timeline}
    for flag in view.first_page.part(Part.RED_FLAG):
        if flag.lead and flag.lead.date:
            dated[flag.lead.date, flag.finding_ids[0]] = flag
    return [event(*key, dated[key]) for key in sorted(dated) if key[1] in stated]


def _whose(statement: Statement) -> str:
    if not statement.about:
        return f"Linked through {statement.via}" if statement.via else ""
    is_of_several = not statement.verbatim and len(statement.finding_ids) > 1
    return f"Cited on {statement.about}" if is_of_several else f"About {statement.about}"


def draw_timeline(events: Sequence[TimelineEvent]) -> dict[str, list[Drawing]]:
    """Returns the rows by their years, and none if there are too few dates for a line."""
    if len({event.date for event in events}) < FEWEST_DATES:
        return {}
    first_recent = sorted({event.date[:4] for event in events})[-MOST_YEARS:][0]
    rows = {}
    for _, period in groupby(events, lambda event: event.date[: 4 if event.date >= first_recent else 3]):
        row = list(period)
        first, last = row[0].date[:4], row[-1].date[:4]
        heading = first if first == last else f"{first}–{last[2:]}"
        has_room, has_quotes = len(events) <= MANY_EVENTS or len(row) <= SHORT_ROW, len(events) <= FEW_EVENTS
        rows[heading] = [
            _draw(event, _words(event, heading, has_quotes) if has_room or event.is_on_first_page else [])
            for event in row
        ]
    return rows


def _draw(event: TimelineEvent, words: list[tuple[str, str]]) -> Drawing:
    texts = paragraphs(TARGET, 4, WIDEST_TEXT, words)
    width = TARGET + max((ceil(text_width(text.words)) + 4 for text in texts), default=0)
    height = max(TARGET, len(texts) * LINE + 8)
    style = ("flag" if event.is_flag else "event") + (" unsure" if event.is_source_date else "")
    title = ". ".join(filter(None, [event.when, event.label, event.caveats, f"“{event.quote}”"]))
    shape = "M5 12l7 -7 7 7 -7 7z" if event.is_flag else "M7 12a5 5 0 1 1 0 .01z"
    return Drawing("", width, height, [Mark(0, 0, width, height, style, title, event.finding_id, texts, shape)])


def _words(event: TimelineEvent, heading: str, has_quote: bool) -> list[tuple[str, str]]:
    """A quote is given whole or not at all, for a part of it may say something else."""
    quote = f"“{event.quote}”"
    if not has_quote or wrapped(quote, WIDEST_TEXT)[-1] == "…":
        quote = ""
    when = "" if event.when == heading else event.when
    return [(event.label, "name" if event.is_flag else ""), (when, "soft"), (event.caveats, "soft"), (quote, "")]
