"""Lines of a page that change by themselves, and say nothing about its subject."""

import re

MAX_STAMP = 120

_TIME_WORD = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:y|ch|il|e|ust|t|ber))?"
    r"|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?|[ap]\.?m|at|on|in|of|t|z|st|nd|rd|th|m?s|seconds|(?-i:UTC|[A-Z]{1,3}T)"
)
_STAMP = re.compile(
    rf"""^\W*(?:(?:this\s)?(?:page|site|report|data)\s(?:was\s)?)?(?:last\s)?
            (?:updated?|modified|refreshed|generated|rendered|retrieved|accessed)
            (?=.*(?:\b(?:19|20)\d\d\b|\d:\d\d|\d[/.]\d+[/.]\d|\d\s?(?:m?s|seconds)\b))
            (?!.*\d,\d\d\d\b)(?:[\d\W]|(?<![a-z])(?:{_TIME_WORD})(?![a-z]))++$
      | ^\W*(?:(?:updated|posted|published)\s)?\d+\s(?:second|minute|min|hour|day|week)s?\sago\W*$
      | ^\W*[\d,.]+k?\s(?:views|comments|likes|readers|min(?:ute)?s?\sread)\W*$
      | ^\W*(?:©|copyright\s(?:©|\(c\)|\d{{4}})|you\sare\svisitor\b|(?:request|session|ray|trace|build)[\s-]id\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LABEL = re.compile(r"(?:[Bb]y )?[A-Z][^\W\d]*(?:[ .'’-]+(?:and )?[A-Z][^\W\d]*){0,3}")


def is_page_stamp(line: str) -> bool:
    """A clock, counter or copyright line, which a page's main text sometimes takes in."""
    return len(line) <= MAX_STAMP and (bool(_STAMP.search(line)) or is_byline_strip(line))


def is_byline_strip(line: str) -> bool:
    """Such as "By Jo Lin · 3 hours ago · 4 min read": labels of a few words, of which one changes by itself."""
    fields = re.split(r" [·•] ", line)
    labels = [field for field in fields if not _STAMP.search(field)]
    return 1 < len(fields) > len(labels) and all(_LABEL.fullmatch(label) for label in labels)
