"""Opens the connections and models of a run, for a flow or for one call of an outside agent."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace

from connectors.browser import Browser, find_browser
from connectors.errors import Unavailable
from connectors.http import HttpClient
from connectors.models.embeddings import load_encoder
from connectors.models.gate import Gate, ModelFailed
from connectors.models.replies import Replies
from connectors.models.selection import cloud_models
from connectors.readers.base import Aids
from connectors.readers.isolation import Parsers
from prompts.probes import Probes
from prompts.steps import Assistant
from shoeleather.errors import BudgetSpent
from shoeleather.records import Gap
from shoeleather.settings.models import CHAT_TIERS, Tier
from shoeleather.settings.schema import Settings
from shoeleather.store.files import write_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.ledger import Ledger
from tasks.answer.models import ModelChoice, Models, open_small_models
from tasks.checking import Checker
from tasks.collect.archive import Archive
from tasks.collect.collector import Collector
from tasks.collect.extracting import DOCUMENTS, Extractor, basic_aids, looking_through
from tasks.collect.frontier import Frontier
from tasks.collect.pages import Fetcher
from tasks.collect.reading import SourceReader
from tasks.collect.records import Records
from tasks.collect.replay import Replay
from tasks.collect.searches import Searcher
from tasks.collect.sources import Sources
from tasks.outbound import Outbound
from tasks.plan.intake import Intake
from tasks.plan.preflight import preflight_again
from tasks.plan.previous import Previous
from tasks.plan.providers import NO_SEARCH, lacks_search, search_providers
from tasks.run import Limits, Problems, Run
from tasks.runner import Runner

OpenRunner = Callable[[HttpClient], AbstractContextManager[Runner]]


def _threads(client: HttpClient) -> AbstractContextManager[Runner]:
    return nullcontext(Runner(client))


def confirmed(folder: JobFolder, intake: Intake, settings: Settings) -> Intake:
    """Checks, before each run, that the job's models and services can still be used."""
    intake = preflight_again(intake, settings, bool(folder.job().watch), Outbound(folder, settings))
    write_record(folder.intake_file, intake)
    folder.log("research", "models", _describe_models(intake))
    if lacks_search(intake.brief, settings):
        folder.log("research", "no_search", NO_SEARCH, "warning")
    return intake


@contextmanager
def open_run(
    folder: JobFolder,
    intake: Intake,
    settings: Settings,
    previous: Previous | None = None,
    open_runner: OpenRunner = _threads,
) -> Iterator[tuple[Run, Models, Collector]]:
    """`previous` is what a watch's run takes over from the one before."""
    brief, replies = intake.brief, Replies(settings.data_dir / "cache" / "replies", folder.replies_file)
    if previous and previous.snapshot:
        replies.inherit(previous.snapshot.folder.replies_file)
    with ExitStack() as stack:
        log = Outbound(folder, settings)
        client = stack.enter_context(
            HttpClient(allow_hosts=settings.allow_hosts, contact=settings.contact, on_request=log)
        )
        runner = stack.enter_context(open_runner(client))
        run = Run(folder, brief, settings, Limits(brief, folder), Problems(folder), runner)
        ledger = Ledger(
            folder.ledger_file, brief.budget_usd, lambda said: folder.log("models", "budget_warning", said, "warning")
        )
        gate = Gate(client, settings, intake.tiers or {}, ledger, replies)
        look = looking_through(gate, _noting_failures(run)) if brief.vision else None
        aids = replace(basic_aids(settings), ocr_languages=brief.ocr_languages, look=look, checkpoint=runner.checkpoint)
        collector = _open_collector(stack, run, client, ledger, aids, is_watch=bool(previous))

        def may_ask(tier: Tier) -> bool:
            """A watch spends nothing until it has read a text that it had not seen."""
            if previous and previous.plan and not intake.follow_ups and tier != Tier.VISION:
                texts = {source.text_sha256 for source in collector.sources.index.sources.values()}
                if texts <= previous.texts:
                    return False
            return run.limits.allows_model_call()

        gate.may_ask = may_ask
        yield run, _open_models(stack, run, gate, ledger), collector


def _open_collector(
    stack: ExitStack, run: Run, client: HttpClient, ledger: Ledger, aids: Aids, is_watch: bool
) -> Collector:
    brief, settings, cache = run.brief, run.settings, run.settings.data_dir / "cache"
    replay = Replay(run.folder, with_links=brief.web)
    sources = stack.enter_context(closing(Sources(run.folder, brief, replay.attempts)))
    extractor = Extractor(settings.data_dir / DOCUMENTS, stack.enter_context(closing(Parsers())))
    reader = SourceReader(run.folder, aids, run.limits.allows_search_or_read, extractor.read)
    browser = stack.enter_context(closing(Browser(client, find_browser(settings.browser))))
    # To a watch, an old copy would hide the news that the page has gone.
    archive = Archive(client, settings) if brief.archive and not is_watch else None
    searcher = Searcher(client, settings, search_providers(settings, brief.search) if brief.web else {}, ledger, brief)
    records = Records(client, settings, brief, run.depth, ledger, searcher, reader)
    fetcher = Fetcher(client, browser, reader, cache / "pages", archive)
    return Collector(run, sources, Frontier(run.depth), replay, searcher, records, fetcher)


def _open_models(stack: ExitStack, run: Run, gate: Gate, ledger: Ledger) -> Models:
    folder, settings = run.folder, run.settings
    probes = Probes(
        gate,
        settings.probes_dir,
        lambda said: folder.log("models", "probe_failed", said, "warning"),
        folder.probes_file,
    )
    assistant = Assistant(gate, _noting_failures(run), settings.programs_dir, folder.job().created_at, probes)
    choice = ModelChoice(
        data_dir=settings.data_dir,
        embeddings=gate.tiers.get(Tier.EMBEDDINGS),
        reranker=settings.reranker_model,
        reader=settings.reader_model,
        entailment=settings.entailment_model,
    )

    def note(gap: Gap) -> None:
        run.problems.note(gap, f"{gap.kind}_unavailable", gap.reason)

    small = stack.enter_context(open_small_models(choice, note, lambda model: load_encoder(model, gate)))
    checker = Checker(assistant)
    if small.entailment and set(gate.tiers) - {Tier.EMBEDDINGS}:  # with no chat model, every statement is a quote
        try:
            small.entailment.load()  # at once, so that no check can lose its model halfway
            checker = Checker(assistant, small.entailment)
        except Unavailable:
            small.do_without(small.entailment)
    return Models(assistant, checker, ledger, small, has_cloud_model=bool(cloud_models(gate.tiers, settings)))


def _noting_failures(run: Run) -> Callable[[str, ModelFailed | BudgetSpent], None]:
    def note(step: str, error: ModelFailed | BudgetSpent) -> None:
        kind, reason = "budget" if isinstance(error, BudgetSpent) else "model", str(error).rstrip(".")
        gap = Gap(kind=kind, target=f"the {step} step", reason=f"{reason}. Code and quotes took its place.")
        run.problems.note(gap, f"{kind}_fallback", f"In {gap.target}: {gap.reason}")

    return note


def _describe_models(intake: Intake) -> str:
    if labels := dict.fromkeys(model.label for tier, model in (intake.tiers or {}).items() if tier in CHAT_TIERS):
        return f"Chat model: {', '.join(labels)}."
    return "No chat model: the report will be made of quotes."
