"""The `research` command. Each command imports what is slow to load only when it runs."""

import sys
from typing import Annotated

import typer

from interfaces.cli import checks, evidence, jobs, lookups, memory, reports, setup, storage, system, tuning, watches
from interfaces.cli.output import note
from shoeleather.errors import ConfigError, ShoeleatherError, UsageError

app = typer.Typer(
    help="Unattended research that keeps receipts: every statement opens onto an exact quote in a stored source.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (setup, jobs, reports, evidence, checks, watches, lookups, memory, tuning, storage, system):
    app.add_typer(group.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"shoeleather {version('shoeleather')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="research")
    except (ShoeleatherError, ConfigError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError | ConfigError) else 1)
