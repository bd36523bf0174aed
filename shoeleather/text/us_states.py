"""US states, as a goal names them."""

import re

from shoeleather.text.lexicon import STATE_CODES


def state_in(text: str) -> tuple[str, str] | None:
    """The name and code of the one state that it names."""
    named = {found.lower() for found in re.findall(rf"\b(?:{'|'.join(STATE_CODES)})\b", text, re.IGNORECASE)}
    states = [(name, code) for name, code in STATE_CODES.items() if name.lower() in named]
    return states[0] if len(states) == 1 else None
