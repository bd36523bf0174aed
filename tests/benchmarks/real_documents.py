"""Whole jobs on real cases, tables, filings, contracts and news, and the checks on real claims."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import mean

from tests.benchmarks import scoring
from tests.benchmarks.bench import rows
from tests.benchmarks.runner import NEUTRAL_GOAL

TABLE_FILES = 30
CLAIM_SETS = ("prose", "table_claims", "analyst_prose")


def case_names(data):
    return sorted(path.parent.name for path in data.glob("cases/*/case.json"))


def each_case(data, only):
    for name in [only] if only else case_names(data):
        folder = data / "cases" / name
        yield name, json.loads((folder / "case.json").read_text(encoding="utf-8")), folder / "corpus"


def cases(data, runner, only=None):
    """Measures the first page, coverage and misattribution, from the goal alone."""
    first_page, coverage, misattributed = [], [], []

    def found(name, entries, quotes):
        return [(f"{name}: {entry['what']}", scoring.holds_any(quotes, entry["phrases"])) for entry in entries]

    for name, case, corpus in each_case(data, only):
        report = runner.job(f"cases/{name}", case["goal"], "--corpus", corpus).report
        others = [entry for entry in case["must_not"] if entry["kind"] == "other_party"]
        first_page += found(name, [fact for fact in case["facts"] if fact["key"]], scoring.first_page_quotes(report))
        coverage += found(name, case["facts"], scoring.report_quotes(report))
        misattributed += found(name, others, scoring.subject_quotes(report))
    runner.count(f"{only or 'cases'}, first page", first_page)
    runner.count(f"{only or 'cases'}, coverage", coverage)
    runner.count(f"{only or 'cases'}, misattribution", misattributed, listed=True)


def answers(data, runner, only=None):
    answerable, marked = [], []
    for name, case, corpus in each_case(data, only):
        report = runner.job(f"answers/{name}", case["goal"], "--corpus", corpus, questions=case["questions"]).report
        for row in case["questions"]:
            answer = scoring.answer_to(report, row)
            result = f"{name}: {compared(row, answer)}", scoring.is_right(answer, row)
            if row["answerable"]:
                answerable.append(result)
            if answer.status in scoring.ANSWERED:
                marked.append(result)
    runner.count(f"{only or 'cases'}, answers", answerable)
    runner.count(f"{only or 'cases'}, trust in answered", marked)


def one_case(data, runner, name):
    cases(data, runner, name)
    answers(data, runner, name)


def compared(row, answer):
    return f"{row['question']} Wanted: {row['answer']}. Got ({answer.status}): {answer.text[:300]}"


def by_file(data, runner, name, files=None):
    """Yields each question with the report of a job on its file alone."""
    questions = defaultdict(list)
    for row in rows(data / name / "questions.jsonl"):
        questions[row["file"]].append(row)
    for file in sorted(questions)[:files]:
        corpus = data / name / file
        report = runner.job(f"{name}/{corpus.stem}", NEUTRAL_GOAL, "--corpus", corpus, questions=questions[file]).report
        for row in questions[file]:
            yield row, report


def tables(data, runner):
    results = {"cell": [], "text": [], "arithmetic": []}
    for row, report in by_file(data, runner, "tables", TABLE_FILES):
        answer = scoring.answer_to(report, row)
        description = f"{Path(row['file']).stem}: {compared(row, answer)}"
        results[row["type"]].append((description, scoring.is_right_from_table(answer, row)))
    for kind, own in results.items():
        runner.count(f"tables, {kind}", own)


def filings(data, runner):
    questions = rows(data / "filings" / "questions.jsonl")
    report = runner.job("filings", NEUTRAL_GOAL, "--corpus", data / "filings" / "files", questions=questions).report
    results = [
        (f"{Path(row['file']).stem}, pages {row['pages']}: {row['question']}", scoring.is_on_gold_page(report, row))
        for row in questions
    ]
    runner.count("filings, a quote on a gold page", results)


def contracts(data, runner):
    present, absent = [], []
    for row, report in by_file(data, runner, "contracts"):
        description = f"{Path(row['file']).stem}: {row['category']} ({scoring.question_of(report, row)['status']})"
        (present if row["answers"] else absent).append((description, scoring.is_right_on_clause(report, row)))
    runner.count("contracts, present clauses found", present)
    runner.count("contracts, absent clauses not answered", absent)
    print(f"contracts, mean: {mean(mean(right for _, right in own) for own in (present, absent)):.0%}")


def accused(data, runner):
    named, others = [], []
    for row in rows(data / "accused" / "passages.jsonl")[::2]:
        passage = runner.research.folder / f"{row['id']}.txt"
        passage.write_text(row["passage"] + "\n", encoding="utf-8")
        options = "--subject", row["name"], "--corpus", passage
        report = runner.job(f"accused/{row['id']}", f"Due diligence on {row['name']}", *options).report
        result = f"{row['id']}, {row['name']}: {row['passage']}", scoring.is_accused(report, row["name"])
        (named if row["role"] == "accused" else others).append(result)
    runner.count("accused, named", named)
    runner.count("accused, others named", others, listed=True)


def checks(data, runner, names=CLAIM_SETS):
    for name in names:
        path = data / name / "pairs.jsonl"
        pairs, verdicts = rows(path), {row["id"]: row["verdict"] for row in runner.json("check", "--pairs", path)}
        accuracy, false_passed = scoring.check_rates(pairs, verdicts)
        print(f"{name}, balanced accuracy: {accuracy:.0%}\n{name}, false claims passed: {false_passed:.0%}")
        for pair in pairs:
            if runner.verbose and (verdicts[pair["id"]] == "supported") != (pair["label"] == "supported"):
                print(f"    {pair['id']} is {pair['label']}, called {verdicts[pair['id']]}: {pair['claim']}")
