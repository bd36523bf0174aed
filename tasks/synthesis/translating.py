"""English beside a quote in another language. The quote stays the evidence."""

from functools import cache
from typing import Any

from prompts.steps import Assistant
from shoeleather.records import Translation
from shoeleather.rules.checks.numbers import figures_not_in
from shoeleather.text.terms import is_latin
from tasks.vetting import Rejection, holds_link_or_marker, one_line

# Below this, a short line of names and figures is taken to be English.
MIN_CONFIDENCE = 0.9


def foreign_language(text: str) -> str | None:
    language, confidence = _identifier().classify(text)
    return str(language) if language != "en" and (confidence >= MIN_CONFIDENCE or not is_latin(text)) else None


def translate(assistant: Assistant, quote: str, language: str) -> Translation | Rejection | None:
    if not (reply := assistant.translate(one_line(quote))) or not (text := one_line(reply[0])):
        return None
    reasons = [f"{figure} is not in the quote" for figure in figures_not_in(text, quote)]
    reasons += ["it adds a link or a citation"] * (holds_link_or_marker(text) and not holds_link_or_marker(quote))
    if reasons:
        return Rejection(kind="translation", text=text, reasons=reasons)
    return Translation(text=text, language=language, model=reply[1])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
