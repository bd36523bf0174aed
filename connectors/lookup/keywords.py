"""Turns a query into terms that no search language takes for operators."""

import re
import string

from connectors.errors import Unavailable
from shoeleather.text.lexicon.capitals import LEGAL_FORMS
from shoeleather.text.terms import STOP_WORDS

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
