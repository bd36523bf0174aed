"""The screening table: a row for each name and list, whether it was checked, could not be, or was not."""

from collections.abc import Iterator

from connectors.lookup.discovery import discover
from shoeleather.brief import Brief
from shoeleather.records import Attempt, Screening, ScreeningResult, last_lookups
from tasks.casebook import Casebook
from tasks.lookups.lookup import Lookup
from tasks.lookups.permitted import why_not_permitted
from tasks.lookups.unmade import unmade


def screening_table(book: Casebook, brief: Brief) -> list[Screening]:
    rows = [row for attempt in last_lookups(book.attempts) for row in _of_attempt(attempt)]
    # The plan holds only what was permitted, and the table must also show what was not.
    wanted = [
        Lookup(connector=source.name, query=question.subject, question_id=question.id, screens=True)
        for question in book.plan.open_questions
        if question.topic and question.subject
        for source in question.topic.sources
        if source.screens
    ]
    left_out = [*wanted, *book.plan.lookups, *book.plan.lookups_left_out]
    plan = book.plan.model_copy(update={"lookups": wanted, "lookups_left_out": left_out})
    for lookup, reason in unmade(book, brief, plan):
        reason = why_not_permitted(lookup.connector, brief) or reason
        rows += _unchecked(lookup, ScreeningResult.NOT_CHECKED, reason)
    return rows


def _of_attempt(attempt: Attempt) -> list[Screening]:
    assert attempt.lookup
    if attempt.lookup.screenings or not attempt.fell_short:
        return attempt.lookup.screenings
    lookup = Lookup(connector=attempt.where, query=attempt.what, options=attempt.lookup.options)
    return list(_unchecked(lookup, ScreeningResult.COULD_NOT_CHECK, attempt.detail))


def _unchecked(lookup: Lookup, result: ScreeningResult, reason: str) -> Iterator[Screening]:
    """There is no row for a connector that has no lists."""
    spec = discover().connectors.get(lookup.connector)
    for title in spec.lists if spec else ():
        yield Screening(
            name=lookup.query,
            born=lookup.options.get("born", ""),
            connector=lookup.connector,
            list_name=title,
            result=result,
            reason=reason,
            is_incomplete=result == ScreeningResult.COULD_NOT_CHECK,
        )
