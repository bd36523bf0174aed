"""`research compile` and `research reflect`: tuning the prompts for a model, and the playbooks from sign-offs."""

from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.options import Budget, ChatModel, ModelsConfig
from interfaces.cli.output import AsJson, note, print_json, print_table, show_progress
from shoeleather.records.printable import plain, visible
from shoeleather.settings import load_settings
from shoeleather.text.plurals import counted

if TYPE_CHECKING:
    from tasks.learn.scorecards import Scorecard

commands = typer.Typer()


@commands.command("compile")
def compile_prompts(
    tier: Annotated[
        str, typer.Option("--tier", metavar="TIER", help="fast, general, reasoner, frontier or frontier_alt.")
    ],
    model: ChatModel = None,
    models_config: ModelsConfig = None,
    optimizer: Annotated[
        str | None, typer.Option(metavar="bootstrap|gepa", help="Add examples, or reword.  [default: bootstrap]")
    ] = None,
    examples: Annotated[
        list[str] | None, typer.Option("--examples", metavar="FILE", help="Your own, as JSON Lines. Repeatable.")
    ] = None,
    budget_usd: Budget = None,
    max_calls: Annotated[
        int | None, typer.Option("--max-calls", metavar="N", help="The most calls to the model.  [default: 200]")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Forget what was compiled for the tier.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure what a tier's model can be trusted with, and tune its prompts."""
    from interfaces.services.tuning import run_compile, undo_compile
    from tasks.learn.scorecards import CompileOptions

    which = {"tier": tier, "model": model, "models_config": models_config}
    how = {"optimizer": optimizer, "examples": examples, "budget_usd": budget_usd, "max_calls": max_calls}
    options, settings = CompileOptions.of(which | how), load_settings()
    if undo:
        removed = undo_compile(options, settings)
        if as_json:
            print_json({"removed": removed})
        else:
            print(f"Removed {counted(len(removed), 'program')} of the {options.tier} tier.")
        return
    scorecard = run_compile(options, settings, note, show_progress)
    if as_json:
        print_json(scorecard)
    else:
        _print_scores(scorecard)
    if not scorecard.is_finished:
        note("Error: The compile did not finish. Run it again to go on: the replies so far are not paid for twice.")
        raise typer.Exit(1)


@commands.command()
def reflect(
    accepting: Annotated[bool, typer.Option("--accept", help="Apply what was last proposed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from sign-offs: propose changes to the playbooks, and add examples for `compile`."""
    from interfaces.services.tuning import accept_proposals, run_reflect

    if accepting:
        written = accept_proposals(load_settings())
        return print_json({"written": written}) if as_json else print(*(f"Wrote {path}" for path in written), sep="\n")
    found = run_reflect(load_settings(), note)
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


def _print_scores(scorecard: "Scorecard") -> None:
    spent = f"{counted(scorecard.calls, 'call')}, ${scorecard.cost_usd:.4f}"
    print(plain(f"{scorecard.model} on the {scorecard.tier} tier, with {scorecard.optimizer}: {spent}") + "\n")
    rows: list[list[object]] = [["STEP", "EMBEDDED", "UNCOMPILED", "COMPILED", "HELD OUT", "DECISION"]]
    for step in scorecard.steps:
        scores = ["-" if score is None else f"{score:.2f}" for score in (step.embedded, step.uncompiled, step.compiled)]
        rows.append([step.step, *scores, step.held_out, step.decision])
    print_table(rows)
    print()
    for step in scorecard.steps:
        print(plain(f"{step.step}: {step.reason}"))
    if scorecard.is_finished:
        print(f"Scores run from 0 to 1. To undo this: research compile --tier {scorecard.tier} --undo")
