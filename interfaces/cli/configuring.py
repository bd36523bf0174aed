"""`research config`."""

import typer

from interfaces.cli.output import AsJson, print_json, print_table
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings

commands = typer.Typer()
config = typer.Typer(help="Show the settings, or clear the caches.", no_args_is_help=True)
commands.add_typer(config, name="config")


@config.command()
def show(as_json: AsJson = False) -> None:
    """Show each setting and where its value comes from. Secrets are masked."""
    from interfaces.origins import settings_in_force

    rows = settings_in_force(load_settings())
    if as_json:
        print_json(rows)
    else:
        print_table([("SETTING", "FROM", "VALUE"), *((row.name, row.origin, _written(row.value)) for row in rows)])


def _written(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list) else "" if value in (None, {}) else value


@config.command("cache-clear")
def cache_clear(as_json: AsJson = False) -> None:
    """Delete cached documents, OCR, pictures, embeddings and model replies. Jobs lose nothing, even as they run."""
    from interfaces.caches import clear_caches

    cleared = clear_caches(load_settings())
    if as_json:
        print_json(cleared)
        return
    print(f"Freed {cleared.freed_bytes / 1e6:,.1f} MB.")
    for kept in cleared.kept:
        print(plain(f"Kept {kept}."))
