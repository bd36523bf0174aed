"""What is computed, with a scripted model and with none, and what `verify` makes of it."""

import shutil

import pytest

from connectors.http import HttpClient
from connectors.models.gate import Gate
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from connectors.readers import read_document
from prompts.steps import Assistant
from shoeleather.records import Finding, Quote, Statement
from shoeleather.rules.calculations import shown
from shoeleather.rules.calculations.recheck import calculation_faults
from shoeleather.rules.checks.evidence import Cited
from shoeleather.store.folder import JobFolder
from shoeleather.store.ledger import Ledger
from shoeleather.store.verification import verify
from shoeleather.text.card import Card
from shoeleather.text.structure.compose import over_text
from tasks.checking import Checker
from tasks.write.calculations import calculate_for_job, calculate_obvious
from tasks.write.lines import Point
from tests.harness import FIXTURES
from tests.scripted import chat_server, fields_of, posts, step_of

FINES = ["The regulator fined Acme Ltd £240,000 in 2023.", "A court fined Acme Ltd £386,400 in 2024."]
TURNOVER = "Turnover rose to £14.2 million in 2024 from £11.8 million in 2023, and profit was £1.3 million."
TOTAL = {"kind": "total", "code": "n1 + n2", "sentence": "Acme Ltd was fined a total of £626,400."}
GROWTH = {"kind": "growth", "code": "(n1 / n2 - 1) * 100", "sentence": "Turnover grew by 20.3% from 2023 to 2024."}
HOW_MUCH = "How much was it?"
MEMO = "We have not yet placed the order, because the supplier wants 40% up front, and fitting takes sixteen weeks."
SPRINKLERS = [MEMO, "The Inspectorate requires Acme Ltd to fit sprinklers by 30 November 2025."]
LATE = {
    "kind": "dates",
    "code": "d1 + n2 - d2",
    "sentence": "Sixteen weeks from 4 September 2025 is 25 December 2025, 25 days after the deadline.",
}

ACCOUNTS = read_document(
    """# Acme Ltd

| Item | 2024 (£000) | 2023 (£000) |
|---|---|---|
| Cash | 290 | 1,150 |
| Wages | (3,120) | (2,260) |
| Rent | (880) | (880) |

## Subsidiaries

| Item | 2024 (£ million) | 2023 (£ million) |
|---|---|---|
| Loans | 2.9 | 1.4 |

## Abroad

| Item | 2024 (€000) | 2023 (€000) |
|---|---|---|
| Deposits | 400 | 310 |

## Notes

(Dollars in millions)

We paid a penalty of $200 in 2022 and a settlement of $45 in 2023.
""".encode(),
    "accounts.md",
)
CASH, WAGES, RENT, LOANS, DEPOSITS, PENALTIES = (
    next(one.text for one in ACCOUNTS.sentences if word in one.text)
    for word in ("Cash", "Wages", "Rent", "Loans", "Deposits", "penalty")
)


def memo(text, date="2025-09-04"):
    return over_text(text, card=Card(title="Memo", date=date))


def points(quotes, via=None):
    def finding(number, text):
        source, start = ("a", ACCOUNTS.text.index(text)) if text in ACCOUNTS.text else (str(number), 0)
        quote = Quote(source=source * 64, text_sha256="", start=start, end=start + len(text), text=text)
        return Finding(id=f"9{number:05}", claim=text, quotes=[quote])

    link = {"via": via, "may_be_namesake": bool(via)}
    return [Point(findings=[finding(*numbered)], title="Notice", **link) for numbered in enumerate(quotes)]


@pytest.fixture(scope="module")
def client():
    with HttpClient() as client:
        yield client


