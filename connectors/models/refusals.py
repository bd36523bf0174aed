"""What a provider's refusal says, and whether and how long to wait before asking again."""

import json
import re
from contextlib import suppress

from connectors.errors import ConnectorError

MAX_MESSAGE_CHARACTERS = 300
SHORTEST_REAL_KEY = 8
FIRST_WAIT_SECONDS = 0.5
LONGEST_GUESS_SECONDS = 60
RETRIES_OF_A_FAULT = 2
# 529 is Anthropic's "overloaded".
BUSY = (429, 529)

# Patterns, since a body is kept only in part and so may not parse. OpenRouter passes its provider's words on in `raw`.
_MESSAGE = re.compile(r'"(?:message|error|detail|raw)"\s*:\s*("(?:[^"\\]|\\.)+")', re.IGNORECASE)
_DELAY = re.compile(r'(?:"retryDelay"\s*:\s*"|(?:retry|try again) in )(\d+(?:\.\d+)?)s')
# No credit (OpenAI), a day's quota (Gemini, OpenRouter) or none at all (Gemini). Gemini still names a short delay.
_QUOTA_SPENT = re.compile(r"insufficient_quota|PerDay|per-day|limit: 0\b")


def own_words(body: str, key: str) -> str:
    """The messages in a JSON error. A word that holds the start or the end of the key is left out."""
    messages = []
    for quoted in _MESSAGE.findall(body):
        with suppress(ValueError):
            messages.append(json.loads(quoted, strict=False))
    words = " ".join(dict.fromkeys(messages)).split()
    if len(key) >= SHORTEST_REAL_KEY:
        ends = (key[:SHORTEST_REAL_KEY], key[-SHORTEST_REAL_KEY:], f"*{key[-4:]}")
        words = ["[key]" if any(end in word for end in ends) else word for word in words]
    elif key:
        words = [re.sub(rf"\b{re.escape(key)}\b", "[key]", word) for word in words]
    text = "".join(filter(str.isprintable, " ".join(words)))
    return text if len(text) <= MAX_MESSAGE_CHARACTERS else f"{text[:MAX_MESSAGE_CHARACTERS]}…"


def wait_after(error: ConnectorError, earlier_tries: int) -> float | None:
    """Seconds, or None if the call must not be sent again or waiting would not help."""
    guess = min(FIRST_WAIT_SECONDS * 2.0**earlier_tries, LONGEST_GUESS_SECONDS)
    if error.status in BUSY:
        if _QUOTA_SPENT.search(error.body):
            return None
        return max(guess, error.retry_after, *map(float, _DELAY.findall(error.body)))
    may_pass = not error.maybe_processed and (error.status is None or error.status >= 500)
    return max(guess, error.retry_after) if may_pass and earlier_tries < RETRIES_OF_A_FAULT else None
