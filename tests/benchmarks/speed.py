"""Times, each against a reference from the same run. Run them on an idle machine. See docs/reference/benchmarks.md.

The rows of the speed table share one new home and its server, which is started before any clock. Each job runs once,
with the install's default models, and is timed from the start of its process to its end.
"""

import json
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from statistics import median
from uuid import uuid4

import apsw
import psutil
import pymupdf

from connectors.errors import ConnectorError
from connectors.readers import read_document
from shoeleather.records import Origin, Source
from shoeleather.store.files import sha256
from shoeleather.store.jobs import create_job
from tests.benchmarks.bench import answering, new_home, rows, timed, write_corpus
from tests.benchmarks.pdf_copies import write_copies
from tests.benchmarks.runner import new_runner
from tests.harness import verified
from tests.loopback import Reply, serve

CORES = 2
QUESTIONS = 8
HOSTS, PAGES, ANSWER_SECONDS = 20, 200, 0.2
COPIES, MOST_GIGABYTES, SAMPLE_SECONDS = 10, 2.5, 0.5
SETTLE_SECONDS, IDLE_SECONDS = 10, 60  # the server's slowest frequent chores come round once a minute
PASSAGES = 100_000


class Table:
    """Each public method measures and prints one row."""

    def __init__(self, data, research):
        self._data, self._research = data, research
        self._case = data / "cases" / "boeing"
        self._files = sorted(self._case.glob("corpus/*.pdf"))

    def due_diligence(self):
        plain = median(_plain_reading_seconds(self._files) for _ in range(3))
        _compare("Due diligence on cases/boeing", self._first.seconds, "PyMuPDF's plain reading", plain, 7)

    def same_job(self):
        first = self._first
        _compare(
            "The same job again", self._investigate(self._case / "corpus").seconds, "The first", first.seconds, 0.3
        )

    def same_files(self):
        documents, questions = (rows(self._data / "qa_hotpot" / f"{name}.jsonl") for name in ("corpus", "questions"))
        write_corpus(documents, self._research.folder / "paragraphs")
        arguments = answering(self._research, "paragraphs", questions[:QUESTIONS])
        first, again = (self._job("paragraphs", *arguments) for _ in range(2))
        _compare(f"The {len(documents):,} files again", again.seconds, "The first", first.seconds, 0.5)

    def gathering(self):
        """From the plan to the last stored page. The hosts are the user's own, so no rate limit applies to them."""
        real = [path.read_bytes() for path in sorted((self._data / "pages" / "html").iterdir())]
        pages = [real[number % len(real)] + f"<!-- {number} -->".encode() for number in range(PAGES)]

        def answer(request):
            time.sleep(ANSWER_SECONDS)
            if request.path == "/robots.txt":
                return Reply("Not found", 404)
            return Reply(pages[int(request.path[1:])], headers={"content-type": "text/html"})

        with ExitStack() as stack:
            hosts = [stack.enter_context(serve(answer)) for _ in range(HOSTS)]
            urls = [f"--url={hosts[number % HOSTS].url}/{number}" for number in range(PAGES)]
            job = self._job("pages", "run", "Who won?", *urls, "--no-web", "--no-archive", "--json").job
        # The log has only whole seconds.
        planned = (job.path / "plan" / "0001.json").stat().st_mtime
        stored = [text.stat().st_mtime for text in job.path.glob("sources/*.md")]
        assert planned < min(stored), "the plan was written again, so its time is not the start"
        floor = _extraction_seconds(pages) / CORES
        measure = f"Gathering {PAGES} pages, of which {len(stored)} were stored"
        _compare(measure, max(stored) - planned, f"Their extraction on {CORES} cores", floor, 2)

    def ten_times(self):
        """The job reads ten copies of the case's files, and not the originals, which the caches already hold.

        Each copy misspells "the", "and" and "of" in a way of its own, so that nearly every passage of prose is new to
        every cache, while pages, layout, names and figures stay as they were. `pdf_copies` has the details.
        The memory is that of the job and all its child processes, without the server.
        """
        first, corpus = self._first, self._research.folder / "copies"
        for file in self._files:
            write_copies(file, corpus, COPIES)
        with _memory_samples() as gigabytes:
            large = self._investigate(corpus, jobs="copies")
        texts = _text_hashes(large.job) - _text_hashes(first.job)
        assert len(texts) == COPIES * len(self._files), "some copies were not read, or have the same text"
        peak = max(large.gigabytes, *gigabytes)  # the first is one process's exact peak, which samples could miss
        memory = f" Peak memory: {peak:.2f} GB; the target is {MOST_GIGABYTES}: {_verdict(peak < MOST_GIGABYTES)}."
        _compare(f"{COPIES} times the pages", large.seconds, "The first", first.seconds, COPIES, memory)

    def idle_server(self):
        """With whatever the rows before it have left in its database, and with no worker."""
        state = json.loads((self._research.home / "data" / "prefect" / "server.json").read_text(encoding="utf-8"))
        server = psutil.Process(state["process"]["pid"])
        time.sleep(SETTLE_SECONDS)
        before, started = _cpu_seconds(server), time.monotonic()
        time.sleep(IDLE_SECONDS)
        share = (_cpu_seconds(server) - before) / (time.monotonic() - started)
        print(f"The idle server: {share:.2%} of a core; the target is 1%: {_verdict(share <= 0.01)}.", flush=True)

    @cached_property
    def _first(self):
        return self._investigate(self._case / "corpus")

    def _investigate(self, corpus, jobs="case"):
        goal = json.loads((self._case / "case.json").read_text(encoding="utf-8"))["goal"]
        return self._job(jobs, "run", goal, "--corpus", corpus, "--no-web", "--json")

    def _job(self, jobs, *arguments):
        """A jobs folder has its own memory, so no row recalls another. Real pages name hosts that a browser calls."""
        root = self._research.folder / f"jobs-{jobs}"
        run = timed(self._research, *arguments, RESEARCH_JOBS_ROOT=str(root), RESEARCH_BROWSER="none")
        verified(run.job)
        return run