@pytest.fixture
def computed(configure, client, tmp_path):
    """The model gives each reply in turn, and then repeats the last. With none, there is no model."""

    def run(quotes, *proposals, question=HOW_MUCH, via=None, **replies):
        if not proposals:
            return calculate_obvious(question, points(quotes, via))
        queue = [one if isinstance(one, list) else [one] for one in proposals]
        with chat_server(calculations=lambda _: queue.pop(0) if queue[1:] else queue[0], **replies) as model:
            settings = configure(**model.variables)
            tiers = choose_models(client, settings, chat_model="openai/scripted")
            gate = Gate(client, settings, tiers, Ledger(tmp_path / "ledger", 1, print), Replies(tmp_path / "replies"))
            assistant, documents = Assistant(gate, None), {"0" * 64: memo(quotes[0])} if quotes[0] == MEMO else {}
            documents["a" * 64] = ACCOUNTS
            computing = calculate_for_job(assistant, Checker(assistant), question, points(quotes, via), documents)
        run.asked = [fields_of(request) for request in posts(model) if step_of(request) == "calculations"]
        run.judged = [fields_of(request) for request in posts(model) if step_of(request) == "rulings"]
        return computing

    return run


def proposal(kind, code, sentence):
    return {"kind": kind, "code": code, "sentence": sentence}


@pytest.mark.parametrize(
    ("quotes", "proposed", "line"),
    [
        (FINES, TOTAL, "£240,000 + £386,400 = £626,400"),
        (FINES, TOTAL | {"code": "t = 0\nfor x in [n1, n2]:\n    t += x\nt"}, "£240,000 + £386,400 = £626,400"),
        (FINES, TOTAL | {"sentence": "The two fines on Acme Ltd totalled £0.63m."}, "£240,000 + £386,400 = £626,400"),
        ([TURNOVER], GROWTH, "£14.2 million ÷ £11.8 million − 1 = 20.3%"),
        ([TURNOVER], GROWTH | {"code": "-100 * (n2 - n1) / n2"}, "£14.2 million ÷ £11.8 million − 1 = 20.3%"),
        (
            [TURNOVER],
            proposal("difference", "n1 - n2", "Turnover rose by £2.4 million in 2024."),
            "£14.2 million − £11.8 million = £2.4 million",
        ),
        (
            ["Acme employs 120 people.", "The depot employs 30 staff."],
            proposal("share", "n2 / n1 * 100", "The depot employs 25% of Acme's staff."),
            "30 ÷ 120 = 25%",
        ),
        (
            FINES,
            proposal("average", "(n1 + n2) / 2", "Acme Ltd was fined an average of £313,200."),
            "(£240,000 + £386,400) ÷ 2 = £313,200",
        ),
        (
            [CASH],
            proposal("difference", "n2 - n1", "Cash fell by £860,000, to £290,000 in 2024."),
            "£1,150 thousand − £290 thousand = £860,000",
        ),
        (
            [WAGES, RENT],
            proposal("total", "n1 + n3", "Wages and rent cost £4 million in 2024."),
            "(−£3,120 thousand) + (−£880 thousand) = -£4,000,000",
        ),
        (
            [CASH, LOANS],
            proposal("share", "n1 / n3 * 100", "Cash covered 10% of the loans in 2024."),
            "£290 thousand ÷ £2.9 million = 10%",
        ),
        (
            [PENALTIES],
            proposal("total", "n1 + n2", "The penalty and the settlement came to $245 million."),
            "$200 million + $45 million = $245 million",
        ),
    ],
)
def test_sound_arithmetic_is_kept_and_shown(computed, quotes, proposed, line):
    computing = computed(quotes, proposed)
    assert computing.rejected == []
    assert [(figure.text, shown(figure.calculation)) for figure in computing.figures] == [(proposed["sentence"], line)]


