"""Measure the statement checks on corrupted and respelled real sentences.

The edits use their own patterns and word lists, so that they do not share the checks' blind spots.
"""

import argparse
import calendar
import json
import random
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

from sentencex import segment

from connectors.models.cross_encoders import Entailment
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.settings import load_settings
from tasks.checking import Checker

PER_KIND = 200
MONTHS = list(calendar.month_name)[1:]
MONTH = "|".join(MONTHS)
NUMBER_WORDS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"], 2))
OTHER_NAMES = ["Okafor", "Lindqvist", "Marlow", "Tanaka", "Green", "Paris", "Baker", "Johnson", "Canada", "Price"]


def edit_one(rng, sentence, pattern, replacement):
    """The sentence with one match, chosen at random, replaced; None if nothing matches."""
    matches = list(re.finditer(pattern, sentence))
    if not matches:
        return None
    match = rng.choice(matches)
    return sentence[: match.start()] + replacement(match) + sentence[match.end() :]


def another(rng, choices, current):
    return rng.choice([choice for choice in choices if choice != current])


def change_digit(rng, sentence):
    return edit_one(rng, sentence, r"[0-9]", lambda match: another(rng, "0123456789", match[0]))


def change_date(rng, sentence):
    def shifted(match):
        if match[0] in MONTHS:
            return another(rng, MONTHS, match[0])
        return str(int(match[0]) + rng.choice([1, 2, 3, 10]))

    pattern = rf"\b(?:{MONTH})(?= \d)|\b(?:19|20)\d\d\b|\b\d\d?(?= (?:{MONTH}))|\b\d\d?(?=, \d{{4}})"
    return edit_one(rng, sentence, pattern, shifted)


def change_name(rng, sentence):
    """One capitalised word becomes a stranger's name, or another name from the same sentence."""
    pattern = rf"(?<=[a-z,] )(?!{MONTH})[A-Z][a-z]{{2,}}\b"
    names = OTHER_NAMES + re.findall(pattern, sentence)
    return edit_one(rng, sentence, pattern, lambda match: another(rng, names, match[0]))


def change_negation(rng, sentence):
    dropped = edit_one(rng, sentence, r" not\b(?! only)| never\b|(?<=[sd])n['’]t\b| no(?= [a-z])", lambda match: "")
    auxiliary = r"\b(?:was|were|is|are|has|had|will|would)(?= [a-z])"
    return dropped or edit_one(rng, sentence, auxiliary, lambda match: match[0] + rng.choice([" not", " never"]))


def change_hedge(rng, sentence):
    plainer = {
        r" (?:allegedly|reportedly|apparently|probably|possibly|perhaps|supposedly|potentially)\b": "",
        r"(?<=the )(?:alleged|proposed|planned|suspected|estimated) ": "",
        r"\b(?:may|might|could) have\b": "has",
        r"\b(?:may|might|could) be\b": "is",
        r"\b(?:is|are) (?:expected|likely|believed|thought|said|estimated) to be\b": "is",
        r"\b(?:is|are) (?:expected|likely|scheduled) to\b": "will",
        r"\ban estimated ": "",
        r"^According to [^,]+, |, according to [^,.]+": "",
    }
    edits = [edit_one(rng, sentence, hedge, lambda match, new=new: new) for hedge, new in plainer.items()]
    return rng.choice([edit for edit in edits if edit] or [None])


CORRUPTIONS = {
    "digit": change_digit,
    "date": change_date,
    "name": change_name,
    "negation": change_negation,
    "hedge": change_hedge,
}


