"""The lookups that a job had reason to make and did not. Silence about a name would read as its being cleared."""

from collections import defaultdict
from collections.abc import Iterator

from shoeleather.brief import Brief
from shoeleather.records import Gap
from tasks.casebook import Casebook
from tasks.intake.planning import Plan
from tasks.lookups.lookup import Lookup
from tasks.lookups.permitted import is_local
from tasks.lookups.screening import screenings
from tasks.ownership.linked import linked_names


def unmade_lookups(book: Casebook, brief: Brief) -> list[Gap]:
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for lookup, reason in unmade(book, brief, book.plan):
        names[lookup.connector, reason].append(lookup.query)
    return [
        Gap(kind="not_asked", target=f"{connector}: {'; '.join(queries)}", reason=reason)
        for (connector, reason), queries in names.items()
    ]


def unmade(book: Casebook, brief: Brief, plan: Plan) -> Iterator[tuple[Lookup, str]]:
    """Yields each once, with the reason."""
    capped = f"The job reached a limit, such as those of the {brief.depth} depth, before it could ask."
    private = "Only your own files give these names, so they were not looked up. --share-leads allows it."
    seen = {(attempt.where, attempt.what.casefold()) for attempt in book.attempts if attempt.lookup}
    linked = linked_names(book.ownership)
    due = [(lookup, capped) for lookup in [*plan.lookups_left_out, *screenings(plan, book.shareable, linked)]]
    if book.keeps_private(brief):
        of_files = screenings(plan, book.evidence, linked)
        due += [(one, capped if is_local(one.connector) else private) for one in of_files]
    for lookup, reason in due:
        if (key := (lookup.connector, lookup.query.casefold())) not in seen:
            seen.add(key)
            yield lookup, reason
