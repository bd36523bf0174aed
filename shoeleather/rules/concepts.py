"""Gives words that mean the same in a report one concept, and says what such a concept measures or dates."""

from functools import cache

from shoeleather.text.lexicon import COMPANY_NOUNS, LEGAL_FORMS
from shoeleather.text.tokens import stem
from shoeleather.text.word_lists import labelled_words, word_set, words_by_label

LEVELS = words_by_label("conflicts.levels")
FLOWS = words_by_label("conflicts.flows")
SIZED_EVENTS = words_by_label("conflicts.sized_events")
ONCE = words_by_label("conflicts.once")
_OTHER_SYNONYMS = words_by_label("conflicts.other_synonyms")
_SYNONYMS = LEVELS | FLOWS | ONCE | SIZED_EVENTS | _OTHER_SYNONYMS
CONCEPTS = {word: concept for concept, words in _SYNONYMS.items() for word in words}
_ONLY_AS_SPELLED = word_set("conflicts.only_as_spelled")
PHRASES = {tuple(phrase.split()): concept for phrase, concept in labelled_words("conflicts.phrases").items()}
LIGHT = frozenset(LEGAL_FORMS) - {"company", "corporation", "incorporated"} | word_set("conflicts.other_light")
STAND_INS = COMPANY_NOUNS | word_set("conflicts.other_stand_ins")
SELF = word_set("conflicts.self")
NARROWING = word_set("conflicts.narrowing")
REPORTING = word_set("conflicts.reporting")
REPORTING_WITH_THAT = word_set("conflicts.reporting_with_that")
COMPARING = word_set("conflicts.comparing")
REVISING = word_set("conflicts.revising")
PRESENT = word_set("conflicts.present")
OPPOSED = tuple((word, other) for word, others in words_by_label("conflicts.opposed").items() for other in others)
NUMBERED = word_set("conflicts.numbered")


def concept(word: str) -> str:
    """Returns what a word shares with its other forms and with the words that reports use in its place."""
    if word == "found":
        return "find"
    return CONCEPTS.get(word) or _concepts_by_stem().get(stem(word), stem(word))


@cache
def _concepts_by_stem() -> dict[str, str]:
    return {stem(word): name for word, name in CONCEPTS.items() if word not in _ONLY_AS_SPELLED}