@pytest.mark.parametrize(
    ("quotes", "proposed", "reason"),
    [
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of £636,400."}, "the result is £626,400"),
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of $626,400."}, "the result is £626,400"),
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of £1 million."}, "the result is £626,400"),
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of over £626,400."}, "the result is £626,400"),
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of £626,400 in 2021."}, "dates:"),
        (FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of £626,400 for 9 spills."}, "numbers:"),
        (FINES, TOTAL | {"sentence": "Borex Ltd was fined a total of £626,400."}, "names:"),
        (FINES, TOTAL | {"code": "n1 + n2 + 10000"}, "does not compute the total"),
        (FINES, TOTAL | {"code": "n1 * 0 + n2 * 0 + 626400"}, "does not compute the total"),
        (FINES, TOTAL | {"code": "n1 + n2 + n2"}, "does not compute the total"),
        (FINES, TOTAL | {"code": "n2 - n1"}, "does not compute the total"),
        (FINES, TOTAL | {"code": "n1 + 386400"}, "from 2 to"),
        (FINES, TOTAL | {"code": "n1 + n2 + len(open('pyproject.toml').read())"}, "PermissionError"),
        ([*FINES, "Acme Ltd was fined €5,000."], TOTAL | {"code": "n1 + n3"}, "different units"),
        ([*FINES, "Acme Ltd is fined £50 a day."], TOTAL | {"code": "n1 + n3"}, "different units"),
        ([*FINES, "Acme's fine was £240,000."], TOTAL | {"code": "n1 + n3"}, "given twice"),
        ([*FINES, "Acme's fine was £0.39m."], TOTAL | {"code": "n2 + n3"}, "given twice"),
        ([*FINES, "Acme's fines are £626,400."], TOTAL | {"code": "n1 + n2 + n3"}, "total of the others"),
        (["Acme paid £500, of which £200 was costs."], TOTAL, "separate amounts"),
        ([*FINES, "It has 9 depots.", "It has 40 lorries."], TOTAL | {"code": "n3 + n4"}, "different things"),
        ([FINES[0], "Acme Ltd was not fined £386,400."], TOTAL, '"not" was dropped'),
        ([FINES[0], "Acme Ltd was fined about £386,400."], TOTAL, 'needs "about"'),
        ([CASH], proposal("difference", "n2 - n1", "Cash fell by £860."), "the result is £860,000"),
        ([CASH], proposal("difference", "n2 - n1", "Cash fell by $860,000."), "the result is £860,000"),
        ([CASH], proposal("difference", "n2 - n1", "Cash rose by £860,000."), "direction"),
        ([CASH], proposal("difference", "n2 - n1", "Cash fell by £860,000, to £1.15m in 2024."), "figure for 2023"),
        ([CASH, LOANS], proposal("total", "n1 + n3", "Cash and loans were £292,900."), "the result is £3,190,000"),
        ([CASH, LOANS], proposal("total", "n1 + n3 * 1000", "Cash and loans were £2.9bn."), "does not compute"),
        ([CASH, DEPOSITS], proposal("total", "n1 + n3", "Cash and deposits were £690,000."), "different units"),
        ([PENALTIES], proposal("total", "n1 + n2", "They came to $245."), "the result is $245 million"),
        ([TURNOVER], GROWTH | {"sentence": "Turnover fell by 20.3%."}, "direction"),
        ([TURNOVER], GROWTH | {"sentence": "Turnover grew to 20.3%."}, 'not "to"'),
        ([TURNOVER], proposal("growth", "(n2 / n1 - 1) * 100", "Turnover fell by 16.9%."), "came after"),
        (SPRINKLERS, LATE | {"sentence": LATE["sentence"].replace("25 days", "26 days")}, "= 25 days"),
        (SPRINKLERS, LATE | {"sentence": LATE["sentence"].replace("25 Dec", "24 Dec")}, "dates:"),
        (SPRINKLERS, LATE | {"sentence": "Fitting would end three weeks after the deadline."}, "= 25 days"),
        (SPRINKLERS, LATE | {"sentence": "Fitting would end more than four weeks late."}, "= 25 days"),
        (SPRINKLERS, LATE | {"code": "d1 + n2", "sentence": "Fitting ends on 25 December 2026."}, "25 December 2025"),
        (SPRINKLERS, LATE | {"code": "d1 + n1 - d2"}, "not a whole number of days"),
        (SPRINKLERS, LATE | {"code": "d1 + n2 + n2"}, "twice"),
        *(
            (SPRINKLERS, LATE | {"code": code}, "must be a date")
            for code in ["d1 + d2", "d1", "d1 + 112", "d1 +", "f(d1)"]
        ),
        ([MEMO, "It lasts 9,000 years."], LATE | {"code": "d1 + n3"}, "outside the calendar"),
    ],
)
def test_unsound_arithmetic_is_refused(computed, quotes, proposed, reason):
    computing = computed(quotes, proposed)
    assert computing.figures == [] and reason in " ".join(computing.rejected[0].reasons)


@pytest.mark.parametrize(
    ("quotes", "proposed", "sentence"),
    [
        (FINES, TOTAL, "Between them, the regulator and a court have cost Acme Ltd £626,400 in fines."),
        (FINES, TOTAL, "The fines on Acme Ltd came to nearly £630,000."),
        ([FINES[0], "Acme Ltd has yet to pay a second fine of £386,400."], TOTAL, "Acme Ltd's fines total £626,400."),
        ([FINES[0], "Acme Ltd barely met a second fine of £386,400."], TOTAL, "Acme Ltd's fines total £626,400."),
        ([WAGES], GROWTH | {"kind": "difference", "code": "n1 - n2"}, "Wages rose by £860,000 in 2024."),
        ([TURNOVER], GROWTH, "Turnover in 2024 was 20% higher than the year before."),
        ([TURNOVER], GROWTH, "At £14.2 million, turnover was up 20.34% on 2023."),
        (["Cash was £290,000.", "A year earlier, cash was £1,160,000."], GROWTH, "Cash fell by 75% in a year."),
        (SPRINKLERS, LATE, "Even if ordered on 4 September 2025, the sprinklers would be at least 25 days late."),
        (SPRINKLERS, LATE, "The order was not placed, so fitting would overrun the deadline by more than three weeks."),
        (SPRINKLERS, LATE | {"code": "d2 - (d1 + n2)"}, "The deadline falls 25 days before fitting could end."),
        (SPRINKLERS, LATE | {"code": "d1 + n2"}, "An order on the memo's date would be fitted by 25 December."),
    ],
)
def test_a_true_sentence_is_not_refused_for_its_wording(computed, quotes, proposed, sentence):
    computing = computed(quotes, proposed | {"sentence": sentence})
    assert (computing.rejected, [figure.text for figure in computing.figures]) == ([], [sentence])


@pytest.mark.parametrize(
    ("quote", "code", "sentence"),
    [
        ("The lease of 31 January 2024 ran for one month.", "d1 + n1", "The lease ran to 29 February 2024."),
        ("It gave 30 days' notice and left on 1 March 2023.", "d1 - n1", "It gave notice on 30 January 2023."),
        ("She joined on 1 February 2023 and left on 1 March 2023.", "d2 - d1", "She left after one month."),
        ("It opened on May 3, 2019 and closed on April 1, 2021.", "d2 - d1", "It closed after nearly two years."),
    ],
)
def test_dates_follow_the_calendar(computed, quote, code, sentence):
    assert [figure.text for figure in computed([quote], proposal("dates", code, sentence)).figures] == [sentence]


def test_a_sources_date_is_shown_as_such_and_checked_again(computed):
    [figure] = computed(SPRINKLERS, LATE).figures
    working = (
        "4 September 2025 (the source's date) + sixteen weeks = 25 December 2025; "
        "25 December 2025 − 30 November 2025 = 25 days"
    )
    assert shown(figure.calculation) == working and working in computed.judged[0]["quotes"]

    def faults(date="2025-09-04", **changes):
        quotes = {"900000": [Cited(MEMO, document=memo(MEMO, date))], "900001": [Cited(SPRINKLERS[1])]}
        return " ".join(calculation_faults(figure.text, figure.calculation.model_copy(update=changes), quotes))

    assert faults() == ""
    assert "with that value" in faults("2025-08-04") and "with that value" in faults("")
    assert "gives 25, not" in faults(result="52")


def test_a_cell_is_checked_again_with_its_scale_or_as_release_1_took_it(computed):
    def faults(text, calculation):
        cited = Cited(CASH, document=ACCOUNTS, start=ACCOUNTS.text.index(CASH))
        return " ".join(calculation_faults(text, calculation, {"900000": [cited]}))

    [figure] = computed([CASH], GROWTH | {"sentence": "Cash fell by 74.8%."}).figures
    text, calculation = figure.text, figure.calculation
    assert "n1 = £290 thousand" in computed.asked[0]["quotes"] and faults(text, calculation) == ""
    assert [(one.spelling, one.value) for one in calculation.operands] == [("290", "290000"), ("1,150", "1150000")]
    for operand in calculation.operands:
        operand.value = operand.value.removesuffix("000")
    assert "with that value" in faults(text, calculation)
    for operand in calculation.operands:
        operand.read_as = ""
    assert faults(text, calculation) == ""


def test_a_repair_is_told_the_result(computed):
    computing = computed(FINES, TOTAL | {"sentence": "Acme Ltd was fined a total of £636,400."}, TOTAL)
    assert [figure.text for figure in computing.figures] == [TOTAL["sentence"]]
    assert "[n2 = £386,400]" in computed.asked[0]["quotes"] and "is £626,400" in computed.asked[1]["refused"]


def test_a_job_gets_one_repair_and_one_ruling_for_all(computed):
    broken, mean = TOTAL | {"code": "n1 +"}, proposal("average", "(n1 + n2) / 2", "The fines averaged £313,200.")
    computing = computed(FINES, [broken, TOTAL, broken], [mean, broken], TOTAL)
    assert [figure.text for figure in computing.figures] == [TOTAL["sentence"], mean["sentence"]]
    assert (len(computing.rejected), len(computed.asked), len(computed.judged)) == (3, 2, 1)


def test_the_judge_can_refuse(computed):
    assert computed(FINES, TOTAL, supported=lambda _: False).figures == []


@pytest.mark.parametrize(
    ("quotes", "options"),
    [
        (FINES[:1], {}),
        ([FINES[0], "It owes more than £5,000."], {}),
        (FINES, {"via": "Jo Lin"}),
    ],
)
def test_no_model_is_asked_without_cause(computed, quotes, options):
    assert computed(quotes, TOTAL, **options).figures == computed.asked == []


ALIKE = ["Acme Ltd was fined £240,000 in 2023.", "In 2024 Acme Ltd was fined £386,400."]
IN_TOTAL = "How much was Acme fined in total?"


@pytest.mark.parametrize(
    ("question", "quotes", "text"),
    [
        (IN_TOTAL, ALIKE, "The sum of £240,000 (2023) and £386,400 (2024) is £626,400."),
        (
            "Finances?",
            ["Turnover rose to £14.2 million (2023: £11.8 million)."],
            "The change from £11.8 million (2023) to £14.2 million is a rise of 20.3% in “Turnover”.",
        ),
        (
            "Finances?",
            ["Sales were €8m in 2024, compared with €10m in 2023."],
            "The change from €10m (2023) to €8m (2024) is a fall of 20% in “Sales”.",
        ),
        (
            "How fast did it grow?",
            ["Acme had 120 staff in 2022.", "Acme had 150 staff in 2024."],
            "The change from 120 (2022) to 150 (2024) is a rise of 25% in “staff”.",
        ),
        (
            "Did it grow?",
            ["Turnover rose to £14.2 million from £11.6 million, as the second line opened."],
            "The change from £11.6 million to £14.2 million is a rise of 22.4% in “Turnover”.",
        ),
        ("What proportion failed?", ["Inspectors failed 12 of the 48 loads."], "As a share of 48, 12 is 25%."),
    ],
)
def test_the_obvious_needs_no_model(computed, question, quotes, text):
    assert [figure.text for figure in computed(quotes, question=question).figures] == [text]


@pytest.mark.parametrize(
    ("question", "quotes"),
    [
        ("Was Acme fined?", ALIKE),
        ("How much was Acme fined in total in 2024?", ALIKE),
        (IN_TOTAL, [ALIKE[0], "Acme Ltd was fined £250,000 in 2023."]),
        (IN_TOTAL, [ALIKE[0], "Borex Ltd was fined £250,000 in 2024."]),
        (IN_TOTAL, [*ALIKE, "Acme Ltd was fined €9,000 in 2022."]),
        (IN_TOTAL, [*ALIKE, "Acme Ltd was fined more than £9,000 in 2022."]),
        (IN_TOTAL, [ALIKE[0], "Acme Ltd was allegedly fined £9,000 in 2022."]),
        ("What is its total debt?", ["Its debt was £5m in 2023.", "Its debt was £7m in 2024."]),
        ("Growth?", ["Sales were £9m in 2024 and profit was £2m in 2023."]),
        ("Growth?", ["Sales rose 20% to £12m in 2024 from £10m in 2023."]),
        ("Growth?", ["Sales rose by £2m in 2024 and £1m in 2023."]),
        ("Growth?", ["Sales are forecast to be £12m in 2027, up from £10m in 2026."]),
        ("What proportion?", ["Page 3 of 7"]),
        ("What proportion?", ["She is one of four directors."]),
        ("What proportion?", ["It reached 3 of the 8 million residents."]),
        ("Growth?", ["Prices range from £5 to £9."]),
        ("Growth?", ["Acme had 120 staff in 2022.", "Borex had 150 staff in 2024."]),
        ("Growth?", ["The margin was 12% in 2024, up from 10% in 2023."]),
    ],
)
def test_in_doubt_nothing_is_computed(computed, question, quotes):
    assert computed(quotes, question=question).figures == []


@pytest.fixture
def verified(computed, tmp_path):
    """The calculation's problems, once it has been put into a stored job and changed."""

    def run(change):
        (figure,) = computed(FINES, TOTAL).figures
        folder = JobFolder(shutil.copytree(FIXTURES / "format-1", tmp_path / "job"))
        report, findings = folder.report(), [point.findings[0] for point in figure.points]
        cited = {"finding_ids": [finding.id for finding in findings], "independent_sources": 2}
        statement = Statement(id="sum", section="findings", question_id=None, **cited, **figure.model_dump())
        change(statement)
        report.findings += findings
        report.statements.append(statement)
        folder.report_file.write_text(report.model_dump_json(), encoding="utf-8")
        result = verify(folder)
        assert result.calculations == 1
        return " ".join(problem for problem in result.problems if problem.startswith("Statement sum"))

    return run


def test_a_right_total_runs_again_in_verify(verified):
    assert verified(lambda statement: None) == ""


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda s: setattr(s, "text", s.text.replace("626", "926")), "the result is £626,400"),
        (lambda s: setattr(s, "text", s.text + " It owes £7m."), '"£7m" is not in the quotes'),
        (lambda s: setattr(s, "verbatim", True), "differs from it"),
        (lambda s: s.finding_ids.pop(), "not in a quote that it cites"),
        (lambda s: setattr(s.calculation, "result", "926400"), "gives 626400"),
        (lambda s: setattr(s.calculation, "kind", "growth"), "does not compute the growth"),
        (lambda s: setattr(s.calculation, "kind", "magic"), "cannot check"),
        (lambda s: setattr(s.calculation, "code", "n1 + n2 + 300000"), "does not compute the total"),
        (lambda s: setattr(s.calculation, "code", "open('pyproject.toml').read()"), "PermissionError"),
        (lambda s: setattr(s.calculation.operands[0], "value", "540000"), "with that value"),
        (lambda s: s.calculation.operands.append(s.calculation.operands[0]), "with that value"),
        (lambda s: s.calculation.operands.clear(), "NameError"),
    ],
)
def test_tampering_fails_verify(verified, change, problem):
    assert problem in verified(change)
