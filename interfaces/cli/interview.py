"""Asking someone at a terminal what they left out: the goal, the scope, the caps, and which company they mean."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from connectors.http import HttpClient
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from connectors.models.gate import Gate
from connectors.models.replies import Replies
from interfaces.cli.options import JobOptions
from interfaces.cli.output import note
from prompts.steps import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records.ownership import Party
from shoeleather.records.printable import plain
from shoeleather.rules.registers.lines import lines_in
from shoeleather.rules.registers.wording import candidate_line, identifier_of
from shoeleather.settings import Settings
from shoeleather.store.ledger import Ledger
from tasks.collect.ownership import REACH, trace
from tasks.collect.registers import Reply, reply_of
from tasks.plan.connectors import registers_for
from tasks.plan.goals import choose_for
from tasks.plan.lookups import WHOLE_RECORD
from tasks.plan.preflight import check_corpus, preflight
from tasks.plan.questions import Plan, is_open_ended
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


def with_chosen_company(brief: Brief, settings: Settings) -> Brief:
    """Returns the brief with the identifier of the company that the user chooses, if there is a choice to make."""
    if (
        not brief.web
        or brief.identifiers.keys() & {"registration", "lei"}
        or not (is_open_ended(brief) or brief.playbook)
    ):
        return brief
    checked = preflight(brief, settings).brief
    playbook, subjects = choose_for(checked, None, settings.home)
    registers = registers_for(Plan(playbook=playbook, subjects=subjects, questions=[]), checked)
    if not registers or checked.subject not in (None, subjects[0]):
        return brief
    if not (candidates := _candidates(subjects[0], checked, registers, settings)):
        return brief
    note(f"In the registers, {plain(subjects[0])} may be:")
    for number, party in enumerate(candidates, 1):
        note(plain(f"{number}. {party.name}: {candidate_line(party)}"))
    choices = {str(number): party for number, party in enumerate(candidates, 1)}
    while typed := _ask_which():
        if typed in choices:
            identifiers = brief.identifiers | dict([identifier_of(choices[typed])])
            return brief.model_copy(update={"subject": subjects[0], "identifiers": identifiers})
        note(f"Type a number from 1 to {len(candidates)}.")
    return brief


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


def _ask_which() -> str:
    try:
        typed: str = typer.prompt("Which one? (Enter for none)", default="", show_default=False, err=True)
    except typer.Abort as stop:
        if isinstance(stop.__context__, EOFError):  # with nobody to answer, the job goes on and lists them
            return ""
        raise
    return typed.strip(" .")


def _candidates(name: str, brief: Brief, registers: list[str], settings: Settings) -> list[Party]:
    """A register that fails is left for the job to ask again and to report."""
    reach, replies = REACH[brief.depth], dict[str, Reply]()
    note(f"Looking for {plain(name)} in the company registers.")
    with HttpClient(allow_hosts=settings.allow_hosts, contact=settings.contact) as client:
        for one in trace(name, brief.identifiers, {}, registers, reach).wanted:
            result = look_up(
                client, settings, find_connector(one.connector), one.query, one.options, limit=WHOLE_RECORD
            )
            records = [lines_in(record.document.text) for record in result.records]
            replies[one.address] = reply_of(one.connector, result.outcome, result.detail, result.has_failed, records)
    return trace(name, brief.identifiers, replies, registers, reach).ownership.candidates
