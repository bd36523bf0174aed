"""Lines of a page that change by themselves, and say nothing about its subject."""

import re

from shoeleather.text.lexicon import MONTH_START

MAX_STAMP = 120

TIME_WORD = (
    rf"{MONTH_START}(?:[a-z]{{0,4}}(?:y|ch|il|e|ust|t|ber))?"
    r"|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?|[ap]\.?m|at|on|in|of|t|z|st|nd|rd|th|m?s|seconds|(?-i:UTC|[A-Z]{1,3}T)"
)
FIELD_BREAK = re.compile(r" [·•|–—-] ")

_COUNTED = "views|comments|likes|readers"
# A count of years may be a fact, and so may a time that has no seconds or is in a sentence.
_AGE = re.compile(r"\b(?:(?:\d+|an?) (?:second|sec|minute|min|hour|hr|day|week)s? ago|just now)\b", re.IGNORECASE)
_CLOCK = re.compile(r"\b\d\d?:\d\d:\d\d\b")
_STAMP = re.compile(
    rf"""^\W*(?:(?:this\s)?(?:page|site|report|data)\s(?:was\s)?)?(?:last\s)?
            (?:updated?|modified|refreshed|generated|rendered|retrieved|accessed)
            (?=.*(?:\b(?:19|20)\d\d\b|\d:\d\d|\d[/.]\d+[/.]\d|\d\s?(?:m?s|seconds)\b))
            (?!.*\d,\d\d\d\b)(?:[\d\W]|(?<![a-z])(?:{TIME_WORD})(?![a-z]))++$
      | ^\W*(?:(?:updated|posted|published)\s)?\d+\s(?:second|minute|min|hour|day|week)s?\sago\W*$
      | ^\W*(?:[\d,.]+k?\s(?:{_COUNTED}|min(?:ute)?s?\sread)|(?:{_COUNTED}):\s[\d,.]+k?)\W*$
      | ^\W*(?:request|session|ray|trace|build)[\s-]id\W+(?=\S*[a-f])[\da-f-]{{8,}}\W*$
      | ^\W*(?:©|copyright\s(?:©|\(c\)|\d{{4}})|you\sare\svisitor\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LABEL = re.compile(r"(?:[Bb]y )?[A-Z][^\W\d]*(?:[ .'’-]+(?:and )?[A-Z][^\W\d]*){0,3}")


def is_page_stamp(line: str) -> bool:
    """A clock, counter or copyright line, which a page's main text sometimes takes in."""
    return len(line) <= MAX_STAMP and (bool(_STAMP.search(line)) or is_byline_strip(line))


def with_clocks_stopped(line: str) -> str:
    """Gives a line as it would be at any visit: its ages, running clocks and stamps all read the same."""
    fields = FIELD_BREAK.split(line)
    for stamp in filter(is_page_stamp, fields if len(fields) > 1 else []):
        line = line.replace(stamp, "…")
    return without_ages(line if line.endswith(".") else _CLOCK.sub("…", line))


def without_ages(line: str) -> str:
    return _AGE.sub("…", line)


def is_byline_strip(line: str) -> bool:
    """Such as "By Jo Lin · 3 hours ago · 4 min read": labels of a few words, of which one changes by itself."""
    fields = re.split(r" [·•] ", line)
    labels = [field for field in fields if not _STAMP.search(field)]
    return 1 < len(fields) > len(labels) and all(_LABEL.fullmatch(label) for label in labels)
