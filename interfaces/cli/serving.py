"""Commands that serve others until they are stopped."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.output import AsJson, note, print_json
from shoeleather.errors import UsageError
from shoeleather.settings import load_settings
from shoeleather.store.files import typed_path

commands = typer.Typer()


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
    from interfaces.api.serving import HOST, build_server, listen
    from interfaces.api.tokens import load_token, new_token, token_file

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


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


@commands.command()
def bot() -> None:
    """Take /research, /status and /cancel from the Telegram chats that you allow, until stopped."""
    if not find_spec("telebot"):
        raise UsageError("The bot needs the telegram extra. In the clone, run pip install '.[telegram]'")
    from interfaces.telegram.polling import Bot

    with suppress(KeyboardInterrupt):
        Bot(load_settings(), note).serve()
