"""Looks for grave red flags in a run's new texts alone. In the report, they compete for room with all the old ones."""

from collections.abc import Iterator
from dataclasses import replace

from shoeleather.records import Quote
from shoeleather.records.changes import Tracked
from shoeleather.settings.playbooks import Ask, Playbook
from tasks.answer.library import Library
from tasks.answer.scope import Scope
from tasks.answer.selection import LASTING
from tasks.answer.topics import Candidates, Match, weigh

WEIGHED = 30  # sentences, for each kind of red flag
PLAINLY = 0.9  # the probability of entailment


def grave_flags(library: Library, playbook: Playbook, subjects: list[str], seen: set[str | None]) -> list[Tracked]:
    """The most serious first. `seen` holds the hash of each text that the watch has read before."""
    sources = library.index.sources
    new = [key for key, source in sources.items() if source.text_sha256 not in seen]
    if not (new and playbook.about) or playbook.subject_nouns:
        return []
    found = [one for name in subjects for one in _flags(replace(library, only=new), playbook, name, subjects)]
    found.sort(key=lambda one: (-one[1].ask.seriousness, not one[2], -one[1].score))
    flags: dict[tuple[str, int], Tracked] = {}
    for question, match, _ in found:
        sentence, key = match.candidate.sentence, match.candidate.passage.source
        quote = Quote.cut(sources[key], library.index.documents[key].text, *sentence.span, sentence.is_record)
        flag = Tracked(quote=quote, question=question, stated=False, red_flag=len(flags) + 1, flag_label=match.ask.name)
        flag.about = match.candidate.attribution.other
        flags.setdefault((key, sentence.start), flag)
    return list(flags.values())


def _flags(
    library: Library, playbook: Playbook, subject: str, subjects: list[str]
) -> Iterator[tuple[str, Match, bool]]:
    """Yields each with its question, and whether the entailment model is sure of it."""
    rivals = [name for name in subjects if name != subject]
    candidates = Candidates(library, Scope(library, subject, playbook.about == "person", rivals))
    for topic in playbook.topics:
        for ask in (ask for ask in topic.asks if ask.seriousness >= LASTING):
            matches = weigh(library, candidates, topic, ask, WEIGHED).matches
            plain = _plainly_so(library, ask, matches)
            question = topic.question.replace("{subject}", subject)
            for match in matches:
                if (is_plain := match.candidate.premise in plain) or match.is_flag:
                    yield question, match, is_plain


def _plainly_so(library: Library, ask: Ask, matches: list[Match]) -> set[str]:
    """The reranker underrates "The Treasury sanctioned Acme", and among new texts there is time for a second model."""
    model = library.entailment
    if not (model and ask.means):
        return set()
    premises = [match.candidate.premise for match in matches if match.is_cued and match.is_adverse]
    doubted = library.not_implying(ask.means, premises, PLAINLY)
    return {premise for premise in premises if model.reads(premise)} - doubted
