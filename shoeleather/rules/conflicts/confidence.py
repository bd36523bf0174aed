"""How well a statement is sourced, by a rule that anyone can apply again. No model has a say in it."""

from dataclasses import dataclass

from shoeleather.records import Source
from shoeleather.records.reports import Confidence

OLD_YEARS = 5
MAX_CORROBORATION = 2
DISPUTED = "disputed"


@dataclass(frozen=True)
class Support:
    source_class: str
    """The best among the sources."""
    weight: int
    independent: int
    """Of the sources that have any weight."""
    age_years: int | None
    """Of the newest source. None if one is undated."""

    def outweighs(self, other: "Support") -> bool:
        """Only if it is behind on neither count."""
        ours, theirs = (self.weight, self.independent), (other.weight, other.independent)
        return ours != theirs and self.weight >= other.weight and self.independent >= other.independent


def age_in_years(source: Source) -> int | None:
    year = source.published[:4]
    return source.retrieved_at.year - int(year) if year.isdecimal() and len(year) == 4 else None


def confidence(support: Support, doubt: str = "") -> tuple[Confidence, str]:
    """The level and its reason. Any `doubt`, such as a dispute, holds it at low."""
    is_old = support.age_years is not None and support.age_years > OLD_YEARS
    points = support.weight + min(max(support.independent - 1, 0), MAX_CORROBORATION) - is_old
    level = Confidence.LOW if doubt or points <= 1 else Confidence.MEDIUM if points == 2 else Confidence.HIGH
    reasons = [support.source_class]
    reasons += [f"{support.independent} independent sources"] * (support.independent > 1)
    reasons += [f"{support.age_years} years old"] * is_old
    return level, ", ".join(filter(None, [*reasons, doubt]))
