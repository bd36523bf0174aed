"""Which of the SEC's filers a name means. A name that is only similar, or that several bear, means none."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field, RootModel

from connectors.lookup import Answer, Service, Shape
from shoeleather.text.name_matching import Grade, compare_names, read_name

NUMBER = r"(?i:CIK)[ :#]*(\d{1,10})\b"
TICKER = r"(?i:NYSE|Nasdaq|ticker) ?[: ] ?([A-Z]{1,5}(?:[.-][A-Z])?)\b"

_HOURS_KEPT = 24
_MOST_NAMED = 5
# The SEC tells filers apart by a state or a word after the name: "WELLS FARGO & COMPANY/MN", "KEYCORP /NEW/".
_SUFFIX = re.compile(r"\s*[/\\]\s*(?:[A-Za-z]{2,3}[/\\]?)?$")


class _Filer(Shape):
    cik: int = Field(alias="cik_str")
    ticker: str
    title: str

    def __str__(self) -> str:
        return f"{self.title} (CIK {self.cik})"


class _Filers(RootModel[Annotated[dict[str, _Filer], Field(min_length=1)]]):
    pass


def find_filer(service: Service, query: str, get_list: Callable[[], Answer]) -> int | None:
    """Returns its number, or else notes in the outcome why there is none."""
    if number := re.fullmatch(rf"{NUMBER}|(\d{{4,10}})", query):
        return int(number[1] or number[2])

    def save(file: Path) -> None:
        file.write_text(get_list().json(_Filers).model_dump_json(by_alias=True), encoding="utf-8")

    filers = list(_Filers.model_validate_json(service.cached("filers", _HOURS_KEPT, save).read_bytes()).root.values())
    if ticker := re.fullmatch(TICKER, query):
        graded = [(Grade.SAME, one) for one in filers if one.ticker == ticker[1].replace(".", "-")]
    else:
        graded = [(_grade(query, one.title), one) for one in filers]
    fitting = {one.cik: one for grade, one in graded if grade >= Grade.FULL}
    if len(fitting) == 1:
        [filer] = fitting.values()
        service.notes.append(f"The filer is {filer}.")
        return filer.cik

    # "Ford" may well mean Ford Motor Co, so it is not "none". A ticker may as well be another firm's initials.
    least = Grade.SHORT if read_name(query).forms else Grade.ALIKE
    if possible := fitting.values() or [one for grade, one in graded if grade >= least or one.ticker == query]:
        service.shortfalls.append(f"No filer was chosen. If one is meant, give its name or CIK: {_named(possible)}.")
        return None
    service.notes.append("No company with a US ticker has this name today. Give any other filer's CIK.")
    if similar := [one for grade, one in graded if grade]:
        service.notes.append(f"These were not read, as their names are only similar: {_named(similar)}.")
    return None


def _named(filers: Iterable[_Filer]) -> str:
    return "; ".join(list(dict.fromkeys(map(str, filers)))[:_MOST_NAMED])


def _grade(asked: str, title: str) -> Grade:
    """A legal form that is given must be the filer's: Southern Ltd is not Southern Co."""
    ours, theirs = read_name(asked), read_name(_SUFFIX.sub("", title))
    grade = compare_names(ours, theirs)
    if ours.forms and ours.forms != theirs.forms:
        return min(grade, Grade.ALIKE if theirs.forms and ours.forms.isdisjoint(theirs.forms) else Grade.SHORT)
    if ours.keys != theirs.keys and sorted(ours.keys) == sorted(theirs.keys):  # the SEC writes "HORTON D R INC"
        return Grade.SHORT
    # Two people's names may differ by an initial and be one, but not two companies'.
    has_same_words = len(ours.words) == len(theirs.words) or "".join(ours.keys) == "".join(theirs.keys)
    return grade if has_same_words else min(grade, Grade.SHORT)
