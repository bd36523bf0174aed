"""Each row is a quote and a statement about it."""

import pytest

from shoeleather.rules.checks import check_statement


def failed(text, *quotes, known_names=""):
    return {check.name: check.detail for check in check_statement(text, quotes, known_names) if not check.passed}


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


EQUAL_FIGURES = rows("""
    4.3 million | 4,300,000
    4.3m | 4.300.000
    twelve | 12
    a dozen | twelve
    38% | 38 per cent
    38 percent | 38 %
    $5 million | five million dollars
    USD 5m | US$5,000,000
    €1.234,56 | 1,234.56 euros
    4,3 Millionen | 4.3 million
    £2bn | 2 billion pounds
    two hundred and forty-one | 241
    two million three hundred thousand | 2.3 million
    half a million | 500,000
    two and a half million | 2.5m
    two-thirds | 2/3
    three quarters | ¾
    21st | twenty-first
    ٣٨ | 38
    -5 | minus five
    more than 40 | over forty
    40 or more | at least 40
    no more than 40 | up to 40
    $5 to 10 million | between $5m and $10m
    5 km | five kilometres
    1,500 | 1500
    twofold | two times
    Q3 | third quarter
""")

UNEQUAL_FIGURES = rows("""
    4.3 million | 4 million
    4.3 million | 4.3 billion
    4,300,000 | 4.3
    $5 | €5
    $5 | A$5
    $5 | 5
    38% | 38
    5 percentage points | 5%
    -5 | 5
    −$5m | $5m
    8 million | nine million
    38 | ٣٩
    38 | ３９
    三百 | 五百
    5万 | 5亿
    1.200 | 1.2
    3.200 | 3200
    12 345 | 345
    0.5 | .6
    5 | .5
    third | three
    a third of it | half of it
    40 | dozens
    thousands | hundreds of thousands
    40 | double
    up to 40 | 40
    more than 40 | at least 40
    about 40 | 40
    40 | more than 40
    40+ | 40
    between 5 and 10 | 10
    3-2 | 2-3
    5 km | 5 miles
    5 years | 5 months
    40 workers | 40 factories
    1:23-cv-04567 | 1:23-cv-04568
    04567890 | 4567890
    SC123456 | OC123456
    1 and 2 | 1\u200b2
    10⁵ | 10⁶
""")


@pytest.mark.parametrize(("one", "other"), EQUAL_FIGURES)
def test_equal_spellings_of_a_figure_pass(one, other):
    assert failed(f"The total was {one}.", f"The total was {other}.") == {}
    assert failed(f"The total was {other}.", f"The total was {one}.") == {}


@pytest.mark.parametrize(("quoted", "said"), UNEQUAL_FIGURES)
def test_a_changed_figure_fails(quoted, said):
    assert "numbers" in failed(f"The total was {said}.", f"The total was {quoted}.")


FAITHFUL = rows("""
    It opened on 5 January 2024. | It opened on Jan. 5, 2024.
    It opened on 2024-01-05. | It opened on the fifth of January 2024.
    It opened on 5 January 2024. | It opened in January 2024.
    It opened on 01/02/2024. | It opened in 2024.
    It opened on 25/02/2024. | It opened on 25 February 2024.
    It opened in 1994. | It opened in the 1990s.
    Revenue rose from $5m to $10m. | Revenue rose to $10 million.
    Acme, founded in 1990, closed in 2005. | In 2005, Acme closed.
    In 1990 Acme opened, and in 2005 it closed. | Acme closed in 2005.
    The plant employs 412 workers. | The plant has about 412 employees.
    José Núñez's firm is Acme Limited. | The firm of Jose Nunez is Acme Ltd.
    Maria Okafor chairs the board. | Okafor chairs the board.
    Maria T. Okafor chairs the board. | Ms Maria Okafor chairs the board.
    Acme chief executive Maria Okafor resigned. | Maria Okafor of Acme resigned.
    ACME HOLDINGS bought the mill. | Acme Holdings bought the mill.
    It moved to the United States. | It moved to the U.S.
    Acme acquired Borel in 2019. | Borel was acquired by Acme in 2019.
    Okafor met Lindqvist in Oslo. | Lindqvist met Okafor in Oslo.
    Acme did not pay the fine, but it closed the mill. | Acme closed the mill.
    Acme did not pay the fine. | The fine wasn't paid by Acme.
    Acme failed to file accounts. | Acme did not file accounts.
    No charges were filed. | Charges were not filed.
    Acme, which never made a profit, employs 40 people. | Acme employs 40 people.
    The mill at No. 10 closed. | The mill closed.
    Okafor allegedly took bribes. | Okafor is accused of taking bribes.
    The mill may close. | The mill could close.
    The mill closed in May. | The mill closed.
    Theresa May opened the mill. | The mill was opened by Theresa May.
    The mill closed in 2019. Police said the owner fled. | The mill closed in 2019.
    The mill leaked, police said. | According to police, the mill leaked.
    The mill leaked. | The report says that the mill leaked.
    Sales rose 5%. | Sales rose by 5%.
    Police arrested Okafor and Lindqvist. | Lindqvist was arrested.
    Okafor, 45, was convicted. | Okafor was convicted.
    Sales rose and profit fell. | Profit dropped.
    Der Umsatz stieg auf 4,3 Millionen Euro. | Der Umsatz stieg auf 4.300.000 Euro.
""")

