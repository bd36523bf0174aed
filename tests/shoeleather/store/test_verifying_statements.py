"""`verify` repeats the figure checks, with the same cards and tables, in a job's folder and in a pack."""

import json

import pytest

from shoeleather.report.exports.pack import write_pack
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.store.checksums import write_checksums
from shoeleather.store.verification import verify, verify_pack
from tests.built import built_job
from tests.harness import REPOSITORY

ACCOUNTS = REPOSITORY / "docs" / "example" / "corpus" / "annual-accounts-2024.pdf"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Accounts dated 19 September 2025 show cash of £290,000 at 31 December 2024.", ""),
        ("Cash was £290,000 in 2023.", "is the figure for 2024, not 2023"),
        ("Accounts dated 20 September 2025 show cash of £290,000.", "fails the dates check"),
    ],
)
def test_a_figure_may_rest_on_a_card_or_a_scale(configure, tmp_path, text, problem):
    folder = built_job(configure(), {ACCOUNTS.name: ACCOUNTS.read_bytes()}, ["Cash at bank | 290 | 1,150"])
    report = json.loads(folder.report_file.read_text(encoding="utf-8"))
    report["statements"][0] |= {"text": text, "verbatim": False, "kind": "fact"}
    folder.report_file.write_text(json.dumps(report))
    write_checksums(folder)
    with (tmp_path / "pack.zip").open("wb") as stream:
        write_pack(SharedJob(folder, []), "", lambda *_: None, None, stream)
    for result in (verify(folder), verify_pack(tmp_path / "pack.zip")):
        assert result.ok != bool(problem) and problem in " ".join(result.problems)
