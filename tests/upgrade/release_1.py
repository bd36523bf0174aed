"""Puts a copy of tests/fixtures/release-1 where the `research` command can use it."""

import hashlib
import shutil

from tests.harness import REPOSITORY, Job, Research

FIXTURE = REPOSITORY / "tests" / "fixtures" / "release-1"
MADE_IN = "/srv/casework"

SIGNED_OFF = "2026-12-31-quillhaven-ferries-ltd-984a7e"
INTERRUPTED = "2026-12-31-the-quillhaven-fleet-ec505f"
WATCH_RUNS = ["2026-12-31-dunmarrow-cables-ltd-825a26", "2026-12-31-dunmarrow-cables-ltd-7e936f"]

ACCEPTED = "Quillhaven Ferries Ltd is wholly owned by Brindlemoor Holdings Ltd."
REJECTED = "On 12 March 2024 the Port Ellery Harbour Authority fined Quillhaven Ferries Ltd £18,000 for a fuel spill."


def restore(folder):
    """Files that no checksum covers are pointed at the new folder. The finished jobs stay byte for byte as they are."""
    shutil.copytree(FIXTURE, folder)
    unsealed = [folder / "home", folder / "jobs" / INTERRUPTED]
    for file in [folder / "deployment.json", *(file for part in unsealed for file in part.rglob("*.json"))]:
        file.write_bytes(file.read_bytes().replace(MADE_IN.encode(), folder.as_posix().encode()))
    # Release 1 named the memory and the index after the path of the jobs folder.
    for database in list(folder.glob("home/data/*/1-*.sqlite")):
        database.rename(database.with_stem(f"1-{hashlib.sha256(bytes(folder / 'jobs')).hexdigest()[:12]}"))
    return Research(folder / "home", folder)


def job_in(research, job_id):
    return Job(research.folder / "jobs" / job_id)


def decisions(research):
    """Returns the status and note of each finding of the signed-off job that has a decision, by its quote."""
    findings = research.json("review", SIGNED_OFF, "--list")
    reviewed = [(finding["quotes"][0]["text"], finding["review"]) for finding in findings if finding["review"]]
    return {quote: (review["status"], review["note"]) for quote, review in reviewed}
