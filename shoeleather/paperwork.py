"""What a document says of itself, and not of the world: its date, its header, its sign-off."""

import re
from calendar import monthrange

from shoeleather.text.dates import find_calendar_dates
from shoeleather.text.flat import is_record

OPENING = 500  # characters

_CUE = r"(?:\A|\n|(?<=\.) )[-*\s]*(?:date|dated|(?:first )?published|issued|(?:judgment )?(?:handed down|delivered))"
_DATING = re.compile(_CUE + r"(?: on)?[:* ]*\Z", re.IGNORECASE)
_HEADER_FIELD = re.compile(r"[-*\s]*(?:to|from|cc|bcc|date|sent|subject|re)\**:", re.IGNORECASE)
_FORMALITY = re.compile(
    r"""\bsigned\s(?:on\s(?:its|their)\sbehalf|(?:for\sand\s)?on\sbehalf\sof\sthe\sboard) | \Aby\sorder\sof\sthe\sboard
      | \Athis\s(?:story|article|piece)\s(?:was\s)?(?:first\s|originally\s|re)(?:appeared|published)
      | \Awe\shave\saudited\s | \Ai\b[^.]*\bam\s(?:very\s)?grateful\sto\b | \ball\srights\sreserved""",
    re.IGNORECASE | re.VERBOSE,
)


def own_date(text: str) -> str:
    """As YYYY-MM-DD, if the opening gives one such date: "Issued on 16 June 2025", "Date: 4 May 2024"."""
    opening = text[:OPENING]
    if not re.search(_CUE, opening, re.IGNORECASE):  # finding dates is slow, and few files need it
        return ""
    days = {
        f"{date.year:04}-{date.month:02}-{date.day:02}"
        for date in find_calendar_dates(opening)
        if date.year and date.month and date.day and date.day <= monthrange(date.year, date.month)[1]
        # 03/04/2024 is one day in London and another in New York.
        if not re.fullmatch(r"\d\d?\W\d\d?\W\d+", date.spelling) and _DATING.search(opening[: date.start])
    }
    return days.pop() if len(days) == 1 else ""


def is_formality(sentence: str) -> bool:
    lines = sentence.splitlines()
    is_header = is_record(sentence) and len(lines) > 1 and all(map(_HEADER_FIELD.match, lines))
    return is_header or bool(_FORMALITY.search(sentence))
