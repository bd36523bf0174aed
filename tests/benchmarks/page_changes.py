"""`research compare` on pairs of real snapshots of one page, each read by a whole job from the same address."""

from tests.benchmarks.bench import rows, squeezed
from tests.loopback import Reply, serve

GOAL = "What do these terms say about personal data, fees and liability?"


def is_found(pair, source):
    return all(
        squeezed(pair[f"{side}_phrase"]) in squeezed(" ".join(quote["text"] for quote in source[side]))
        for side in ("added", "removed")
        if pair.get(f"{side}_phrase")
    )


def measure(data, runner):
    data, research = data / "changes", runner.research
    pairs = {f"/{pair['id']}": pair for pair in rows(data / "pairs.jsonl")}
    jobs, sides = [], ("before", "after")

    def answer(request):
        if request.path not in pairs:
            return Reply("", 404)
        page = (data / pairs[request.path][sides[len(jobs)]]).read_bytes()
        return Reply(page, headers={"Content-Type": "text/html; charset=utf-8"})

    with serve(answer) as site:
        for _ in sides:
            jobs.append(research.run(GOAL, "--no-web", *(f"--url={site.url}{path}" for path in pairs)))
    changes = research.json("compare", *(job.id for job in jobs))
    reported = {source["url"].removeprefix(site.url): source for source in changes["sources"]}
    real = {
        path: path in reported and is_found(pair, reported[path]) for path, pair in pairs.items() if pair["substantive"]
    }
    alerts = {path: path in reported for path, pair in pairs.items() if not pair["substantive"]}
    print(f"substantive changes found: {sum(real.values())} of {len(real)}", *(p for p in real if not real[p]))
    print(f"false alerts: {sum(alerts.values())} of {len(alerts)}", *filter(alerts.get, alerts))
