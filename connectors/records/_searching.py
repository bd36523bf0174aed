"""What the connectors to government records share: how a name is asked for, and searches made of several."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from connectors.lookup import Service
from shoeleather.errors import UsageError
from shoeleather.text.lexicon.capitals import SAME_NAME
from shoeleather.text.terms import has_legal_form, without_legal_form, words

FoundT = TypeVar("FoundT")


def bare_name(name: str) -> str:
    """For a field that holds names, where "The Boeing Company" may stand as "BOEING CO"."""
    return re.sub(r"^the (?=\S)", "", without_legal_form(checked_name(name)), flags=re.IGNORECASE)


def name_phrase(name: str) -> str:
    """For running text, where a name of one word needs its legal form: "Target Corp" is not "target"."""
    bare = bare_name(name)
    if len(words(bare)) > 1:
        return f'"{bare}"'
    form = " ".join(words(name)).rpartition(" ")[2] if has_legal_form(checked_name(name)) else ""
    spellings = [one.title() for short, long in SAME_NAME.items() if form in (short, long) for one in (short, long)]
    return " OR ".join(f'"{bare} {spelling}"' for spelling in spellings) or f'"{checked_name(name)}"'


def checked_name(name: str) -> str:
    """Without the marks that would end a quoted phrase."""
    if not words(name):
        raise UsageError("A name to search for needs a letter or a digit.")
    return " ".join(re.sub(r'["“”\\]', " ", name).split())


def in_turn(service: Service, searches: Iterable[Iterator[FoundT]]) -> Iterator[FoundT]:
    """One result of each search at a time, so that none takes the whole limit. One that fails ends alone."""
    waiting = deque(searches)
    while waiting:
        search = waiting.popleft()
        try:
            found = next(search)
        except StopIteration:
            continue
        except Exception as error:
            service.fail(error)
            continue
        waiting.append(search)
        yield found
