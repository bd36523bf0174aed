"""What the benchmarks share: a new user's home, a clock, and the question sets as files."""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.harness import PROGRAMS, Job, Research


@dataclass
class Timed:
    seconds: float
    gigabytes: float
    output: str

    @property
    def job(self):
        return Job(Path(json.loads(self.output)["job_dir"]))


@contextmanager
def new_home(programs=PROGRAMS):
    with tempfile.TemporaryDirectory() as scratch:
        research = Research(Path(scratch, "home"), Path(scratch), programs)
        try:
            yield research
        finally:
            research.command("down")


def timed(research, *arguments, **options):
    """From the start of the process to its end, with its peak memory."""
    started = time.monotonic()
    with research.start(*arguments, **options) as process:
        progress, output = process.stderr.read(), process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, progress
    return Timed(time.monotonic() - started, usage.ru_maxrss / 1e6, output)


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def squeezed(text):
    return " ".join(text.split())


def write_corpus(documents, folder):
    """Returns the id of the document in each file."""
    folder.mkdir(exist_ok=True)
    for number, document in enumerate(documents):
        (folder / f"{number:05}.txt").write_text(f"{document['title']}\n\n{document['text']}\n", encoding="utf-8")
    return {f"{number:05}.txt": document["id"] for number, document in enumerate(documents)}


def answering(research, corpus, questions):
    """The arguments of a job that answers the questions from the corpus."""
    listed = research.folder / "questions.txt"
    listed.write_text("".join(squeezed(row["question"]) + "\n" for row in questions), encoding="utf-8")
    return ["run", "Answer the questions", "--corpus", corpus, "--questions", listed, "--no-web", "--json"]
