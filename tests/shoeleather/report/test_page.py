"""report.html, and the marking of quotes on a PDF's pages."""

from itertools import pairwise

import pytest

from shoeleather.report.html.pictures import PlacedWord, marks_for
from tests.built import HOSTILE, built_job
from tests.chromium import opened


def test_a_hostile_source_stays_text(configure):
    job = built_job(configure(), {"a.md": f"# {HOSTILE}\n\nBefore. {HOSTILE} After."}, [f"Before. {HOSTILE}"], HOSTILE)
    with opened(job.html_file.as_uri()) as page:
        assert page.title() == page.locator("h1").inner_text() == HOSTILE
        assert HOSTILE in page.locator("#findings li").inner_text()
        page.locator("#findings a").click()
        assert page.locator("dialog mark").inner_text() == f"Before. {HOSTILE}"
        assert page.locator("script").count() == 1 and page.locator("img, a:not([href^='#'])").count() == 0


def line(text, top):
    starts = [sum(len(word) + 1 for word in text.split()[:at]) for at in range(len(text.split()) + 1)]
    return [PlacedWord(w, a, top, b - 1, top + 2) for w, (a, b) in zip(text.split(), pairwise(starts), strict=True)]


PAGE = [
    *line("The company was fined 340 pounds for stor-", 10),
    *line("ing batteries in the open. It has appealed.", 13),
    *line("Year 2024 2023", 20),
    *line("Turnover 1,400 1,100", 23),
    *line("Costs 1,400 900", 26),
]


@pytest.mark.parametrize(
    ("quote", "tops"),
    [
        ("The company was fined 340 pounds for storing batteries in the open.", [10, 13]),
        ("The cornpany was fined 340 pounds for storing batteries in the open.", [10, 13]),
        ("The company was fined 140 pounds for storing batteries in the open.", []),
        ("Year: Costs | 2024: 1,400 | 2023: 900", [26]),
        ("| | Costs | 900 | 1,400", [26]),
        ("Nothing like it is here.", []),
    ],
)
def test_a_quote_is_marked_on_its_own_lines_or_not_at_all(quote, tops):
    assert [box.top for box in marks_for(quote, PAGE, is_record="|" in quote)] == tops
