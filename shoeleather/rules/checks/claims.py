"""What the checks are given: a sentence that someone wrote, and the quotes that it cites, each in its place."""

from collections.abc import Sequence
from dataclasses import dataclass

from shoeleather.text.document import Document


@dataclass(frozen=True)
class Cited:
    text: str
    source: str = ""
    """Quotes of different sources are never pooled."""
    document: Document | None = None
    """It gives the quote's card, speaker, table and paragraph. A bare quote has none."""
    start: int = 0


@dataclass(frozen=True)
class Claim:
    text: str
    cited: Sequence[Cited]
    is_assessment: bool = False
    """A judgement that rests on its quotes, and that they need not state."""
    subject: str = ""
    """Whom the report is about."""
    question: str = ""
    """The user's question, with which the text of a short answer begins."""
