"""Finds the quotes that a sentence of the user's own may rest on."""

from shoeleather.text.names import find_names
from shoeleather.text.terms import terms
from tasks.answer.excerpts import cut
from tasks.answer.library import Keywords, Library
from tasks.evidence import Excerpt

CANDIDATES = 20
TRIED_ALONE = 4
MOST_TOGETHER = 3
# Shares of the sentence's keywords, by rarity.
LEAST_COVERAGE = 0.15
# With less, a quote from another source would only lend words and figures to misuse.
LEAST_FROM_ELSEWHERE = 0.25
NEAR_THE_BEST = 0.6
TITLE_WEIGHT = 0.3
SAME_SOURCE_WEIGHT = 1.5


def supporting_quotes(library: Library, sentence: str) -> list[list[Excerpt]]:
    """Likeliest first: the closest quotes, each alone, then the closest with others that have the words it lacks."""
    keywords = library.keywords(terms(sentence))
    excerpts = []
    for passage in library.search(keywords.shares, CANDIDATES):
        for position, found in enumerate(one.terms for one in passage.sentences):
            if own := keywords.coverage(found):
                from_title = keywords.without(found).coverage(passage.title_terms)
                excerpts.append(cut(passage, position, own + TITLE_WEIGHT * from_title))
    excerpts.sort(key=lambda excerpt: (-excerpt.score, len(excerpt.text), excerpt.key))
    if not excerpts or excerpts[0].score < LEAST_COVERAGE:
        return []

    best = excerpts[0]
    options = [[excerpt] for excerpt in excerpts[:TRIED_ALONE] if excerpt.score >= NEAR_THE_BEST * best.score]
    others = [other for other in excerpts if other.source == best.source or other.score >= LEAST_FROM_ELSEWHERE]
    named = [term for name in find_names(sentence) for term in terms(name)]

    def gain(missing: Keywords, other: Excerpt) -> float:
        is_same_source, found = other.source == best.source, terms(other.text)
        if is_same_source and other.start > best.start and not missing.without(named).coverage(found):
            return 0.0  # "the company" is not one that is first named further on
        return missing.coverage(found) * (SAME_SOURCE_WEIGHT if is_same_source else 1)

    together = [best]
    while len(together) < MOST_TOGETHER:
        missing = keywords.without(term for excerpt in together for term in terms(excerpt.text))
        gains = [gain(missing, other) for other in others]
        if not max(gains):
            break
        together = [*together, others[gains.index(max(gains))]]
        options.append(sorted(together, key=lambda excerpt: (excerpt.source != best.source, excerpt.key)))
    return options
