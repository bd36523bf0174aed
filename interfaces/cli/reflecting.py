"""`research reflect`."""

from typing import Annotated

import typer

from interfaces.cli.output import AsJson, note, print_json, print_table
from shoeleather.errors import UsageError
from shoeleather.records.printable import plain, visible
from shoeleather.settings import Settings, load_settings
from shoeleather.store.files import read_record
from shoeleather.text.plurals import counted

commands = typer.Typer()


@commands.command()
def reflect(
    accepting: Annotated[bool, typer.Option("--accept", help="Apply what was last proposed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from sign-offs: propose changes to the playbooks, and add examples for `compile`."""
    from interfaces.control import prefect_at_hand
    from tasks.reflection.reflecting import Reflection, reflection_file

    settings = load_settings()
    if accepting:
        return _accept(settings, as_json)
    with prefect_at_hand(settings, note):
        from interfaces.launching import reflect_here

        reflect_here()
    found = read_record(reflection_file(settings), Reflection)
    for warning in found.warnings:
        note(f"Warning: {warning}")
    if as_json:
        return print_json(found)
    print(f"{counted(found.jobs, 'job')} with sign-offs gave {counted(found.examples, 'example')} for `compile`.\n")
    if found.tallies:
        print_table(
            [
                ("KIND", "ACCEPTED", "REJECTED", "NAME"),
                *((t.kind, t.accepted, t.rejected, t.name) for t in found.tallies),
            ]
        )
    for proposal in found.proposals:
        print("", *map(plain, proposal.reasons), visible(proposal.diff), sep="\n")
    print("`research reflect --accept` applies this." if found.proposals else "There is no change to propose.")


def _accept(settings: Settings, as_json: bool) -> None:
    from tasks.reflection.proposals import accept
    from tasks.reflection.reflecting import Reflection, reflection_file

    file = reflection_file(settings)
    if not (proposals := read_record(file, Reflection).proposals if file.exists() else []):
        raise UsageError("Nothing has been proposed. Run `research reflect` first.")
    written = accept(proposals, settings.home)
    print_json({"written": written}) if as_json else print(*(f"Wrote {path}" for path in written), sep="\n")
