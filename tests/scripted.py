"""A chat server and a small web, scripted at the HTTP boundary."""

import json
import re
import threading
from contextlib import contextmanager

from prompts.probes import TO_JUDGE, TO_READ, TO_WRITE
from tests.loopback import Reply, serve

SCORES = ("accuracy", "completeness", "coherence", "citations", "balance")
PASSED_PROBE = {
    "probe_pointers": [{"question": n, "sentence": right} for n, right in enumerate(TO_READ.values(), 1)],
    "probe_answers": [
        {"question": n, "text": " ".join(words), "sentences": cited}
        for n, (words, cited) in enumerate(TO_WRITE.values(), 1)
    ],
    "probe_verdicts": [{"statement": n, "supported": right} for n, right in enumerate(TO_JUDGE.values(), 1)],
}


def completion(content, finish_reason="stop", **usage):
    text = content if isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Reply({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20, **usage}})


def step_of(request):
    """The output field that a request asks for."""
    return re.search(r"Respond with JSON: `(\w+)`", request.json()["messages"][-1]["content"])[1]


def fields_of(request):
    prompt = request.json()["messages"][-1]["content"].rpartition("\n\nRespond with")[0]
    return {
        name: text.strip() for name, text in re.findall(r"\[\[ ## (\w+) ## \]\]\n(.*?)(?=\[\[ ## |\Z)", prompt, re.S)
    }


def numbered(text):
    return [(int(number), line) for number, line in re.findall(r"^(\d+)\. (.*)$", text, re.M)]


def sentences_in(documents):
    return [(int(number), text.strip()) for number, text in re.findall(r"\[(\d+)\*?\] ([^\[\n]*)", documents)]


def quotes_in(findings):
    """Each numbered finding's quote, and the number of its question."""
    found = re.findall(r"^(\d+)\. “(.*)” \((?:.*for question (\d+))?", findings, re.M)
    return [(int(number), quote, int(question or 1)) for number, quote, question in found]


def review(section=1, advice="", **scores):
    return dict.fromkeys(SCORES, 5) | scores | {"section": section, "advice": advice}


def judging(supported):
    """A judge's reply to a batch, from a function of one `statement` and all the `quotes`."""

    def rule(fields):
        rulings = []
        for number, line in numbered(fields["statements"]):
            verdict = supported({"statement": line.partition("] ")[2], "quotes": fields["quotes"]})
            if isinstance(verdict, Reply):
                return verdict
            rulings.append({"statement": number, "reason": "" if verdict else "It says more.", "supported": verdict})
        return rulings

    return rule


@contextmanager
def chat_server(**replies):
    """Each reply is a function of the prompt's fields. A step with none gets an empty or approving answer."""
    quiet = {"notes": {"picks": []}, "sections": {"statements": []}, "page": {"statements": []}}
    replies.setdefault("rulings", judging(replies.pop("supported", lambda _: True)))

    def answer(request):
        if request.method == "GET":
            return Reply({"data": [{"id": "scripted"}]})
        if b"image_url" in request.body:
            return replies["picture"](request)
        step = step_of(request)
        value = replies[step](fields_of(request)) if step in replies else (PASSED_PROBE | quiet).get(step, [])
        return value if isinstance(value, Reply) else completion({step: value})

    with serve(answer) as server:
        server.variables = {"OPENAI_BASE_URL": f"{server.url}/v1"}
        yield server


def page(title, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<html><head><title>{title}</title></head><body><article><h1>{title}</h1>{body}</article></body></html>"


@contextmanager
def small_web(pages, index):
    """A SearXNG and the site that it finds. `index` maps a word of a query to the paths that it brings up."""

    def answer(request):
        if request.path == "/search" and server.refusals:
            server.refusals -= 1
            return Reply("Forbidden", 403)
        if request.path == "/search":
            paths = [path for word, found in index.items() if word in request.query["q"].lower() for path in found]
            results = [{"url": server.url + path, "title": path, "content": "SNIPPET: 999 staff"} for path in paths]
            return Reply({"results": results, "unresponsive_engines": []})
        content = pages.get(request.path, Reply("Not found", 404))
        content = content() if callable(content) else content
        return content if isinstance(content, Reply) else Reply(content)

    with serve(answer) as server:
        server.variables, server.refusals = {"SEARXNG_URL": server.url}, 0
        yield server


def everything_sent(server):
    return "\n".join(f"{r.path} {r.query} {r.headers} {r.body!r}" for r in server.requests).lower()


class Turnstile:
    """A page that does not answer until it is opened, so that a test can act in the middle of a job."""

    def __init__(self, content):
        self.content = content
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self):
        self.reached.set()
        self.opened.wait(25)  # less than the client's time-out
        return self.content

    def wait(self):
        assert self.reached.wait(150)
        self.reached.clear()


def faithful_model():
    """Replies that pass the checks, so that every step of a model is used."""

    def reworded(quote):
        return quote.replace(" is ", " is currently ", 1)

    def drafts(fields):
        quotes = quotes_in(fields["findings"])[:2]
        return [{"text": reworded(q), "findings": [n], "question": at, "part": "verdict"} for n, q, at in quotes]

    return {
        "queries": lambda fields: [" ".join(fields["question"].split()[-2:])],
        "notes": lambda fields: {"picks": [{"sentence": n} for n, _ in sentences_in(fields["documents"])[:1]]},
        "sections": lambda fields: {"statements": drafts(fields)},
        "page": lambda fields: {"statements": drafts(fields)},
    }


def posts(server):
    return [request for request in server.requests if request.method == "POST"]


@contextmanager
def assistant_with(configure, folder, **replies):
    """An assistant in this process, and its scripted server."""
    from connectors.http import HttpClient
    from connectors.models.gate import Gate
    from connectors.models.replies import Replies
    from connectors.models.selection import choose_models
    from prompts.steps import Assistant
    from shoeleather.store.ledger import Ledger

    with chat_server(**replies) as model, HttpClient() as client:
        settings = configure(**model.variables)
        tiers = choose_models(client, settings, chat_model="openai/scripted")
        gate = Gate(client, settings, tiers, Ledger(folder / "ledger", 1, print), Replies(folder / "replies"))
        yield Assistant(gate, None), model


def labels(step, by, field):
    """The right answers to a step's shipped examples."""
    from prompts.examples import SHIPPED_EXAMPLES

    lines = (SHIPPED_EXAMPLES / f"{step}.jsonl").read_text(encoding="utf-8").splitlines()
    return {example[by]: example[field] for example in map(json.loads, lines)}


def apt_pupil(server):
    """Picks the right sentences once it is shown a demonstration, and a wrong one until then."""
    right = labels("select", "question", "picks")

    def pick(fields):
        was_shown = len(posts(server())[-1].json()["messages"]) > 2
        return {"picks": right.get(fields["goal"], []) if was_shown else [{"sentence": 77}]}

    return pick
