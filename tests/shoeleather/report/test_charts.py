"""The charts of report.html show what their findings say, and nothing else."""

from decimal import Decimal
from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.lookup.answers import Original
from connectors.lookup.results import Figure, Record
from shoeleather.records import Lead, Quote, Review, Source
from shoeleather.records.evidence import Identity
from shoeleather.records.jobs import ListMatch, Screening
from shoeleather.records.ownership import Band, DarkSpot, Ownership, Party, Tie
from shoeleather.records.reports import Account, Disagreement, Moment
from shoeleather.report.html.charts.drawing import text_width
from shoeleather.report.html.charts.figures import YearFigure, draw_bars
from shoeleather.report.html.charts.ownership import Box, Node, draw_owners
from shoeleather.report.html.charts.timeline import TimelineEvent, draw_timeline
from shoeleather.report.html.page import WebReport, charts_of
from shoeleather.report.signoff import signed_off
from shoeleather.rules.registers.stakes import stakes_in
from shoeleather.store.documents import facts_of, store_document
from shoeleather.store.files import sha256, write_record
from tests.built import HOSTILE, built_job
from tests.chromium import opened, serious_findings

FERRIES = "Tarnwick Ferries Ltd"
MAIN, YEARS = "Consolidated income statement", "2024 (£000) | 2023 (£000)"
REVENUE = "Revenue | 1,400 | 1,100"
OWNERS = "Shareholder: Ostrava Holdings Ltd (WM-1), 68 shares (68%)\nShareholder: Orla Fenwray, 32 shares (32%)"
EVENTS = {
    "2019": "It was founded in 2019.",
    "2021-05": "It sank in May 2021.",
    "2022-03-09": "It closed on 9 March 2022.",
}


def accounts(row, columns=YEARS, heading=MAIN):
    return f"# Accounts\n\n## {heading}\n\n| Item | {columns} |\n|---|---|---|\n| {row} |\n"


def job_with(configure, sources, quotes):
    job = built_job(configure(), sources, quotes)
    report = job.report()
    report.questions[0].subject = FERRIES
    for source in report.sources:
        source.issuer, source.period = FERRIES, "2024-12-31"
    for finding in report.findings:
        finding.quotes[0].is_record |= " | " in finding.claim
    return job, report


def put_on_first_page(report, at, **lead):
    report.statements.append(report.statements[at].model_copy(update={"section": "summary", "lead": Lead(**lead)}))


def bars(job, report):
    charts = charts_of(job, report)
    drawings = [drawing for drawings in charts.figures.values() for drawing in drawings] if charts else []
    return [mark.title.removeprefix(f"{FERRIES}, ") for drawing in drawings for mark in drawing.marks]


@pytest.mark.parametrize(
    ("row", "amounts"),
    [
        (REVENUE, ["£1,100", "£1,400"]),
        ("Profit (loss) before tax | (310) | 41 ", ["£41", "−£310"]),
        ("Net loss | (310) | (41)", ["−£41", "−£310"]),
        ("Net loss | 310 | 41", ["−£41", "−£310"]),
        ("Loss (profit) for the year | 310 | (41)", []),
        ("Total borrowings | (310) | (41)", []),
        ("Deferred revenue | 310 | 41", []),
        ("Revenue | 310 | n/a", []),
    ],
)
def test_a_key_line_is_drawn_with_its_sign_unit_and_years(configure, row, amounts):
    job, report = job_with(configure, {"a.md": accounts(row)}, [row.strip()])
    label = row.split(" | ")[0]
    assert bars(job, report) == [f"{label}, {2023 + at}: {amount} thousand" for at, amount in enumerate(amounts)]


@pytest.mark.parametrize(
    "table",
    [
        {"heading": "Freight division"},
        {"heading": "Company balance sheet"},
        {"heading": f"{MAIN} for the six months to 30 June"},
        {"columns": "Q1 2024 (£000) | Q1 2023 (£000)"},
        {"columns": "Freight 2024 (£000) | Freight 2023 (£000)"},
        {"columns": "2025 (£000) | 2024 (£000)"},
        {"columns": "30 June 2024 (£000) | 31 December 2023 (£000)"},
        {"columns": "2024 | 2023"},
    ],
    ids=str,
)
def test_a_figure_that_is_not_surely_the_whole_years_or_the_whole_companys_is_not_drawn(configure, table):
    assert bars(*job_with(configure, {"a.md": accounts(REVENUE, **table)}, [REVENUE])) == []


