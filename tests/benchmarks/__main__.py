"""The headline figures: python -m tests.benchmarks DATA [MEASURE ...]"""

import argparse
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks import (
    cells,
    documents,
    long_watch,
    misreads,
    page_changes,
    pages,
    peers,
    real_documents,
    speed,
    whole_jobs,
)
from tests.benchmarks.runner import CommandFailed, new_runner

# These use only the `research` command, so they can measure any install.
OF_ANY_INSTALL = {
    "cases": real_documents.cases,
    "answers": real_documents.answers,
    "misreads": misreads.measure,
    "tables": real_documents.tables,
    "filings": real_documents.filings,
    "contracts": real_documents.contracts,
    "accused": real_documents.accused,
    "checks": real_documents.checks,
    "changes": page_changes.measure,
}


def of_this_checkout(arguments):
    return {name: partial(whole_jobs.measure, name=name) for name in whole_jobs.MEASURES} | {
        "documents": documents.measure,
        "pages": pages.measure,
        "cells": cells.measure,
        "watch": long_watch.measure,
        "commands": speed.commands,
        "search": speed.search,
        "peer-recall": partial(peers.recall, python=arguments.peer),
        "peer-report": partial(peers.reports, python=arguments.peer, model=arguments.model),
    }


def parts(data):
    """Returns the measures of one case or one set of claims."""
    cases = {name: partial(real_documents.one_case, name=name) for name in real_documents.case_names(data)}
    return cases | {name: partial(real_documents.checks, names=[name]) for name in real_documents.CLAIM_SETS}


def absolute(path):
    return Path(path).resolve()


def run(measures, arguments):
    """Runs the measures in one home. Returns whether all could be taken."""
    complete = True
    with new_runner(arguments.programs, arguments.keep, arguments.verbose) as runner:
        for name, measure in measures.items():
            try:
                measure(arguments.data, runner)
            except CommandFailed as error:
                print(f"{name} was not measured, because this failed: {error}")
                complete = False
    if runner.reused:
        print(f"{len(runner.reused)} jobs were not run, but scored as they were kept in {arguments.keep}.")
    return complete


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=absolute, help="the folder of evaluation sets")
    parser.add_argument("measures", nargs="*", help="all of them by default")
    parser.add_argument("--programs", type=absolute, metavar="DIR", help="the bin folder of another install")
    parser.add_argument("--keep", type=absolute, metavar="DIR", help="keep jobs here, and rescore those already here")
    parser.add_argument("--verbose", action="store_true", help="list the misses")
    parser.add_argument("--peer", type=Path, help="the Python of an environment that holds gpt-researcher 0.16")
    parser.add_argument("--model", help="a chat model of the Ollama at OLLAMA_BASE_URL")
    arguments = parser.parse_intermixed_args()
    shared = OF_ANY_INSTALL | parts(arguments.data)
    own = {} if arguments.programs else of_this_checkout(arguments)
    names = arguments.measures or [*OF_ANY_INSTALL, *own, "speed"]
    known = [*shared, *own, "speed", *speed.ROWS]
    if unknown := set(names) - set(known):
        which = "measure of another install" if arguments.programs else "measure"
        parser.error(f"no {which} is called {min(unknown)}. Choose from {', '.join(known)}")
    if arguments.programs and not (arguments.programs / "research").is_file():
        parser.error(f"{arguments.programs} holds no `research` command")
    complete = run({name: shared[name] for name in names if name in shared}, arguments)
    for name in names:
        if name in own:
            own[name](arguments.data)
    if speed_rows := [row for row in speed.ROWS if row in names or "speed" in names]:
        speed.measure(arguments.data, speed_rows, arguments.programs)
    sys.exit(0 if complete else 1)


main()
