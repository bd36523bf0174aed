"""Whole jobs on the public question sets, with no chat model. See docs/reference/benchmarks.md."""

import re
from statistics import mean

from tests.benchmarks.bench import answering, new_home, rows, squeezed, timed, write_corpus
from tests.harness import verified

MAX_QUOTE = 600


class Result:
    """A finished job, in the terms of its question set."""

    def __init__(self, job, document_ids):
        report = job.report
        self._job = job
        self._findings = {finding["id"]: finding for finding in report["findings"]}
        self._questions = {question["text"]: question for question in report["questions"]}
        self._documents = {
            source["sha256"]: {document_ids[url.rpartition("/")[2]] for url in (source["url"], *source["also_at"])}
            for source in report["sources"]
        }

    def status(self, row):
        return self._questions[squeezed(row["question"])]["status"]

    def quotes(self, row, findings=None):
        finding_ids = self._questions[squeezed(row["question"])]["finding_ids"][:findings]
        return [quote for finding_id in finding_ids for quote in self._findings[finding_id]["quotes"]]

    def documents(self, row, sources):
        leading = list(dict.fromkeys(quote["source"] for quote in self.quotes(row)))[:sources]
        return {document for source in leading for document in self._documents[source]}

    def overlaps(self, quote, document, gold):
        if document not in self._documents[quote["source"]] or len(quote["text"]) > MAX_QUOTE or not gold.strip():
            return False
        text = (self._job.path / "sources" / f"{quote['source']}.md").read_bytes().decode()
        places = re.finditer(r"\s+".join(map(re.escape, gold.split())), text)
        return any(place.start() < quote["end"] and quote["start"] < place.end() for place in places)


def multi_hop(result, questions):
    return {
        "multi-hop recall": [{e["doc_id"] for e in q["evidence"]} <= result.documents(q, 5) for q in questions],
        "unanswered": [result.status(q) == "unanswered" for q in questions],
    }


def abstention(result, questions):
    answered = {q["id"]: result.status(q) in ("answered", "disputed") for q in questions}
    return {
        "answerable, answered": [answered[q["id"]] for q in questions if q["evidence"]],
        "unanswerable, not answered": [not answered[q["id"]] for q in questions if not q["evidence"]],
    }


def quote_choice(result, questions):
    def is_hit(row, also_other_sets):
        gold = [(evidence["doc_id"], evidence["quote"]) for evidence in row["evidence"]]
        if also_other_sets:
            gold += [(row["cited_doc_id"], quote) for quotes in row["other_quote_sets"] for quote in quotes]
        return any(result.overlaps(quote, *one) for quote in result.quotes(row, 3) for one in gold)

    supported = [row for row in questions if row["answers"] != ["not_supported"]]
    return {
        "quote choice": [is_hit(row, True) for row in supported],
        "quote choice, first gold set only": [is_hit(row, False) for row in supported],
    }


MEASURES = {"qa_hotpot": multi_hop, "qa_clapnq": abstention, "qa_wice": quote_choice}


def measure(data, name):
    """In a new home, so that the time includes starting the server and no vector is cached."""
    with new_home() as research:
        corpus, questions = research.folder / "corpus", rows(data / name / "questions.jsonl")
        document_ids = write_corpus(rows(data / name / "corpus.jsonl"), corpus)
        run = timed(research, *answering(research, corpus, questions))
        print(f"{name}: {run.seconds:.0f} s, {run.gigabytes:.2f} GB")
        result = Result(verified(run.job), document_ids)
        scores = MEASURES[name](result, questions)
        disputed = [result.status(row) == "disputed" for row in questions if row["evidence"]]
    for measured, hits in (scores | {"answerable, disputed": disputed}).items():
        print(f"  {measured}: {mean(hits):.1%} ({sum(hits)} of {len(hits)})")
    if name == "qa_clapnq":
        print(f"  abstention: {mean(map(mean, scores.values())):.1%}")