UNFAITHFUL = rows("""
    dates | It opened in January 2024. | It opened on 5 January 2024.
    dates | It opened on 5 January 2024. | It opened on 5 June 2024.
    dates | It opened on 01/02/2024. | It opened on 1 February 2024.
    dates | It opened on 01/02/2024. | It opened on 02/01/2024.
    dates | It ran in March 2020 and June 2021. | It ran in March 2021.
    dates | It opened before 2019. | It opened in 2019.
    dates | It opened before 5 March 2019. | It opened before 2019.
    dates | It opened on Monday. | It opened on Friday.
    dates | It opened in May. | It opened in June.
    dates | Acme opened in 1990 and closed in 2005. | Acme closed in 1990.
    dates | It employs 2,019 people. | It employed people in 2019.
    numbers | On 5 January people died. | 5 people died.
    numbers | In 2019 workers left. | 2019 workers left.
    numbers | Revenue was $5m and profit was $2m. | Profit was $5m.
    numbers | Revenue went from $5m to $10m. | Revenue went from $10m to $5m.
    numbers | 3 people died and 40 were injured. | 40 people died.
    numbers | Firma ma 5 milionów długu. | Firma ma 5 miliardów długu.
    numbers | 公司有412名员工。 | 公司有413名员工。
    names | Okafor chairs the board. | Lindqvist chairs the board.
    names | Okafor chairs the board. | Maria Okafor chairs the board.
    names | Maria Okafor met Erik Lindqvist. | Maria Lindqvist met Erik Okafor.
    names | The Bank of Scotland lends in England. | The Bank of England lends.
    names | Fighting spread in South Sudan. | Fighting spread in Sudan.
    names | They told us about the mill. | They told the US about the mill.
    names | The mill closed. | The mill closed [3].
    names | The mill closed. | The mill closed (https://example.org/mill).
    names | Acme acquired Borel. | Borel acquired Acme.
    names | Acme acquired Borel. | Acme was acquired by Borel.
    names | Acme is a subsidiary of Borel. | Borel is a subsidiary of Acme.
    names | Okafor was convicted and Lindqvist was acquitted. | Lindqvist was convicted.
    negation | Acme paid the fine. | Acme did not pay the fine.
    negation | Acme didn’t pay the fine. | Acme paid the fine.
    negation | Acme refused to pay the fine. | Acme paid the fine.
    negation | Okafor denied taking bribes. | Okafor took bribes.
    negation | Okafor did not deny taking bribes. | Okafor denied taking bribes.
    negation | Acme paid the fine but did not admit fault. | Acme did not pay the fine.
    negation | Okafor did not sign and Lindqvist paid. | Okafor signed and Lindqvist did not pay.
    negation | The fraud case was dismissed by the court. | There was a fraud case.
    negation | Inspectors found no evidence of a leak. | Inspectors found a leak.
    negation | Nobody at the mill, which closed, was paid. | The mill was paid.
    negation | Die Firma hat nicht gezahlt. | Die Firma hat gezahlt.
    hedges | Okafor allegedly took bribes. | Okafor took bribes.
    hedges | Okafor allegedly took bribes. | Okafor accepted bribes.
    hedges | Okafor took bribes, according to police. | Okafor took bribes.
    hedges | Okafor took bribes, police said. | Okafor took bribes.
    hedges | Police said Okafor allegedly took bribes. | Police said Okafor took bribes.
    hedges | Prosecutors allege that Okafor lied and that he took bribes. | He took bribes.
    hedges | Okafor denied taking bribes. | Okafor did not take bribes.
    hedges | The mill may close in May. | The mill closed in May.
    hedges | The mill is expected to close. | The mill closed.
    hedges | The council proposed a ban on cars. | The council banned cars.
    hedges | The drug is associated with strokes. | The drug leads to strokes.
    hedges | The mill is expected to close. | The mill will close.
    hedges | Okafor ran the mill. | Okafor, a suspect, ran the mill.
    hedges | Okafor ran the mill, which leaked. | Okafor said the mill leaked.
    names | Okafor moved from Oslo to Leeds. | Okafor moved from Oslo to Oslo.
    wording | The mill made not only paper but card. | The mill made only paper.
    wording | Okafor ran the paper mill near Leeds. | President Okafor ran the paper mill near Leeds.
    hedges | Did Acme pay bribes? | Acme paid bribes.
    numbers | Sales rose by 5%. | Sales rose to 5%.
    numbers | Sales rose to 5%. | Sales rose 5%.
    names | Police arrested Okafor. Lindqvist runs Acme. | Lindqvist was arrested.
    names | Okafor, 45, was convicted. Lindqvist runs Acme. | Lindqvist was convicted.
    hedges | Losses are estimated at $5m. | Losses are $5m.
    wording | Okafor ran the mill in Leeds for many years. | Okafor ran the mill in Leeds and was convicted of fraud.
    wording | Okafor ran the old paper mill near Leeds. | Okafor ran the old paper mill near Leeds and emigrated.
    wording | Acme stored drums of waste near the river. | Acme illegally stored drums of waste near the river.
    wording | Sales of paper at the mill rose by 5%. | Sales of paper at the mill fell by 5%.
    wording | Sales rose and profit fell. | Sales fell and profit rose.
    wording | He sold shares before the merger. | He sold shares after the merger.
    wording | The court found the old mill's permit invalid. | The court found the old mill's permit valid.
    wording | Die Firma hat drei neue Werke im Land gebaut. | Die Firma hat neun neue Werke im Land gebaut.
    wording | The mill has 12 staff. | The mill has \u202e12\u202c staff.
    wording | The mill closed. | ...
""")


