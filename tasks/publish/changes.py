"""Finds the run that a watch's run follows, compares the two, and looks for grave red flags in the new texts."""

from collections.abc import Iterator
from dataclasses import replace

from connectors.errors import ConnectorError
from shoeleather.brief import Brief
from shoeleather.records import Quote
from shoeleather.records.changes import Baseline, Tracked
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.render import tally
from shoeleather.report.changes.snapshots import baseline_of, snapshot_of
from shoeleather.settings import Settings
from shoeleather.settings.playbooks import LASTING, Ask, Playbook
from shoeleather.store.documents import store_document
from shoeleather.store.files import read_record, write_record
from shoeleather.store.folder import JobFolder
from tasks.answer.answers import library_of
from tasks.answer.library import Library
from tasks.answer.models import Models
from tasks.answer.scope import Scope
from tasks.answer.topics import Candidates, Match, weigh
from tasks.collect.agenda import Agenda
from tasks.collect.collector import Collector
from tasks.collect.rereading import readers_with
from tasks.plan.goals import choose_for
from tasks.plan.intake import Intake
from tasks.plan.previous import Previous
from tasks.plan.questions import Plan
from tasks.publish.files import write_changes
from tasks.publish.watch_runs import baseline_for, fetch_baseline
from tasks.run import Run

QUERIES_KEPT = 8
WEIGHED = 30  # sentences, for each kind of red flag
PLAINLY = 0.9  # the probability of entailment


def find_previous(folder: JobFolder, brief: Brief, settings: Settings) -> Previous:
    job, previous = folder.job(), Previous()
    if brief.s3:
        try:
            fetch_baseline(settings, job, brief.s3)
        except ConnectorError as error:
            previous.caveat = f"{error} Any runs that only the bucket holds were not compared with."
            folder.log("watch", "baseline_unavailable", previous.caveat, "warning")
    if not (earlier := baseline_for(settings, job)):
        return previous
    previous.snapshot = baseline_of(earlier)
    previous.texts = {place.text_sha256 for place in previous.snapshot.places}
    if brief.web:  # without the web, only the given URLs are read
        cited = [place for place in previous.snapshot.places if place.tracked]
        previous.urls = [place.url for place in cited if not (place.is_local or place.lookup)]
    baseline = read_record(earlier.baseline_file, Baseline)
    previous.search_outage_runs = baseline.search_outage_runs
    asked = read_record(earlier.intake_file, Intake).brief
    if _same(asked, brief, "goal", "subject", "questions", "playbook", "notes"):
        previous.plan = read_record(earlier.version_file("plan", 1), Plan)
        previous.has_same_sources = _same(asked, brief, "web", "sources", "exclude_sources", "exclude_domains")
        # Queries that were made with private text in view must not reach the web.
        if _same(asked, brief, "web", "share_leads"):
            previous.queries = baseline.queries
    folder.log("watch", "baseline", f"Comparing with {earlier.path.name}.")
    return previous


def record_changes(run: Run, models: Models, collector: Collector, agenda: Agenda, previous: Previous) -> None:
    folder = run.folder
    # A run may be taken up after its baseline was deleted.
    if not previous.snapshot and (stored := write_changes(folder)) and stored.before:
        return
    snapshot, plan = snapshot_of(folder), agenda.plan
    if previous.snapshot:
        playbook, subjects = plan.playbook, plan.subjects
        if not playbook:  # the watch has questions of its own
            playbook, subjects = choose_for(run.brief, None, run.settings.home)
        library = library_of(run, models, collector.sources)
        snapshot.lead_with(grave_flags(library, playbook, subjects, previous.texts) if playbook else [])
    comparison = compare(
        previous.snapshot, snapshot, readers_with(collector.fetcher.reader.aids, models.small.entailment)
    )
    changes = comparison.changes
    changes.caveat = previous.caveat
    changes.search_outage_runs = previous.search_outage_runs + 1 if changes.after.unanswered_searches else 0
    for version in comparison.older:
        store_document(folder, version.source, version.document, version.original)
    write_record(folder.changes_file, changes)
    changes = write_changes(folder) or changes
    # A run that could not see the true baseline must not replace it, or what changed since would never be reported.
    if previous.snapshot or not previous.caveat:
        queries = {question: own[-QUERIES_KEPT:] for question, own in agenda.hints.items() if own}
        write_record(
            folder.baseline_file,
            Baseline(places=comparison.places, queries=queries, search_outage_runs=changes.search_outage_runs),
        )
    folder.log("watch", "compared", f"{tally(changes)}.")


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


def _same(first: Brief, second: Brief, *names: str) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in names)
