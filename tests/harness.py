"""Running the real `research` command, and reading what it left."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from shoeleather.process import NO_TELEMETRY

REPOSITORY = Path(__file__).parent.parent
FIXTURES = REPOSITORY / "tests" / "fixtures"
SHARED = REPOSITORY.parent / "shared"
EXAMPLE = REPOSITORY / "docs" / "example"
PROGRAMS = Path(sys.executable).parent

# The last would have every command compile the package again.
_OURS = (
    "RESEARCH_",
    "PREFECT_",
    "SEARXNG_",
    "OLLAMA_",
    "LMSTUDIO_",
    "OPENAI_",
    "OPENROUTER_",
    "AWS_",
    "ANTHROPIC_",
    "GEMINI_",
    "XAI_",
    "DEEPSEEK_",
    "PERPLEXITY_",
    "AZURE_OPENAI_",
    "BEDROCK_",
    "VERTEX_",
    "GOOGLE_CLOUD_",
    "TGI_",
    "PYTHONDONTWRITE",
)


def clean_environment():
    """Without the developer's own settings, keys and servers."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_OURS) and not name.endswith("_API_KEY")
    } | NO_TELEMETRY


@dataclass
class Job:
    path: Path
    stderr: str = ""

    def read(self, name):
        return json.loads((self.path / name).read_text(encoding="utf-8"))

    @property
    def report(self):
        return self.read("report.json")

    @property
    def id(self):
        return self.path.name

    @property
    def ending(self):
        job = self.read("job.json")
        return job["status"], job["completion_reason"]

    @property
    def markdown(self):
        return (self.path / "report.md").read_text(encoding="utf-8")

    @property
    def stated(self):
        return "\n".join(statement["text"] for statement in self.report["statements"])

    @property
    def events(self):
        return [json.loads(line) for line in (self.path / "events.jsonl").read_text(encoding="utf-8").splitlines()]


class Research:
    """With `has_server` off, `research run` does the same work without Prefect."""

    def __init__(self, home, folder, programs=PROGRAMS, has_server=True):
        self.has_server = has_server
        self.programs = programs
        self.home = home
        self.folder = folder
        self.environment = {
            "RESEARCH_HOME": str(home),
            "RESEARCH_JOBS_ROOT": str(folder / "jobs"),
            "RESEARCH_MODELS_CONFIG": "embedded",
            # With no SEARXNG_URL this is an error, so no test can reach a real search service by accident.
            "RESEARCH_SEARCH": "searxng",
            "RESEARCH_SOURCES": "none",
            "RESEARCH_ALLOW_HOSTS": "127.0.0.1",
            # Results are the same whether or not the cross-encoders extra is installed.
            "RESEARCH_ENTAILMENT_MODEL": "none",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def start(self, *arguments, program="research", **variables):
        command = [self.programs / program]
        if program == "research" and not self.has_server:
            command = [sys.executable, "-P", Path(__file__).with_name("no_server.py")]
        return subprocess.Popen(
            [*command, *map(str, arguments)],
            env=clean_environment() | self.environment | variables,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def command(self, *arguments, timeout=280, **variables):
        with self.start(*arguments, **variables) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, *arguments, **variables):
        result = self.command(*arguments, "--json", **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return json.loads(result.stdout)

    def run(self, goal, *arguments, **variables):
        """A job that must complete and verify."""
        result = self.command("run", goal, *arguments, "--json", **variables)
        assert result.returncode == 0, result.stderr
        outcome = json.loads(result.stdout)
        assert outcome["status"] == "completed"
        return verified(Job(Path(outcome["job_dir"]), result.stderr))

    def job(self, *arguments, **variables):
        """For any other command that ends with a job that must verify."""
        return verified(Job(Path(self.json(*arguments, **variables)["job_dir"])))

    def newest_job(self):
        files = wait_for(lambda: list((self.folder / "jobs").glob("*/intake.json")))
        return Job(max(files, key=lambda file: file.stat().st_mtime).parent)

    @property
    def prefect_variables(self):
        """What Prefect needs to reach the home's own server."""
        folder = self.home / "data" / "prefect"
        return {
            "PREFECT_API_URL": f"http://127.0.0.1:{json.loads((folder / 'server.json').read_text())['port']}/api",
            "PREFECT_API_AUTH_STRING": (folder / "password").read_text().strip(),
            "PREFECT_HOME": str(folder),
        }

    @contextmanager
    def prefect(self):
        url, secret, _ = self.prefect_variables.values()
        password = tuple(secret.split(":"))
        with httpx.Client(base_url=url, auth=password, trust_env=False, timeout=60) as client:
            token = client.get("/csrf-token", params={"client": "test"}).json()["token"]
            client.headers.update({"Prefect-Csrf-Token": token, "Prefect-Csrf-Client": "test"})
            yield client

    @contextmanager
    def settings(self, values):
        """The home is shared, so the file is there only for a while."""
        path = self.home / "settings.yaml"
        path.write_text(json.dumps(values))
        try:
            yield
        finally:
            path.unlink()

    def corpus(self, **files):
        """`acme_txt="..."` writes acme.txt."""
        folder = self.folder / "corpus"
        folder.mkdir(exist_ok=True)
        for name, content in files.items():
            path = folder / ".".join(name.rsplit("_", 1))
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return folder


def wait_for(condition, seconds=150):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def run_state(prefect, run_id):
    return prefect.get(f"/flow_runs/{run_id}").json()["state_type"]


def verified(job):
    from shoeleather.store.folder import JobFolder
    from shoeleather.store.verification import verify

    assert verify(JobFolder(job.path)).problems == []
    return job
