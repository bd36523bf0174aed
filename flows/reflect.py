"""Reads finished jobs and their sign-offs, and proposes changes to the playbooks."""

from prefect import flow
from prefect.artifacts import create_table_artifact

from shoeleather.settings import load_settings
from tasks.learn.reflection import reflect_on_jobs


@flow(name="reflect", persist_result=False)
def reflect() -> list[str]:
    """Learn from sign-offs. `research reflect --accept` applies what it proposes."""
    reasons = [reason for proposal in reflect_on_jobs(load_settings()).proposals for reason in proposal.reasons]
    create_table_artifact([{"proposal": reason} for reason in reasons or ["None"]], key="proposals")
    return reasons
