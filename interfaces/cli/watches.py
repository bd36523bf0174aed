"""`research watch`: researching a goal on a schedule."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.jobs import GOAL_HELP, conclude
from interfaces.cli.options import BRIEF_OPTIONS, JobOptions, taking
from interfaces.cli.output import AsJson, note, print_json, print_table, show_progress
from shoeleather.brief import Brief, Watch, watch_name
from shoeleather.errors import UsageError
from shoeleather.settings import Settings, load_settings

if TYPE_CHECKING:
    from interfaces.services.deployments import Watches

NO_WORKER = "WARNING: NO WORKER IS RUNNING, so no schedule will fire. Start one with `research up`."

commands = typer.Typer()
watch_commands = typer.Typer(
    help="Research a goal on a schedule, and report the facts that change.", no_args_is_help=True
)
commands.add_typer(watch_commands, name="watch")


def _name(typed: str) -> str:
    try:
        return watch_name(typed)
    except ValueError as error:
        raise UsageError(f"'{typed}' will not do: {error}.") from None


Name = Annotated[str, typer.Argument(metavar="NAME", callback=_name, help="The watch's name.")]


@watch_commands.command()
@taking(*BRIEF_OPTIONS)
def add(
    given: JobOptions,
    name: Name,
    goal: Annotated[str, typer.Option("--goal", metavar="GOAL", help=GOAL_HELP)],
    cron: Annotated[str, typer.Option("--cron", metavar="EXPR", help='When to run, such as "0 6 * * 1" or @daily.')],
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="By default, this machine's.")] = None,
    keep: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many runs to keep.  [default: all]")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Change an existing watch, and keep its history.")] = False,
    as_json: AsJson = False,
) -> None:
    """Create a watch and its schedule."""
    from interfaces.services.watches import new_watch

    settings = load_settings()
    watch = new_watch(name, Brief.of(given | {"goal": goal}), cron, timezone, keep, settings, note)
    with _watches(settings) as watches:
        watches.add(watch, replace)
        _tell_of(watch, watches, settings, as_json)


@watch_commands.command("run")
def run_now(name: Name, as_json: AsJson = False) -> None:
    """Run a watch now and wait for it. It needs no worker."""
    with _watches(load_settings()) as watches:
        conclude(watches.run(name, note, show_progress), as_json)


@watch_commands.command("list")
def list_watches(as_json: AsJson = False) -> None:
    """List the watches, each with its next run and the result of its last."""
    from interfaces.services.watches import describe_watch

    settings = load_settings()
    with _watches(settings) as watches:
        found = watches.all()
        rows = [describe_watch(watch, settings) for watch in found]
        if as_json:
            print_json(rows)
        elif rows:
            table = [(r["name"], r["cron"], r["next_run"] or "paused", r["runs"], r["last_result"]) for r in rows]
            print_table([("WATCH", "CRON", "NEXT RUN", "RUNS", "LAST RESULT"), *table])
        else:
            print("No watches yet. Create one with `research watch add`.")
        _warn_if_no_worker(found, watches, settings)


@watch_commands.command()
def history(name: Name, as_json: AsJson = False) -> None:
    """List a watch's runs on this machine, newest first, each with what changed."""
    from interfaces.services.watches import history_name, watch_history

    settings = load_settings()
    if not (runs := watch_history(history_name(name, settings, note), settings)) and not as_json:
        print(f"This machine has no runs of a watch named {name}.")
    elif as_json:
        print_json(runs)
    else:
        rows = [(f"{run['created_at'].astimezone():%Y-%m-%d %H:%M}", run["job_id"], run["result"]) for run in runs]
        print_table([("STARTED", "JOB", "RESULT"), *rows])


@watch_commands.command()
def pause(name: Name, as_json: AsJson = False) -> None:
    """Switch a watch's schedule off."""
    _set_paused(name, True, as_json)


@watch_commands.command()
def resume(name: Name, as_json: AsJson = False) -> None:
    """Switch a watch's schedule on again."""
    _set_paused(name, False, as_json)


@watch_commands.command()
def remove(name: Name, as_json: AsJson = False) -> None:
    """Delete a watch and its schedule. Its jobs are kept."""
    with _watches(load_settings()) as watches:
        watches.remove(name)
    print_json({"removed": name}) if as_json else print(f"Removed {name}. Its jobs are kept.")


def _watches(settings: Settings) -> AbstractContextManager["Watches"]:
    from interfaces.services.watches import connected_watches

    return connected_watches(settings, note)


def _set_paused(name: str, paused: bool, as_json: bool) -> None:
    settings = load_settings()
    with _watches(settings) as watches:
        watches.set_paused(name, paused)
        _tell_of(watches.get(name), watches, settings, as_json)


def _tell_of(watch: Watch, watches: "Watches", settings: Settings, as_json: bool) -> None:

    from interfaces.services.watches import describe_watch

    facts = describe_watch(watch, settings)
    if as_json:
        print_json(facts)
    elif watch.paused:
        print(f"Paused {watch.name}. `research watch resume {watch.name}` switches it on again.")
    else:
        print(f"{watch.name} runs next at {facts['next_run']}. `research watch run {watch.name}` runs it now.")
    _warn_if_no_worker([watch], watches, settings)


def _warn_if_no_worker(listed: list[Watch], watches: "Watches", settings: Settings) -> None:
    from tasks.runtime.worker import has_worker

    if not all(watch.paused for watch in listed) and not has_worker(watches.client, settings):
        note(NO_WORKER)
