"""Asking someone at a terminal which company they mean, where the registers have several."""

import typer

from connectors.http import HttpClient
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from interfaces.cli.output import note
from shoeleather.brief import Brief
from shoeleather.records.ownership import Party
from shoeleather.records.printable import plain
from shoeleather.rules.registers.lines import lines_in
from shoeleather.rules.registers.wording import candidate_line, identifier_of
from shoeleather.settings import Settings
from tasks.intake.goals import choose_for
from tasks.intake.planning import Plan, is_open_ended
from tasks.intake.preflight import preflight
from tasks.lookups.choosing import registers_for
from tasks.lookups.lookup import WHOLE_RECORD
from tasks.ownership.replies import Reply, reply_of
from tasks.ownership.tracing import REACH, trace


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
