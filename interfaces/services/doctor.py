"""What `research doctor` checks. Every failure says what to do about it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import apsw

from connectors.browser import find_browser
from connectors.errors import ConnectorError
from connectors.http import HttpClient, without_credentials
from connectors.http.politeness import SET_CONTACT
from connectors.lookup.discovery import discover
from connectors.lookup.runner import look_up
from connectors.lookup.spec import Access
from connectors.models.cross_encoders import Entailment, Reader, Reranker
from connectors.models.embeddings import load_encoder
from connectors.models.gate import Gate, ModelFailed
from connectors.models.protocol import ChatRequest
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from connectors.notifier import Notifier
from prompts.probes import ABILITIES, Probes
from shoeleather.errors import ConfigError, ShoeleatherError
from shoeleather.settings import Settings, load_settings
from shoeleather.settings.models import CHAT_TIERS, Model, Tier
from shoeleather.store.index import Index
from shoeleather.store.ledger import Ledger
from shoeleather.store.vectors import VectorStore
from shoeleather.text.plurals import counted
from tasks.plan.preflight import bucket_for
from tasks.plan.providers import LAST_RESORTS, NO_SEARCH, search_providers
from tasks.runtime.server import LocalServer, check_configured
from tasks.runtime.worker import LocalWorker

LOW_DISK_BYTES = 1_000_000_000
PROBE_BUDGET_USD = 1.0


@dataclass(frozen=True)
class Result:
    name: str
    state: Literal["ok", "warn", "fail"]
    detail: str


class _Concern(ShoeleatherError):
    """Jobs will run, but less well."""


def diagnose(models_config: str | None, chat_model: str | None, probe: bool) -> Iterator[Result]:
    try:
        settings = load_settings()
    except ConfigError as error:
        yield Result("settings", "fail", f"{error} Correct or remove it.")
        return
    with HttpClient(contact=settings.contact) as client, tempfile.TemporaryDirectory() as scratch:
        yield _check("folders", partial(_folders, settings))
        yield _check("index", partial(_index, Path(scratch)))
        yield _check("prefect", partial(_prefect, settings))
        yield _check("worker", partial(_worker, settings))
        yield _check("notify", partial(_notify, settings))
        yield _check("s3", partial(_bucket, settings))
        yield _check("ocr", _ocr)
        yield _check("browser", partial(_browser, settings))
        yield _check("search", partial(_search, client, settings))
        yield _check("connectors", partial(_connectors, settings))
        yield _check("cross-encoders", partial(_cross_encoders, settings))
        try:
            tiers = choose_models(client, settings, models_config, chat_model)
        except (ShoeleatherError, ConfigError) as error:
            yield Result("models", "fail", str(error))
            return
        ledger = Ledger(Path(scratch, "ledger.jsonl"), PROBE_BUDGET_USD, warn=lambda message: None)
        for tier, model in tiers.items():
            # A cache for each tier, so that each makes a real call.
            gate = Gate(client, settings, tiers, ledger, Replies(Path(scratch, tier)))
            yield _check(tier, partial(_embeddings if tier == Tier.EMBEDDINGS else _chat, gate, tier, model, probe))
        probes = Probes(Gate(client, settings, tiers, ledger, Replies(Path(scratch, "probe"))), settings.probes_dir)
        probed = {(m.label, m.context): (tier, m) for tier, m in tiers.items() if tier in CHAT_TIERS and m.probe}
        for tier, model in probed.values():
            yield _check("probe", partial(_abilities, probes, tier, model, probe))
        if not set(tiers) - {Tier.EMBEDDINGS}:
            yield Result("chat", "ok", "No chat model: reports are made of quotes. To use one, give --model.")


def _check(name: str, examine: Callable[[], str]) -> Result:
    try:
        return Result(name, "ok", examine())
    except (ShoeleatherError, ConfigError) as error:
        return Result(name, "warn" if isinstance(error, _Concern) else "fail", str(error))


def _folders(settings: Settings) -> str:
    for folder in (settings.jobs_dir, settings.data_dir):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            remedy = "Set RESEARCH_HOME to a folder that you can write to."
            raise ShoeleatherError(f"Cannot write to {folder}: {error.strerror}. {remedy}") from error
    free = shutil.disk_usage(settings.jobs_dir).free
    if free < LOW_DISK_BYTES:
        raise _Concern(f"Only {free / 1e6:.0f} MB is free. Make room, or set RESEARCH_HOME to another disk.")
    return f"Jobs go to {settings.jobs_dir}, with {free / 1e9:.0f} GB free."


def _index(scratch: Path) -> str:
    try:
        with closing(Index()), closing(VectorStore(scratch, "probe")):
            return f"SQLite {apsw.sqlite_lib_version()}, with FTS5 and sqlite-vec."
    except apsw.Error as error:
        raise ShoeleatherError(f"{error}. Reinstall the apsw and sqlite-vec packages.") from error


def _prefect(settings: Settings) -> str:
    local = LocalServer(settings)
    if settings.prefect_api_url and not local.is_the_one_to_use():
        check_configured(settings.prefect_api_url)
        return f"The server at {without_credentials(settings.prefect_api_url)} answers."
    if connection := local.running():
        return f"The UI is at {connection.ui_url}, and its password is in {local.password_file}"
    return "No server is running. `research run` starts one."


def _worker(settings: Settings) -> str:
    if LocalWorker(settings).is_running():
        return "It is running."
    if any((settings.home / "watches").glob("*.json")):
        raise _Concern("You have watches, and no worker on this machine to fire them. Run `research up`.")
    return "None is running. Schedules need one: `research up` starts it."


def _notify(settings: Settings) -> str:
    count = len(Notifier(settings).recipients)
    return f"{counted(count, 'Apprise URL')}." if count else "Nobody is notified. RESEARCH_NOTIFY takes Apprise URLs."


def _bucket(settings: Settings) -> str:
    if not (url := bucket_for(None, settings)):
        return "Jobs stay on this disk. RESEARCH_S3 names a bucket for copies."
    from connectors.bucket import Bucket  # slow to import

    Bucket(url, settings).check()
    return f"{url} answers."


def _ocr() -> str:
    import pytesseract  # slow to import

    if not shutil.which("tesseract"):
        raise _Concern("Scans cannot be read. Install Tesseract: apt install tesseract-ocr, or brew install tesseract.")
    return f"Tesseract, with: {', '.join(pytesseract.get_languages())}."


def _browser(settings: Settings) -> str:
    if not (path := find_browser(settings.browser)):
        raise _Concern("Pages that need JavaScript cannot be read. Install Chromium, or set RESEARCH_BROWSER to it.")
    return path


def _search(client: HttpClient, settings: Settings) -> str:
    providers = search_providers(settings)
    if "searxng" in providers:  # the user's own instance; outside services are left alone until a job needs them
        result = look_up(client, settings, providers["searxng"], "test", limit=1)
        if result.has_failed:
            raise ShoeleatherError(f"SearXNG: {result.detail} Start it, or correct or unset SEARXNG_URL.")
    order = f"In this order: {', '.join(providers)}."
    advice = "" if settings.contact else f" Wikipedia and the SEC require a contact. {SET_CONTACT}"
    if set(providers) <= set(LAST_RESORTS):
        raise _Concern(f"{order} {NO_SEARCH}{advice}")
    return order + advice


def _connectors(settings: Settings) -> str:
    found = discover()
    if found.problems:
        raise _Concern(" ".join(found.problems.values()))
    unready = [name for name, spec in found.connectors.items() if Access(spec, settings).lack]
    ready = f"{len(found.connectors) - len(unready)} of {len(found.connectors)} are set up"
    others = f"; {', '.join(unready)} need a key or contact from .env.example" if unready else ""
    return f"{ready}{others}. `research connectors probe` tries them."


def _cross_encoders(settings: Settings) -> str:
    states, concerns = [], []
    for kind in (Reranker, Reader, Entailment):
        try:
            with kind.opened(getattr(settings, f"{kind.role}_model"), settings.data_dir) as model:
                if model:
                    model.load()
                states.append(f"{kind.role.capitalize()}: {model.name if model else 'switched off'}.")
        except ConnectorError as error:
            remedy = f"Check RESEARCH_{kind.role.upper()}_MODEL, or run this again where huggingface.co can be reached."
            concerns.append(f"{error} Jobs will do without it. {remedy}")
    if concerns:
        raise _Concern(" ".join(concerns))
    return " ".join(states)


def _embeddings(gate: Gate, tier: Tier, model: Model, probe: bool) -> str:
    if model.on_a_server and not probe:
        return f"{model.label}."
    try:
        size = load_encoder(model, gate)(["A short test."]).shape[1]
    except (ConnectorError, ModelFailed) as error:
        remedy = "Check its server." if model.on_a_server else "Run this again where huggingface.co can be reached."
        raise _Concern(f"{error} Jobs will rank by keywords alone. {remedy}") from error
    return f"{model.label} makes vectors of {size} numbers."


def _abilities(probes: Probes, tier: Tier, model: Model, afresh: bool) -> str:
    results = {name: probes.run(tier, model, name) if afresh else probes.kept(model, name) for name in ABILITIES}
    marks = [f"{name} {one.right} of {one.asked}" if one else f"{name} not yet tried" for name, one in results.items()]
    summary = f"{model.label}: {', '.join(marks)}."
    if failed := [name for name, one in results.items() if one and not one.passed]:
        remedy = "Choose a stronger model, or give its tier `probe: false` in a models file."
        raise _Concern(f"{summary} Jobs give it no {' or '.join(failed)} to do. {remedy}")
    return summary if all(results.values()) else f"{summary} A job tries what it needs, and --probe tries all now."


def _chat(gate: Gate, tier: Tier, model: Model, probe: bool) -> str:
    price = model.price
    cost = f"${price.input:g} in and ${price.output:g} out a million tokens" if price and price.of(1, 1) else "free"
    if probe:
        try:
            gate.chat(tier, ChatRequest([{"role": "user", "content": "Reply with the one word: ready"}]))
        except ModelFailed as error:
            raise ShoeleatherError(
                f"{str(error).rstrip('.')}. Check the model's name, its key and its server's log."
            ) from error
    return f"{model.label}: context {model.context}, {cost}.{' It answered.' if probe else ''}"
