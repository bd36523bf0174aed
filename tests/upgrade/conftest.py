import pytest

from tests.upgrade.release_1 import restore


@pytest.fixture
def research(tmp_path):
    """The command, on a copy of release 1's home and jobs. It has no Prefect server."""
    return restore(tmp_path / "casework")
