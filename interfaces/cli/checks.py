"""The command that checks a user's own statements."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli import options
from interfaces.cli.output import AsJson, note, print_json, print_table
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records.printable import plain
from shoeleather.settings import load_settings
from shoeleather.store.files import typed_path
from shoeleather.store.jobs import find_job

if TYPE_CHECKING:
    from interfaces.services.checks import CheckedDraft, CitedQuote, Judged

commands = typer.Typer()

MAX_BYTES = 100_000_000
PROGRESS_EVERY = 120


@commands.command()
def check(
    draft: Annotated[Path | None, typer.Argument(metavar="[DRAFT]", help="Markdown, text, Word, PDF…")] = None,
    job: Annotated[
        str | None, typer.Option("--job", metavar="JOB", help="Any unique part of a job's id, or its folder.")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option("--pairs", metavar="FILE", help="JSON Lines of id, claim and evidence.")
    ] = None,
    model: options.ChatModel = None,
    models_config: options.ModelsConfig = None,
    budget_usd: options.Budget = None,
    as_json: AsJson = False,
) -> None:
    """Check your draft against a job's sources, sentence by sentence, or claims against their own evidence."""
    if (draft or job) if pairs else not (draft and job):
        raise UsageError("Write `research check DRAFT --job JOB` or `research check --pairs FILE`.")
    from interfaces.services.checks import Draft, check_draft, check_pairs, open_checker, read_pairs
    from shoeleather.brief import Brief

    budget = Brief.model_fields["budget_usd"].default if budget_usd is None else budget_usd
    if not 0 <= budget < math.inf:
        raise UsageError("--budget-usd must be a number, 0 or more.")
    settings = load_settings()
    folder = find_job(settings.jobs_dir, job) if job else None
    opening = open_checker(settings, models_config, model, budget, note, folder)
    if pairs:
        rows, judged = read_pairs(_read(pairs), pairs.name), []
        with opening as checker:
            for start in range(0, len(rows), PROGRESS_EVERY):
                if start:
                    note(f"Checked {start:,} of {len(rows):,}.")
                judged += check_pairs(checker, rows[start : start + PROGRESS_EVERY])
        print_json(judged) if as_json else print_table([(j.id, j.verdict, " | ".join(j.reasons)) for j in judged])
        _sum_up(judged)
    elif draft and folder:
        read = Draft(_read(draft), draft.name, settings)
        with opening as checker:
            result = check_draft(checker, read, folder, note)
        print_json(result) if as_json else _print_draft(result)
        _sum_up(result.sentences)
        if result.unread or any(sentence.verdict != "supported" for sentence in result.sentences):
            raise typer.Exit(1)


def _read(path: Path) -> bytes:
    try:
        with typed_path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes.")
    return data


def _print_draft(result: "CheckedDraft") -> None:
    for sentence in result.sentences:
        verdict = sentence.verdict if sentence.verdict == "supported" else sentence.verdict.upper()
        print(f"{sentence.id}. {verdict}: {plain(sentence.text)}")
        for reason in sentence.reasons:
            print(f"   - {plain(reason)}")
        for quote in sentence.quotes:
            print(f"   {_cited(quote)}")
        if sentence.verdict == "supported" and len(sentence.quotes) > 1:
            print("   No one quote says all this. Check that they are about the same people and things.")
        for quote in sentence.disputed_by:
            print(f"   BUT: {_cited(quote)}")
        print()
    for piece in result.unchecked:
        print(plain(f"Not checked ({piece.kind}): {piece.text}"))
    for shortfall in result.unread:
        print(plain(f"NOT READ: {shortfall}"))


def _cited(quote: "CitedQuote") -> str:
    return plain(f"“{quote.text}” ({', '.join(filter(None, [quote.cited_as, quote.where]))})")


def _sum_up(judged: Sequence["Judged"]) -> None:
    from tasks.checking import NO_VERDICT

    counts = Counter(each.verdict for each in judged)
    note(
        f"Of {len(judged):,}: {counts['supported']:,} supported, {counts['unsupported']:,} unsupported, "
        f"{counts['contradicted']:,} contradicted."
    )
    if unjudged := sum(f"judge: {NO_VERDICT}" in each.reasons for each in judged):
        raise ShoeleatherError(f"The judge gave no verdict on {unjudged:,}, which are listed as unsupported.")
