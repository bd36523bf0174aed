"""`research setup`, and the offer of it at the first job that needs the web."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial

import typer

from interfaces.cli.output import note
from shoeleather.brief import Brief
from shoeleather.errors import ConfigError, ShoeleatherError, UsageError
from shoeleather.settings import Settings, load_settings
from shoeleather.settings.environment import SETUP_FILE, overriding_origin, save_variables

NONE = "none"

commands = typer.Typer()


@commands.command()
def setup() -> None:
    """Give a contact, a way to search the web and, if you like, a chat model. Each is tried, and then saved."""
    if not sys.stdin:
        raise UsageError("`research setup` asks questions, and its input is closed.")
    _set_up()


def offer_setup(brief: Brief) -> None:
    """Someone at a terminal who has chosen no way to search is asked, once."""
    from tasks.plan.providers import lacks_search

    settings = load_settings()
    has_chosen = brief.search or settings.search or (settings.home / SETUP_FILE).exists()
    if has_chosen or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() and lacks_search(brief, settings)):
        return
    note("No web search is set up, and without one a job will probably find little.")
    try:
        if typer.confirm("Set it up now? It takes a minute, and can be free", default=True, err=True):
            _set_up()
        else:
            note("You will not be asked again. `research setup` does it at any time.")
        save_variables(settings.home, {})
    except typer.Abort as stop:
        if not isinstance(stop.__context__, EOFError):  # with nobody to answer, the job goes on
            raise
    note("")


def _set_up() -> None:
    file = load_settings().home / SETUP_FILE
    note(f"Three questions. Enter leaves things as they are, and `{NONE}` takes an earlier answer back.")
    try:
        for step in (_ask_contact, _ask_search, _ask_model):
            note("")
            step(load_settings())
    except (typer.Abort, KeyboardInterrupt):
        note("")
        note("Stopped. Whatever was saved is kept, and `research setup` goes through it again.")
        raise
    note("")
    note(f"Done. Your answers are in {file}, which only you can read." if file.exists() else "Nothing was changed.")


def _ask_contact(settings: Settings) -> None:
    from connectors.http.politeness import plain_contact
    from interfaces.services.setup import try_search

    note("1. A contact")
    note("Wikipedia and the SEC refuse a program that does not say whose it is. The contact goes to")
    note("every site that a job reads, the subject's own too, so give one that may be seen.")
    while contact := _ask("Your name and e-mail address", settings.contact):
        if contact.lower() == NONE:
            return _save(settings, {"RESEARCH_CONTACT": ""})
        if not plain_contact(contact):
            note("That has no e-mail address. Write it like this: Ann Lee ann@example.org")
        elif _keep(settings, {"RESEARCH_CONTACT": contact}, "Wikipedia", partial(try_search, provider="wikipedia")):
            return


def _ask_search(settings: Settings) -> None:
    from connectors.search import PROVIDERS
    from interfaces.services.setup import try_search
    from tasks.plan.providers import AUTO, LAST_RESORTS, search_providers

    specs = [spec for spec in PROVIDERS.values() if spec.name not in LAST_RESORTS]
    specs.sort(key=lambda spec: not spec.opt_in)
    note("2. A way to search the web")
    note("Without one, jobs ask DuckDuckGo, which commonly refuses programs. Any service sees what is searched.")
    for number, spec in enumerate(specs, 1):
        price = f"Needs a key; about ${spec.price_usd * 1000:.2f} for 1,000 searches." if spec.keys else "Free."
        typer.echo(f"  {number}  {spec.name:<9} {spec.description}. {price}", err=True)
        if spec.opt_in:
            typer.echo(f"{'':<15}{spec.opt_in}", err=True)
    choices = {key: spec for number, spec in enumerate(specs, 1) for key in (str(number), spec.name)}
    while choice := _ask("Its number or name", ", ".join(n for n in settings.search if n != AUTO)).lower():
        if choice == NONE:
            keys = [key.variable for spec in specs for key in spec.keys]
            return _save(settings, dict.fromkeys(["RESEARCH_SEARCH", "SEARXNG_URL", *keys], ""))
        if choice not in choices:
            note(f"Choose a number from 1 to {len(specs)}.")
            continue
        spec = choices[choice]
        needed = {key.variable: _ask_key(settings, key.variable, f"Your key from {key.signup}") for key in spec.keys}
        if not spec.endpoint:
            address = settings.variable(spec.url_variable())
            needed[spec.url_variable()] = _ask("Its address, such as http://127.0.0.1:8888", "set" if address else "")
        if not all(value or settings.variable(name) for name, value in needed.items()):
            note(f"{spec.publisher} cannot be used without that.")
            continue
        changes = {"RESEARCH_SEARCH": f"{spec.name},{AUTO}"} | {name: value for name, value in needed.items() if value}
        if _keep(settings, changes, spec.publisher, partial(try_search, provider=spec.name)):
            order = search_providers(load_settings()).values()
            return note(
                f"Jobs ask in this order: {', '.join(s.name + (' (paid)' if s.price_usd else '') for s in order)}."
            )


def _ask_model(settings: Settings) -> None:
    from interfaces.services.setup import NO_CHAT_MODEL, models_file, try_model
    from shoeleather.settings.models import Tier, load_tiers, model_providers

    providers = model_providers()
    try:
        present = load_tiers(settings.models_config or NO_CHAT_MODEL).get(Tier.GENERAL)
    except ConfigError:  # a new answer mends it
        present = None
    note("3. A chat model (optional)")
    note("Without one, a report is made of quotes. With one, it is written in prose, with a verdict.")
    note("A cloud model is sent passages of your files, and charges for them. One that is loaded in")
    note("Ollama or LM Studio is found without this.")
    while label := _ask("PROVIDER/NAME, such as ollama/qwen3 or openai/gpt-5-mini", present.label if present else ""):
        if label.lower() == NONE:
            return _save(settings, {"RESEARCH_MODELS_CONFIG": NO_CHAT_MODEL})
        provider, _, model = label.partition("/")
        if not (model and (row := providers.get(provider := provider.lower()))):
            note(f"Write PROVIDER/NAME, with one of {', '.join(providers)}.")
            continue
        changes = {"RESEARCH_MODELS_CONFIG": str(models_file(settings, provider, model))}
        for name in dict.fromkeys(re.findall(r"\{(\w+)\}", row.url) if row.url else [row.url_variable]):
            changes[name] = _ask(name, "set" if settings.variable(name) else "")
        if row.charges != "never":
            changes[row.key_variable] = _ask_key(settings, row.key_variable, f"Your key for {provider}")
        if _keep(settings, {name: value for name, value in changes.items() if value}, label, try_model):
            return


def _ask(question: str, present: str, is_secret: bool = False) -> str:
    question += f" [{present}]" if present else ""
    is_hidden = is_secret and sys.stdin.isatty()
    answer: str = typer.prompt(question, default="", show_default=False, hide_input=is_hidden, err=True)
    return "".join(filter(str.isprintable, " ".join(answer.split()))).strip("\"'")


def _ask_key(settings: Settings, variable: str, question: str) -> str:
    return _ask(f"{question} (not shown)", "set" if settings.variable(variable) else "", is_secret=True)


def _keep(settings: Settings, changes: Mapping[str, str], what: str, attempt: Callable[[Settings], None]) -> bool:
    """Saves the changes if they work, or if the user wants them anyway, as when the network is down."""
    note(f"Trying {what}...")
    try:
        attempt(load_settings(changes))
        note("It works.")
    except (ShoeleatherError, ConfigError) as error:
        note(f"That failed. {error}")
        if not typer.confirm("Save it anyway?", default=False, err=True):
            return False
    _save(settings, changes)
    return True


def _save(settings: Settings, changes: Mapping[str, str]) -> None:
    save_variables(settings.home, changes)
    note("Saved.")
    for name, value in changes.items():
        if origin := overriding_origin(name, value):
            note(f"But {name} is also set in your {origin}, which comes first. Remove it there.")
