"""`research connectors`: listing, asking and probing the services that jobs can ask."""

from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.output import AsJson, note, print_json, print_table
from shoeleather.errors import UsageError
from shoeleather.records.printable import plain
from shoeleather.settings import Settings, load_settings

if TYPE_CHECKING:
    from connectors.http import HttpClient
    from interfaces.services.lookups import Answer

commands = typer.Typer()
connector_commands = typer.Typer(help="List, search and test the services that jobs can ask.", no_args_is_help=True)
commands.add_typer(connector_commands, name="connectors")


@connector_commands.command("list")
def list_connectors(as_json: AsJson = False) -> None:
    """Show every connector and search provider, how it was tested, and whether it is set up."""
    from connectors.lookup.discovery import discover
    from interfaces.services.lookups import catalogue

    entries = catalogue(load_settings())
    for problem in discover().problems.values():
        note(problem)
    if as_json:
        print_json(entries)
        return
    rows = [
        (e.name, e.tested, "needs set-up" if e.lack else "opt-in" if e.opt_in else "ready", e.description)
        for e in entries
    ]
    print_table([("NAME", "TESTED", "STATE", "WHAT IT HOLDS"), *rows])


@connector_commands.command()
def search(
    name: Annotated[str, typer.Argument(metavar="NAME", help="One from `research connectors list`.")],
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="One of its options. Repeatable.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most results.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Ask one service, outside any job. It exits with 1 if the service could not be checked."""
    from interfaces.services.lookups import search_one

    if malformed := [option for option in options or [] if "=" not in option]:
        raise UsageError(f"Write --option {malformed[0]} as NAME=VALUE.")
    given = {key.strip().lower(): value.strip() for key, _, value in (one.partition("=") for one in options or [])}
    settings = load_settings()
    with _client(settings) as client:
        answer = search_one(client, settings, name, query, given, limit)
    if as_json:
        print_json(answer)
    else:
        _show(answer)
    if answer.has_failed:
        raise typer.Exit(1)


def _show(answer: "Answer") -> None:
    for found in answer.results:
        lines = [line for line in found.text.splitlines()[1:] if line]
        if found.document_url:
            lines.append(f"Full document: {found.document_url}")
        print(plain(found.title), *(f"  {plain(line)}" for line in [found.url, *lines]), sep="\n", end="\n\n")
    if answer.results:
        verdict = f"{len(answer.results):,} found"
    else:
        verdict = "Nothing found" if answer.outcome == "empty" else "Could not check"
    print(plain(f"{verdict} ({answer.outcome}). {answer.detail}"))
    if answer.search_form and answer.search_form not in answer.detail:
        print(plain(f"Its own search: {answer.search_form}"))


@connector_commands.command()
def probe(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all that are set up and free.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ask each live service for something that it is known to have."""
    from interfaces.services import lookups

    settings, probes = load_settings(), []
    with _client(settings) as client:
        for one in lookups.probe(client, settings, names or []):
            probes.append(one)
            if not as_json:
                print(f"{one.state.replace('fail', 'FAIL'):<8} {one.name:<17} {plain(one.detail)}", flush=True)
    if as_json:
        print_json(probes)
    if any(one.state == "fail" for one in probes):
        raise typer.Exit(1)


def _client(settings: Settings) -> "HttpClient":
    from connectors.http import HttpClient

    return HttpClient(allow_hosts=settings.allow_hosts, contact=settings.contact)
