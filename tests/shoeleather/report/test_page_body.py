"""The body of report.html as an editor reads it, in real Chromium, at a laptop's width and a phone's."""

import re

import pytest

from shoeleather.records import Answer, Gap, Lead, Question, Statement
from shoeleather.records.evidence import Identity
from shoeleather.records.tables import Cell, Part, Table
from tasks.publish.files import write_html, write_report
from tests.built import HOSTILE, built_job
from tests.chromium import opened, serious_findings

pytestmark = pytest.mark.slow

SUBJECT = "Tarnwick Ferries Ltd"
FINED = "Tarnwick Ferries Ltd was fined £240,000 for a spill."
ROW = "Turnover | 14,210 | 11,600"
DIRECTOR = "Mr Callum Threlgate signed the accounts."
JAILED = "Callum Threlgate, 24, was jailed for fraud."
SUED = "Callum Threlgate was sued by a neighbour."
ARABIC = "Tarnwick Ferries دفعت الشركة غرامة كبيرة أمس."
HEBREW = "החברה שילמה קנס לחברת Ostrava Maritime אתמול."
QUOTES = [FINED, ROW, DIRECTOR, JAILED, SUED, ARABIC, HEBREW, f"Before. {HOSTILE}"]
VERDICT = "The company is a poor risk."


def stated(number, **fields):
    given = {"section": "summary", "question_id": "q1", "checks": [], "independent_sources": 1, "verbatim": True}
    given |= {"text": QUOTES[number - 1], "confidence": "medium", "confidence_reason": "your file"}
    return Statement(id=f"t{number}{len(fields)}", finding_ids=[f"{number:06}"], **given | fields)


@pytest.fixture
def job(configure):
    settings = configure()
    job = built_job(settings, {"papers.txt": "\n\n".join(QUOTES)}, QUOTES, f"Due diligence on {SUBJECT}")
    report = job.report()
    row = report.findings[1].quotes[0]
    row.place, row.is_record = "p. 2, table headed “£000 | 2024 | 2023”", True
    report.findings[3].identity = Identity(status="namesake", reason="it gives the age 24")
    report.findings[4].identity = Identity()
    report.statements[3] = stated(4, section="namesakes", identity="namesake")
    report.statements[4] = stated(5, section="findings", identity="unconfirmed", about="Callum Threlgate")
    report.statements[7].about = HOSTILE
    report.statements += [
        stated(1, text=VERDICT, verbatim=False, kind="assessment", lead=Lead(part="verdict")),
        stated(1, lead=Lead(part="red_flag", label="Penalty", date="2025")),
        stated(3, section="findings", question_id="q3"),
    ]
    report.questions[0].subject = SUBJECT
    report.questions[0].answer = Answer(text="£14,210 thousand, in 2024", finding_ids=["000002"])
    report.questions += [Question(id="q2", text="Who audits it?"), Question(id="q3", text="What is in papers.txt?")]
    report.screened_for = ["Sanctions"]
    report.gaps = [Gap(kind="not_asked", target="2 names", reason="They are private. --share-leads allows it.")]
    cell = Cell(column="Fine?", value="£240,000", answer="£240,000", finding_id="000001")
    parts = [Part(name=f"file-{at}.txt", question_id=None, status="complete", cells=[cell]) for at in range(70)]
    report.tables = [
        Table(name="grid", kind="grid", columns=["Fine?"], parts=parts),
        Table(name="files", kind="dossiers", parts=[Part(name="papers.txt", question_id="q3", status="complete")]),
    ]
    write_report(job, report, job.coverage())
    write_html(job, settings)
    return job


def test_the_page_reads_at_a_glance_by_mouse_or_keyboard(job):
    with opened(job.html_file.as_uri()) as page:
        for width, height, use in ((1366, 768, click), (390, 844, press)):
            page.set_viewport_size({"width": width, "height": height})
            page.goto("about:blank")
            page.goto(job.html_file.as_uri())
            the_first_screen_holds_the_worst_and_what_was_not_checked(page)
            judgements_and_warnings_stand_out(page)
            see_is_a_link(page, use)
            tables_are_tables(page, use)
            right_to_left_sentences_are_in_order(page)
            each_party_has_a_view(page, use)
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert serious_findings(page) == {}


