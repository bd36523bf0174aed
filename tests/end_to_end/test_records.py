"""A company job, and then a watch, on services that are replayed on loopback."""

from dataclasses import replace

from connectors.lookup.discovery import discover
from tests.connectors.lookup.replay import KEY, cases_of, variables_for
from tests.loopback import Reply, serve
from tests.scripted import everything_sent, page

SUBJECT = "Varrowmere Recycling Ltd"
DOCUMENT = page("Filing", f"{SUBJECT} employs 86 people at its plant in Dayton.")


class Services:
    """Each gives its first case, whatever name it is asked about."""

    def __init__(self):
        self.specs = discover().connectors
        self.modes, self.edits = {}, {}

    def __call__(self, request):
        name = request.path.split("/")[1]
        if name == "search":
            return Reply({"results": [], "unresponsive_engines": []})
        if name not in self.specs:
            return Reply(DOCUMENT) if name == "document" else Reply("", 404)
        if self.modes.get(name) == "down":
            return Reply(f"Bad key {KEY}", 400)
        cases = cases_of(name)
        search = cases.empty if self.modes.get(name) == "empty" else cases.searches[0]
        any_query = [reply.model_copy(update={"sent": _without_names(reply.sent)}) for reply in search.replies]
        reply = search.model_copy(update={"replies": any_query}).answer(name, request)
        body = reply.body
        for old, new in {
            **dict.fromkeys(search.reads, f"http://{request.headers['Host']}/document"),
            **self.edits,
        }.items():
            body = body.replace(old.encode(), new.encode())
        return replace(reply, body=body.replace(b"{", f'{{"echo": "{KEY}", '.encode(), name == "opencorporates"))


def _without_names(sent):
    return {name: value for name, value in sent.items() if "varrowmere" not in value.lower() and name != "maxrecords"}


def test_a_company_job_cites_records_and_a_watch_follows_them(research):
    services = Services()
    services.modes = {"nonprofits": "empty", "gleif": "empty", "fedregister": "down"}
    with serve(services) as server:
        for spec in services.specs.values():
            research.environment |= variables_for(spec, server.url)
        research.environment |= {"SEARXNG_URL": server.url, "RESEARCH_SOURCES": "auto"}
        # EDGAR's documents have addresses that no answer can move to loopback.
        options = "--depth", "quick", "--no-archive", "--exclude-source", "edgar"
        options += (
            "--corpus",
            research.corpus(memo_txt=f"{SUBJECT} is owned by its shareholder Zyxqelmark Partners Ltd."),
        )
        research.command(
            "watch", "add", "records", "--cron", "0 6 1 1 *", "--goal", f"Due diligence on {SUBJECT}", *options
        )
        first = research.job("watch", "run", "records")
        services.modes |= {"courtlistener": "down", "opencorporates": "empty"}
        services.edits = {"412500.5": "512500.5"}
        second = research.job("watch", "run", "records")
        research.command("watch", "remove", "records")

    report = first.report
    stated = {finding for statement in report["statements"] for finding in statement["finding_ids"]}
    cited = {finding["quotes"][0]["source"] for finding in report["findings"] if finding["id"] in stated}
    assert len({source["connector"] for source in report["sources"] if source["sha256"] in cited} - {""}) >= 5
    assert "employs 86 people" in first.stated
    assert "Similar name" not in first.stated and "VAROWMERE RECYCLING LLC](<" in first.markdown

    lookups = {(row["where"], row["what"]): row for row in first.read("coverage.json") if row["action"] == "lookup"}
    nothing = lookups["nonprofits", SUBJECT]
    assert nothing["outcome"] == "empty" and "edgar" not in {service for service, _ in lookups}
    assert b'"total_results": 0' in (first.path / "sources/responses" / nothing["lookup"]["responses"][0]).read_bytes()
    assert len([name for service, name in lookups if service == "sanctions"]) > 1
    assert ("unavailable", f"fedregister: {SUBJECT}") in {(gap["kind"], gap["target"]) for gap in report["gaps"]}
    assert f"| {SUBJECT} | {nothing['when'][:16].replace('T', ' ')} | empty" in first.markdown
    assert [path for path in first.path.rglob("*") if path.is_file() and KEY[-15:].encode() in path.read_bytes()] == []
    assert KEY[-15:] not in first.stderr and "zyxqelmark" not in everything_sent(server)
    assert ("sanctions", "Zyxqelmark Partners Ltd") in lookups
    assert "icij_offshore: Zyxqelmark Partners Ltd" in [
        gap["target"] for gap in report["gaps"] if gap["kind"] == "not_asked"
    ]

    changes = second.read("changes.json")
    [changed] = [change for change in changes["findings"] if change["kind"] in ("changed", "removed")]
    assert "$412,500.50" in changed["before"]["text"] and "$512,500.50" in changed["after"]["text"]
    kinds = {change["url"].split("/")[2]: change["kind"] for change in changes["sources"]}
    assert (kinds["www.courtlistener.com"], kinds["opencorporates.com"]) == ("unchecked", "gone")