def test_a_later_statement_under_the_same_heading_is_of_a_part_of_the_group(configure):
    part = "Revenue | 377 | 391"
    job, report = job_with(configure, {"a.md": accounts(REVENUE) + "\n" + accounts(part)}, [part, REVENUE])
    assert bars(job, report) == ["Revenue, 2023: £1,100 thousand", "Revenue, 2024: £1,400 thousand"]


def test_a_key_fact_vouches_for_its_table(configure):
    job, report = job_with(configure, {"a.md": accounts(REVENUE, heading="Summary")}, [REVENUE])
    put_on_first_page(report, 0, part="key_fact", label="Revenue")
    assert len(bars(job, report)) == 2


@pytest.mark.parametrize("fault", ["issuer", "about", "namesake", "rejected", "unstated"])
def test_anothers_figure_and_a_rejected_one_stay_out(configure, fault):
    job, report = job_with(configure, {"a.md": accounts(REVENUE)}, [REVENUE])
    if fault == "issuer":
        report.sources[0].issuer = "Tarnwick Ferries Holdings Ltd"
    elif fault == "about":
        report.statements[0].about = "Ostrava Holdings Ltd"
    elif fault == "namesake":
        report.findings[0].identity = Identity(status="namesake")
    elif fault == "rejected":
        report.findings[0].review = Review(status="rejected", at="2025-01-01T00:00:00Z")
        report = signed_off(report, report.findings)
    else:
        report.statements = []
    assert charts_of(job, report) is None


def test_a_restated_or_disputed_figure_is_not_shown_as_settled(configure):
    earlier = "Turnover | 1,250 | 900"
    files = {"new.md": accounts(REVENUE), "old.md": accounts(earlier, "2023 (£000) | 2022 (£000)")}
    job, report = job_with(configure, files, [REVENUE, earlier])
    report.sources[1].period = "2023-12-31"
    [drawing] = charts_of(job, report).figures[FERRIES]
    assert [(mark.texts[0].words, "unsure" in mark.style) for mark in drawing.marks] == [
        ("900", False),
        ("1,100*", True),
        ("1,400", False),
    ]
    assert drawing.notes == [("* 2023: also given as £1,250 thousand.", "000002")]
    sides = [Account(value="", finding_ids=[f.id], independent_sources=1, source_class="") for f in report.findings]
    report.disagreements = [Disagreement(kind="figure", question_ids=["q1"], sides=sides)]
    assert all("Disputed" in title for title in bars(job, report))


def test_the_secs_figures_are_drawn(configure):
    job, report = job_with(configure, {"a.md": "One. Two."}, ["One.", "Two."])
    label, revised = "Net income (loss) (attributable to its owners)", {"Superseded figure": "$9 in Form 10-K"}
    figures = [
        Figure(label, "for the fiscal year ended 31 December 2022", "-$1,285,640,000", {}),
        Figure(label, "for the fiscal year ended 1 January 2022", "$65,659,000", revised),
    ]
    url, original = "https://example.org/f", Original.of_rows([["figures"]])
    document = Record(title="Figures", subject=FERRIES.upper(), url=url, original=original, figures=figures).document
    source = Source(sha256=sha256("x"), origin="public", url=url, connector="sec_facts", **facts_of(document))
    report.sources = [store_document(job, source, document, b"x")]
    for finding, row in zip(report.findings, document.blocks[1:], strict=True):
        finding.quotes = [Quote.cut(source, document.text, row.start, row.end, True)]
    [drawing] = charts_of(job, report).figures[FERRIES]
    assert drawing.title == f"{label}\n$ million"
    assert [[text.words for text in mark.texts] for mark in drawing.marks] == [["65.66*", "2021"], ["−1,286", "2022"]]


