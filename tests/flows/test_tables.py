"""Lists, the user's own table, and dossiers."""

import csv

import pytest

from tests.harness import verified
from tests.loopback import Reply
from tests.scripted import chat_server, everything_sent, numbered, page, small_web
from tests.suppliers import score, suppliers


def table(job, name, delimiter=","):
    with (job.path / "artifacts" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.slow
def test_a_table_is_filled_and_every_file_has_a_dossier_and_nothing_of_either_is_sent_out(research):
    content, grid, files, truth = suppliers(25, seed=3)
    (research.folder / "suppliers.csv").write_bytes(content)
    corpus = research.corpus(**{name.replace(".", "_"): text for name, text in files.items()}, broken_pdf=b"%PDF-1.4")

    def point(fields):
        """One right value, and one that is not in the sentence."""
        columns = {name: number for number, name in numbered(fields["columns"])}
        found = [(n, s.partition("dates from ")[2][:4]) for n, s in numbered(fields["sentences"]) if "dates from" in s]
        cells = [{"column": columns.get("Founded", 0), "sentence": n, "value": year} for n, year in found]
        return [*cells, {"column": columns.get("CEO", 0), "sentence": 1, "value": "Nemo Invented"}]

    with small_web({}, {}) as web, chat_server(cells=point, queries=lambda fields: [str(fields)[:200]]) as model:
        options = ["--input-csv", "suppliers.csv", "--key", "supplier", "--artifact", "Filled", "--corpus-dossier"]
        options += ["--corpus", corpus, "--question", "Who sells to councils?", "--depth", "quick"]
        job = research.run("Suppliers", *options, "--model", "openai/m", **web.variables | model.variables)
    empty, filled, right = score(grid, table(job, "Filled.csv", ";"), truth)
    assert right == filled > empty / 2 and "(artifacts/Filled.csv)" in job.markdown
    assert web.requests and not [key for key in truth if key.split()[0].lower() in everything_sent(web)]
    receipts = table(job, "Filled.cells.csv")[1:]
    assert len(receipts) == filled and any("dates from" in receipt[6] for receipt in receipts)

    across = {row[0]: row for row in table(job, "dossiers.csv")[1:]}
    assert across.pop("broken.pdf")[1] == "unchecked" and across.keys() == files.keys()
    assert all("finding 0" in (job.path / "artifacts" / row[2]).read_text() for row in across.values())

    answers = {row[0]: row[1:] for row in table(job, "grid.csv")[1:]}
    assert answers.pop("broken.pdf")[:2] == ["", "unchecked"] and answers.keys() == files.keys()
    answered = {name: row for name, row in answers.items() if row[0]}
    assert answered and all(
        row[0].split()[0] in files[name] and "finding 0" in row[2] for name, row in answered.items()
    )
    assert "| File | Who sells to councils? |\n|---|---|\n| broken.pdf | not read |" in job.markdown

    research.json("review", job.id, "--reject", receipts[0][5])
    assert score(grid, table(verified(job), "Filled.csv", ";"), truth)[1] < filled


def test_a_part_whose_source_is_down_is_unchecked_and_not_empty(research):
    pages = {
        "/a": page("Ohio fines", "Alder Mills Ltd was fined $4,000 on 3 May 2024.", "Reed Tools Inc was fined $900."),
        "/b": Reply("Later", 403),
        "/c": page("Iowa fines", "No company was fined last year.", "Ida Crane chairs the board."),
    }
    with small_web(pages, {"ohio": ["/a"], "texas": ["/b"], "iowa": ["/c"]}) as web:
        job = research.run("List the companies fined in Ohio, Texas and Iowa", "--depth", "quick", **web.variables)
    ledger = [row[:2] for row in table(job, "list.ledger.csv")[1:]]
    assert ledger == [["Ohio", "complete"], ["Texas", "unchecked"], ["Iowa", "empty"]]
    assert [row[:4] for row in table(job, "list.csv")] == [
        ["Part", "Names", "Amounts", "Dates"],
        ["Ohio", "Alder Mills Ltd", "$4,000", "3 May 2024"],
        ["Ohio", "Reed Tools Inc", "$900", ""],
    ]
