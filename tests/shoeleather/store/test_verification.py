"""On the stored format 1 job, which every later version must open."""

import json
import shutil

import pytest

from shoeleather.errors import ShoeleatherError
from shoeleather.store.checksums import write_checksums
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from shoeleather.store.verification import verify
from tasks.plan.intake import Intake
from tasks.plan.preflight import preflight_again
from tests.harness import FIXTURES

FORMAT_1 = FIXTURES / "format-1"


@pytest.fixture
def folder(tmp_path):
    return JobFolder(shutil.copytree(FORMAT_1, tmp_path / "job"))


def forge(folder, name, change):
    """Edits a file and writes the checksums again, so that only the other checks can notice."""
    content = json.loads((folder.path / name).read_text(encoding="utf-8"))
    change(content)
    (folder.path / name).write_text(json.dumps(content))
    write_checksums(folder)
    return " ".join(verify(folder).problems)


def test_format_1_opens_whole(folder):
    result = verify(folder)
    assert result.problems == [] and result.statements == len(folder.report().statements) > 0
    assert len(list(folder.sources())) == len(folder.coverage()) == 2
    assert folder.events()[0][-1].kind == folder.job().status == "completed"


def test_unknown_keys_and_values_are_accepted(folder):
    assert forge(folder, "report.json", lambda report: report.update(status="embargoed", mood="calm")) == ""


@pytest.mark.parametrize(
    ("part", "later"),
    [
        ("brief", {"embargo": True}),
        ("brief", {"depth": "bottomless"}),
        ("tiers", {"oracle": {"provider": "ollama", "model": "m"}}),
        ("tiers", {"general": {"provider": "unheard-of", "model": "m"}}),
    ],
)
def test_a_later_versions_options_are_read_past_but_not_run_without(folder, configure, part, later):
    assert forge(folder, "intake.json", lambda stored: stored[part].update(later)) == ""
    intake = read_record(folder.intake_file, Intake)
    assert intake.brief.goal == folder.job().goal
    with pytest.raises(ShoeleatherError, match=f"{part}.{min(later)}. Upgrade"):
        preflight_again(intake, configure())


def test_a_later_format_is_refused_clearly(folder):
    with pytest.raises(ShoeleatherError, match="Upgrade"):
        forge(folder, "job.json", lambda job: job.update(format=99))


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        ("findings/000001.json", lambda f: f["quotes"][0].update(start=1), "not at its place"),
        ("findings/000001.json", lambda f: f["quotes"][0].update(page=4), "not at its place"),
        ("findings/000001.json", lambda f: f["quotes"][0].update(source="../../job"), "is damaged"),
        ("report.json", lambda r: r["findings"][0]["quotes"][0].update(text="Other."), "differs from findings/"),
        ("report.json", lambda r: r["statements"][0].update(text="It made £9 million."), "differs from it"),
        (
            "report.json",
            lambda r: r["statements"][0].update(text="It made £9 million.", verbatim=False),
            "numbers check",
        ),
        ("report.json", lambda r: r["statements"][0].update(finding_ids=[]), "cites no finding"),
        ("report.json", lambda r: r["statements"][0].update(finding_ids=["999999"]), "cites no finding"),
        ("report.json", lambda r: r.update(sources=[]), "does not list"),
    ],
)
def test_forgeries_are_found(folder, name, change, problem):
    assert problem in forge(folder, name, change)


def test_a_marker_without_a_source_is_found(folder):
    folder.markdown_file.write_bytes(folder.markdown_file.read_bytes() + b"\nSo it is said [41].\n")
    assert verify(folder).problems == [
        "report.md cites [41], which is not among its sources.",
        "report.md has changed since SHA256SUMS was written.",
    ]


def test_missing_and_added_files_are_found(folder):
    (folder.path / "goal.md").rename(folder.path / "extra.md")
    assert verify(folder).problems == ["extra.md is not in SHA256SUMS.", "goal.md is in SHA256SUMS, but is missing."]
