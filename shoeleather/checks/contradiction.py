"""Tell a statement that the quotes speak against from one that they merely do not support."""

from collections.abc import Sequence

from shoeleather.checks.closest import closest_sentences
from shoeleather.checks.compare_figures import unknown_figures
from shoeleather.checks.stance import Restatement
from shoeleather.checks.statement import LONGEST_STATEMENT
from shoeleather.checks.wording import meaning, reversals
from shoeleather.text.parsed import ParsedText

# Of a statement's words, in one quoted sentence. Below it, the two may be about different things.
RESTATED_SHARE = 0.75


def shared_words(text: str, quote: str) -> float:
    """The share of the text's words, apart from figures and dates, that the quote has."""
    said, quoted = ({meaning(word) for word in ParsedText([one]).words if word.is_content} for one in (text, quote))
    return len(said & quoted) / max(len(said), 1)


def contradicts(text: str, quotes: Sequence[str]) -> bool:
    """Whether the text restates a quoted sentence, but negated, reversed, or with another figure or date."""
    closest = closest_sentences(text, quotes, limit=1) if len(text) <= LONGEST_STATEMENT else []
    if not closest or shared_words(text, closest[0]) < RESTATED_SHARE:
        return False
    said, quoted = ParsedText([text]), ParsedText(closest)
    if any(Restatement(said, quoted, paraphrase=True).negation_faults()) or any(reversals(said, quoted)):
        return True
    unknown = set(unknown_figures(text, quotes))
    return (any(figure.spelling in unknown for figure in said.figures) and _other_figure(said, quoted)) or (
        any(date.spelling in unknown for date in said.dates) and _other_date(said, quoted)
    )


def _other_figure(said: ParsedText, quoted: ParsedText) -> bool:
    """A figure with a bound ("over 40") may be true beside a different one."""
    ours, theirs = ({figure.value for figure in passage.figures} for passage in (said, quoted))
    new, lost = (
        {figure.unit for figure in passage.figures if not figure.bound and figure.value not in others}
        for passage, others in ((said, theirs), (quoted, ours))
    )
    return bool(new & lost)


def _other_date(said: ParsedText, quoted: ParsedText) -> bool:
    """A date that is only more or less precise is not another."""

    def unmatched(passage: ParsedText, other: ParsedText) -> list[tuple[int | None, ...]]:
        return [
            date.value[:3]
            for date in passage.dates
            if not date.relation and all(date.value not in known.coarser_values() for known in other.dates)
        ]

    return any(
        ours and theirs and ours != theirs
        for new in unmatched(said, quoted)
        for lost in unmatched(quoted, said)
        for ours, theirs in zip(new, lost, strict=True)
    )
