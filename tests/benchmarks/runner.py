"""Runs the jobs of many measures in one home, with any installed version of `research`, and keeps their folders."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.bench import new_home, squeezed
from tests.harness import PROGRAMS, Job

TIMEOUT = 3600
# Without --no-memory, a job would recall the jobs before it.
ALONE = ("--no-web", "--no-memory")
NEUTRAL_GOAL = "Answer the questions"


class CommandFailed(Exception):
    pass


class Runner:
    def __init__(self, research, keep, verbose):
        self.research = research
        self.keep = keep
        self.verbose = verbose
        self.made = set()
        self.reused = set()

    def json(self, *arguments):
        result = self.research.command(*arguments, "--json", timeout=TIMEOUT)
        if result.returncode:
            raise CommandFailed(f"research {' '.join(map(str, arguments))}\n{result.stdout}{result.stderr}")
        return json.loads(result.stdout)

    def kept(self, name, make):
        """Returns the job of this name. Unless it is already kept, `make` runs it and returns the command's JSON."""
        folder = self.keep / name
        if not folder.exists():
            finished = Path(make()["job_dir"])
            self.json("verify", finished)
            # A copy that is cut short must not pass for a job.
            shutil.copytree(finished, folder.with_name(f".{finished.name}")).rename(folder)
            self.made.add(name)
        if name not in self.made:
            self.reused.add(name)
        return Job(folder)

    def job(self, name, goal, *options, questions=()):
        asked = [f"--question={text}" for text in dict.fromkeys(squeezed(row["question"]) for row in questions)]
        return self.kept(name, lambda: self.json("run", goal, *options, *asked, *ALONE))

    def count(self, label, results, listed=False):
        """Prints how many of the (description, bool) pairs are true. If verbose, it lists those that are `listed`."""
        print(f"{label}: {sum(result for _, result in results)} of {len(results)}", flush=True)
        for description, result in results:
            if self.verbose and result == listed:
                print(f"    {squeezed(description)}")


@contextmanager
def new_runner(programs=None, keep=None, verbose=False):
    with new_home(programs or PROGRAMS) as research:
        # Tests turn these models off, but the measures are of the install's defaults.
        for name in ("RESEARCH_ENTAILMENT_MODEL", "RESEARCH_RERANKER_MODEL"):
            research.environment.pop(name, None)
        if programs:
            research.environment["PYTHONPATH"] = ""  # or the other install would import this checkout
        yield Runner(research, keep or research.folder / "kept", verbose)
