"""Whether the answer to a question about a table lies in a cell that knows its row and its period."""

import re
from decimal import Decimal

from connectors.readers import read_document
from shoeleather.text.cells import cells_of
from tests.benchmarks.bench import rows

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}


def stems(text):
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"the", "and", "for", "was", "what", "year"}


def holds(cell, answer):
    figures = re.findall(r"\d[\d,]*(?:\.\d+)?|\.\d+", answer)
    if len(figures) == 1 and cell.number is not None:
        return abs(cell.number) == Decimal(figures[0].replace(",", ""))
    return re.findall(r"\w+", cell.value) == re.findall(r"\w+", answer)


def has_row(cell, question):
    """The row has a label, and the question uses a word of the cell's labels."""
    return bool(cell.row and stems(question) & stems(f"{cell.row} {cell.group} {cell.column}"))


def has_period(cell, question):
    """There is one, and it is of a year that the question names, if it names any."""
    asked = set(re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", question))
    return bool(cell.period) and (not asked or bool(asked & set(re.findall(r"\d{4}", cell.period))))


def measure(data):
    questions = [row for row in rows(data / "tables" / "questions.jsonl") if row["type"] == "cell"]
    right, scaled = 0, []
    for row in questions:
        document = read_document((data / "tables" / row["file"]).read_bytes(), row["file"])
        cells = [cell for block in document.blocks for cell in cells_of(block) if holds(cell, str(row["answer"]))]
        found = [cell for cell in cells if has_row(cell, row["question"]) and has_period(cell, row["question"])]
        right += bool(found)
        if not found:
            labels = [(cell.row, cell.column, cell.period) for cell in cells]
            print(f"  {row['file']}: {row['question']} {row['answer']} {labels}")
        if cells and row["scale"] in SCALES:
            scaled.append((found or cells)[0].scale == SCALES[row["scale"]])
    print(f"answers in a cell with its row label and period: {right} of {len(questions)}")
    print(f"with the scale that the set gives, where it gives one: {sum(scaled)} of {len(scaled)}")
