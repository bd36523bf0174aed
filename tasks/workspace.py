"""The tools of a running job. Prefect stores parameters, so flows and tasks pass the job's id and look these up."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from connectors.browser import Browser, find_browser
from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.models.cross_encoders import CrossEncoder, Entailment, Reranker
from connectors.models.cross_encoders import Reader as AnswerReader
from connectors.models.embeddings import Embeddings, load_encoder
from connectors.models.gate import Gate, ModelFailed
from connectors.models.replies import Replies
from connectors.models.selection import cloud_models
from prompts.probes import Probes
from prompts.steps import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import Aborted, BudgetSpent, ShoeleatherError
from shoeleather.records import Gap
from shoeleather.settings import Settings
from shoeleather.settings.models import Tier
from shoeleather.settings.schema import Depth
from shoeleather.store.folder import JobFolder, Level
from shoeleather.store.inbox import inbox_outcomes
from shoeleather.store.ledger import Ledger
from shoeleather.store.vectors import VectorStore
from tasks.aids import basic_aids, looking_through
from tasks.answer.library import Library
from tasks.archiver import Archiver
from tasks.archiving import Archive
from tasks.casebook import Casebook
from tasks.checking import Checker
from tasks.extracting import Extractor
from tasks.fetching import Fetcher
from tasks.gather.providers import search_providers
from tasks.gather.searching import Searcher
from tasks.intake.record import Intake
from tasks.limits import Limits
from tasks.lookups.clerk import Clerk
from tasks.outbound import Outbound
from tasks.reading import Reader
from tasks.recollection import Recollection
from tasks.watching.previous import Previous, find_previous

_OPEN: dict[str, "Workspace"] = {}


@dataclass
class Workspace:
    brief: Brief
    depth: Depth
    settings: Settings
    folder: JobFolder
    book: Casebook
    client: HttpClient
    searcher: Searcher
    clerk: Clerk
    ledger: Ledger
    assistant: Assistant
    checker: Checker
    fetcher: Fetcher
    archiver: Archiver
    limits: Limits
    recalled: Recollection
    follow_ups: list[str]
    previous: Previous | None
    """Only in a watch's run."""
    has_cloud_model: bool
    embeddings: Embeddings | None = None
    reranker: Reranker | None = None
    reader: AnswerReader | None = None
    entailment: Entailment | None = None

    @property
    def rankers(self) -> list[str]:
        """The models that a ranking depends on."""
        labels = [self.embeddings.label] if self.embeddings else []
        return labels + self.cross_encoders

    @property
    def cross_encoders(self) -> list[str]:
        return [m.name for m in (self.entailment, self.reranker, self.reader) if m and not m.failure]

    def library(self, public_only: bool = False) -> Library:
        return Library(
            self.book.index_as_read if public_only else self.book.index,
            self.embeddings,
            public_only,
            self.raise_if_aborted,
            self.reranker,
            self.reader,
            self.do_without_model,
            entailment=self.entailment,
        )

    def do_without_model(self, model: CrossEncoder) -> None:
        if model is self.reranker:
            self.do_without("model", "reranking", f"{model.failure} Passages were ranked without it.")
        elif model is self.entailment:
            self.do_without("model", "the entailment check", f"{model.failure} Meaning was judged by words alone.")
        else:
            self.do_without("model", "reading answers", f"{model.failure} Whole sentences stand for short answers.")

    def raise_if_aborted(self) -> None:
        if self.client.aborted.is_set():
            raise Aborted

    def note_spending(self) -> None:
        """Not once the job has ended, when its folder may be on its way to the bucket."""
        spent = {"cost_usd": round(self.ledger.spent_usd, 6), "seconds_run": round(self.limits.seconds_run, 1)}
        self.folder.update_running_job(**spent)

    def arrivals(self, cycle: int, has_ended: bool = False) -> list[Path]:
        """The inbox files to take in now."""
        due = [] if self.limits.cut_short else self.recalled.arrivals(cycle, has_ended, self.brief.inbox)
        taken = inbox_outcomes(self.folder, self.book.attempts) if due else {}
        return [path for path in due if not taken.get(path)]

    def wants_model_calls(self, tier: Tier) -> bool:
        """A watch spends nothing until it has read a text that it had not seen."""
        if self.previous and self.previous.plan and not self.follow_ups and tier != Tier.VISION:
            texts = {source.text_sha256 for source in self.book.index.sources.values()}
            if texts <= self.previous.texts:
                return False
        return self.limits.allows_model_call()

    def do_without_embeddings(self, error: ShoeleatherError) -> None:
        self.embeddings = None
        self.do_without("embeddings", "ranking by meaning", f"{error} Keywords alone were used.")

    def do_without(self, kind: str, target: str, reason: str) -> None:
        if self.book.note_gap(Gap(kind=kind, target=target, reason=reason)):
            self.folder.log("models", f"{kind}_unavailable", reason, "warning")


