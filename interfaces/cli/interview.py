"""Asking someone at a terminal for the goal, scope and caps that they left out."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from connectors.http import HttpClient
from connectors.models.gate import Gate
from connectors.models.replies import Replies
from interfaces.cli.options import JobOptions
from interfaces.cli.output import note
from prompts.assistant import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger
from tasks.intake.preflight import check_corpus, preflight
from tasks.vetting import vet_label

MAX_FOLLOW_UPS = 3


def interview(goal: str | None, given: JobOptions, settings: Settings, ledger_file: Path) -> Brief:
    fields = given | ({"goal": goal} if goal is not None else {})
    # What is wrong on the command line cannot be put right by an answer.
    check_corpus(Brief.of({"goal": "to be asked"} | fields | {"web": True}))

    def ask(name: str, question: str, default: str, convert: Callable[[str], Any] = str) -> None:
        while name not in fields:
            value = convert(typer.prompt(question, default=default, show_default=bool(default), err=True).strip())
            try:
                check_corpus(Brief.of(fields | {"web": True, name: value}))
                fields[name] = value
            except UsageError as error:
                note(str(error))

    ask("goal", "What do you want to know?", "")
    ask("corpus", "A file or folder to read (Enter for none)", "", _paths)
    if "web" not in fields and (fields["corpus"] or fields.get("urls")):
        fields["web"] = typer.confirm("Search the web too?", default=True, err=True)
    ask("depth", "Depth: quick, standard or deep", "standard")
    ask("time_cap_hours", "Time cap in hours (Enter for none)", "", lambda text: text.replace(",", ".") or None)
    ask("budget_usd", "Budget for paid models, in US dollars", "5", lambda text: text.strip("$ "))
    brief = Brief.of(fields)
    return Brief.of(fields | {"notes": _follow_up(brief, settings, ledger_file)})


def _paths(typed: str) -> list[str]:
    """A path that was dragged into a terminal comes quoted or escaped."""
    if not typed or os.path.lexists(os.path.expanduser(typed)):  # noqa: PTH111  (it never raises)
        return [typed] if typed else []
    try:
        return shlex.split(typed)
    except ValueError:
        return [typed]


def _follow_up(brief: Brief, settings: Settings, ledger_file: Path) -> list[str]:
    tiers = preflight(brief, settings).tiers or {}
    with HttpClient() as client:
        ledger, replies = Ledger(ledger_file, brief.budget_usd, note), Replies(settings.data_dir / "cache" / "replies")
        assistant = Assistant(
            Gate(client, settings, tiers, ledger, replies), lambda _, error: note(f"Warning: {error}")
        )
        proposed = assistant.clarify(brief.goal, MAX_FOLLOW_UPS)
    questions = [vetted for text in proposed if (vetted := vet_label("question", text, [brief.goal], []))]
    if questions:
        note("The model has some questions. Enter skips one. Your answers may shape web searches.")
    answers = {text: typer.prompt(text, default="", show_default=False, err=True).strip() for text in questions}
    return [f"{question} {answer}" for question, answer in answers.items() if answer]
