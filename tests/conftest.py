import os
import socket

import httpx
import pytest

# Tests use the small models where they are already downloaded (`research doctor` fetches them), and never download.
os.environ["HF_HUB_OFFLINE"] = "1"

from hypothesis import settings

from tests.harness import Research, clean_environment

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever needs a Prefect server is slow. The longest files start first, so that both processes end together."""
    for item in items:
        if item.path.parent.name == "end_to_end" or "shared_home" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    longest = ["test_workers.py", "test_lifecycle.py", "test_watch.py"]
    items.sort(key=lambda item: longest.index(item.path.name) if item.path.name in longest else len(longest))


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """One home, and so one real Prefect server, for all end-to-end tests. The first job starts it."""
    home = tmp_path_factory.mktemp("home")
    yield home
    Research(home, home).command("down")


@pytest.fixture
def research(shared_home, tmp_path):
    return Research(shared_home, tmp_path)


@pytest.fixture
def configure(monkeypatch, tmp_path):
    """Loads settings in this process, from an empty home and the given variables alone."""
    from shoeleather.settings import load_settings

    def load(**variables):
        for name in set(os.environ) - set(clean_environment()):
            monkeypatch.delenv(name)
        monkeypatch.chdir(tmp_path)
        for name, value in {"RESEARCH_HOME": str(tmp_path / "home"), **variables}.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


@pytest.fixture(scope="session")
def embeddings(tmp_path_factory):
    from connectors.errors import Unavailable
    from connectors.models.embeddings import Embeddings
    from connectors.models.onnx import OnnxEncoder
    from shoeleather.settings.models import Tier, load_tiers
    from shoeleather.store.vectors import VectorStore

    model = load_tiers("embedded")[Tier.EMBEDDINGS]
    try:
        encoder = OnnxEncoder(model.model, model.context)
    except Unavailable:
        if os.environ.get("CI"):
            raise
        pytest.skip("The embedding model is not downloaded. `research doctor` fetches it.")
    return Embeddings(model.label, encoder, VectorStore(tmp_path_factory.mktemp("vectors"), model.label))


def _shipped_model(role, folder):
    from connectors.errors import Unavailable
    from connectors.models.cross_encoders import Entailment, Reader, Reranker
    from shoeleather.settings.loading import SHIPPED, read_yaml

    kind = {"reranker": Reranker, "reader": Reader, "entailment": Entailment}[role]
    with kind.opened(read_yaml(SHIPPED / "defaults.yaml")[f"{role}_model"], folder) as model:
        try:
            model.load()
        except Unavailable:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"The {role} is not downloaded. `research doctor` fetches it.")
        yield model


@pytest.fixture(scope="session")
def reranker(tmp_path_factory):
    yield from _shipped_model("reranker", tmp_path_factory.mktemp("scores"))


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    yield from _shipped_model("reader", tmp_path_factory.mktemp("scores"))


@pytest.fixture(scope="session")
def entailment(tmp_path_factory):
    yield from _shipped_model("entailment", tmp_path_factory.mktemp("scores"))


@pytest.fixture
def silent_port():
    """Ours, and not listening."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def s3():
    """A real S3 server with the bucket `case`: its client, and the variables that reach it."""
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    url = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    client = boto3.client("s3", "us-east-1", endpoint_url=url, aws_access_key_id="id", aws_secret_access_key="s3cr3t")
    client.create_bucket(Bucket="case")
    client.variables = {"AWS_ENDPOINT_URL": url, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "s3cr3t"}
    yield client
    httpx.post(f"{url}/moto-api/reset", trust_env=False)
    server.stop()
