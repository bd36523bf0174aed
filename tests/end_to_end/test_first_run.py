"""A first job with no settings, against services that refuse it, and the same job once it is set up."""

from tests.first_day import OWNER, at_terminal, services
from tests.harness import verified

JOB = ("Who owns Tarnwick Ferries?", "--depth", "standard")


def test_a_first_job_says_what_to_mend_and_searches_once_it_is_set_up(research):
    del research.environment["RESEARCH_SEARCH"]
    dialogue = [("Set it up now", "\n"), ("e-mail", "Ann Lee ann@paper.test\n"), ("number", "1\n"), ("PROVIDER", "\n")]
    with services() as web:
        first = research.run(*JOB, **web.variables)
        assert "/keenable" not in {request.path for request in web.requests}
        try:
            status, shown = at_terminal(research, ["run", *JOB], dialogue, **web.variables)
        finally:
            (research.home / "setup.env").unlink(missing_ok=True)  # the home is shared
    assert first.stderr.index("research setup") < first.stderr.index("duckduckgo (blocked)")
    first_page = first.markdown.partition("\n## ")[0]
    for words in ("The web could not be searched", "research setup", "challenge for robots", "RESEARCH_CONTACT"):
        assert words in first_page.replace("\\", "")
    assert first.report["status"] == "partial"
    assert {row["cycle"] for row in first.read("coverage.json") if row["where"] == "duckduckgo"} == {1, 2}

    assert status == 0 and "https://keenable.ai/terms" in shown and "No dependable web search" not in shown
    second = verified(research.newest_job())
    assert OWNER in second.stated and "could not be searched" not in second.markdown
