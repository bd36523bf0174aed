"""The screening table as the report prints it: what was found first, and rows that say the same thing joined."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from shoeleather.records import ListMatch, Screening, ScreeningResult

SIMILAR_SHOWN = 3
_LABELS: dict[str, str] = {
    ScreeningResult.HIT: "Hit",
    ScreeningResult.LEAD: "Lead only",
    ScreeningResult.SIMILAR: "Similar name",
    ScreeningResult.NAMESAKE: "Namesake set aside",
    ScreeningResult.NONE: "No match",
    ScreeningResult.COULD_NOT_CHECK: "Could not check",
    ScreeningResult.NOT_CHECKED: "Not checked",
}


@dataclass(frozen=True)
class Row:
    names: Sequence[str]
    lists: Sequence[str]
    result: str
    reason: str = ""
    matches: Sequence[ListMatch] = ()
    more: int = 0  # matches that are not shown

    @property
    def label(self) -> str:
        return _LABELS.get(self.result, self.result)


class ScreeningView:
    def __init__(self, screenings: Sequence[Screening]) -> None:
        searched = [one for one in screenings if one.dated]
        self.names = list(dict.fromkeys(one.name for one in searched))
        self.has_searched_sanctions = any(one.connector in ("sanctions", "opensanctions") for one in searched)
        self.failed = list(dict.fromkeys(one.list_name for one in screenings if one.is_incomplete))
        screened = {name.casefold() for name in self.names}
        self.unscreened = list(dict.fromkeys(one.name for one in screenings if one.name.casefold() not in screened))
        self._screenings = screenings
        rows = [*(row for one in screenings for row in _match_rows(one)), *_plain_rows(screenings)]
        order = list(_LABELS)
        self.rows = sorted(rows, key=lambda row: order.index(row.result) if row.result in order else 0)

    def names_with(self, result: str) -> dict[str, bool]:
        """The names that have such a match, each with whether a date of birth agrees."""
        names: dict[str, bool] = {}
        for one in self._screenings:
            for match in (match for match in one.matches if match.result == result):
                names[one.name] = names.get(one.name, False) or match.birth_agrees
        return names


def _match_rows(screening: Screening) -> list[Row]:
    by_result = defaultdict(list)
    for match in screening.matches:
        by_result[match.result].append(match)
    rows = []
    for result, matches in by_result.items():
        shown = matches[:SIMILAR_SHOWN] if result == ScreeningResult.SIMILAR else matches
        reason = screening.reason if result == screening.result else ""
        rows.append(Row([_who(screening)], [_which(screening)], result, reason, shown, len(matches) - len(shown)))
    return rows


def _plain_rows(screenings: Sequence[Screening]) -> list[Row]:
    """Joins the lists that gave one name the same result, and then the names that were left unchecked alike."""
    by_name: dict[tuple[str, str], list[Screening]] = defaultdict(list)
    for one in screenings:
        if all(match.result != one.result for match in one.matches):
            by_name[_who(one), one.result if one.result == ScreeningResult.NONE else one.result + one.reason].append(
                one
            )
    rows: dict[tuple[object, ...], Row] = {}
    for (who, _), own in by_name.items():
        result, lists = own[0].result, list(dict.fromkeys(map(_which, own)))
        reason = " ".join(dict.fromkeys(one.reason for one in own if one.reason))
        key = (who if result == ScreeningResult.NONE else "", result, reason, *lists)
        rows[key] = Row([*rows[key].names, who] if key in rows else [who], lists, result, reason)
    return list(rows.values())


def _who(screening: Screening) -> str:
    return f"{screening.name} (born {screening.born})" if screening.born else screening.name


def _which(screening: Screening) -> str:
    return f"{screening.list_name} ({screening.dated})" if screening.dated else screening.list_name
