"""What becomes of an agent's claims and summary, through the tools in this process."""

import pytest

from interfaces.mcp import agent_led
from interfaces.mcp.server import folder_of
from shoeleather.errors import UsageError
from shoeleather.store.verification import verify
from tasks.agent.claims import ProposedClaim
from tasks.agent.report import Sentence

FINE = "In March 2024 the harbour court fined Tarnwick Ferries Ltd £90,000 for a spill of 400 litres of diesel."
DEBT = "Tarnwick Ferries Ltd owes its bank £2.1 million, and missed a repayment in May 2024."
SHORT = "The harbour court fined Tarnwick Ferries Ltd £90,000."
SOLD = "The company sold its last ferry in June 2024."
VIEW = "Tarnwick Ferries Ltd is likely to struggle to pay its bank."


@pytest.fixture
def led(configure, tmp_path):
    """Gives a job's id, and a function that assesses its one question with claims of a quote and a wording."""
    configure(**{f"RESEARCH_{role}_MODEL": "none" for role in ("RERANKER", "READER", "ENTAILMENT")})
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "notes.txt").write_text(f"Harbour notes\n\n{FINE} {DEBT} {SOLD}", encoding="utf-8")
    goal = "What trouble is Tarnwick Ferries Ltd in?"
    job = agent_led.start_research(goal=goal, questions=[goal], corpus=[str(corpus)], web=False).job_id
    passage = agent_led.continue_research(job, 1, "q1", query="fined").passages[0].passage_id

    def assess(status, *claims):
        drafts = [ProposedClaim(citations=[{"passage_id": passage, "quote": quote}], **more) for quote, more in claims]
        return agent_led.assess_research(job, agent_led.get_research(job).revision, "q1", status, drafts)

    return job, assess


def printed(job, section):
    return [(s.text, s.kind, s.finding_ids) for s in folder_of(job).report().statements if s.section == section]


def test_each_claim_and_sentence_stands_alone_and_is_printed_as_promised(led):
    job, assess = led
    reply = assess(
        "answered",
        (FINE, {"text": SHORT.replace("90", "900")}),
        (FINE, {"text": SHORT}),
        ("sank a ferry", {}),
        ("missed a repayment", {}),
        (DEBT, {"text": VIEW, "kind": "assessment"}),
        (DEBT, {"text": "Tarnwick Ferries Ltd is likely to owe £3 million.", "kind": "assessment"}),
    )
    why = {one.number: one.reason for one in reply.rejected}
    assert list(why) == [1, 3, 6] and "£900,000" in why[1] and "not in passage" in why[3] and "£3 million" in why[6]
    assert [one.number for one in reply.kept] == [2, 4, 5] and reply.will_state == [SHORT, DEBT, VIEW]
    fine, debt, _ = (one.finding_ids for one in reply.kept)

    done = agent_led.complete_research(job, reply.revision, partial=True)
    assert printed(job, "findings") == [(SHORT, "fact", fine), (DEBT, "quote", debt), (VIEW, "assessment", debt)]

    summary = [
        Sentence(finding_ids=debt + fine, text=VIEW, kind="assessment"),
        Sentence(finding_ids=["99"], text=SHORT),
        Sentence(finding_ids=fine, text=SHORT),
        Sentence(finding_ids=fine, text=SHORT.replace("harbour court", "Treasury")),
    ]
    saved = agent_led.save_report(job, done.revision, summary)
    assert saved.will_state == [VIEW, SHORT] and [one.number for one in saved.rejected] == [2, 4]
    assert printed(job, "summary") == [(VIEW, "assessment", debt + fine), (SHORT, "fact", fine)]
    markdown = folder_of(job).markdown_file.read_text(encoding="utf-8")
    assert VIEW in markdown and SHORT in markdown and "Treasury" not in markdown
    assert "**What trouble" not in markdown.partition("## Summary")[2].partition("\n## ")[0]
    assert verify(folder_of(job)).problems == []


def test_a_claim_may_name_the_subject_that_its_quote_calls_the_company(led):
    _, assess = led
    named = ((SOLD, {"text": SOLD.replace("The company", name)}) for name in ("Tarnwick Ferries", "Borex Lines"))
    reply = assess("answered", *named)
    assert ([one.number for one in reply.kept], [one.number for one in reply.rejected]) == ([1], [2])


def test_a_status_falls_with_the_claim_that_it_rested_on(led):
    job, assess = led
    with pytest.raises(UsageError, match="None was kept"):
        assess("answered", ("sank a ferry", {}), (DEBT, {"kind": "assessment"}))
    assess("answered", (DEBT, {}))
    reply = assess("disputed", (FINE, {}), ("was cleared", {"against": True}))
    assert (reply.status, reply.will_state) == ("partial", [FINE])
    agent_led.complete_research(job, reply.revision, partial=True)
    assert [text for text, *_ in printed(job, "findings")] == [FINE] and verify(folder_of(job)).problems == []