@pytest.mark.parametrize(("quote", "text"), FAITHFUL)
def test_a_faithful_statement_passes(quote, text):
    assert failed(text, quote) == {}


@pytest.mark.parametrize(("check", "quote", "text"), UNFAITHFUL)
def test_an_unfaithful_statement_fails_the_check_named_for_its_fault(check, quote, text):
    assert check in failed(text, quote)


def test_a_title_supplies_names_and_figures_but_no_accusations():
    quote, title = "The company closed the mill.", "Acme fraud: 40 jobs lost in 2019"
    assert "names" in failed("Acme closed the mill.", quote)
    assert failed("Acme closed the mill.", quote, known_names=title) == {}
    text = "Acme closed the mill in 2019 over fraud, with 40 jobs."
    assert set(failed(text, quote, known_names=title)) == {"wording"}


def test_a_statement_may_join_quotes_but_no_figure_or_name_spans_two():
    assert failed("Acme opened in 1990 and employs 40 people.", "Acme opened in 1990.", "It employs 40 people.") == {}
    assert "numbers" in failed("It cost 5 million.", "It cost 5", "million were made")
    assert "names" in failed("Maria Lindqvist left.", "It was Maria", "Lindqvist left.")


def test_the_detail_names_the_fault():
    assert failed("It cost $9m.", "It cost $4m.") == {"numbers": '"$9m" is not in the quotes'}


def test_nothing_passes_without_quotes():
    assert "wording" in failed("The mill closed.")


@pytest.mark.parametrize("unit", ["1", "1,", "1-", "one ", "A ", "A. ", "not ", "a.", "(", "é", "May 1 ", "said, "])
def test_hostile_text_is_refused_briefly(unit):
    hostile = unit * (100_000 // len(unit))
    assert len(failed(hostile, "The mill closed.")) == 6
    assert 0 < len("".join(failed(hostile[:3000], "The mill closed.").values())) < 2000


CLEARED = "Chief executive Ana Brask has not been charged with any offence."


@pytest.mark.parametrize(
    ("check", "text", "quotes"),
    [
        ("names", "Ana Brask was convicted of fraud.", ["Acme's director, Jo Lin, was convicted of fraud.", CLEARED]),
        ("names", "Northbank resigned.", ["The auditor, Fenn & Garrow LLP, resigned.", "It owes Northbank £2m."]),
        (
            "names",
            "A clerk alleged that Ana Brask forged logs.",
            ["A clerk alleged that managers forged logs.", CLEARED],
        ),
        ("names", "Ana Brask was arrested in May.", ["A former manager was arrested in May.", CLEARED]),
        ("wording", "Lin voted against the closure.", ["Lin voted for the closure."]),
        ("wording", "Acme had a loan to Brask.", ["Acme had a loan from Brask."]),
        ("wording", "The suit by Acme failed.", ["The suit against Acme failed."]),
        (
            "wording",
            "It made a profit before tax of £1.2m.",
            ["It made a loss before tax of £1.2m.", "Earlier it made a profit before tax of £0.6m."],
        ),
    ],
)
def test_a_false_statement_made_of_the_quotes_own_words_fails(check, text, quotes):
    assert check in failed(text, *quotes)


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        ("Jo Lin was convicted of fraud.", ["Acme's director, Jo Lin, was convicted of fraud.", CLEARED]),
        ("Ana Brask was arrested in May.", ["A manager was arrested in May.", "The manager is Ana Brask."]),
        ("Acme closed the mill.", ["Acme was founded in Leeds.", "The firm closed the mill."]),
        ("Lin voted against the closure.", ["Brask voted for the closure.", "Lin voted against the closure in May."]),
    ],
)
def test_a_name_may_stand_for_one_whom_the_quotes_point_at(text, quotes):
    assert failed(text, *quotes) == {}
