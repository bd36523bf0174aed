"""`research memory`: what jobs have found about people and companies."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from interfaces.cli.output import AsJson, note, print_json
from shoeleather.errors import UsageError
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
from shoeleather.store.files import typed_path, write_atomically
from shoeleather.text.plurals import counted

if TYPE_CHECKING:
    from shoeleather.store.memory.database import Receipt, Relation

Name = Annotated[str, typer.Argument(help="A person or company, or a part of the name.")]

commands = typer.Typer()
memory = typer.Typer(
    help="What jobs have found about people and companies, and how they are linked.", no_args_is_help=True
)
commands.add_typer(memory, name="memory")


@memory.command()
def show(entity: Name, as_json: AsJson = False) -> None:
    """Show a name's relations, and the findings behind them."""
    from interfaces.services.memory import show_entity

    profile = show_entity(load_settings(), entity, note)
    if as_json:
        return print_json(profile)
    jobs = counted(len({receipt.job_id for receipt in profile.findings}), "job")
    print(plain(f"{profile.name}: {counted(len(profile.findings), 'finding')} in {jobs}, matched by name alone."))
    for relation in profile.relations:
        _print_relation(relation)
    if not profile.relations:
        for receipt in profile.findings:
            _print_receipt(receipt)


@memory.command()
def path(first: Name, second: Name, as_json: AsJson = False) -> None:
    """Show the shortest chain of relations between two names."""
    from interfaces.services.memory import find_path

    steps = find_path(load_settings(), first, second, note)
    if as_json:
        return print_json(steps)
    for relation in steps:
        _print_relation(relation)
    if not steps:
        print("No finding so far links them.")


@memory.command()
def communities(as_json: AsJson = False) -> None:
    """Show the groups of names that belong together."""
    from interfaces.services.memory import list_communities

    found = list_communities(load_settings(), note)
    if as_json:
        return print_json(found)
    for number, group in enumerate(found, 1):
        size = f"{counted(len(group.entities), 'name')} from {counted(len(group.jobs), 'job')}"
        print(f"{number}. {size}: {shorten(plain('; '.join(group.entities)), 300)}")
    if not found:
        print("No finding so far links two names.")


@memory.command()
def prune(
    below: Annotated[float, typer.Option(min=0, max=1, metavar="N", help="The least confidence to keep.")] = 0.1,
    as_json: AsJson = False,
) -> None:
    """Forget the relations that have faded. The jobs stay as they are."""
    from interfaces.services.memory import prune_memory

    count = prune_memory(load_settings(), below, note)
    print_json({"pruned": count}) if as_json else print(f"Forgot {counted(count, 'relation')}.")


@memory.command()
def export(
    form: Annotated[
        Literal["graphml", "csv"], typer.Option("--format", case_sensitive=False, help="csv is for Neo4j.")
    ] = "graphml",
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to write.")] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that are there.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write memory.graphml, or nodes.csv and relationships.csv."""
    from interfaces.services.memory import export_memory

    files = export_memory(load_settings(), form, note)
    paths = {typed_path(out) / name: content for name, content in files.items()}
    if not force and (taken := [path for path in paths if path.exists()]):
        raise UsageError(f"{taken[0]} is already there. Give another --out, or --force to replace it.")
    for target, content in paths.items():
        write_atomically(target, content)
    print_json(list(paths)) if as_json else print(*paths, sep="\n")


def _print_relation(found: "Relation") -> None:
    link = f"{shorten(found.subject, 80)} --{found.relation}--> {shorten(found.object, 80)}"
    standing = f"seen {counted(found.count, 'time')}, last on {found.last_confirmed:%Y-%m-%d}"
    print("\n" + plain(f"{link} ({standing}; confidence {found.confidence:.2f})"))
    _print_receipt(found.findings[0])


def _print_receipt(receipt: "Receipt") -> None:
    print(
        f"  “{plain(receipt.quote)}”\n  {plain(f'{receipt.place}; finding {receipt.finding_id} of {receipt.job_id}')}"
    )
