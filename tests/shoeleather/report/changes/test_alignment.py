from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoeleather.report.changes.alignment import Alignment
from shoeleather.text.structure.compose import over_text
from shoeleather.text.structure.paperwork import is_page_stamp

SENTENCES = [
    f"The {thing} was {fate} by the board in spring."
    for thing in ("yard", "ferry", "pier")
    for fate in ("sold", "kept")
]
TEXTS = st.lists(st.sampled_from(SENTENCES), max_size=12)


@given(TEXTS, TEXTS, st.sampled_from([" ", "\n", "\n\n"]))
def test_exactly_what_came_and_went_is_listed_whatever_the_order_and_layout(old, new, gap):
    alignment = Alignment(over_text(" ".join(old)), over_text(gap.join(new)))
    assert Counter(unit.text for unit in alignment.removed) == Counter(old) - Counter(new)
    assert Counter(unit.text for unit in alignment.added) == Counter(new) - Counter(old)
    successors = [successor for unit in alignment.removed if (successor := alignment.successor(unit))]
    assert len(successors) == len(set(successors))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Last updated: Friday, 3 May 2026, 10:04 UTC", True),
        ("Page generated at 2026-05-03T10:04:11Z", True),
        ("5 minutes ago", True),
        ("By Ann Oyle · Business · 2 days ago", True),
        ("Permit suspended · 2 days ago", False),
        ("1,204 views", True),
        ("© 2026 Acme Ltd", True),
        ("Updated 3 May 2026: the fine was raised to £4m.", False),
        ("Data updated March 2024: 4,100 cases", False),
        ("Served 3 years in prison", False),
        ("Generated 40 MW", False),
        ("Printed 5,000 copies", False),
    ],
)
def test_page_stamps(line, expected):
    assert is_page_stamp(line) == expected