def workspace(job_id: str) -> Workspace:
    return _OPEN[job_id]


@contextmanager
def open_workspace(folder: JobFolder, intake: Intake, settings: Settings) -> Iterator[Workspace]:
    brief, depth = intake.brief, settings.depths[intake.brief.depth]
    recalled = Recollection(folder, with_links=brief.web)
    book = Casebook(folder, brief, depth, recalled.attempts)
    previous = find_previous(folder, brief, settings) if folder.job().watch else None
    replies = Replies(settings.data_dir / "cache" / "replies", folder.replies_file)
    if previous and previous.snapshot:
        replies.inherit(previous.snapshot.folder.replies_file)

    def warn_of_budget(message: str) -> None:
        folder.log("models", "budget_warning", message, "warning")

    def note_unfit(consequence: str) -> None:
        folder.log("models", "probe_failed", consequence, "warning")

    def note_failure(step: str, error: ModelFailed | BudgetSpent) -> None:
        kind = "budget" if isinstance(error, BudgetSpent) else "model"
        gap = Gap(
            kind=kind, target=f"the {step} step", reason=f"{str(error).rstrip('.')}. Code and quotes took its place."
        )
        level: Level = "warning" if book.note_gap(gap) else "debug"
        folder.log("models", f"{kind}_fallback", f"In {gap.target}: {gap.reason}", level)

    with ExitStack() as stack:
        stack.enter_context(closing(book))
        client = stack.enter_context(
            HttpClient(
                allow_hosts=settings.allow_hosts, contact=settings.contact, on_request=Outbound(folder, settings)
            )
        )
        ledger = Ledger(folder.ledger_file, brief.budget_usd, warn_of_budget)
        gate = Gate(client, settings, intake.tiers or {}, ledger, replies)
        probes = Probes(gate, settings.probes_dir, note_unfit, folder.probes_file)
        assistant = Assistant(gate, note_failure, settings.programs_dir, folder.job().created_at, probes)
        limits = Limits(brief, folder)
        aids = replace(
            basic_aids(settings),
            ocr_languages=brief.ocr_languages,
            look=looking_through(gate, note_failure) if brief.vision else None,
            checkpoint=lambda: work.raise_if_aborted(),
        )
        extractor = stack.enter_context(closing(Extractor(settings.data_dir / "cache" / "documents")))
        fetcher = Fetcher(
            client,
            stack.enter_context(closing(Browser(client, find_browser(settings.browser)))),
            Reader(folder, aids, limits.allows_search_or_read, extractor.read),
            settings.data_dir / "cache" / "pages",
            # To a watch, an old copy would hide the news that the page has gone.
            Archive(client, settings) if brief.archive and not previous else None,
        )
        providers = search_providers(settings, brief.search) if brief.web else {}
        searcher = Searcher(client, settings, providers, ledger, brief)
        work = Workspace(
            brief=brief,
            depth=depth,
            settings=settings,
            folder=folder,
            book=book,
            client=client,
            searcher=searcher,
            clerk=Clerk(client, settings, brief, depth, ledger, searcher, fetcher.reader),
            ledger=ledger,
            assistant=assistant,
            checker=Checker(assistant),
            fetcher=fetcher,
            archiver=stack.enter_context(closing(Archiver(folder, settings))),
            limits=limits,
            recalled=recalled,
            follow_ups=intake.follow_ups,
            previous=previous,
            has_cloud_model=bool(cloud_models(gate.tiers, settings)),
        )
        gate.may_ask = work.wants_model_calls
        if model := gate.tiers.get(Tier.EMBEDDINGS):
            store = stack.enter_context(closing(VectorStore(settings.data_dir / "vectors", model.label)))
            try:
                work.embeddings = Embeddings(model.label, load_encoder(model, gate), store)
            except Unavailable as error:
                work.do_without_embeddings(error)
        work.reranker = stack.enter_context(Reranker.opened(settings.reranker_model, settings.data_dir))
        work.reader = stack.enter_context(AnswerReader.opened(settings.reader_model, settings.data_dir))
        work.entailment = stack.enter_context(Entailment.opened(settings.entailment_model, settings.data_dir))
        if work.entailment and set(gate.tiers) - {Tier.EMBEDDINGS}:  # with no chat model, every statement is a quote
            try:
                work.entailment.load()  # at once, so that no check can lose its model halfway
                work.checker = Checker(assistant, work.entailment)
            except Unavailable:
                work.do_without_model(work.entailment)
        _OPEN[folder.path.name] = work
        stack.callback(_OPEN.pop, folder.path.name)
        yield work
