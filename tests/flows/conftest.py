import pytest

from tests.harness import Research


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def research(home, tmp_path):
    """Whole jobs through the command line, with no Prefect server."""
    return Research(home, tmp_path, has_server=False)
