"""Ten jobs at once and a watch every minute, while everything around them fails.

python -m tests.benchmarks.soak [--minutes 30] [--seed 2026]
"""

import argparse
import json
import random
import string
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median

import httpx
import psutil
import yaml

from shoeleather.store.jobs import readable_jobs
from shoeleather.store.verification import verify
from tests.benchmarks.bench import new_home
from tests.benchmarks.faulty import Faults, faulty_services

AT_ONCE = 10
PAID = {"provider": "openai", "model": "paid", "price": {"input": 10, "output": 10}}
BUDGETS, TASK_CAPS = (0.02, 0.05, 1), (6, 40)
RESTART_SECONDS = 10  # as in the manual's service file
PATIENCE_SECONDS = 400
MOST_GROWTH = 1.2
UNDER_WAY = ("pending", "running")


class Soak:
    def __init__(self, research, seed):
        self.research, self.chance = research, random.Random(seed)
        self.deadline, self.refused, self.submitted = 0.0, 0, {}
        self.megabytes, self.problems = defaultdict(list), []
        self.models = research.folder / "models.yaml"
        self.models.write_text(yaml.safe_dump({"tiers": {"general": PAID}}))

    def jobs(self):
        return readable_jobs(self.research.folder / "jobs")

    def service(self, name):
        state = json.loads((self.research.home / "data" / "prefect" / f"{name}.json").read_text())
        return psutil.Process(state["process"]["pid"])

    def start_services(self):
        self.research.json("up")
        options = ["--goal", "How many people does Tarnwick Ferries employ?", "--cron", "* * * * *", "--no-archive"]
        self.research.json("watch", "add", "staff", *options)

    def keep_one_running(self, through_worker):
        while time.monotonic() < self.deadline:
            firm = "Tarn" + "".join(self.chance.choices(string.ascii_lowercase, k=6))
            goal = f"Who founded the company that owns {firm} Ferries?"
            caps = {"budget_usd": self.chance.choice(BUDGETS), "task_cap": self.chance.choice(TASK_CAPS)}
            if (self._submit if through_worker else self._start)(goal, caps):
                self._await(goal)
            else:
                self.refused += 1
                time.sleep(RESTART_SECONDS)

    def _start(self, goal, caps):
        options = [f"--{name.replace('_', '-')}={cap}" for name, cap in caps.items()]
        started = self.research.command(
            "start", "--goal", goal, "--no-archive", "--models-config", self.models, *options
        )
        if started.returncode:
            print("Refused:", started.stderr.strip().splitlines()[-1], flush=True)
        return started.returncode == 0

    def _submit(self, goal, caps):
        parameters = {"brief": {"goal": goal, "archive": False, "models_config": str(self.models), **caps}}
        with suppress(httpx.HTTPError), self.research.prefect() as prefect:
            deployment = prefect.get("/deployments/name/research/on-demand").raise_for_status().json()["id"]
            run = prefect.post(f"/deployments/{deployment}/create_flow_run", json={"parameters": parameters})
            self.submitted[goal] = run.raise_for_status().json()["id"]
        return goal in self.submitted

    def _await(self, goal):
        patience = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < min(patience, self.deadline):
            if any(job.goal == goal and job.status not in UNDER_WAY for _, job in self.jobs()):
                return
            time.sleep(4)

    def kill_and_measure(self, seconds):
        kills = {self.deadline - seconds * 2 / 3: "worker", self.deadline - seconds / 3: "server"}
        while time.monotonic() < self.deadline:
            for name in ("server", "worker"):
                try:
                    self.megabytes[name].append(self.service(name).memory_info().rss / 1e6)
                except psutil.Error:
                    print(f"The {name} had gone. Resumed:", self.research.command("up", "--json").stdout.count("who-"))
            if due := [moment for moment in kills if moment < time.monotonic()]:
                self.service(kills.pop(due[0])).kill()
            time.sleep(RESTART_SECONDS)

    def settle(self):
        self.research.json("watch", "pause", "staff")
        patience, calm = time.monotonic() + PATIENCE_SECONDS, 0
        while calm < 3 and time.monotonic() < patience:  # what the worker had taken may have no folder yet
            calm = 0 if any(job.status in UNDER_WAY for _, job in self.jobs()) else calm + 1
            time.sleep(5)
        print("Endings:", Counter((job.watch or "job", job.status, job.completion_reason) for _, job in self.jobs()))

    def check_jobs(self):
        for folder, job in self.jobs():
            if job.status != "completed":
                stated = [event.message for event in folder.events()[0] if event.level == "error"]
                print(f"Resuming {job.id}, {job.status}: {stated[-1:]}", flush=True)
                resumed = self.research.command("resume", job.id)
                self.expect(stated and not resumed.returncode, f"{job.id} was {job.status}: {resumed.stderr[-300:]}")
            brief = json.loads(folder.intake_file.read_text())["brief"]
            tasks = {(attempt.address, attempt.cycle) for attempt in folder.coverage()}
            self.expect(not verify(folder).problems, f"{job.id} does not verify")
            self.expect(folder.job().cost_usd <= brief["budget_usd"], f"{job.id} passed its budget")
            self.expect(len(tasks) <= (brief["task_cap"] or len(tasks)), f"{job.id} passed its task cap")
            kinds = {change.kind for change in changes.findings} if (changes := folder.changes()) else set()
            self.expect("removed" not in kinds, f"{job.id} read an outage as a removal")
        with self.research.prefect() as prefect:
            for goal in self.submitted.keys() - {job.goal for _, job in self.jobs()}:
                state = prefect.get(f"/flow_runs/{self.submitted[goal]}").json()["state"]
                print(f"A run never made a job. Prefect says {state['name']}: {state['message']}")
                self.expect(state["type"] in ("FAILED", "CRASHED"), f"A run is still {state['name']}")
            watch_runs = {
                "flows": {"name": {"any_": ["watch"]}},
                "flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
            }
            fired = {run["id"] for run in prefect.post("/flow_runs/filter", json=watch_runs).json()}
        self.expect(fired and fired <= {job.flow_run_id for _, job in self.jobs()}, "A run of the watch has no job")
        synced = self.research.command("sync")
        self.expect(synced.returncode == 0, f"The bucket could not catch up: {synced.stderr}")

    def check_memory(self):
        """Between two spells in which the process was warm and had not been killed."""
        for name, (early, late) in {"server": (0.25, 0.55), "worker": (0.5, 0.9)}.items():
            samples = self.megabytes[name]
            first, last = (median(samples[int(len(samples) * at) :][: len(samples) // 12 + 1]) for at in (early, late))
            print(f"The {name}: {first:.0f} MB, then {last:.0f} MB")
            self.expect(last < first * MOST_GROWTH, f"The {name} grew")

    def check_processes(self):
        self.research.json("down")
        time.sleep(5)
        for process in psutil.process_iter(["environ", "cmdline"]):
            is_ours = (process.info["environ"] or {}).get("RESEARCH_HOME") == str(self.research.home)
            self.expect(not is_ours, f"Left over: {process.pid} {process.info['cmdline']}")

    def expect(self, holds, problem):
        if not holds:
            self.problems.append(problem)
            print("WRONG:", problem, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    faults = Faults(arguments.seed)
    with faulty_services(faults) as variables, new_home() as research:
        research.environment |= variables
        soak = Soak(research, arguments.seed)
        soak.start_services()
        faults.are_on, soak.deadline = True, time.monotonic() + arguments.minutes * 60
        with ThreadPoolExecutor(AT_ONCE) as pool:
            lanes = pool.map(soak.keep_one_running, [number % 2 for number in range(AT_ONCE)])
            soak.kill_and_measure(arguments.minutes * 60)
            list(lanes)
        soak.settle()
        faults.are_on = False
        soak.check_jobs()
        soak.check_memory()
        soak.check_processes()
        print(f"{len(soak.jobs())} jobs, {soak.refused} refused, {len(soak.problems)} problems. {dict(faults.counts)}")
    sys.exit(bool(soak.problems))


if __name__ == "__main__":
    main()
