"""Times, each against a reference that is measured in the same run. See docs/reference/benchmarks.md."""

import time
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from statistics import median
from uuid import uuid4

import apsw

from connectors.errors import ConnectorError
from connectors.models.loading import load_local_encoder
from connectors.readers import read_document
from shoeleather.records import Origin, Source
from shoeleather.settings.models import Tier, load_tiers
from shoeleather.store.files import sha256
from shoeleather.store.jobs import create_job
from tests.benchmarks.bench import answering, new_home, rows, timed, write_corpus
from tests.harness import EXAMPLE, verified
from tests.loopback import Reply, serve

CORES = 2
QUESTIONS = 8
PASSAGES = 100_000
HOSTS, PAGES, ANSWER_SECONDS = 20, 200, 0.2

EMPTY_FLOW = """
from prefect import flow
stages = [flow(name=f"stage {number}")(lambda: None) for number in range(4)]
flow(name="empty")(lambda: [stage() for stage in stages] and None)()
"""


def compare(measure, seconds, reference, reference_seconds, target):
    ratio = seconds / reference_seconds
    verdict = f"{ratio:.2f} times; the target is {target}: {'met' if ratio <= target else 'MISSED'}"
    print(f"{measure}: {seconds:.2f} s. {reference}: {reference_seconds:.2f} s. {verdict}", flush=True)


def typical(research, *arguments, **options):
    return median(timed(research, *arguments, **options).seconds for _ in range(3))


def start_server(research):
    """With a job that shares no text with those that are measured."""
    research.run("Who built the mill?", "--corpus", research.corpus(mill_txt="Ada Roe built the mill."), "--no-web")


def vectors_kept(research):
    [path] = research.home.glob("data/vectors/*.sqlite")
    with closing(apsw.Connection(str(path))) as database:
        return database.execute("SELECT count(*) FROM entries").get


def embedding_all(documents):
    model, started = load_tiers("embedded")[Tier.EMBEDDINGS], time.monotonic()
    encode, texts = load_local_encoder(model), [f"{row['title']}\n\n{row['text']}" for row in documents]
    encode(texts)
    return time.monotonic() - started


def corpus_jobs(data):
    documents, questions = (rows(data / "qa_hotpot" / f"{name}.jsonl") for name in ("corpus", "questions"))
    with new_home() as research:
        start_server(research)
        write_corpus(documents, research.folder / "once")
        job = answering(research, "once", questions[:QUESTIONS])
        first, kept = timed(research, *job), vectors_kept(research)
        compare(
            f"A first job on {len(documents):,} files", first.seconds, "Embedding all", embedding_all(documents), 0.3
        )
        compare("The same job again", timed(research, *job).seconds, "The first", first.seconds, 0.7)
        print(f"  It embedded {vectors_kept(research) - kept} texts.")

    with new_home() as research:
        start_server(research)
        copies = [row | {"text": f"{row['text']} Printing {copy}."} for copy in range(10) for row in documents]
        write_corpus(copies, research.folder / "tenfold")
        large = timed(research, *answering(research, "tenfold", questions[:QUESTIONS]))
        compare("Ten times the files", large.seconds, "The first", first.seconds, 10)
        print(f"  It took {large.gigabytes:.2f} GB; the target is 1.5.")


def example_and_commands(_):
    with new_home() as research:
        start_server(research)
        job = ["run", "Due diligence on Varrowmere Recycling Ltd", "--corpus", EXAMPLE / "corpus", "--no-web", "--json"]
        first = timed(research, *job)
        empty = typical(research, "-c", EMPTY_FLOW, program="python", **research.prefect_variables)
        compare("The example job", first.seconds, "An empty flow with four subflows", empty, 2)
        compare("The example job again", typical(research, *job), "An empty flow with four subflows", empty, 2)
        importing = typical(research, "-c", "import prefect", program="python", **research.prefect_variables)
        for command in (["--help"], ["list"], ["status", first.job.id]):
            compare(f"research {command[0]}", typical(research, *command), "Importing Prefect", importing, 0.3)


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
        importing = typical(research, "-c", "import prefect", program="python")
        asked = [row["question"] for row in rows(data / "qa_hotpot" / "questions.jsonl")[:5]]
        seconds = median(timed(research, "search", question).seconds for question in asked)
        compare(f"A new search over {passages:,} passages", seconds, "Importing Prefect", importing, 1)


def extraction_seconds(pages):
    started = time.process_time()
    for content in pages:
        with suppress(ConnectorError):
            read_document(content, "page.html", "text/html", "http://127.0.0.1/")
    return time.process_time() - started


def gathering(data):
    """The hosts are the user's own, so no rate applies to them, and the extraction is the floor."""
    real = [path.read_bytes() for path in sorted((data / "pages" / "html").iterdir())]
    pages = [real[number % len(real)] + f"<!-- {number} -->".encode() for number in range(PAGES)]

    def answer(request):
        time.sleep(ANSWER_SECONDS)
        if request.path == "/robots.txt":
            return Reply("Not found", 404)
        return Reply(pages[int(request.path[1:])], headers={"content-type": "text/html"})

    with new_home() as research, ExitStack() as stack:
        start_server(research)
        hosts = [stack.enter_context(serve(answer)) for _ in range(HOSTS)]
        urls = [f"--url={hosts[number % HOSTS].url}/{number}" for number in range(PAGES)]
        # Real pages name real hosts, which a browser would call.
        job = timed(
            research, "run", "Who won?", *urls, "--no-web", "--no-archive", "--json", RESEARCH_BROWSER="none"
        ).job
        when = {event["kind"]: datetime.fromisoformat(event["ts"]) for event in verified(job).events}
        floor = extraction_seconds(pages) / CORES
        compare(f"Gathering {PAGES} pages", (when["read"] - when["planned"]).total_seconds(), "Extraction", floor, 1.5)
