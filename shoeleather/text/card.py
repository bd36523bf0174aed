"""What a document says of itself."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Card:
    """A reader fills in what the file declares, and `describe` the rest. What is not known stays empty."""

    title: str = ""
    kind: str = ""
    """Such as "10-K", "e-mail" or "press release"."""
    date: str = ""
    """YYYY-MM-DD."""
    period: str = ""
    """What a report covers: the last day as YYYY-MM-DD, or only a year."""
    author: str = ""
    issuer: str = ""
    """Who "we" is."""
    terms: dict[str, str] = field(default_factory=dict)
    """What each defined term, such as "the Company" or "DPC", stands for."""
