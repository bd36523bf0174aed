"""The line that a job's row gives."""

from interfaces.services.reports import headline_of
from shoeleather.records import Lead
from tests.built import built_job

QUOTE = "Tarnwick Ferries runs three vessels."


def test_a_verdict_leads_until_a_question_is_added(configure):
    report = built_job(configure(), {"fleet.txt": QUOTE}, [QUOTE]).report()
    verdict = {"text": "It is small.", "kind": "assessment", "verbatim": False, "section": "summary"}
    report.statements.append(report.statements[0].model_copy(update=verdict | {"lead": Lead(part="verdict")}))
    assert headline_of(report, []) == "Assessment: It is small."
    assert headline_of(report, [report.goal]) == "Answered in the report."
