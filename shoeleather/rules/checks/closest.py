"""The few sentences, out of many, that a statement draws on."""

from collections import Counter
from collections.abc import Sequence

from shoeleather.rules.checks.wording import meaning
from shoeleather.text.parsed import ParsedText
from shoeleather.text.sentences import split_text
from shoeleather.text.terms import terms

MOST_SENTENCES = 4
MOST_CHARACTERS = 1200
# What a word is still worth once a chosen sentence has it.
_REPEAT = 0.25


def closest_sentences(
    text: str, quotes: Sequence[str], limit: int = MOST_SENTENCES, room: int = MOST_CHARACTERS
) -> list[str]:
    """In their own order. Each is chosen for the statement's words that those chosen before it lack."""
    sentences = [" ".join(one.split()) for quote in quotes for one in split_text(quote)]
    wanted = set(terms(text))
    held = {at: sorted(wanted.intersection(terms(sentence))) for at, sentence in enumerate(sentences)}
    worth = {term: 1 / count**0.5 for term, count in Counter(term for own in held.values() for term in own).items()}
    chosen: list[int] = []
    while held and len(chosen) < limit:
        best = max(held, key=lambda at: sum(worth[term] for term in held[at]))
        room -= len(sentences[best])
        if chosen and room < 0:
            break
        chosen.append(best)
        for term in held.pop(best):
            worth[term] *= _REPEAT
    return [sentences[at] for at in sorted(chosen)]


def shared_words(text: str, quote: str) -> float:
    """The share of the text's words, apart from figures and dates, that the quote has."""
    said, quoted = ({meaning(word) for word in ParsedText([one]).words if word.is_content} for one in (text, quote))
    return len(said & quoted) / max(len(said), 1)
