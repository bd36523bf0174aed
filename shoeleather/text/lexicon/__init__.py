"""The word lists behind the checks. They are English, save where a list says otherwise."""

import re
from collections.abc import Iterable


def words(listing: str) -> frozenset[str]:
    """Entries are separated by whitespace; an underscore joins the words of a phrase."""
    return frozenset(entry.replace("_", " ") for entry in listing.split())


def labelled(listings: dict[str, str]) -> dict[str, str]:
    """Map each entry of each listing to the listing's label."""
    return {entry: label for label, listing in listings.items() for entry in words(listing)}


def any_of(entries: Iterable[str]) -> str:
    """A pattern for the longest of the entries."""
    longest_first = sorted(entries, key=lambda entry: (-len(entry), entry))
    return "(?:" + "|".join(re.escape(entry).replace(r"\ ", r"[\s-]") for entry in longest_first) + ")"
