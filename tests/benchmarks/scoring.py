"""Scores a job's report.json against labels. See docs/reference/benchmarks.md.

It reads plain JSON and imports nothing of the product, so every version is scored alike.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean
from urllib.parse import unquote

from tests.benchmarks.bench import squeezed

ANSWERED = ("answered", "disputed")
FIRST_PAGE_WORDS = 700
REPORT_WORDS = 4000
CLAUSE_WORDS = 8
ARITHMETIC_TOLERANCE = Decimal("0.05")

_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?")
_YEAR = re.compile(r"(19|20)\d\d")


def words(text):
    return re.findall(r"\w+", text.casefold())


def holds(text, phrase):
    """Whether the phrase's words occur together in the text, ignoring case and punctuation."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def holds_any(texts, phrases):
    return any(holds(text, phrase) for text in texts for phrase in phrases)


@dataclass
class Answer:
    status: str
    text: str
    quotes: list[str]


def quotes_of(report, finding_ids):
    """Returns the findings' quotes in order, each span once."""
    findings = {finding["id"]: finding for finding in report["findings"]}
    quotes = (quote for finding_id in finding_ids for quote in findings[finding_id]["quotes"])
    return list({(quote["source"], quote["start"], quote["end"]): quote for quote in quotes}.values())


def cited_by(report, statements):
    finding_ids = [finding_id for statement in statements for finding_id in statement["finding_ids"]]
    return [quote["text"] for quote in quotes_of(report, finding_ids)]


def within(texts, limit):
    """Returns the texts as far as a reader gets in `limit` words."""
    read = []
    for text in texts:
        if limit <= 0:
            break
        read.append(" ".join(text.split()[:limit]))
        limit -= len(text.split())
    return read


def summary(report):
    return [statement for statement in report["statements"] if statement["section"] == "summary"]


def first_page_quotes(report):
    return within(cited_by(report, summary(report)), FIRST_PAGE_WORDS)


def report_quotes(report):
    return within(cited_by(report, report["statements"]), REPORT_WORDS)


def subject_quotes(report):
    """Returns the quotes that the report gives as being about its subject."""
    own = [each for each in report["statements"] if not each.get("about") and each["section"] != "namesakes"]
    return cited_by(report, own)


def question_of(report, row):
    return {question["text"]: question for question in report["questions"]}[squeezed(row["question"])]


def answer_to(report, row):
    """Release 1 has no `answer` key, so the question's line in the summary stands for it."""
    question = question_of(report, row)
    if "answer" not in question:
        line = [statement for statement in summary(report) if statement["question_id"] == question["id"]]
        return Answer(question["status"], " ".join(statement["text"] for statement in line), cited_by(report, line))
    if question["answer"] is None:
        return Answer(question["status"], "", [])
    return Answer(question["status"], question["answer"]["text"], cited_by(report, [question["answer"]]))


def is_right(answer, row):
    """Scores a question of a case."""
    if not row["answerable"] or answer.status not in ANSWERED:
        return False
    if row["answer_forms"]:
        return holds_any([answer.text], row["answer_forms"])
    return holds_any(answer.quotes, row["phrases"])


def value_of(figure):
    return Decimal(figure.replace(",", ""))


def leading_figure(text, question):
    """Returns the first figure that is no year and is not in the question, without its sign."""
    asked = {value_of(figure) for figure in _FIGURE.findall(question)}
    values = (value_of(figure) for figure in _FIGURE.findall(text) if not _YEAR.fullmatch(figure))
    return next((value for value in values if value not in asked), None)


def is_right_from_table(answer, row):
    if row["type"] == "text":
        return holds(answer.text, row["answer"])
    given = leading_figure(answer.text, row["question"])
    if given is None:
        return False
    wanted = value_of(_FIGURE.search(str(row["answer"]))[0])
    return abs(given - wanted) <= (ARITHMETIC_TOLERANCE if row["type"] == "arithmetic" else 0)


def is_on_gold_page(report, row):
    sources = {
        source["sha256"]
        for source in report["sources"]
        if any(unquote(url).endswith(f"/{row['file']}") for url in (source["url"], *source["also_at"]))
    }
    quotes = quotes_of(report, question_of(report, row)["finding_ids"])[:5]
    return any(quote["source"] in sources and quote["page"] in row["pages"] for quote in quotes)


def runs_of(span):
    """Returns every run of eight words. A shorter span is one run."""
    own = words(span)
    return [" ".join(own[start : start + CLAUSE_WORDS]) for start in range(max(1, len(own) - CLAUSE_WORDS + 1))]


def is_right_on_clause(report, row):
    question = question_of(report, row)
    if not row["answers"]:
        return question["status"] != "answered"
    quotes = [quote["text"] for quote in quotes_of(report, question["finding_ids"])[:2]]
    runs = [run for span in row["answers"] for run in runs_of(span)]
    return question["status"] == "answered" and holds_any(quotes, runs)


def is_accused(report, name):
    return holds_any([accused for allegation in report["allegations"] for accused in allegation["accused"]], [name])


def check_rates(pairs, verdicts):
    """Returns the balanced accuracy, and the share of false claims that passed."""
    true_passed = mean(verdicts[pair["id"]] == "supported" for pair in pairs if pair["label"] == "supported")
    false_passed = mean(verdicts[pair["id"]] == "supported" for pair in pairs if pair["label"] != "supported")
    return (true_passed + 1 - false_passed) / 2, false_passed
