"""Commands about the installation: its servers, its settings and its health."""

import os
import shlex
import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli import options
from interfaces.cli.output import AsJson, note, print_json, print_table
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records.printable import plain
from shoeleather.settings import Settings, load_settings
from shoeleather.store.files import typed_path

commands = typer.Typer()

config = typer.Typer(help="Show the settings, or clear the caches.", no_args_is_help=True)
commands.add_typer(config, name="config")


@commands.command()
def api(
    roots: Annotated[
        list[Path] | None,
        typer.Option("--root", metavar="FOLDER", help="Jobs may read files under it, besides uploads. Repeatable."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8765,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's link.")] = False,
    as_json: AsJson = False,
) -> None:
    """Open Shoeleather's page in your browser, and serve it and the HTTP API until stopped."""
    from interfaces.api.server import HOST, build_server, listen, load_token, new_token, token_file

    settings = load_settings()
    if roots:
        settings = settings.model_copy(update={"api_roots": [typed_path(root).resolve() for root in roots]})
    for root in settings.api_roots:
        if not root.is_dir():
            raise UsageError(f"The root {root} is not a folder.")
    # A link stays in a terminal and in a browser's history, so it has a token of its own, which ends with this process.
    for_link = new_token()
    server = build_server(settings, [load_token(settings), for_link], note)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = f"http://{HOST}:{listener.getsockname()[1]}"
        link = f"{url}/#token={for_link}"
        if settings.api_roots:
            note(f"Jobs may read files under {', '.join(map(str, settings.api_roots))}.")
        note(f"Programs send the token in {token_file(settings) or 'RESEARCH_API_TOKEN'}. Ctrl-C leaves jobs running.")
        if as_json:
            print_json({"url": url, "link": link, "token_file": token_file(settings)}, indent=None)
        else:
            print(f"Open {link}", flush=True)
            if not no_browser and _has_desktop():  # on a thread, as some browsers do not return until closed
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run([listener])


@commands.command()
def bot() -> None:
    """Take /research, /status and /cancel from the Telegram chats that you allow, until stopped."""
    if not find_spec("telebot"):
        raise UsageError("The bot needs the telegram extra. In the clone, run pip install '.[telegram]'")
    from interfaces.telegram.bot import Bot

    with suppress(KeyboardInterrupt):
        Bot(load_settings(), note).serve()


@config.command()
def show(as_json: AsJson = False) -> None:
    """Show each setting and where its value comes from. Secrets are masked."""
    from interfaces.services.setup import settings_in_force

    rows = settings_in_force(load_settings())
    if as_json:
        print_json(rows)
    else:
        print_table([("SETTING", "FROM", "VALUE"), *((row.name, row.origin, _written(row.value)) for row in rows)])


@config.command("cache-clear")
def cache_clear(as_json: AsJson = False) -> None:
    """Delete cached documents, OCR, pictures, embeddings and model replies. Jobs lose nothing, even as they run."""
    from interfaces.services.storage import clear_caches

    cleared = clear_caches(load_settings())
    if as_json:
        print_json(cleared)
        return
    print(f"Freed {cleared.freed_bytes / 1e6:,.1f} MB.")
    for kept in cleared.kept:
        print(plain(f"Kept {kept}."))


@commands.command()
def doctor(
    probe: Annotated[
        bool, typer.Option("--probe", help="Call each tier, and test each model afresh. A paid one costs a little.")
    ] = False,
    model: options.ChatModel = None,
    models_config: options.ModelsConfig = None,
    as_json: AsJson = False,
) -> None:
    """Check the installation, and give the remedy for each failure."""
    from interfaces.services.doctor import diagnose

    results = list(diagnose(models_config, model, probe))
    if as_json:
        print_json(results)
    else:
        print_table(
            [
                (result.state.upper() if result.state == "fail" else result.state, result.name, result.detail)
                for result in results
            ]
        )
    if any(result.state == "fail" for result in results):
        raise typer.Exit(1)


@commands.command()
def up(
    env: Annotated[bool, typer.Option("--env", help='Print shell exports, for: eval "$(research up --env)"')] = False,
    foreground: Annotated[
        bool, typer.Option("--foreground", help="Stay until stopped, then stop everything. For systemd and launchd.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Start or join a Prefect server, register the deployments, start a worker and resume interrupted jobs."""
    from interfaces.services.background import bring_up

    if env and (as_json or foreground):
        raise UsageError("--env goes with neither --json nor --foreground.")
    settings = load_settings()
    services = bring_up(settings, note)
    for job_id in services.resumed:
        note(f"Resumed {job_id}.")
    if as_json:
        print_json(services)
    elif env:
        print("\n".join(f"export {name}={shlex.quote(value)}" for name, value in services.env.items()))
    else:
        print(f"A worker is serving {', '.join(services.deployments)} and your watches. The UI is at {services.ui_url}")
        print('To connect `prefect` commands in this shell: eval "$(research up --env)"', flush=True)
    if foreground:
        _supervise(settings)


@commands.command()
def down(as_json: AsJson = False) -> None:
    """Stop the worker and server that Shoeleather started, and nothing else. `up` resumes the jobs that it cuts off."""
    from interfaces.services.background import take_down

    stopped = take_down(load_settings())
    if as_json:
        print_json({"stopped": stopped})
    else:
        print(f"Stopped: {', '.join(stopped)}." if stopped else "Nothing that Shoeleather started is running.")


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _written(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list) else "" if value in (None, {}) else value


def _supervise(settings: Settings) -> None:
    from interfaces.services.background import are_up, take_down

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        while are_up(settings):
            time.sleep(1)
        raise ShoeleatherError("The Prefect server or the worker has stopped.")
    finally:
        take_down(settings)
