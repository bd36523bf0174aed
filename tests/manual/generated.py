"""Rewrites the parts of the manual that the code decides: python -m tests.manual.generated"""

from tests.harness import REPOSITORY
from tests.manual import catalogue, commands, settings

MARK = "The rest is written by: python -m tests.manual.generated"
PAGES = {
    "docs/reference/catalogue.md": catalogue.catalogue,
    "docs/reference/commands.md": commands.reference,
    "docs/reference/settings.md": settings.reference,
    ".env.example": settings.env_example,
}


def fresh(page):
    """What stands above the mark is kept."""
    above, mark, below = (REPOSITORY / page).read_text(encoding="utf-8").partition(MARK)
    return above + mark + below.partition("\n")[0] + "\n\n" + PAGES[page]()


if __name__ == "__main__":
    for page in PAGES:
        (REPOSITORY / page).write_text(fresh(page), encoding="utf-8")
