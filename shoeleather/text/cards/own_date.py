"""A document's own date, and the period that it reports on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.cards.opening import Opening, OpeningLine
from shoeleather.text.dates import Date, find_calendar_dates
from shoeleather.text.lexicon import DATING, WEEKDAYS

_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_ONLY_LEADS_UP = {"on", "the", "as", "of", "this", "first", *WEEKDAYS}
_DATELINE_END = re.compile(r"\W{0,3}\s*(?:\([^()]{1,30}\)\s*)?(?:(?:[–—]|-{1,2}\s)(?!\s*(?:\d|\w+ \d))|/\w+(?:-\w+)?/)")
_MEETING = re.compile(r"\b(?:meeting|hearing|deposition|interview)\b.* (?:on|of) (?:\w+day,? )?$", re.IGNORECASE)
_DATELINE_LENGTH = 80
_TIME = re.compile(r"(?:\w+day)?\W*(?:(?:at )?\d\d?[:.]\d\d\W?(?:[ap]\.?m\.?)?(?: [A-Z]{2,4})?)?", re.IGNORECASE)
_CONTACT = re.compile(r"www\.\S+|\S+@\S+|\d{3}[.-]\d{4}$")
_APPROVED = re.compile(r"(?:^Approved|(?:report|statements|accounts) w(?:as|ere) approved)\b[^.]{0,80} on $")
_AGREED = re.compile(r"\b(?:dated|made|entered|effective|executed)\b[^.]{0,80}\Z", re.IGNORECASE)
_ORDINAL_DAY = re.compile(r"(?<=\d)(?:st|nd|rd|th)? day of ", re.IGNORECASE)
_PERIOD = re.compile(r"\b(?:year|period|quarter|months)s? (?:end(?:ed|ing)|to)(?: on)?:? ", re.IGNORECASE)
_REPORTED_YEAR = re.compile(
    r"\b(?:FY ?|fiscal (?:year )?|(?:report|accounts|results)(?: for)?,? )((?:19|20)\d\d)\b", re.I
)


def own_date(opening: Opening, blocks: Sequence[Block], kind: str) -> str:
    """Returns YYYY-MM-DD, or YYYY-MM from a cover that gives no more. It is empty when in doubt."""
    if stories := sorted({block.story.date for block in blocks if block.story and block.story.date}, reverse=True):
        # Among many stories, one that is years after the others has a mistyped date.
        close = (day for day, before in pairwise(stories) if int(day[:4]) - int(before[:4]) <= 1)
        return next(close, stories[0])
    labelled, bare = _in_lines([line.text for line in opening.lines])
    if len(set(labelled)) > 1:  # a list of entries, each with its date
        return ""
    days, months = [day for day in bare if len(day) > 7], [month for month in bare if len(month) == 7]
    if len(set(days)) > 2:
        return ""
    stated = list(_in_lede(opening.lede, kind))
    found = (stated if kind == "contract" else []) or labelled or days or stated or [signed_on(blocks)]
    return found[0] or (months[0] if len(months) == 1 else "") or _standing_alone(opening.later)


def _standing_alone(lines: Sequence[OpeningLine]) -> str:
    """Returns the date of the one line that says no more than a day, and perhaps its time."""
    prose = (line.text for line in lines if line.block.kind == Kind.PARAGRAPH)
    days = {day for text in prose for day, date in dates_in(text) if _TIME.fullmatch(text.replace(date.spelling, ""))}
    return days.pop() if len(days) == 1 else ""


def approved_on(blocks: Sequence[Block], period: str) -> str:
    """Returns the day on which accounts were approved. The date on their cover only ends their period."""
    texts = (" ".join(block.text.split()) for block in blocks if "pproved" in block.text)
    days = (day for text in texts for day, date in dates_in(text) if _APPROVED.search(text, 0, date.start))
    return next((day for day in days if day > period), "") or signed_on(blocks, after=period)


def signed_on(blocks: Sequence[Block], after: str = "") -> str:
    """Returns the date that most of its signatures give."""
    signatures = (block.text for block in blocks if block.role in (Role.SIGNATURE, Role.CERTIFICATION))
    days = Counter(day for text in signatures for day, _ in dates_in(text) if len(day) > 7 and day > after)
    return days.most_common(1)[0][0] if days else ""


def period_covered(opening: Opening, kind: str) -> str:
    texts = [line.text for line in opening.lines if line.block.kind != Kind.FIELDS]
    if kind == "press release":
        texts += opening.lede[:1]
    if day := next(filter(None, map(period_end_in, texts)), ""):
        return day
    if kind == "accounts":
        return next((day for line in opening.lines for day, date in dates_in(line.text) if date.day), "")
    years = (_REPORTED_YEAR.search(line.text) for line in opening.lines if kind == "annual report")
    return next((year[1] for year in years if year), "")


def period_end_in(text: str) -> str:
    ends = {found.end() for found in _PERIOD.finditer(text)}
    return next((day for day, date in dates_in(text) if date.start in ends), "") if ends else ""


def dates_in(text: str) -> list[tuple[str, Date]]:
    """Returns in order the dates that give a year and a month. 03/04/2024 could be either of two days, and is none."""
    if not _YEAR.search(text):  # finding dates is slow
        return []
    dates = sorted(find_calendar_dates(text), key=lambda date: date.start)
    return [(date.iso, date) for date in dates if date.month and date.iso]


def _in_lines(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns the dates that a label makes the document's, and those that stand with no label."""
    labelled, bare = [], []
    for line in lines:
        for day, date in dates_in(line)[:1]:
            before = line[: date.start]
            if _is_cued(before) or (date.day and _MEETING.search(before)):
                labelled.append(day)
            elif _is_unlabelled(before) and (date.day or line == date.spelling):
                bare.append(day)
    return labelled, bare


def _in_lede(paragraphs: Sequence[str], kind: str) -> Iterator[str]:
    for paragraph in (_ORDINAL_DAY.sub(" ", paragraph) for paragraph in paragraphs):
        for day, date in (found for found in dates_in(paragraph)[:2] if found[1].day):
            before = paragraph[: date.start]
            is_dateline = date.start < _DATELINE_LENGTH and _DATELINE_END.match(paragraph, date.end)
            is_stated = len(before.rpartition(". ")[2].split()) <= 4 and _is_cued(before.rpartition(". ")[2])
            if (is_dateline and _is_unlabelled(before)) or is_stated or (kind == "contract" and _AGREED.search(before)):
                yield day


def _is_cued(before: str) -> bool:
    """ "Issued on" and "Date:" are cues, while "Birth date:" and "A permit was issued on" are not."""
    words = [word for word in re.findall(r"[^\W\d]+", before.lower()) if word not in _ONLY_LEADS_UP]
    if not words or words[-1] not in DATING or "was" in words:
        return False
    return words[-1] != "date" or len(words) == 1 or words[-2] in ("release", "publication", "issue", "report")


def _is_unlabelled(before: str) -> bool:
    """Whether nothing makes it the date of some event: it opens the line, or follows a place, a name or a number."""
    before = before.rpartition(" | ")[2]  # a letterhead's line may hold several things
    if re.match(r"[\w ]+:", before) and "release" not in before.lower():
        return False
    words = [word for word in before.split() if word.lower().strip(",") not in WEEKDAYS]
    if not words or words[-1][-1] in ",(|–—-·•" or _CONTACT.search(words[-1]):
        return True
    return words[-1].rstrip(":") in ("Release", "RELEASE")
