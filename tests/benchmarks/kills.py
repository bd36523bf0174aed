"""Kills a paid web job with SIGKILL at seeded points, resumes it, and compares it with an undisturbed run.

    python -m tests.benchmarks.kills [--points 20] [--seed 2026]

A point is a number of requests that the sites and the model have received, and a delay after that.
"""

import argparse
import random
import shutil
import time
from collections import Counter

import yaml

from shoeleather.store.ledger import read_entries
from tasks.runner import THREADS
from tests.benchmarks.bench import new_home
from tests.harness import wait_for
from tests.scripted import chat_server, faithful_model, page, posts, small_web

QUESTIONS = [
    "Who founded the company that owns Tarnwick Ferries?",
    "Where is the yard of Tarnwick Ferries?",
    "Who audits it?",
]
PAGES = {
    "/owner": page("Tarnwick Ferries", "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd."),
    "/yard": page("The yard", "The yard of Tarnwick Ferries is at Cold Harbour. It employs 52 people."),
    "/founder": page("Ostrava Maritime Holdings", "Ostrava Maritime Holdings Ltd was founded by Ilse Varga in 1987."),
    "/varga": page("Ilse Varga", "Ilse Varga is a former harbour pilot."),
}
INDEX = {"tarnwick": ["/owner", "/yard", "/missing"], "ostrava": ["/founder"], "varga": ["/varga"]}
PAID = {"provider": "openai", "model": "paid", "price": {"input": 10, "output": 10}}
LONGEST_DELAY = 0.6
MODEL_SECONDS = 0.2
# What was answered this shortly before the kill may not have reached the disk, and counts as in flight.
IN_FLIGHT_SECONDS = 0.5


def slow_model():
    """Slow enough that kills land in the middle of paid calls."""

    def slowed(reply):
        return lambda fields: time.sleep(MODEL_SECONDS) or reply(fields)

    return {step: slowed(reply) for step, reply in (faithful_model() | {"supported": lambda _: True}).items()}


def calls(web, model):
    asked = [request for request in web.requests if request.path != "/robots.txt"] + posts(model)
    return [((request.path, request.query.get("q"), request.body), request.received) for request in asked]


def statements(job):
    return [(s["section"], s["question_id"], s["text"], s["finding_ids"]) for s in job.report["statements"]]


def measure(research, web, model, points, chance):
    (research.folder / "models.yaml").write_text(yaml.safe_dump({"tiers": {"general": PAID}}))
    corpus = research.corpus(memo_txt="The accounts of Tarnwick Ferries are audited by Quill and Roe.")
    options = ["Tarnwick Ferries", "--corpus", corpus, "--models-config", "models.yaml"]
    options += [f"--question={question}" for question in QUESTIONS]
    calm = research.run(*options)
    stated = statements(calm)
    expected, cost = Counter(call for call, _ in calls(web, model)), calm.read("job.json")["cost_usd"]
    print(f"undisturbed: {len(stated)} statements, {expected.total()} calls, ${cost}")

    passed = 0
    for _ in range(points):
        after, delay = chance.randrange(expected.total() + 1), chance.random() * LONGEST_DELAY
        for folder in (research.home / "data" / "cache", research.home / "data" / "probes", research.folder / "jobs"):
            shutil.rmtree(folder)
        web.requests.clear()
        model.requests.clear()
        with research.start("run", *options) as process:
            job = research.newest_job()
            wait_for(lambda after=after: len(calls(web, model)) >= after)
            time.sleep(delay)
            process.kill()
            killed = time.monotonic()
        status = research.json("status", job.id)["status"]
        research.job("resume", job.id)
        repeated = Counter(call for call, _ in calls(web, model)) - expected
        in_flight = Counter(call for call, at in calls(web, model) if abs(killed - at) < IN_FLIGHT_SECONDS)
        spent = job.read("job.json")["cost_usd"]
        paid_for = sum(entry.state != "cached" for entry in read_entries(job.path / "ledger.jsonl").values())
        checks = {
            "statements": statements(job) == stated,
            "repeats": repeated <= in_flight and repeated.total() <= THREADS,
            "spending": spent >= cost and paid_for >= len(posts(model)),
        }
        passed += all(checks.values())
        faults = [f"WRONG {name}" for name, is_right in checks.items() if not is_right]
        print(
            f"after call {after} + {delay:.2f} s: {status}, {repeated.total()} repeated, ${spent}", *faults, flush=True
        )
    print(f"{passed} of {points} resumed correctly")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    with (
        new_home() as research,
        small_web(PAGES, INDEX) as web,
        chat_server(**slow_model()) as model,
    ):
        research.environment |= web.variables | model.variables
        measure(research, web, model, arguments.points, random.Random(arguments.seed))


if __name__ == "__main__":
    main()
