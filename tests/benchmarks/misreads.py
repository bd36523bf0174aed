"""Small files that are easy to misread, each with patterns that its stored text, report or changes must match."""

import re
from urllib.parse import unquote

from tests.benchmarks.bench import rows
from tests.benchmarks.runner import ALONE, NEUTRAL_GOAL
from tests.loopback import Reply, serve

TEXT_CHECKS = ("text", "text+gaps")


def stored_text(job, file, with_gaps):
    """Returns the text of the file and its members. That of a refused file is `REFUSED` and the reason."""
    reads = [row for row in job.read("coverage.json") if unquote((row["url"] or "").partition("#")[0]).endswith(file)]
    texts = [
        (job.path / "sources" / f"{row['source']}.md").read_text(encoding="utf-8") for row in reads if row["source"]
    ]
    details = [row["detail"] for row in reads]
    if not texts:
        return "\n".join(["REFUSED", *details])
    return "\n".join(texts + details if with_gaps else texts)


def printed_answer(markdown):
    """Leaves out the rest of the report, which also lists passages that were not given as the answer."""
    return "".join(re.findall(r"^## (?:Summary|Findings)\n(.*?)(?=^## |\Z)", markdown, re.MULTILINE | re.DOTALL))


def faults(case, text):
    lacking = [f"lacks /{pattern}/" for pattern in case["must_contain"] if not re.search(pattern, text)]
    return lacking + [f"has /{pattern}/" for pattern in case["must_not_contain"] if re.search(pattern, text)]


def watch(runner, files, case):
    """Runs a watch on a page before and after it changes, and returns the second run's JSON."""
    name, page = re.sub(r"\W+", "-", case["file"]), files / case["file"]

    def answer(request):
        if request.path != "/page":
            return Reply("", 404)
        return Reply(page.read_bytes(), headers={"Content-Type": "text/html; charset=utf-8"})

    with serve(answer) as site:
        options = "--goal", NEUTRAL_GOAL, "--question", case["question"], "--url", f"{site.url}/page", *ALONE
        runner.json("watch", "add", name, "--cron", "@yearly", *options)
        runner.json("watch", "run", name)
        page = files / case["after"]
        return runner.json("watch", "run", name)


def checked_text(runner, files, case, cases):
    name, corpus = f"misreads/{case['file']}", ("--corpus", files / case["file"])
    match case["check"]:
        case "text" | "text+gaps":
            every = [f"--corpus={files / each['file']}" for each in cases if each["check"] in TEXT_CHECKS]
            job = runner.job("misreads/text", "What do these files say?", *every)
            return stored_text(job, f"/{case['file']}", with_gaps=case["check"] == "text+gaps")
        case "answer":
            return printed_answer(runner.job(name, NEUTRAL_GOAL, *corpus, questions=[case]).markdown)
        case "report":
            return runner.job(name, case["goal"], *corpus).markdown
        case "changes.md":
            job = runner.kept(name, lambda: watch(runner, files, case))
            return (job.path / "changes.md").read_text(encoding="utf-8")
    raise ValueError(f"{case['file']} has an unknown check: {case['check']}")


def measure(data, runner):
    cases, right = rows(data / "misreads" / "cases.jsonl"), 0
    for case in cases:
        text = checked_text(runner, data / "misreads" / "files", case, cases)
        if not (found := faults(case, text)):
            right += 1
            continue
        print(f"  {case['file']} ({case['kind']}): its {case['check']} {', '.join(found)}", flush=True)
        if runner.verbose:
            print(f"    {text[:600]!r}")
    print(f"misreads, right: {right} of {len(cases)}")
