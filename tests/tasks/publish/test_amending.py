"""A sealed job is amended in full or not at all, and deleted without a trace."""

import json
import shutil
from contextlib import closing
from itertools import count

import pymupdf
import pytest

from connectors.models.cross_encoders import Reader
from connectors.models.replies import Replies, Reply
from interfaces.services.reports import decide
from interfaces.services.storage import delete_job
from shoeleather.errors import ShoeleatherError
from shoeleather.store.checksums import altered_files, sealed_files
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.inbox import add_to_inbox
from shoeleather.store.jobs import find_job, scratch_prefix
from shoeleather.store.locks import journal_file
from shoeleather.store.verification import verify
from tasks.publish import notices
from tasks.publish.archiver import Archiver
from tests.built import built_job
from tests.kills import cut_short

FINED = "Tarnwick Ferries was fined for dumping oil."


def contents(job):
    return sorted(sealed_files(job)), job.markdown_file.read_text(), [s.archive_status for s in job.sources()]


def review(job, settings):
    decide(job, settings, {"1": ("rejected", "A namesake")})


def hand_in(job, settings):
    add_to_inbox(job, job.path / "goal.md", 1000)


def archive(job, settings):
    with closing(Archiver(job, settings)) as archiver:
        archiver._amend(next(job.sources()).sha256, archive_status="failed")


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("amend", [review, hand_in, archive])
def test_an_amendment_is_all_or_nothing_whichever_write_fails(configure, tmp_path, amend, killed):
    settings = configure()
    job, seen = built_job(settings, {"fine.txt": FINED}, [FINED]), []
    for at in count():
        copy = JobFolder(shutil.copytree(job.path, tmp_path / str(at) / "job"))
        with cut_short(at, killed) as hits:
            amend(copy, settings)
        assert verify(copy).problems == []
        seen.append(contents(copy))
        if not hits:
            break
    assert at > 3 and seen[0] == contents(job) != seen[-1] and all(state in (seen[0], seen[-1]) for state in seen)


def test_undoing_may_itself_be_cut_short(configure):
    settings = configure()
    job = built_job(settings, {"fine.txt": FINED}, [FINED])
    with cut_short(7):
        review(job, settings)
    assert altered_files(job)
    for at in count():
        with cut_short(at) as hits:
            find_job(settings.jobs_dir, job.path.name)
        if not hits:
            break
    assert altered_files(job) == [] and not job.review_file.exists()


def test_a_journal_cannot_lead_out_of_the_job(configure):
    job = built_job(configure(), {"fine.txt": FINED}, [FINED])
    (beside := job.path.with_name("notes.txt")).write_text("Mine")
    journal_file(job).parent.mkdir()
    journal_file(job).write_text(json.dumps({"covered": ["../notes.txt"], "saved": []}))
    with pytest.raises(ShoeleatherError, match="leads out"):
        verify(job)
    assert beside.exists()


def test_no_word_of_a_private_job_is_left_in_the_home_after_delete(configure, silent_port):
    settings = configure(RESEARCH_NOTIFY=f"json://127.0.0.1:{silent_port}")
    secret, cache = "Quillon leaked the ledger.", settings.data_dir / "cache"
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 72), secret)
        job = built_job(settings, {"quillon.pdf": pdf.tobytes()}, [secret], private=True)
    decide(job, settings, {"1": ("accepted", "Quillon is our source")})
    Replies(cache / "replies", job.replies_file).keep(Reply(key=sha256("prompt"), text=secret))
    notices.post(job, [notices.of_failure(job.update_job(flow_run_id=None), secret)], settings)
    shutil.copytree(job.path, settings.jobs_dir / f"{scratch_prefix(job)}left-by-a-kill")
    with Reader.opened(settings.reader_model, settings.data_dir) as reader:
        reader._scorer = lambda pairs: [[(0, 7, "Quillon", 1.0)]]
        reader.read("Who leaked it?", [secret])
    later = built_job(settings, {"fine.txt": FINED}, [FINED])

    def traces():
        files = (path for path in settings.home.rglob("*") if path.is_file())
        return {path.parent.name for path in files if b"quillon" in path.read_bytes().lower()}

    assert {"pictures", "outbox", "scores", sha256("prompt")[:2]} < traces()
    delete_job(job, settings, print)
    assert traces() == set() and verify(later).ok
