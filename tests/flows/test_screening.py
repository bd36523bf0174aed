"""Whole jobs against replayed lists: what is stated, what is set aside, and which names leave the machine."""

from dataclasses import replace

from connectors.lookup.discovery import discover
from tests.connectors.lookup.replay import cases_of, variables_for
from tests.loopback import Reply, serve
from tests.scripted import everything_sent

SUBJECT, OWNER = "Harbrook Haulage Ltd", "Tollan Metals FZE"
PERSON = "Yevgeniy Petrovich Zharkovetsky"


def services(request):
    name = request.path.split("/")[1]
    if name in ("sanctions", "icij_offshore"):
        reply = cases_of(name).searches[0].answer(name, request)
        return replace(
            reply, body=reply.body.replace(b"VARROWMERE RECYCLING LIMITED", SUBJECT.encode(), name != "sanctions")
        )
    return Reply({"results": [], "unresponsive_engines": []}) if name == "search" else Reply("", 404)


def results(job, name):
    return {row["list_name"]: row["result"] for row in job.report["screenings"] if row["name"] == name}


def test_a_private_name_is_screened_here_and_goes_nowhere_and_held_lists_serve_without_the_web(research):
    memo = research.corpus(memo_txt=f"{SUBJECT} is owned by its shareholder {OWNER}.")
    with serve(services) as server:
        for spec in discover().connectors.values():
            research.environment |= variables_for(spec, server.url)
        research.environment |= {"SEARXNG_URL": server.url, "RESEARCH_WAYBACK_URL": server.url, "SAM_API_KEY": ""}
        sources = "--source", "sanctions", "--source", "icij_offshore"
        job = research.run(f"Due diligence on {SUBJECT}", "--depth", "quick", "--corpus", memo, *sources)
        sent = everything_sent(server)

        server.requests.clear()
        notes = research.corpus(notes_txt=f"{PERSON} is a baker in Dunhallow.")
        who = "--subject", PERSON, "--identifier", "born=1968-04"
        offline = research.run("Background check", *who, "--depth", "quick", "--corpus", notes, "--no-web")
        assert server.requests == []

    # Neither the name, nor its listing's address or alias, is in any request.
    assert "harbrook" in sent and not any(word in sent for word in ("tollan", "990001", "varrowmere", "sharjah"))
    assert {source["origin"] for source in job.report["sources"] if source["connector"]} == {"local"}
    assert results(job, OWNER)["OFAC SDN list"] == "hit" and "On the US sanctions list" in job.stated
    assert results(job, OWNER)["ICIJ Offshore Leaks"] == "not_checked"
    assert results(job, SUBJECT)["ICIJ Offshore Leaks"] == "lead" and "Panama" not in job.stated
    assert f"**a hit for {OWNER}** (on the name alone)" in job.markdown.partition("\n## ")[0]
    assert "<strong>Hit</strong>" in (job.path / "report.html").read_text(encoding="utf-8")

    assert results(offline, PERSON)["OFAC SDN list"] == "namesake" and "sanctions" not in offline.stated
    assert "conflicts: 1968-04, but the list has 05 Mar 1980" in offline.markdown
