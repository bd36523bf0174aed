"""One pass over the finished jobs."""

from pathlib import Path

from pydantic import BaseModel

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Finding, JobStatus
from shoeleather.settings import Settings
from shoeleather.store.files import write_record
from tasks.memory.keeping import remembered_jobs
from tasks.reflection.examples import write_examples
from tasks.reflection.proposals import Proposal, propose
from tasks.reflection.tally import Cause, Tally, causes_in, tally


class Reflection(BaseModel):
    jobs: int = 0
    """Those with sign-offs."""
    examples: int = 0
    tallies: list[Tally] = []
    proposals: list[Proposal] = []
    warnings: list[str] = []


def reflection_file(settings: Settings) -> Path:
    return settings.data_dir / "reflection.json"


def reflect_on_jobs(settings: Settings) -> Reflection:
    reflection, found = Reflection(), list[tuple[Cause, Finding]]()
    for folder in (folder for folder in remembered_jobs(settings) if folder.review_file.exists()):
        try:
            if folder.job().status in (JobStatus.COMPLETED, JobStatus.STOPPED):
                found += causes_in(folder)
                reflection.examples += write_examples(folder, settings.home)
                reflection.jobs += 1
        except ShoeleatherError as error:
            reflection.warnings.append(str(error))
    reflection.tallies = tally(found)
    reflection.proposals = propose(reflection.tallies, settings.home)
    write_record(reflection_file(settings), reflection)
    return reflection
