"""Whole jobs against a search server and a site on loopback."""

from tests.loopback import Reply, serve
from tests.scripted import chat_server, everything_sent, page, small_web

QUESTION = "Who founded the company that owns Tarnwick Ferries?"
PAGES = {
    "/tarnwick": page("Tarnwick Ferries", "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd."),
    "/ostrava": page("Ostrava Maritime Holdings", "Ostrava Maritime Holdings Ltd was founded by Ilse Varga in 1987."),
    "/down": Reply("Try later", 503),
    "/private/ledger": page("Ledger", "Tarnwick Ferries was founded by Nobody Atall."),
    "/robots.txt": Reply("User-agent: *\nDisallow: /private/", headers={"Content-Type": "text/plain"}),
}
INDEX = {"tarnwick": ["/tarnwick", "/down", "/private/ledger"], "ostrava": ["/ostrava"]}
MEMO = "Tarnwick Ferries is secretly owned by Zyxqelmark Partners Ltd, the company that Una Zyxqelmark founded."


def test_second_round_reaches_what_the_first_cannot(research):
    with small_web(PAGES, INDEX) as web:
        job = research.run(QUESTION, **web.variables)
    assert "founded by Ilse Varga in 1987" in job.stated
    assert "ostrava" not in next(r for r in web.requests if r.path == "/search").query["q"].lower()
    assert "SNIPPET" not in job.markdown
    assert {(gap["kind"], gap["target"].removeprefix(web.url)) for gap in job.report["gaps"]} >= {
        ("unavailable", "/down"),
        ("blocked", "/private/ledger"),
    }
    assert "/private/ledger" not in [request.path for request in web.requests]


def test_critique_sends_a_failed_search_back_to_gather(research):
    index = {"tarnwick": ["/tarnwick"]}
    with small_web(PAGES, index) as web:
        web.refusals = 1
        job = research.run("Who owns Tarnwick Ferries?", **web.variables)
    assert "Could not check" in (job.path / "report.history" / "0001.md").read_text(encoding="utf-8")
    assert "Ostrava Maritime Holdings Ltd" in job.stated and not job.report["gaps"]


def test_local_text_stays_out_of_requests_though_the_model_repeats_all(research):
    def shown(fields):
        return [line for text in fields.values() for line in text.splitlines()][::-1]

    parrot = {
        "questions": lambda fields: [{"question": line, "query": line} for line in shown(fields)],
        "queries": shown,
        "notes": lambda fields: {"picks": [{"sentence": 1}], "look_for": [str(fields), *shown(fields)]},
        "sections": lambda fields: {"statements": [{"text": " ".join(shown(fields)), "findings": [1]}]},
    }
    corpus = research.corpus(memo_txt=MEMO)
    with small_web(PAGES, INDEX) as web, chat_server(**parrot) as model:
        goal = "Due diligence on Tarnwick Ferries Ltd: who founded the company that owns it?"
        job = research.run(goal, "--corpus", corpus, "--model", "openai/parrot", **web.variables, **model.variables)
    assert "Zyxqelmark" in job.stated and "zyxqelmark" in everything_sent(model)
    assert "ostrava" in everything_sent(web)
    assert "zyxqelmark" not in everything_sent(web)


def test_share_leads_lets_local_names_out(research):
    with small_web(PAGES, INDEX) as web:
        corpus = research.corpus(memo_txt=MEMO)
        research.run(QUESTION, "--corpus", corpus, "--share-leads", **web.variables)
    assert "zyxqelmark" in everything_sent(web)


def test_no_web_reads_only_the_given_urls(research):
    linking = page("Tarnwick Ferries", 'Tarnwick Ferries is owned by <a href="/ostrava">Ostrava Maritime Ltd</a>.')
    with small_web(PAGES | {"/tarnwick": linking}, INDEX) as web:
        job = research.run("Who owns Tarnwick Ferries?", "--no-web", "--url", f"{web.url}/tarnwick", **web.variables)
    assert {request.path for request in web.requests} == {"/robots.txt", "/tarnwick"}
    assert "Ostrava Maritime Ltd" in job.stated


def test_an_outage_never_reads_as_no_evidence(research):
    with serve(lambda request: Reply("Slow down", 429, {"Retry-After": "3600"})) as limited:
        providers = {"SEARXNG_URL": limited.url, "RESEARCH_DUCKDUCKGO_URL": f"{limited.url}/html/"}
        job = research.run(QUESTION, "--depth", "quick", RESEARCH_SEARCH="searxng,duckduckgo", **providers)
    assert [(row["where"], row["outcome"]) for row in job.read("coverage.json")] == [
        ("searxng", "blocked"),
        ("duckduckgo", "blocked"),
    ]
    assert job.report["status"] == "partial" and "Could not check" in job.markdown