ROWS = {
    "speed-case": Table.due_diligence,
    "speed-again": Table.same_job,
    "speed-files": Table.same_files,
    "speed-gathering": Table.gathering,
    "speed-tenfold": Table.ten_times,
    "speed-idle": Table.idle_server,
}


def measure(data, names, programs=None):
    """Prints the named rows, in the table's order."""
    with new_runner(programs) as runner:
        _start_server(runner.research)
        table = Table(data, runner.research)
        for name, row in ROWS.items():
            if name in names:
                row(table)


def commands(_):
    with new_home() as research:
        job = _start_server(research)
        importing = _typical(research, "-c", "import prefect", program="python", **research.prefect_variables)
        for command in (["--help"], ["list"], ["status", job.id]):
            _compare(f"research {command[0]}", _typical(research, *command), "Importing Prefect", importing, 0.3)


def search(data):
    paragraphs = [row["text"] for row in rows(data / "qa_hotpot" / "corpus.jsonl")]
    with new_home() as research:
        folder, passages, copy = create_job(research.folder / "jobs", "A large library", uuid4()), 0, 0
        while passages < PASSAGES:
            for _ in range(6):
                text = "\n\n".join(f"Printing {(copy := copy + 1)}: {paragraph}" for paragraph in paragraphs)
                names = {"sha256": sha256(text), "text_sha256": sha256(text), "title": "Paragraphs", "url": "file:///p"}
                source = Source(**names, origin=Origin.LOCAL, extractor="plain 1", extension="txt")
                folder.store_source(source, text, text.encode())
            research.command("search", "river", "--fts-only")
            [index] = research.home.glob("data/index/*.sqlite")
            with closing(apsw.Connection(str(index))) as database:
                passages = database.execute("SELECT count(*) FROM passages").get
        importing = _typical(research, "-c", "import prefect", program="python")
        asked = [row["question"] for row in rows(data / "qa_hotpot" / "questions.jsonl")[:5]]
        seconds = median(timed(research, "search", question).seconds for question in asked)
        _compare(f"A new search over {passages:,} passages", seconds, "Importing Prefect", importing, 1)


def _compare(measure, seconds, reference, reference_seconds, target, more=""):
    ratio = seconds / reference_seconds
    result = f"{ratio:.2f} times; the target is {target}: {_verdict(ratio <= target)}."
    print(f"{measure}: {seconds:.2f} s. {reference}: {reference_seconds:.2f} s. {result}{more}", flush=True)


def _verdict(is_met):
    return "met" if is_met else "MISSED"


def _typical(research, *arguments, **options):
    return median(timed(research, *arguments, **options).seconds for _ in range(3))


def _start_server(research):
    """Runs a job that shares no text with those that are measured, and returns it."""
    corpus = research.corpus(mill_txt="Ada Roe built the mill.")
    return research.run("Who built the mill?", "--corpus", corpus, "--no-web")


def _plain_reading_seconds(files):
    started = time.monotonic()
    for file in files:
        with pymupdf.open(file) as document:
            for page in document:
                page.get_text("dict")
    return time.monotonic() - started


def _extraction_seconds(pages):
    def extract(page):
        with suppress(ConnectorError):
            read_document(page, "page.html", "text/html", "http://127.0.0.1/")

    extract(pages[0])  # so that loading the reader is not counted
    started = time.process_time()
    for page in pages:
        extract(page)
    return time.process_time() - started


def _text_hashes(job):
    records = (job.path / "sources" / f"{text.stem}.json" for text in job.path.glob("sources/*.md"))
    return {job.read(record)["text_sha256"] for record in records}


def _cpu_seconds(process):
    """Counts its children too, alive or ended."""
    times = [member.cpu_times() for member in (process, *process.children(recursive=True))]
    return sum(one.user + one.system + one.children_user + one.children_system for one in times)


@contextmanager
def _memory_samples():
    """Gives a list that fills with the gigabytes that this process's descendants hold together.

    They are PSS, which counts a shared page once. Where the system has none, they are RSS, which is more.
    """
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(SAMPLE_SECONDS):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    total += process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
            samples.append(total / 1e9)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()
