"""The passages of one file that say most, and those that bear most on the goal."""

from shoeleather.records import QuestionStatus
from shoeleather.text.sentences import Sentence
from shoeleather.text.terms import terms
from tasks.answer.evidence import Evidence
from tasks.answer.excerpts import cut, without_overlaps
from tasks.answer.library import Library
from tasks.answer.topics import substance
from tasks.tables.values import notable_values

CANDIDATES = 12
FEWEST_WORDS = 5


def dossier_of(library: Library, source: str, goal: str, limit: int) -> Evidence:
    keywords = library.keywords(terms(goal))
    sentences = [
        (passage, at, sentence.text)
        for passage in library.index.passages_of(source)
        for at, sentence in enumerate(passage.sentences)
    ]
    telling = [one for one in sentences if _is_telling(one[0].sentences[one[1]])] or sentences
    worth = [keywords.coverage(terms(text)) + substance(text) / 10 for *_, text in telling]
    best = sorted(range(len(telling)), key=lambda at: -worth[at])[: max(CANDIDATES, limit)]
    if len(telling) > limit:
        for at, similarity in zip(best, library.similarities(goal, [telling[at][2] for at in best]), strict=True):
            worth[at] += similarity
    # The opening says what the file is, whatever was asked.
    chosen = list(dict.fromkeys([0, *sorted(best, key=lambda at: -worth[at])]))[:limit] if telling else []
    excerpts = without_overlaps(cut(*telling[at][:2], -at).model_copy(update={"answers": True}) for at in chosen)
    for excerpt in excerpts:
        excerpt.cells = notable_values(excerpt.text, excerpt.is_record)
    return Evidence(status=QuestionStatus.ANSWERED if excerpts else QuestionStatus.UNANSWERED, excerpts=excerpts)


def _is_telling(sentence: Sentence) -> bool:
    return len(sentence.text.split()) >= FEWEST_WORDS and sentence.is_statement
