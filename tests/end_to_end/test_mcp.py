"""A real MCP client, over standard input and output."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters

import shoeleather
from tests.harness import PROGRAMS, Job, clean_environment, verified
from tests.scripted import chat_server, page, small_web

QUESTION = "How many people does Tarnwick Ferries employ?"
STAFF = "Tarnwick Ferries employs 52 people at its yard."
UNION = "The union says that Tarnwick Ferries employs 41 people at its yard."


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refusal(self, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert result.is_error
        return result.content[0].text


@asynccontextmanager
async def connected(research):
    variables = clean_environment() | research.environment
    server = StdioServerParameters(command=str(PROGRAMS / "research-mcp"), env=variables, cwd=research.folder)
    async with Client(server) as client:
        yield Agent(client)


async def lead_research(agent, web):
    started = await agent.call("start_research", goal="Staff at Tarnwick Ferries", questions=[QUESTION])
    job = {"job_id": started["job_id"]}
    question = job | {"question_id": "q1"}
    found = await agent.call("continue_research", **question, revision=started["revision"], query="tarnwick staff")
    [passage], revision = found["passages"], found["revision"]
    assert "stale" in await agent.refusal("continue_research", **question, revision=revision - 1, query="owner")

    def claim(quote, text=None, passage=passage, **more):
        return {"citations": [{"passage_id": passage["passage_id"], "quote": quote}], "text": text, **more}

    assessing = question | {"revision": revision, "status": "answered"}
    assert "quote is not in" in await agent.refusal("assess_research", **assessing, claims=[claim("employs 60 people")])
    invented = claim(STAFF, STAFF.replace("52", "520"))
    assert "520" in await agent.refusal("assess_research", **assessing, claims=[invented])
    revision = (await agent.call("assess_research", **assessing, claims=[claim("employs 52 people")]))["revision"]
    assert "counter_evidence" in await agent.refusal("complete_research", **job, revision=revision)

    web.refusals = 1
    against = question | {"purpose": "counter_evidence", "query": "union figures"}
    assert (await agent.call("continue_research", **against, revision=revision))["could_not_check"]
    assert "counter_evidence" in await agent.refusal("complete_research", **job, revision=revision + 1)
    found = await agent.call("continue_research", **against, revision=revision + 1)
    claims = [claim(STAFF), claim(UNION, passage=found["passages"][0], against=True)]
    await agent.call("assess_research", **question, revision=revision + 2, status="disputed", claims=claims)
    listed = await agent.call("get_research", **job, sources_offset=0, passage_ids=[passage["passage_id"]])
    assert listed["passages"] == [passage] and len(listed["sources"]["sources"]) == 2
    done = await agent.call("complete_research", **job, revision=listed["revision"])

    saving, first = job | {"revision": done["revision"]}, (await agent.call("get_findings", **job))["stated"][:1]
    wrong = [{"finding_ids": first, "text": STAFF.replace("52", "25")}]
    assert "25" in await agent.refusal("save_report", **saving, summary=wrong)
    await agent.call("save_report", **saving, summary=[{"finding_ids": first}])

    other = await agent.call("start_research", goal=QUESTION, urls=[f"{web.url}/about"], web=False)
    assert (await agent.call("cancel_research", job_id=other["job_id"], revision=1))["status"] == "stopped"
    assert (await agent.call("resume_job", job_id=other["job_id"]))["status"] == "waiting"
    partial = await agent.call("complete_research", job_id=other["job_id"], revision=2, partial=True)
    assert partial["report_status"] == "partial"
    return started["job_id"]


async def run_unattended(agent, corpus):
    assert "no_web" in await agent.refusal("start_research_job", goal=QUESTION, no_web=True)
    assert "list_jobs" in await agent.refusal("get_report", job_id=str(corpus))
    options = {"corpus": [str(corpus)], "web": False, "models_config": "embedded"}
    job = {"job_id": (await agent.call("start_research_job", goal=QUESTION, **options))["job_id"]}
    while (await agent.call("get_job_status", **job))["status"] in ("pending", "running"):
        await asyncio.sleep(0.5)
    assert STAFF in (await agent.call("get_report", **job))["markdown"]
    assert (await agent.call("search_findings", query="people", **job))["hits"][0]["quote"]["text"] == STAFF
    assert shoeleather.verify(Path((await agent.call("export_job", **job))["path"])).ok
    assert (await agent.call("list_jobs", status="completed"))["total"] == 3
    assert "not running" in await agent.refusal("stop_job", **job)
    answer = await agent.call("search_connector", name="searxng", query="nothing known")
    assert (answer["outcome"], answer["has_failed"]) == ("empty", False)


def test_both_kinds_of_job(research):
    async def session():
        async with connected(research) as agent:
            assert all(tool.output_schema for tool in (await agent.client.list_tools()).tools)
            led = await lead_research(agent, web)
            await run_unattended(agent, research.corpus(about_txt=STAFF))
            return led

    pages = {"/about": page("About us", STAFF), "/union": page("Union news", UNION)}
    with small_web(pages, {"tarnwick": ["/about"], "union": ["/union"]}) as web, chat_server() as model:
        (research.folder / "models.yaml").write_text("tiers: {general: {provider: openai, model: scripted}}")
        research.environment |= web.variables | model.variables | {"RESEARCH_MODELS_CONFIG": "models.yaml"}
        job = verified(Job(research.folder / "jobs" / asyncio.run(session())))
    assert STAFF in job.stated and UNION in job.stated and job.report["questions"][0]["status"] == "disputed"
    assert "An AI agent led" in job.markdown and not model.requests
