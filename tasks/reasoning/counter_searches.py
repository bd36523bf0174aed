"""The record of where a job looked for evidence against its conclusions."""

from shoeleather.records import Outcome, last_searches
from shoeleather.records.reports import CounterSearch, Looked
from shoeleather.text.terms import words
from tasks.casebook import Casebook

STORED = "sources already read"


def counter_searches(book: Casebook) -> list[CounterSearch]:
    """A conclusion that a model has since dropped is left out."""
    points = (point for section in book.sections.values() for point in section.points)
    ids = {finding.key: finding.id for point in points for finding in point.findings}
    latest = {frozenset(words(query)): attempt for query, attempt in last_searches(book.attempts).items()}
    records = []
    for countered in (countered for countered in book.countered if countered.conclusion in ids):
        found = list(dict.fromkeys(ids[excerpt.key] for excerpt in countered.found if excerpt.key in ids))
        asked = book.counter_queries[countered.question_id]
        # A conclusion from a local file has no query of its own: the web was asked about its question's public one.
        queries = [countered.query] if countered.query in asked else list(asked)[-1:]
        attempts = filter(None, (latest.get(frozenset(words(query))) for query in queries))
        searches = [Looked(where=STORED, query=countered.query, outcome=Outcome.FOUND if found else Outcome.EMPTY)]
        searches += [Looked(where=attempt.where, query=attempt.what, outcome=attempt.outcome) for attempt in attempts]
        conclusion = ids[countered.conclusion]
        records.append(
            CounterSearch(question_id=countered.question_id, finding_id=conclusion, searches=searches, found=found)
        )
    return records
