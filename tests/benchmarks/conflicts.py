"""Measure false disputes in real text, the conflicts that are found, and speed; or print the allegations in real pages.

Every set is split in two by position. The rules were written while reading the first sample only.
"""

import argparse
import json
import random
import re
import sqlite3
import time
from pathlib import Path

import yaml
from statement_checks import MONTH, change_date, change_negation, edit_one

from shoeleather.rules.allegations.cases import find_allegations
from shoeleather.rules.conflicts.clashes import find_clashes
from shoeleather.rules.quotes import LEAD_UP, QuoteInContext
from shoeleather.text.structure.compose import over_text
from shoeleather.text.structure.plain_text import looks_like_record
from shoeleather.text.terms import STOP_WORDS, words

BEST = 12
PER_KIND = 300
PAGE_SENTENCES = 100
WRITTEN = [Path(__file__).parents[1] / "shoeleather/rules/pairs.yaml", Path(__file__).with_name("unseen_pairs.yaml")]
AMOUNT = rf"(?<![\w.,:/-])(?!(?:1[5-9]|20)\d\d\b)[1-9]\d*(?:,\d{{3}})*(?![\w:/-]|[.,]\d| (?:{MONTH})|, \d{{4}})"


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sentences(document):
    text = document["text"]
    return [
        QuoteInContext(
            span.of(text), document["id"], document["title"], before=text[max(0, span.start - LEAD_UP) : span.start]
        )
        for span in (sentence.span for sentence in over_text(text).sentences)
    ]


def prose(document):
    return [s for s in sentences(document) if 50 <= len(s.text) <= 300 and s.text.endswith(".") and s.text[0].isupper()]


def apart(said):
    """As if each came from another source."""
    return [QuoteInContext(quote.text, str(at), quote.title) for at, quote in enumerate(said)]


def disputes(said):
    return [(said[c.first].text, said[c.second].text) for c in find_clashes(said) if not c.is_update]


def report(name, results, show=None):
    """Each result is (whether it counts, what to print for it)."""
    count = sum(bool(counts) for counts, _ in results)
    print(f"{name}: {count} of {len(results)} ({count / len(results):.1%})")
    for counts, example in results:
        if bool(counts) is show:
            print("   ", example)


def false_disputes(data, sample, show):
    for name in ("qa_clapnq", "qa_hotpot", "qa_wice"):
        said = [quote for document in rows(data / name / "corpus.jsonl") for quote in sentences(document)]
        index = sqlite3.connect(":memory:")
        index.execute("create virtual table quotes using fts5(text, tokenize=porter)")
        index.executemany("insert into quotes values (?)", [(f"{quote.title} {quote.text}",) for quote in said])
        results = []
        for question in [q for q in rows(data / name / "questions.jsonl") if q["evidence"]][sample::2]:
            query = " OR ".join(f'"{word}"' for word in words(question["question"]) if word not in STOP_WORDS)
            best = index.execute("select rowid from quotes(?) order by rank limit ?", (query, BEST))
            found = disputes(apart([said[row - 1] for (row,) in best]))
            results.append((found, found[:1]))
        report(f"{name}, questions disputed", results, show or None)
    pages = [prose(page)[:PAGE_SENTENCES] for page in rows(data / "qa_wice/corpus.jsonl")[sample::2]]
    results = [(found := disputes(apart(page)), found[:2]) for page in pages if len(page) > 1]
    report(f"qa_wice, pages that dispute themselves ({sum(map(len, pages))} sentences)", results, show or None)


def change_figure(rng, sentence):
    def scaled(match):
        return f"{int(match[0].replace(',', '')) * rng.choice([2, 3, 7]) + 1:,}"

    return edit_one(rng, sentence, rf"(?<!(?:{'|'.join(month[-3:] for month in MONTH.split('|'))}) ){AMOUNT}", scaled)


def seeded(data, sample, show):
    rng = random.Random(sample)
    said = [quote for page in rows(data / "qa_wice/corpus.jsonl")[sample::2] for quote in prose(page)[:20]]
    rng.shuffle(said)
    for change in (change_figure, change_date, change_negation):
        pairs = [(quote, edited) for quote in said if (edited := change(rng, quote.text))][:PER_KIND]
        results = [
            (find_clashes([q, QuoteInContext(edited, "other", q.title)]), (q.text, edited)) for q, edited in pairs
        ]
        report(f"{change.__name__}, found", results, False if show else None)


def reworded_by_people(data, sample, show):
    """A claim from Wikipedia against the lines that support it, before and after a change to what they share."""
    rng, unchanged, changed = random.Random(sample), [], []
    for question in rows(data / "qa_wice/questions.jsonl")[sample::2]:
        quotes = [
            QuoteInContext(e["quote"], "page", question["context"]) for e in question["evidence"] if e.get("quote")
        ]
        claim = question["question"]
        if question["answers"] == ["supported"]:
            unchanged.append((found := disputes([QuoteInContext(claim, "claim", question["context"]), *quotes]), found))
        for change in (change_figure, change_date):
            edited = change(rng, claim) or claim
            lost = set(re.findall(r"\d[\d,]*\d|\w+", claim)) - set(re.findall(r"\d[\d,]*\d|\w+", edited))
            if held := [q.text for q in quotes if any(re.search(rf"\b{word}\b", q.text) for word in lost)]:
                changed.append(
                    (find_clashes([QuoteInContext(edited, "claim", question["context"]), *quotes]), (edited, held))
                )
    report("supported claims disputed", unchanged, show or None)
    report("changed claims found", changed, False if show else None)


def written(sample, show):
    for expected, pairs in yaml.safe_load(WRITTEN[sample].read_text(encoding="utf-8")).items():
        results = []
        for pair in pairs:
            clashes = find_clashes(
                [QuoteInContext(text, str(at), is_record=looks_like_record(text)) for at, text in enumerate(pair)]
            )
            verdict = "none" if not clashes else "update" if clashes[0].is_update else clashes[0].kind
            results.append((verdict == expected, (verdict, pair)))
        report(f"written pairs, {expected}, right", results, False if show else None)


def speed(data):
    real = [quote for page in rows(data / "qa_wice/corpus.jsonl")[::-1] for quote in prose(page)][:400]
    alike = [QuoteInContext(f"Acme employed {100 + 7 * n} people in {1990 + n % 30}.", "") for n in range(400)]
    for name, said in (("real", real), ("all on one quantity", alike)):
        start = time.process_time()
        find_clashes(apart(said))
        print(f"400 quotes, {name}: {time.process_time() - start:.2f} s")


def allegations(data, sample):
    """For a person to read: nobody has labelled them."""
    for page in rows(data / "qa_wice/corpus.jsonl")[sample::2]:
        said = list({quote.text: quote for quote in prose(page)[:PAGE_SENTENCES]}.values())
        for case in find_allegations(said):
            print(f"== {page['id']} {case.status}: {case.accused}")
            for step in case.steps:
                text = said[step.index].text
                print(f"  {step.status} by {step.speaker!r} on {step.date!r}: {text}")
            for at in case.denials:
                print(f"  response: {said[at].text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds qa_clapnq, qa_hotpot and qa_wice")
    parser.add_argument("--second", action="store_true", help="measure the second sample")
    parser.add_argument("--show", action="store_true", help="print what went wrong")
    parser.add_argument("--allegations", action="store_true")
    options = parser.parse_args()
    sample = int(options.second)
    if options.allegations:
        allegations(options.data, sample)
        return
    speed(options.data)
    for measure in (false_disputes, seeded, reworded_by_people):
        measure(options.data, sample, options.show)
    written(sample, options.show)


if __name__ == "__main__":
    main()
