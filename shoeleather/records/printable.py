"""Makes text from users, sources and models safe to print."""

import re

# Control codes could drive a terminal, and direction overrides could reorder a figure on the page.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    return _INVISIBLE.sub(" ", text)


def plain(value: object) -> str:
    """Returns one line that is safe to print."""
    return " ".join(visible(str(value)).split())
