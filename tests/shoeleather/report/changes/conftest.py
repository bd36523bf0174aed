from functools import partial

import pytest

from tests.shoeleather.report.changes.jobs import build_job


@pytest.fixture
def job(tmp_path):
    return partial(build_job, tmp_path)
