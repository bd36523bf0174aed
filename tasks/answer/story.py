"""Answers "What happened to X?": what the sources make most of, and the gravest events, to be told in order of time."""

from collections.abc import Sequence
from itertools import islice

from shoeleather.records import QuestionStatus
from shoeleather.settings.playbooks import RED_FLAG, load_playbook
from shoeleather.text.lexicon import OUTCOMES
from shoeleather.text.terms import terms, words
from tasks.answer.excerpts import without_overlaps
from tasks.answer.library import Library
from tasks.answer.scope import Scope
from tasks.answer.selection import Salience
from tasks.answer.topics import Candidate, Candidates, weigh
from tasks.evidence import Evidence

EVENTS_A_FINDING = 5  # times the depth's findings
GRAVE_BOOST = 0.08  # for each grade of seriousness
MATTER_BOOST = 3.0
OUTCOME_BOOST = 1.5  # how a matter ended is told once, while its start is told again in every later article
_FRAME = frozenset(terms("happen happened history timeline chronology story know knew known tell give events"))


def tell_story(library: Library, question: str, party: str, limit: int) -> Evidence:
    """The excerpts come in order of weight. The report puts them in order of time."""
    scope = Scope(library, party)
    candidates = Candidates(library, scope)
    playbook = load_playbook("person" if scope.is_person else "company")
    boosts: dict[Candidate, float] = {}
    for topic in playbook.topics:
        for ask in (ask for ask in topic.asks if ask.seriousness >= RED_FLAG):
            weighing = weigh(library, candidates, topic.model_copy(update={"needs_cue": True}), ask, limit)
            for match in (match for match in weighing.matches if match.answers):
                boosts[match.candidate] = max(boosts.get(match.candidate, 1.0), 1 + GRAVE_BOOST * ask.seriousness)
    for candidate in (one for one in candidates.all if not OUTCOMES.isdisjoint(words(one.sentence.text))):
        boosts[candidate] = boosts.get(candidate, 1.0) * OUTCOME_BOOST
    matter = [term for term in terms(question) if term not in _FRAME and term not in terms(party)]
    for candidate, share in _on_the_matter(library, candidates.all, matter):
        boosts[candidate] = boosts.get(candidate, 1.0) * (1 + MATTER_BOOST * share)
    told = Salience(library, candidates.all, also=boosts).in_turn(boosts=boosts)
    told = (one for one in told if one.attribution.names_party or scope.is_main_party_of(one.passage))
    events = [one.excerpt(-place) for place, one in enumerate(islice(told, EVENTS_A_FINDING * limit))]
    status = QuestionStatus.ANSWERED if len(events) > 2 else QuestionStatus.PARTIAL
    return Evidence(status=status if events else QuestionStatus.UNANSWERED, excerpts=without_overlaps(events))


def _on_the_matter(
    library: Library, candidates: Sequence[Candidate], matter: list[str]
) -> list[tuple[Candidate, float]]:
    """Finds those with the words of "What did X know about the leak?" that say which story is wanted."""
    keywords = library.keywords(matter)
    shares = ((one, keywords.coverage(one.sentence.terms)) for one in candidates if matter)
    return [(one, share) for one, share in shares if share]
