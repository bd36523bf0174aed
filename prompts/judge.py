"""The step in which a model on another tier decides whether statements mean what their quotes do."""

from collections.abc import Sequence
from typing import NamedTuple

from prompts.asker import Asker
from prompts.signatures import Judge, Ruling

STEP = "judge"
MOST_STATEMENTS = 60
# A reply has a third of the prompt's room, so a statement counts for at least three times a ruling's characters.
_LEAST_COST = 500


class Exhibit(NamedTuple):
    """A quote as the judge sees it, under the line that describes its source."""

    text: str
    source: str = ""


class Submission(NamedTuple):
    text: str
    exhibits: Sequence[Exhibit]
    is_assessment: bool = False


def judge_inputs(batch: Sequence[Submission]) -> dict[str, str]:
    """Shows each source and each quote once, however many statements cite it."""
    sources: dict[str, dict[Exhibit, None]] = {}
    for exhibit in (exhibit for one in batch for exhibit in one.exhibits):
        sources.setdefault(exhibit.source, {})[exhibit] = None
    labels: dict[Exhibit, str] = {}
    quotes = []
    for source, exhibits in sources.items():
        quotes.append(f"Source: {source or 'not given'}")
        for exhibit in exhibits:
            labels[exhibit] = f"Q{len(labels) + 1}"
            quotes.append(f"{labels[exhibit]}: {exhibit.text}")
    statements = []
    for number, one in enumerate(batch, 1):
        kind, cited = "assessment" if one.is_assessment else "fact", " ".join(labels[own] for own in one.exhibits)
        statements.append(f"{number}. [{kind}, {cited}] {one.text}")
    return {"quotes": "\n".join(quotes), "statements": "\n".join(statements)}


def ruling_on(number: int, rulings: Sequence[Ruling]) -> Ruling | None:
    """Of two rulings on one statement, the one against it counts."""
    return min((one for one in rulings if one.statement == number), key=lambda one: one.supported, default=None)


def rule_on(asker: Asker, submissions: Sequence[Submission]) -> list[Ruling | None]:
    """Asks once for as many as fit the tier's context."""
    rulings: list[Ruling | None] = []
    while waiting := submissions[len(rulings) : len(rulings) + MOST_STATEMENTS]:
        batch = waiting[: len(asker.fitting(STEP, _costs(waiting), Judge.instructions)) or len(waiting)]
        reply = asker.ask(STEP, Judge, len(batch), **judge_inputs(batch))
        rulings += [ruling_on(number, reply.rulings if reply else []) for number in range(1, len(batch) + 1)]
    return rulings


def supports(asker: Asker, statement: str, quotes: Sequence[str]) -> bool | None:
    """Asks about one sentence that code made. None means that the judge gave no verdict."""
    [ruling] = rule_on(asker, [Submission(statement, [Exhibit(quote) for quote in quotes])])
    return ruling.supported if ruling else None


def _costs(submissions: Sequence[Submission]) -> list[str]:
    """Gives the text that each adds to the prompt."""
    shown: set[str] = set()
    costs = []
    for one in submissions:
        new = {part for exhibit in one.exhibits for part in exhibit} - shown
        shown |= new
        costs.append(" Source: Q00 ".join([one.text, *new]).ljust(_LEAST_COST, "."))
    return costs
