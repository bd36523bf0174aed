from uuid import UUID

from shoeleather.store.jobs import create_job, find_job, folder_of_run

# Prefect's scheduler makes version 7 ids, many in one moment.
PLANNED_TOGETHER = [
    UUID("01a2b3c4-d5e6-7a52-8000-2124e7041024"),
    UUID("01a2b3c4-d5e6-7c39-8003-d44a7ee0bdf6"),
    UUID("01a2b3c4-d5e6-7df2-8000-afd57ce0bdf6"),
]


def test_each_scheduled_run_has_a_job_of_its_own(tmp_path):
    folders = [create_job(tmp_path, "Who owns Acme?", run_id, "acme").path for run_id in PLANNED_TOGETHER]
    assert len(set(folders)) == len(PLANNED_TOGETHER)
    assert [folder_of_run(tmp_path, run_id).path for run_id in PLANNED_TOGETHER] == folders
    assert find_job(tmp_path, folders[0].name[-6:]).path == folders[0]
