"""Turns a query or a name into terms that no service's search language takes for operators."""

import re
import string
from itertools import accumulate

from connectors.errors import Unavailable
from shoeleather.errors import UsageError
from shoeleather.text.lexicon import LEGAL_FORMS, SAME_NAME
from shoeleather.text.names import find_names
from shoeleather.text.terms import STOP_WORDS, has_legal_form, without_legal_form, words

_OPERATORS = {"AND", "OR", "NOT", "ANDNOT"}


def keywords(query: str) -> list[str]:
    """Each is a bare word or is in double quotes, as a quoted phrase stays. Services want all, so fillers go."""
    terms = []
    for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', re.sub("[“”]", '"', query)):
        text = " ".join(re.sub(r"[\\*?~|]", " ", phrase or word).split()).strip(f"{string.punctuation} ")
        if any(map(str.isalnum, text)):
            text = text.lower() if text in _OPERATORS else text
            terms.append(f'"{text}"' if set(text) & set(f"{string.punctuation} ") else text)
    if not terms:
        raise Unavailable("The query has no word to search for.")
    return [term for term in terms if not _is_filler(term)] or terms


def with_names_quoted(query: str) -> str:
    """Makes each name of several words a phrase, or a service would find "Red" and "Arrow" pages apart."""
    parts = re.split(r'("[^"]+")', re.sub("[“”]", '"', query))
    return "".join(part if at % 2 else _quote_names(part) for at, part in enumerate(parts))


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


def _quote_names(text: str) -> str:
    # A legal form ends a name, though capitals may follow it: "Acme Ltd UK".
    names = [next(filter(has_legal_form, accumulate(name.split(), "{} {}".format)), name) for name in find_names(text)]
    if not names:
        return text

    def quoted(name: re.Match[str]) -> str:
        bare = without_legal_form(name[1].removeprefix("The "))
        return f'"{bare}"' if " " in name[1] else name[0]

    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<![\w-])({pattern})(?![\w-])(?:['’]s\b)?", quoted, text)


def _is_filler(term: str) -> bool:
    is_acronym = len(term) > 1 and term.isupper()  # WHO, US
    # Articles leave out "Ltd". Other forms are also words ("limited", "spa") or initials.
    is_form = len(term) <= 4 and LEGAL_FORMS.get(term.lower()) in (
        "limited",
        "incorporated",
        "corporation",
        "llc",
        "plc",
    )
    return is_form or (term.lower() in STOP_WORDS and not is_acronym)
