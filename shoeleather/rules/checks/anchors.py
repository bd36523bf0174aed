"""Catch a figure or date that is in the quotes, but said there of something else."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from shoeleather.rules.checks.wording import meaning
from shoeleather.text.lexicon import CONTRASTS
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Spelled, Token

Mention = TypeVar("Mention", bound=Spelled)

_BREAKS = CONTRASTS | {",", ";", "and", "(", ")"}
_REACH = 16  # tokens on each side


def misplaced(
    said: Sequence[Mention],
    text: ParsedText,
    quoted: Sequence[Mention],
    quotes: ParsedText,
    supports: Callable[[Mention, Mention], bool],
) -> list[Mention]:
    """Those of `said` whose nearest telling word goes, in the quotes, only with another of `quoted`."""
    quoted_anchors = [
        (mention, sentence_of(mention, quotes), {*lead, *tail}) for mention, (lead, tail) in _anchors(quoted, quotes)
    ]
    moved = []
    for mention, (lead, tail) in _anchors(said, text):
        homes = {sentence for candidate, sentence, _ in quoted_anchors if supports(candidate, mention)}
        at_home = set(_meanings([token for token in quotes.tokens if token.sentence in homes], quotes))
        own: set[str] = set()
        others: set[str] = set()
        for candidate, sentence, anchors in quoted_anchors:
            if supports(candidate, mention):
                own |= anchors
            elif not supports(mention, candidate):  # "1810" is no rival of "29 September 1810"
                # Another sentence has no claim on a word that the mention's own sentence has too.
                others |= anchors if sentence in homes else anchors - at_home
        telling = [word in own for word in lead if (word in own) != (word in others)][:1]
        telling = telling or [word in own for word in tail if (word in own) != (word in others)]
        if own and telling and not any(telling):
            moved.append(mention)
    return moved


def sentence_of(mention: Spelled, passage: ParsedText) -> int:
    return passage.tokens[min(passage.place(mention.start), len(passage.tokens) - 1)].sentence


def _anchors(mentions: Sequence[Mention], passage: ParsedText) -> list[tuple[Mention, tuple[list[str], list[str]]]]:
    """The words before each mention, nearest first, and those after it. Two neighbours part at the first break."""
    tokens = passage.tokens
    anchored: list[tuple[Mention, tuple[list[str], list[str]]]] = []
    taken = 0
    last_sentence = -1
    last_lead: list[str] = []
    for at, mention in enumerate(mentions):
        first, end = passage.place(mention.start), passage.place(mention.end)
        sentence = sentence_of(mention, passage)
        before = [token for token in tokens[max(taken, first - _REACH) : first] if token.sentence == sentence]
        lead = _meanings(before[::-1], passage)

        limit = passage.place(mentions[at + 1].start) if at + 1 < len(mentions) else len(tokens)
        after = [token for token in tokens[end : min(limit, end + _REACH)] if token.sentence == sentence]
        # "In 2019, the firm closed": what opens a clause belongs with the words after its comma.
        breaks = [place for place, token in enumerate(after) if token.key in _BREAKS and (place or lead)]
        taken = end + breaks[0] if breaks else end
        tail = _meanings(after[: breaks[0]] if breaks else after, passage)

        # In "rose from 5 to 10" both figures belong with "rose".
        last_lead = lead or (last_lead if sentence == last_sentence else [])
        last_sentence = sentence
        direction = [token.key for token in before[-1:] if token.key in ("from", "to")]
        anchored.append((mention, (direction + last_lead, tail)))
    return anchored


def _meanings(tokens: Sequence[Token], passage: ParsedText) -> list[str]:
    return [meaning(token) for token in tokens if token.is_content and passage.is_prose(token)]
