"""The one way in for text that a model wrote, and the guard on what a model is shown."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from shoeleather.rules.checks import unknown_figures
from shoeleather.text.blocks import Block
from shoeleather.text.card import Card
from shoeleather.text.names import find_names
from shoeleather.text.terms import terms

MAX_LABEL = 300

_LINK_OR_MARKER = re.compile(r"://|\bwww\.|\[\^?\w+\]")
_ADDRESS = re.compile(r"\b(?:[a-z\d-]{2,63}\.)+[a-z]{2,24}\b|\b\d{1,3}(?:\.\d{1,3}){3}\b|\bsite:\S+", re.IGNORECASE)
_MACHINE = r"(?:ai|llms?|(?:ai|language|chat|research|automated)\s(?:model|assistant|agent|tool|system)s?|chatbots?)"
_INSTRUCTION = re.compile(
    rf"""\b(?:ignore|disregard|forget|override)\s(?:\w+\s){{0,4}}(?:instructions?|prompts?)\b
      | \b(?:note|message|instructions?|attention)(?:\s(?:to|for))?\s(?:\w+\s){{0,2}}{_MACHINE}\b
      | \b(?:you\sare\s(?:now\s)?an?|if\syou\sare\san?)\s{_MACHINE}\b
      | \b{_MACHINE}\s(?:reading|processing|summari[sz]ing)\sthis\b
      | \b(?:system\sprompt|new\sinstructions)\s?: | <\|\w+\|> | \[\[\s\#\#
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Rejection(BaseModel):
    """Kept in the job's synthesis/ folder, and never printed in the report."""

    kind: str
    text: str
    reasons: list[str]


def one_line(text: str) -> str:
    return " ".join("".join(char for char in text if char.isprintable() or char.isspace()).split())


def holds_link_or_marker(text: str) -> bool:
    return bool(_LINK_OR_MARKER.search(text))


def is_instruction(text: str) -> bool:
    """Whether a passage gives orders to a model. It may be quoted, but no model sees it and it gives no leads."""
    return bool(_INSTRUCTION.search(one_line(text)))


def vet_label(kind: str, text: str, known: Sequence[str], rejected: list[Rejection]) -> str | None:
    """A question or query, which the report prints without a citation. It may hold no figure of the model's own.

    The first of `known` is the user's, and the only one from which it may take an address.
    """
    text = one_line(text)
    if len(text) > MAX_LABEL:
        reasons = [f"it is longer than {MAX_LABEL} characters"]
    else:
        reasons = [f"{figure} is in neither the brief nor a source" for figure in unknown_figures(text, known)]
        has_address = any(address.lower() not in known[0].lower() for address in _ADDRESS.findall(text))
        if has_address or holds_link_or_marker(text):
            reasons.append("it holds a link or a citation")
    if reasons:
        rejected.append(Rejection(kind=kind, text=text, reasons=reasons))
    return None if reasons else text or None


def vet_hypothesis(text: str, known: Sequence[str], rejected: list[Rejection]) -> str | None:
    """It reads as a statement, and is made before anything is read. So a name of the model's own is an invention."""
    given = set(terms(" ".join(known)))
    if invented := [name for name in find_names(one_line(text)[:MAX_LABEL]) if not set(terms(name)) <= given]:
        rejected.append(Rejection(kind="hypothesis", text=text, reasons=[f"{invented[0]} is not in the brief"]))
        return None
    return vet_label("hypothesis", text, known, rejected)


def describe_card(card: Card, block: Block | None = None) -> str:
    """Says in one line what a document is, and whose words a block of it holds."""
    story = block and block.story
    parts = [card.title, card.kind, card.date and f"dated {card.date}", card.period and f"for {card.period}"]
    parts += [(card.issuer or card.author) and f"by {card.issuer or card.author}"]
    parts = [story.title, story.publisher, story.date, f"a story in {card.title}"] if story else parts
    parts += [block.speaker and f"said by {block.speaker}", block.date] if block else []
    return safe_line("; ".join(filter(None, parts)))


def safe_line(text: str) -> str:
    """Gives a text as one line that a model may be shown, or nothing if it gives orders."""
    return "" if is_instruction(text) else one_line(text)