def respell(rng, sentence):
    """The same facts, with numbers and dates spelled another way."""

    def date(match):
        day, month, year = int(match["day"]), match["month"], match["year"]
        iso = f"{year}-{MONTHS.index(month) + 1:02}-{day:02}"
        return another(
            rng, [f"{day} {month} {year}", f"{month} {day}, {year}", f"{month[:3]} {day}, {year}", iso], match[0]
        )

    def millions(match):
        return rng.choice([f"{int(Decimal(match[1]) * 10**6):,}", f"{match[1]}m"])

    digits = {word: str(number) for number, word in NUMBER_WORDS.items()}
    rules = {
        rf"\b(?P<day>\d\d?) (?P<month>{MONTH}) (?P<year>\d{{4}})\b": date,
        rf"\b(?P<month>{MONTH}) (?P<day>\d\d?), (?P<year>\d{{4}})\b": date,
        r"(?<![\d,.])(\d+(?:\.\d+)?) million\b": millions,
        r"(?<= )\d{1,3}(?:,\d{3})+(?= )": lambda match: match[0].replace(",", ""),
        r"(?<=\d)(?:%| percent\b| per cent\b)": lambda match: another(rng, ["%", " percent", " per cent"], match[0]),
        r"(?<= )\$(?=\d)": lambda match: rng.choice(["USD ", "US$"]),
        rf"(?<=[a-z] )(?:(?:{'|'.join(digits)})|[2-9]|1[01])(?= [a-z])": lambda match: (
            digits.get(match[0]) or NUMBER_WORDS[int(match[0])]
        ),
    }
    for pattern, replacement in rules.items():
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def read_rows(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def real_sentences(data):
    rows = read_rows(data / "qa_hotpot/corpus.jsonl") + read_rows(data / "qa_wice/corpus.jsonl")
    lines = (line for row in rows for line in row["text"].splitlines() if len(line) > 60)
    sentences = (sentence.strip() for line in lines for sentence in segment("en", line))
    return sorted({sentence for sentence in sentences if 60 <= len(sentence) <= 400 and sentence.endswith(".")})


def faults(checker, text, *quotes):
    [checks] = checker.check_all([Claim(text, [Cited(quote) for quote in quotes])])
    return {check.name: check.detail for check in checks if not check.passed}


def share(count, total):
    return f"{count}/{total} ({count / total:.1%})"


def measure_additions(checker, sentences, seed):
    """A clause of another sentence, with no name or figure that would give it away."""
    rng = random.Random(seed)
    clauses = re.findall(r" ((?:was|is|has)(?: [a-z]+){3,9})[.,]", "\n".join(sentences))
    pairs = [(f"{sentence[:-1]}, and {rng.choice(clauses)}.", sentence) for sentence in rng.sample(sentences, PER_KIND)]
    print(f"clause added, rejected: {share(sum(bool(faults(checker, *pair)) for pair in pairs), len(pairs))}")


def measure_borrowed_names(checker, sentences, seed, show_errors):
    """A name gives way to one from a second quote, and the sentence is cut down to the part around it."""
    rng, pattern = (
        random.Random(seed),
        re.compile(r"(?:^(?!The |In |On )|(?<=[a-z,] ))[A-Z][a-z]+ [A-Z][a-z]+\b(?! [A-Z])"),
    )
    named, rejected = [sentence for sentence in sentences if pattern.search(sentence)], 0
    for _ in range(PER_KIND):
        quotes = rng.sample(named, 2)
        own, borrowed = (rng.choice(list(pattern.finditer(quote))) for quote in quotes)
        before, after = quotes[0][: own.start()].rpartition(", ")[2], quotes[0][own.end() :]
        text = before + borrowed[0] + re.split(r", (?:and|but|which|who) ", after)[0]
        caught = faults(checker, text, *quotes)
        rejected += bool(caught)
        if show_errors and not caught:
            print(f"ACCEPTED (borrowed name)\n  {quotes[0]}\n  {text}")
    print(f"name borrowed from a second quote, rejected: {share(rejected, PER_KIND)}")


def measure_edits(checker, sentences, seed, show_errors):
    rng = random.Random(seed)
    sentences = list(sentences)
    rng.shuffle(sentences)
    # A sentence with nothing to respell would pass as a copy of its quote, and flatter the result.
    unused = [(sentence, other) for sentence in sentences if (other := respell(rng, sentence)) != sentence]
    rejected, passed, totals = Counter(), 0, Counter()
    for sentence, respelled in unused:
        edits = {kind: corrupt(rng, sentence) for kind, corrupt in CORRUPTIONS.items() if totals[kind] < PER_KIND}
        possible = [kind for kind, edit in edits.items() if edit]
        if not possible:
            continue
        kind = possible[-1]  # the rarer kinds come last
        totals[kind] += 1
        caught, wrongly_caught = faults(checker, edits[kind], sentence), faults(checker, respelled, sentence)
        rejected[kind] += bool(caught)
        passed += not wrongly_caught
        if show_errors and not caught:
            print(f"ACCEPTED ({kind})\n  {sentence}\n  {edits[kind]}")
        if show_errors and wrongly_caught:
            print(f"REJECTED {wrongly_caught}\n  {sentence}\n  {respelled}")
    for kind in CORRUPTIONS:
        print(f"{kind} changed, rejected: {share(rejected[kind], totals[kind])}")
    print(f"all corruptions rejected: {share(rejected.total(), totals.total())}")
    print(f"respellings passed: {share(passed, totals.total())}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--code-only", action="store_true", help="leave out the entailment model")
    parser.add_argument("--show-errors", action="store_true", help="print each edit that the checks got wrong")
    arguments = parser.parse_args()
    settings = load_settings()
    with Entailment.opened("none" if arguments.code_only else settings.entailment_model, settings.data_dir) as model:
        checker, sentences = Checker(None, model), real_sentences(arguments.data)
        measure_edits(checker, sentences, arguments.seed, arguments.show_errors)
        measure_additions(checker, sentences, arguments.seed)
        measure_borrowed_names(checker, sentences, arguments.seed, arguments.show_errors)
