"""How well a sentence speaks to each of a playbook's topics."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from config.playbooks import Topic
from shoeleather.text.names import find_names
from tasks.answer.library import Library
from tasks.answer.subjects import Sentence

# Beyond this, only the sentences with most cues are compared by meaning.
MAX_EMBEDDED = 3000

UNCUED_FIT = 0.42  # what meaning alone must reach for a sentence to belong to a topic
CUE_WEIGHTS = (0.0, 0.25, 0.37, 0.45)  # for none, one, two, and more
CONTEXT_WEIGHT = 0.08  # a cue in the source's title or the nearest heading
# A sentence that could go under two topics stays with its neighbours, without which it may make no sense.
PARAGRAPH_PULL = 0.5
SOURCE_PULL = 0.7
# What a sentence with a cue is assumed to have when there is no embedding model.
TYPICAL_SIMILARITY = 0.3

AMOUNT, FIGURE, NAME = 0.2, 0.1, 0.05  # the substance of a sentence that has one

_AMOUNT = re.compile(
    r"[$£€¥₹₦]\s?\d|\d\s?(?:%|per\s?cent|million|billion|bn\b|lakh|crore)|\b(?:[A-Z]{3}|Rs\.?|kr\.?) \d|\d[,.]\d{3}\b"
)
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|dozen|hundred)\b", re.I
)


@dataclass(frozen=True)
class Match:
    sentence: Sentence
    topic: int
    """The place, in the list of topics, of the one that it goes under."""
    fits: dict[int, float]
    """For each topic that could take it."""
    cued: frozenset[int]
    substance: float
    """A reader wants the sentence with the figure before the one without."""

    @property
    def fit(self) -> float:
        return self.fits[self.topic]

    @property
    def has_cue(self) -> bool:
        return self.topic in self.cued

    @property
    def score(self) -> float:
        return max(self.fits.values()) + self.substance


def best_matches(library: Library, topics: Sequence[Topic], sentences: Sequence[Sentence]) -> list[Match]:
    """Each sentence with the one topic that it fits best, so that a report says it once."""
    counted = [(sentence, [count_cues(topic, sentence.text) for topic in topics]) for sentence in sentences]
    counted = sorted(counted, key=lambda pair: -max(pair[1]))[:MAX_EMBEDDED]
    if not counted:
        return []
    sentences, cues = [sentence for sentence, _ in counted], np.array([counts for _, counts in counted])
    contexts = [f"{sentence.passage.title}\n{sentence.heading}" for sentence in sentences]
    fits = np.array([_similarities(library, topic, [sentence.text for sentence in sentences]) for topic in topics]).T
    fits += np.take(CUE_WEIGHTS, cues.clip(max=len(CUE_WEIGHTS) - 1))
    fits += CONTEXT_WEIGHT * np.array([[count_cues(topic, text) > 0 for topic in topics] for text in contexts])
    pulls = PARAGRAPH_PULL * _group_means(fits, [(s.passage.source, s.paragraph) for s in sentences])
    pulls += SOURCE_PULL * _group_means(fits, [s.passage.source for s in sentences])

    matches = []
    for row, sentence in enumerate(sentences):
        has_name = any(name != sentence.text.split()[0] for name in find_names(sentence.text))
        cued = frozenset(int(at) for at in cues[row].nonzero()[0])
        own = {at: float(fits[row, at]) for at, topic in enumerate(topics) if _allows(topic, at in cued, has_name)}
        if own:
            best = max(own, key=lambda at: fits[row, at] + pulls[row, at])
            if best not in cued and own[best] < UNCUED_FIT:
                best = max(own, key=own.__getitem__)
            # A record may be filed under another name, and only some of its lines say what it has to do with ours.
            ties_in = sentence.names_subject and library.index.sources[sentence.passage.source].connector
            matches.append(
                Match(sentence, best, own, cued, substance(sentence.text, has_name) + FIGURE * bool(ties_in))
            )
    return sorted(matches, key=lambda match: -match.score)


def _allows(topic: Topic, has_cue: bool, has_name: bool) -> bool:
    return not topic.is_collection and (has_cue or not topic.needs_cue) and (has_name or not topic.needs_name)


def _group_means(rows: NDArray[np.float64], groups: Sequence[Hashable]) -> NDArray[np.float64]:
    members: dict[Hashable, list[int]] = defaultdict(list)
    for at, group in enumerate(groups):
        members[group].append(at)
    means = {group: rows[ats].mean(axis=0) for group, ats in members.items()}
    return np.array([means[group] for group in groups])


def substance(text: str, has_name: bool) -> float:
    if _AMOUNT.search(text):
        return AMOUNT
    return FIGURE if _NUMBER.search(text) else NAME * has_name


def count_cues(topic: Topic, text: str) -> int:
    return len({cue.casefold()[:5] for cue in _cue_pattern(tuple(topic.cues)).findall(text)}) if topic.cues else 0


@cache
def _cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    patterns = (r"\s+".join(map(re.escape, cue.split())).replace(r"\*", r"\w*") for cue in cues)
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


def _similarities(library: Library, topic: Topic, texts: list[str]) -> list[float]:
    if not library.embeddings or topic.is_collection:
        return [TYPICAL_SIMILARITY * bool(count_cues(topic, text)) for text in texts]
    examples = topic.like or [topic.question.replace("{subject}", "it")]
    return [max(row) for row in zip(*(library.similarities(example, texts) for example in examples), strict=True)]