def click(element):
    element.click()


def press(element):
    element.press("Enter")


def is_on_screen(element):
    box = element.bounding_box()
    return box["y"] >= -1 and box["y"] + box["height"] <= element.page.viewport_size["height"]


def the_first_screen_holds_the_worst_and_what_was_not_checked(page):
    for words in ("The web was not searched", "Sanctions lists were not screened", "Who audits it?"):
        assert is_on_screen(page.locator("aside li", has_text=words))
    assert all(is_on_screen(page.locator("#summary").get_by_text(words)) for words in (VERDICT, "Penalty:"))
    assert not is_on_screen(page.get_by_text("Of 3 questions"))
    unchecked = page.locator("#what-could-not-be-checked").inner_text()
    assert "No search was made" in unchecked and "No name was screened" in unchecked


def judgements_and_warnings_stand_out(page):
    judgement, fact = (page.locator("#summary li", has_text=words) for words in (VERDICT, FINED))
    colour = "element => getComputedStyle(element).backgroundColor"
    assert judgement.evaluate(colour) != fact.evaluate(colour) and "Assessment" in judgement.inner_text()
    findings = page.locator("#findings").inner_text()
    assert "confidence" not in findings + fact.inner_text() and "identity unconfirmed" in findings
    assert page.get_by_text("--share-leads").count() == page.locator("#notes-for-the-operator li").count() == 1


def see_is_a_link(page, use):
    use(page.locator("aside").get_by_role("link", name="Open questions"))
    assert is_on_screen(page.locator("#open-questions h2"))
    assert page.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].every(a => document.querySelector(a.hash))")


def tables_are_tables(page, use):
    item = page.locator("#findings li", has=page.locator("table"))
    assert item.locator("th").all_inner_texts() == ["£000", "2024", "2023"] and "|" not in item.inner_text()
    assert item.locator("mark").all_inner_texts() == ["14,210"] and item.locator("a").inner_text() == "[1] p. 2"
    assert page.locator("#tables tbody tr").count() == 70 and DIRECTOR in page.locator("#dossiers").inner_text()
    use(page.locator("#tables a.cite").last)
    assert page.locator("dialog mark").inner_text() == FINED
    page.keyboard.press("Escape")
    page.evaluate("new Promise(done => history.state?.receipt ? addEventListener('popstate', done) : done())")
    assert is_on_screen(page.locator("#tables a.cite:focus"))  # though a link to a section was followed before


def right_to_left_sentences_are_in_order(page):
    left_of = """(element, word) => {
        const text = element.firstChild, range = new Range(), at = text.data.indexOf(word);
        range.setStart(text, at), range.setEnd(text, at + word.length);
        return range.getBoundingClientRect().left;
    }"""
    for sentence, words in ((ARABIC, ["Tarnwick", "دفعت", "الشركة"]), (HEBREW, ["החברה", "לחברת", "Ostrava"])):
        quote = page.locator("#findings bdi", has_text=sentence)
        lefts = [quote.evaluate(left_of, word) for word in words]
        assert lefts == sorted(lefts, reverse=True)


def each_party_has_a_view(page, use):
    views = page.locator("#people-and-companies details")
    director, namesake = views.filter(has=page.locator("summary", has_text="Callum Threlgate")).all()
    assert not director.locator("li").first.is_visible()
    for view in views.all():
        use(view.locator("summary"))
    assert SUBJECT in views.first.locator("summary").inner_text() and FINED in views.first.inner_text()
    assert re.search(f"identity unconfirmed.*{SUED}.*also comes up.*{DIRECTOR}", director.inner_text(), re.DOTALL)
    assert [JAILED in view.inner_text() for view in views.all()].count(True) == 1
    assert JAILED in namesake.inner_text() and "someone else" in namesake.locator("summary").inner_text()
    assert page.locator("#people-and-companies summary", has_text="<script>").count() == 1
    assert page.locator("script").count() == 1 and page.locator("main img").count() == 0
