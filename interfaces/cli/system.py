"""Commands about the installation."""

import shlex
import signal
import sys
import time
from typing import Annotated

import typer

from interfaces.cli import options
from interfaces.cli.output import AsJson, note, print_json, print_table
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.settings import Settings, load_settings

commands = typer.Typer()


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
    from interfaces.diagnosis import diagnose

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
    from interfaces.services import bring_up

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


def _supervise(settings: Settings) -> None:
    from interfaces.services import are_up, take_down

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        while are_up(settings):
            time.sleep(1)
        raise ShoeleatherError("The Prefect server or the worker has stopped.")
    finally:
        take_down(settings)


@commands.command()
def down(as_json: AsJson = False) -> None:
    """Stop the worker and server that Shoeleather started, and nothing else. `up` resumes the jobs that it cuts off."""
    from interfaces.services import take_down

    stopped = take_down(load_settings())
    if as_json:
        print_json({"stopped": stopped})
    else:
        print(f"Stopped: {', '.join(stopped)}." if stopped else "Nothing that Shoeleather started is running.")