@pytest.mark.parametrize(
    ("quote", "value", "drawn"),
    [
        (
            OWNERS,
            "Ostrava Holdings Ltd (WM-1), 68 shares (68%); Orla Fenwray, 32 shares (32%)",
            ["Ostrava Holdings Ltd. 68 shares (68%)", "Orla Fenwray. 32 shares (32%)"],
        ),
        (
            f"Ostrava owns 65 percent of {FERRIES}.",
            "Ostrava, as of 2 May 2001",
            ["Ostrava. 65 percent, as of 2 May 2001"],
        ),
        (f"Ostrava denies that it owns {FERRIES}.", "Ostrava", []),
        (f"{FERRIES} owns 65 percent of Ostrava.", "Ostrava", []),
    ],
)
def test_without_registers_owners_are_drawn_only_if_the_key_fact_and_its_quote_agree(configure, quote, value, drawn):
    job, report = job_with(configure, {"a.txt": quote}, [quote])
    put_on_first_page(report, 0, part="key_fact", label="Owner", value=value)
    charts = charts_of(job, report)
    assert ([mark.title for mark in charts.ownership.marks[:-1]] if charts else []) == drawn


def with_registers(report, names=("Ostrava Holdings Ltd", "Orla Fenwray")):
    """The subject is held by a company and a listed person, who holds that company too. Her namesake is a director."""
    parties = [Party(id=str(at), name=name) for at, name in enumerate([FERRIES, *names, names[1]])]
    parties[2].born, parties[3].born = "1968-04", "1990-01"
    held = {"kind": "owner", "shares": Band(low=25, high=50), "finding_ids": ["000001"]}
    ties = [Tie(id=f"{a}{b}", holder=a, company=b, **held) for a, b in ("10", "20", "21")]
    ties += [Tie(id="31", holder="3", company="1", is_current=False, **held)]
    dark = [DarkSpot(party="1", kind="trust", reason="A trust controls it.", finding_ids=["000002"])]
    found = {"parties": parties, "ties": ties, "stakes": stakes_in("0", ties), "dark": dark}
    report.ownership = Ownership(name=FERRIES, resolution="resolved", max_layers=4, max_lookups=9, **found)
    match = ListMatch(result="hit", name=names[1], url=report.sources[0].url, reason="")
    hit = {"name": names[1], "connector": "sanctions", "result": "hit", "matches": [match]}
    report.screenings = [
        Screening(born="1968-04", list_name="UK", **hit),
        Screening(born="1990-01", list_name="EU", **hit),
    ]


def test_the_registers_chain_has_its_stakes_hits_and_dark_places(configure):
    job, report = job_with(configure, {"a.md": "One. Two."}, ["One.", "Two."])
    with_registers(report)
    hit = ("Screening hit: UK. Identity unconfirmed", "000001")
    assert [(mark.title, mark.finding_id) for mark in charts_of(job, report).ownership.marks] == [
        ("Orla Fenwray. 25% to 50% of the shares. Also elsewhere in this chart", "000001"),
        hit,
        ("The chain goes dark. A trust controls it.", "000002"),
        ("Ostrava Holdings Ltd. 25% to 50% of the shares", "000001"),
        (f"Orla Fenwray. 25% to 50% of the shares. Calculated, in all: 31.25% to 75% of {FERRIES}", "000001"),
        hit,
        (FERRIES, ""),
    ]


def test_the_timeline_says_whose_event_it_is_and_whose_date(configure):
    quotes = [*EVENTS.values(), "It was fined.", "A namesake was jailed in 2020."]
    job, report = job_with(configure, {"a.md": " ".join(quotes)}, quotes)
    dates = dict(zip([*EVENTS, "2020"], ["000001", "000002", "000003", "000005"], strict=True))
    report.timeline = [Moment(date=date, finding_id=finding_id) for date, finding_id in dates.items()]
    report.statements[1].about, report.statements[4].section = "Ostrava Ltd", "namesakes"
    put_on_first_page(report, 3, part="red_flag", label="Penalty", date="2022-01-05", is_source_date=True)
    rows = charts_of(job, report).timeline
    assert {year: [drawing.marks[0].title for drawing in row] for year, row in rows.items()} == {
        "2019": ["2019. “It was founded in 2019.”"],
        "2021": ["May 2021. About Ostrava Ltd. “It sank in May 2021.”"],
        "2022": ["Source dated 5 Jan 2022. Penalty. “It was fined.”", "9 Mar 2022. “It closed on 9 March 2022.”"],
    }


def test_a_quote_that_does_not_fit_is_left_out_and_not_cut():
    [[short], _, [long]] = draw_timeline(
        [TimelineEvent(f"200{at}", "1", "漢" * 70 * at + "No.") for at in range(3)]
    ).values()
    assert [text.words for text in short.marks[0].texts] == ["“No.”"] and long.marks[0].texts == []


