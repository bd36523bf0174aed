"""Whether two sentences say the same, disagree, or say nothing about the subject at all."""

import re
from collections import defaultdict

from shoeleather.checks import check_statement, unknown_figures
from shoeleather.text.dates import Date
from shoeleather.text.figures import Figure
from shoeleather.text.names import find_names
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import name_terms, terms

SAME_TOPIC = 0.65
MAX_STAMP = 120

_FILLERS = frozenset({"a", "an", "the", "that", "also", "currently", "now"})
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
_TOKEN = re.compile(r"""\w+|[^\w\s.,;:'"‘’“”$£€%]""")  # a figure carries its own currency and per cent sign


def is_page_stamp(line: str) -> bool:
    """A clock, counter or copyright line, which a page's main text sometimes takes in."""
    return len(line) <= MAX_STAMP and bool(_STAMP.search(line))


def say_the_same(first: str, second: str) -> bool:
    """Only the spelling of figures, stops and articles may differ: one word or sign can turn a profit into a loss."""
    if _substance(first) != _substance(second):
        return False
    return all(check.passed for check in check_statement(first, [second]) + check_statement(second, [first]))


def _substance(text: str) -> list[object]:
    passage, position = ParsedText([text]), 0
    mentions: list[Figure | Date] = [*passage.figures, *passage.dates]
    parts: list[object] = []
    for mention in sorted(mentions, key=lambda mention: mention.start):
        parts += [*_TOKEN.findall(passage.text[position : mention.start].casefold()), mention.value]
        position = mention.end
    return [part for part in parts + _TOKEN.findall(passage.text[position:].casefold()) if part not in _FILLERS]


def disagree(first: str, second: str) -> bool:
    """They speak of the same thing, and one has another figure, another date or a denial."""
    topics = [set(terms(" ".join(_plain_words(text)))) for text in (first, second)]
    named = {term for text in (first, second) for name in find_names(text) for term in terms(name)}
    said = [topic - named for topic in topics]
    if not all(said) or len(said[0] & said[1]) < SAME_TOPIC * min(map(len, said)):
        return False
    if not (_names_are_in(first, topics[1]) or _names_are_in(second, topics[0])):
        return False
    ours, theirs = ParsedText([first]), ParsedText([second])
    if _dates_differ(ours, theirs):  # with figures, these are two periods; without, two dates for one event
        return not ours.figures and not theirs.figures and said[0] == said[1]
    is_denied = any(check.name == "negation" and not check.passed for check in check_statement(second, [first]))
    return is_denied or _figures_differ(ours, theirs)


def _plain_words(text: str) -> set[str]:
    return {word.key for word in ParsedText([text]).words} - _FILLERS


def _names_are_in(text: str, topic: set[str]) -> bool:
    return all(set(name_terms(name)) <= topic for name in find_names(text))


def _dates_differ(first: ParsedText, second: ParsedText) -> bool:
    dates = ["; ".join(date.spelling for date in passage.dates) for passage in (first, second)]
    return bool(unknown_figures(dates[0], dates[1:]) and unknown_figures(dates[1], dates[:1]))


def _figures_differ(first: ParsedText, second: ParsedText) -> bool:
    values: dict[object, tuple[set[object], set[object]]] = defaultdict(lambda: (set(), set()))
    for side, passage in enumerate((first, second)):
        for figure in passage.figures:
            values[figure.unit][side].add(figure.value)
    return any(ours - theirs and theirs - ours for ours, theirs in values.values())
