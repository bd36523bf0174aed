"""Chooses the names to screen against lists, and says which were checked, could not be, or were not."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from connectors.lookup.discovery import connector_named
from shoeleather.brief import Brief
from shoeleather.records import Attempt, Gap, Screening, ScreeningResult, last_lookups
from shoeleather.text.name_matching import Grade, compare_names
from tasks.answer.answers import Answers
from tasks.answer.leads import names_in_answers
from tasks.collect.collector import Collector
from tasks.collect.ownership import REACH, Linked, linked_names
from tasks.collect.sources import Sources
from tasks.evidence import Evidence
from tasks.plan.lookups import Lookup, is_local, kept_local, why_not_permitted
from tasks.plan.questions import Plan


def screen_names(collector: Collector, plan: Plan, answers: Answers, cycle: int) -> int:
    """Looks up the people and companies behind the subject. Returns the number of new sources."""
    run, frontier = collector.run, collector.frontier
    names = partial(screenings, plan, linked=linked_names(collector.sources.ownership), most=2 * run.depth.records)
    due = frontier.add_lookups(names(answers.shareable, most_linked=REACH[run.brief.depth].names))
    due += frontier.add_lookups(kept_local(names(answers.evidence, most_linked=0)))
    return collector.take_in_records(cycle) if due else 0


def screenings(
    plan: Plan,
    shareable: Mapping[str, Evidence],
    linked: Sequence[Linked] = (),
    most: int | None = None,
    most_linked: int | None = None,
) -> Iterator[Lookup]:
    """Yields a lookup for each name that the registers give, and then for each other name in the answers."""
    questions = {question.id: question for question in plan.questions}
    for lookup in plan.lookups:
        if lookup.screens and (question := questions.get(lookup.question_id or "")):
            yield from (_about(lookup, one.name, one.party.born) for one in linked[:most_linked])
            names = names_in_answers(question, [_outside_registers(shareable[one]) for one in question.after])
            others = [name for name in names if not any(_is_named(one, name) for one in linked)]
            for name in others[:most]:
                yield _about(lookup, name, next((one.party.born for one in linked if one.may_be(name)), ""))


def _outside_registers(evidence: Evidence) -> Evidence:
    """The parties of a register's line are known, and its other fields, such as "South African", name nobody."""
    return evidence.model_copy(update={"excerpts": [one for one in evidence.excerpts if not one.is_in_ownership]})


def _is_named(linked: Linked, name: str) -> bool:
    return linked.may_be(name) and compare_names(name, linked.name) >= Grade.FULL


def _about(lookup: Lookup, name: str, born: str) -> Lookup:
    spec = connector_named(lookup.connector)
    birth = {"born": born} if born and spec and "born" in spec.options.model_fields else {}
    return lookup.model_copy(update={"query": name, "options": lookup.options | birth, "screens": False})


def unmade_lookups(sources: Sources, plan: Plan, answers: Answers, brief: Brief) -> list[Gap]:
    """Lists those that the job had reason to make. Silence about a name would read as its being cleared."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for lookup, reason in _unmade(sources, plan, answers, brief):
        names[lookup.connector, reason].append(lookup.query)
    return [
        Gap(kind="not_asked", target=f"{connector}: {'; '.join(queries)}", reason=reason)
        for (connector, reason), queries in names.items()
    ]


def _unmade(sources: Sources, plan: Plan, answers: Answers, brief: Brief) -> Iterator[tuple[Lookup, str]]:
    """Yields each once, with the reason."""
    capped = f"The job reached a limit, such as those of the {brief.depth} depth, before it could ask."
    private = "Only your own files give these names, so they were not looked up. --share-leads allows it."
    seen = {(attempt.where, attempt.what.casefold()) for attempt in sources.attempts if attempt.lookup}
    linked = linked_names(sources.ownership)
    due = [(lookup, capped) for lookup in [*plan.lookups_left_out, *screenings(plan, answers.shareable, linked)]]
    if sources.keeps_private:
        of_files = screenings(plan, answers.evidence, linked)
        due += [(one, capped if is_local(one.connector) else private) for one in of_files]
    for lookup, reason in due:
        if (key := (lookup.connector, lookup.query.casefold())) not in seen:
            seen.add(key)
            yield lookup, reason


def screening_table(sources: Sources, plan: Plan, answers: Answers, brief: Brief) -> list[Screening]:
    rows = [row for attempt in last_lookups(sources.attempts) for row in _of_attempt(attempt)]
    # The plan holds only what was permitted, and the table must also show what was not.
    wanted = [
        Lookup(connector=source.name, query=question.subject, question_id=question.id, screens=True)
        for question in plan.open_questions
        if question.topic and question.subject
        for source in question.topic.sources
        if source.screens
    ]
    left_out = [*wanted, *plan.lookups, *plan.lookups_left_out]
    plan = plan.model_copy(update={"lookups": wanted, "lookups_left_out": left_out})
    why_not = cache(lambda connector: why_not_permitted(connector, brief))
    for lookup, reason in _unmade(sources, plan, answers, brief):
        reason = why_not(lookup.connector) or reason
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
    spec = connector_named(lookup.connector)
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