def assert_laid_out(drawing):
    for mark in drawing.marks:
        assert 0 <= mark.x < mark.x + mark.width <= drawing.width + 0.01
        assert 0 <= mark.y < mark.y + mark.height <= drawing.height
        for text in mark.texts:
            left = text.x - text_width(text.words) / 2 if "middle" in text.style else text.x
            assert mark.x - 0.1 <= left and left + text_width(text.words) <= mark.x + mark.width + 0.1
            assert mark.y + 10 <= text.y <= mark.y + mark.height
    for a, b in combinations(drawing.marks, 2):
        assert a.x + a.width <= b.x + 0.01 or a.y + a.height <= b.y


TEXTS = st.text("Wi 漢ש<\n", max_size=120)
BOXES = st.lists(st.builds(Box, st.just(""), TEXTS, st.lists(TEXTS, max_size=1)), min_size=1, max_size=2)


@given(
    st.recursive(
        st.builds(Node, BOXES), lambda nodes: st.builds(Node, BOXES, st.lists(nodes, max_size=3)), max_leaves=6
    )
)
def test_owners_stay_in_the_picture_and_apart(subject):
    assert_laid_out(draw_owners(subject, ""))


@given(st.lists(st.dates().map(str), min_size=3, max_size=40, unique=True), TEXTS)
def test_each_event_is_drawn_once_in_order(dates, label):
    rows = draw_timeline([TimelineEvent(date, date, label, label) for date in sorted(dates)])
    drawings = [drawing for row in rows.values() for drawing in row]
    assert [drawing.marks[0].finding_id for drawing in drawings] == sorted(dates)
    for drawing in drawings:
        assert_laid_out(drawing)


@given(st.dictionaries(st.integers(2018, 2023), st.integers(-(10**14), 10**14), min_size=1))
def test_bars_start_at_zero_and_are_in_proportion(amounts):
    source = SimpleNamespace(period="", published="")
    drawing = draw_bars(
        [YearFigure("", "", "", str(year), Decimal(amount), "usd", 1, "1", source) for year, amount in amounts.items()]
    )
    assert_laid_out(drawing)
    zero, span = float(drawing.rules[0].split()[1].split("H")[0]), max(0, *amounts.values()) - min(0, *amounts.values())
    for year, mark in zip(sorted(amounts), drawing.marks, strict=True):
        start, end = map(float, mark.shape.split()[1].split("h")[0].split("V"))
        assert start == zero and zero - end == pytest.approx(72 * amounts[year] / (span or 1), abs=0.11)


@pytest.mark.slow
def test_a_mark_opens_its_receipt_by_mouse_and_keyboard_and_hostile_names_stay_text(configure, tmp_path):
    job, report = job_with(
        configure, {"a.md": accounts(REVENUE), "b.md": " ".join(EVENTS.values())}, [REVENUE, *EVENTS.values()]
    )
    report.timeline = [Moment(date=date, finding_id=f"{at:06}") for at, date in enumerate(EVENTS, 2)]
    with_registers(report, ("شركة النور القابضة (Al Noor) للاستثمار والتجارة العامة والنقل البحري", HOSTILE))
    write_record(job.report_file, report)
    (file := tmp_path / "page.html").write_text(WebReport(job, lambda *_: {}).render(), encoding="utf-8")
    with opened(file.as_uri()) as page:
        assert page.locator("#charts :is(script, img)").count() == 0
        assert HOSTILE in page.locator(".owners a").first.get_attribute("aria-label")
        for width in (1366, 390):
            page.set_viewport_size({"width": width, "height": 768})
            page.get_by_role("link", name="Revenue, 2024: £1,400 thousand").click()
            assert page.locator("dialog mark").all_inner_texts() == ["1,400"]
            page.keyboard.press("Escape")
            page.locator("dialog").wait_for(state="hidden")
            page.get_by_role("link", name="It was founded in 2019").first.focus()
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            assert page.locator("dialog mark").inner_text() == EVENTS["2021-05"]
            page.keyboard.press("Escape")
            page.locator("dialog").wait_for(state="hidden")
            assert (
                page.locator("#charts g text").evaluate_all(
                    """texts => texts.filter(text => {
                    const [own, box] = [text, text.parentNode.children[1]].map(e => e.getBoundingClientRect());
                    return own.left < box.left || own.right > Math.min(box.right + 1, innerWidth);
                }).map(text => text.textContent)"""
                )
                == []
            )
        assert serious_findings(page) == {}
