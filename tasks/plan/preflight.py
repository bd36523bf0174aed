"""Everything that can be found wrong before a job starts."""

import os
from contextlib import suppress

from connectors.errors import Unavailable
from connectors.http.client import HttpClient, OnRequest
from connectors.models.selection import choose_models, cloud_models, confirm_models
from connectors.notifier import Notifier
from shoeleather.brief import Brief, bucket_url
from shoeleather.errors import ConfigError, UsageError
from shoeleather.settings import Settings
from shoeleather.settings.models import Tier
from shoeleather.settings.playbooks import NO_PLAYBOOK, load_exclusions, load_playbook
from shoeleather.settings.source_classes import load_source_classes
from shoeleather.store.files import typed_path
from tasks.plan.intake import Intake
from tasks.plan.lookups import NONE, check_playbook_sources, check_sources
from tasks.plan.providers import search_providers


def preflight(brief: Brief, settings: Settings, is_watch: bool = False, log: OnRequest | None = None) -> Intake:
    """The brief that comes back means the same in any folder, and under any settings."""
    check_corpus(brief, is_watch)
    if brief.playbook and brief.playbook.strip().lower() != NO_PLAYBOOK:
        check_playbook_sources(load_playbook(brief.playbook, settings.home))
    if brief.input_csv:
        from tasks.plan.users_table import read_users_table  # slow to import

        read_users_table(brief)
    with HttpClient(on_request=log) as client:
        tiers = choose_models(client, settings, brief.models_config, brief.model, brief.private)
    if brief.vision and Tier.VISION not in tiers:
        raise UsageError("--vision needs a model that can see. Give one with --model, or as the vision tier.")
    if brief.translate_non_english and Tier.GENERAL not in tiers:
        raise UsageError("--translate-non-english needs a chat model. Give one with --model.")
    if brief.strategy == "agent" and Tier.FRONTIER not in tiers:
        raise UsageError("--strategy agent needs a chat model. Give one with --model.")
    fixed = {
        "corpus": [str(typed_path(path).absolute()) for path in brief.corpus],
        "subject": brief.subject or (_subject_of_goal(brief, settings) if brief.identifiers else None),
        "input_csv": brief.input_csv and str(typed_path(brief.input_csv).absolute()),
        "playbook": anchored(brief.playbook),
        "models_config": anchored(brief.models_config),
        "sources": brief.sources or (_default_sources(brief, settings) if brief.web else []),
        "s3": bucket_for(brief.s3, settings),
    }
    brief = _with_exclusions(brief.model_copy(update=fixed), settings)
    _check_services(brief, settings)
    return Intake(brief=brief, tiers=tiers)


def preflight_again(intake: Intake, settings: Settings, is_watch: bool = False, log: OnRequest | None = None) -> Intake:
    """A job keeps the models that it began with, whatever the settings say now."""
    intake.refuse_unknown()
    if intake.tiers is None:
        return preflight(intake.brief, settings, is_watch, log).model_copy(
            update={"follow_ups": intake.follow_ups, "keep": intake.keep}
        )
    _check_services(intake.brief, settings)
    if intake.brief.private and (cloud := cloud_models(intake.tiers, settings)):
        raise UsageError(f"The job is private, and {cloud[0]} is no longer on your own network.")
    with HttpClient(on_request=log) as client:
        confirm_models(client, settings, intake.tiers)
    return intake


def check_corpus(brief: Brief, is_watch: bool = False) -> None:
    """A watch that has anything left to read goes on, and what is missing is a gap."""
    if is_watch and (brief.web or brief.urls or any(typed_path(path).exists() for path in brief.corpus)):
        return
    for given in brief.corpus:
        path = typed_path(given)
        if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a name that is too long)
            hint = " A worker needs its full path." if "PREFECT__FLOW_RUN_ID" in os.environ else ""
            raise UsageError(f"The corpus path {given} does not exist.{'' if path.is_absolute() else hint}")


def bucket_for(given: str | None, settings: Settings) -> str | None:
    try:
        return bucket_url(url) if (url := given or settings.s3) else None
    except ValueError as error:
        raise ConfigError(f"{'--s3' if given else 'RESEARCH_S3'}: {error}.") from None


def _with_exclusions(brief: Brief, settings: Settings) -> Brief:
    """What the user asks for by name outranks them."""
    standing = load_exclusions(settings.home)
    sources = [name for name in standing.exclude_sources if name not in [*brief.sources, *brief.search]]
    domains = [domain for domain in standing.exclude_domains if domain not in brief.prefer_domains]
    both = {"exclude_sources": brief.exclude_sources + sources, "exclude_domains": brief.exclude_domains + domains}
    return Brief.of(brief.model_dump() | {name: list(dict.fromkeys(listed)) for name, listed in both.items()})


def _subject_of_goal(brief: Brief, settings: Settings) -> str:
    from tasks.plan.goals import choose_playbook  # slow to import

    if len(subjects := choose_playbook(brief.goal, brief.playbook, None, settings.home)[1]) != 1:
        raise UsageError("Say whom the identifiers are of, with --subject NAME.")
    return subjects[0]


def _default_sources(brief: Brief, settings: Settings) -> list[str]:
    """A flag outranks a setting."""
    kept = [name for name in settings.sources if name not in brief.exclude_sources]
    return [NONE] if settings.sources and not kept else kept


def _check_services(brief: Brief, settings: Settings) -> None:
    if brief.web:
        search_providers(settings, brief.search)
    check_sources(brief, settings)
    Notifier(settings)
    load_source_classes(settings.home)
    if brief.s3:
        from connectors.bucket import Bucket  # slow to import

        with suppress(Unavailable):  # an outage never fails the research
            Bucket(brief.s3, settings).check()


def anchored(name_or_file: str | None) -> str | None:
    is_file = name_or_file and not name_or_file.strip().isalpha() and typed_path(name_or_file).is_file()
    return str(typed_path(name_or_file).absolute()) if name_or_file and is_file else name_or_file
