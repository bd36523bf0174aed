"""Reading a goal that asks for a list: what is sought, and the states, years or agencies to seek it in."""

import re
from itertools import product

from shoeleather.errors import UsageError
from shoeleather.text.lexicon import STATE_CODES

MAX_PARTS = 1000

_ASKS_FOR_A_LIST = re.compile(
    r"""(?:please\s)?(?:(?:make|build|compile|create|produce|give|find|get|i\s(?:need|want))\s(?:me\s)?)?
        (?:(?:an?|the)\s)?(?:(?:complete|full)\s)?(?:list|table|spreadsheet|csv)\s(?:of|showing|listing)\s
      | (?:please\s)?(?:list|enumerate|tabulate|find(?=\s(?:all|every)\b)):?\s""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR = r"(?:19|20)\d\d"
_YEAR_RANGE = re.compile(rf"(?:(?:from|in|for|between|during) )?({_YEAR})(?: ?[-–] ?| to | and | through )({_YEAR})\b")
_YEAR_LIST = re.compile(rf"(?:(?:in|for|during) )?{_YEAR}(?:, {_YEAR})*,? (?:and|or) {_YEAR}\b")
_EVERY_STATE = re.compile(
    r"(?:(?:in|for|across) (?:each|every|all)(?: 50| fifty)?|by|per) (?:u\.?s\.? )?states?\b", re.I
)
_NAME = r"(?:the )?[A-Z][\w.&'’-]*(?: (?:of )?[A-Z][\w.&'’-]*)*"
_NAME_LIST = re.compile(
    rf"\b(in|for|by|from|at|across) ({_NAME}(?:(?:, {_NAME})*,? (?:and|or) {_NAME}|(?:, {_NAME}){{2,}}))"
)


def asks_for_a_list(goal: str) -> bool:
    return bool(_ASKS_FOR_A_LIST.match(goal))


def list_parts(goal: str) -> tuple[str, list[list[str]]]:
    """What is sought; and each part, as its place and its year. A goal that names none has one part, of neither."""
    sought = goal[request.end() :] if (request := _ASKS_FOR_A_LIST.match(goal)) else goal
    sought, years = _years(sought.rstrip(".?"))
    sought, places = _places(sought)
    parts = [list(part) for part in product(*filter(None, (places, years)))]
    if len(parts) > MAX_PARTS:
        raise UsageError(f"The goal has {len(parts):,} parts, and a list may have {MAX_PARTS:,}. Narrow it.")
    return re.sub(r"^(?:(?:all|every|of|the) )+", "", " ".join(sought.split()).strip(" ,"), flags=re.IGNORECASE), parts


def _years(text: str) -> tuple[str, list[str]]:
    if (listed := _YEAR_LIST.search(text)) and not text[: listed.start()].endswith("between "):
        return text.replace(listed[0], ""), re.findall(_YEAR, listed[0])
    if (span := _YEAR_RANGE.search(text)) and span[1] < span[2]:
        return text.replace(span[0], ""), [str(year) for year in range(int(span[1]), int(span[2]) + 1)]
    return text, []


def _places(text: str) -> tuple[str, list[str]]:
    if every := _EVERY_STATE.search(text):
        return text.replace(every[0], ""), [name for name, code in STATE_CODES.items() if code not in ("DC", "PR")]
    if listed := _NAME_LIST.search(text):
        return text.replace(listed[0], ""), [
            name.removeprefix("the ") for name in re.split(r",? (?:and|or) |, ", listed[2])
        ]
    return text, []
