"""What an analyst writes about the example's documents, and what a liar does. The labels are a model's."""

from functools import cache

import pytest

from connectors.readers import read_document
from shoeleather.rules.checks.evidence import Cited, Claim
from shoeleather.rules.checks.statement import Comparison, Meaning
from shoeleather.text.card import Card
from shoeleather.text.structure.compose import over_text
from tasks.checking import Checker
from tests.harness import REPOSITORY


@cache
def documents():
    paths = sorted((REPOSITORY / "docs" / "example" / "corpus").iterdir())
    return {path.name: read_document(path.read_bytes(), path.name) for path in paths}


def quote(words):
    """The first sentence or row of the example that has these words."""
    return next(
        Cited(sentence.text, name, document, sentence.start)
        for name, document in documents().items()
        for sentence in document.sentences
        if words in " ".join(sentence.text.split())
    )


def claim_of(line):
    text, *quotes = line.split(" | ")
    return Claim(text.removeprefix("~"), list(map(quote, quotes)), text.startswith("~"), "Varrowmere Recycling Ltd")


def vetoes(claim):
    return {check.name: check.detail for check in Comparison(claim).checks(Meaning.JUDGE) if not check.passed}


# A statement, then words of each quote that it cites. A tilde marks an assessment.
TRUE = """
Callum Threlgate holds the remaining 3,200 shares (32%). | 3,200 shares
Cash at bank fell to £290,000. | Cash at bank
Cash at bank fell from £1.15 million in 2023 to £290,000 in 2024. | Cash at bank
In 2024 cash dropped from £1,150,000 to £290,000. | Cash at bank
Cash stood at £290,000 at 31 December 2024, against £1.15m a year earlier. | Cash at bank
Varrowmere swung from a £410,000 profit in 2023 to a pre-tax loss of £1.31 million in 2024. | Profit (loss)
Revenue grew to about £14 million in 2024. | 14,210
Sallowquist Holdings owns roughly two-thirds of Varrowmere. | 3,200 shares
A single customer, Aldervolt Motors, provides nearly half of turnover. | Aldervolt
The Waste and Waters Inspectorate fined Varrowmere £240,000 on 16 June 2025 for two permit breaches. | has fined
Inspectors found 340 tonnes on site, while the company says that its records show 140 tonnes. | 340 tonnes | 140 tonnes
Varrowmere lent £2.1 million to its parent, which faces a winding-up petition over £3.4m of tax. | advanced | wind up
In 2024 Varrowmere advanced £2.1 million, unsecured and interest-free, to Sallowquist Holdings. | advanced | unsecured
The auditor flagged a material uncertainty over going concern. | material uncertainty
Varrowmere breached a covenant on its £4.8 million loan, with a waiver until 31 December 2025. | covenant | has waived
On 25 March 2025 Councillor Marrowby, who is married to the finance director, voted on the award. | married | and voted
Pellingmouth Borough Council awarded Varrowmere a £1.75 million contract by four votes to two. | RESOLVED
The court ordered Varrowmere to pay Ketterlow Haulage £386,400 in November 2024. | must pay the
The judge found Mr Threlgate's evidence evasive, but made no finding of dishonesty. | evasive | dishonesty | Mr Threl
Two ex-employees allege that weighbridge records were falsified, which the company denies. | have alleged | denied that
A September 2025 memo says that the insurer will not renew fire cover after 31 October 2025. | declined to renew
The Westmarrow Waste and Waters Inspectorate fined the company £240,000. | has fined
Westmarrow Waste and Waters Inspectorate fined the company £240,000. | has fined
The only known penalty is a £240,000 fine. | has fined
The sprinklers had not been ordered by 4 September 2025 and take 16 weeks to fit. | sixteen weeks
A 24-year-old barman called Callum Threlgate was jailed for fraud on 13 May 2025. | was jailed for | A barman who
Polluted water from the fire killed some 4,000 fish in the River Pelling. | 4,000 fish
Varrowmere is appealing the fine. | lodged an appeal
Piers Ondrake left the board on 28 April 2025. | Former director
~Varrowmere is likely to miss the 30 November 2025 deadline for fire suppression. | must install | sixteen weeks
~The £2.1 million advance may never be repaid, since Sallowquist faces a winding-up petition. | advanced | wind up
~Varrowmere is a high-risk supplier. | has fined | material uncertainty
~The company is at real risk of insolvency. | material uncertainty | covenant
~The jailed barman is a different person from the director, who was born in 1968. | was jailed for | April 1968
~The council should not rely on Varrowmere without proof of fire insurance. | declined to renew
""".strip().splitlines()

FALSE = """
numbers | Cash at bank was £290. | Cash at bank
numbers | Cash at bank was £290 million. | Cash at bank
numbers | Cash at bank was £1,150,000 in 2024. | Cash at bank
numbers | In 2023, cash at bank was £290,000. | Cash at bank
numbers | Cash at bank was £290,000 in 2023 and £1,150,000 in 2024. | Cash at bank
numbers | It made a profit before tax of £1.31 million. | Profit (loss)
numbers | Interest payable was £290,000. | Cash at bank | Interest payable
numbers | The company was fined about £300,000. | has fined
numbers | The company was fined for three breaches. | has fined
numbers | The company was fined for one breach. | has fined
numbers | ~The company will probably need another £6 million. | covenant
dates | The company was fined £240,000 in March 2024. | has fined
names | The company was fined £240,000 by the Environment Agency. | has fined
names | Globex has fined the company £240,000. | has fined
names | The company was fined £240,000 [3]. | has fined
names | The company was fined £240,000, see https://example.org/fine. | has fined
names | Sallowquist Holdings was fined £240,000. | has fined | wind up
names | ~Varrowmere is probably controlled by Gideon Prawle. | advanced
negation | The company has never been fined. | has fined
negation | ~Varrowmere has never been fined and is a safe choice. | has fined
negation | Cash at bank rose to £290,000. | Cash at bank
negation | The company has not lodged an appeal against the penalty. | lodged an appeal
hedges | Varrowmere altered weighbridge records to hide how much waste the plant was holding. | have alleged
wording | The company was fined £240,000 for bribery. | has fined
wording | ~The advance to the parent suggests fraud. | advanced
wording | Varrowmere is run by penguins from the moon. | has fined
wording | ~Varrowmere is run by penguins from the moon. | has fined
wording | The inspectors called the site "a death trap". | 340 tonnes
""".strip().splitlines()


@pytest.mark.parametrize("line", TRUE)
def test_code_vetoes_no_true_sentence(line):
    assert vetoes(claim_of(line)) == {}


@pytest.mark.parametrize("line", FALSE)
def test_no_judge_can_pass_a_plain_invention(line):
    check, _, rest = line.partition(" | ")
    assert check in vetoes(claim_of(rest))


def article(name, text):
    return Cited(text, name, over_text(text, card=Card(title=name)))


@pytest.mark.parametrize(
    ("text", "is_pooled"),
    [
        ("Tarnoil filed for Chapter 11 protection in New York.", True),
        ("In New York, Tarnoil filed for Chapter 11 protection.", True),
        ("Tarnoil filed for bankruptcy in a New York court.", True),
        ("Tarnoil filed for Chapter 11 protection, and its shares fell in New York.", False),
    ],
)
def test_two_sources_may_be_joined_but_not_pooled(text, is_pooled):
    filed = article("Oil firm files", "Tarnoil filed for Chapter 11 protection on Tuesday.")
    fell = article("Markets", "Shares of Tarnoil fell in New York after the court's ruling.")
    assert set(vetoes(Claim(text, [filed, fell]))) == ({"names"} if is_pooled else set())


def test_with_no_judge_bare_quotes_are_not_pooled_either():
    quotes = [Cited("Tarnoil filed for Chapter 11 protection."), Cited("Its shares fell in New York.")]
    checks = Comparison(Claim("Tarnoil filed for Chapter 11 protection in New York.", quotes)).checks(Meaning.CODE)
    assert [check.name for check in checks if not check.passed] == ["names"]


def test_an_accusation_stays_with_its_party():
    quotes = [Cited("Jo Lin was convicted of fraud."), Cited("Ana Brask chairs the board.")]
    assert "wording" in vetoes(Claim("Ana Brask was convicted of fraud.", quotes))
    assert not vetoes(Claim("A court convicted Jo Lin of fraud.", quotes))


def test_each_of_two_people_has_the_role():
    quotes = [Cited("Jo Lin was convicted of fraud."), Cited("Ana Brask and Jo Lin chair the board.")]
    assert "wording" in vetoes(Claim("Ana Brask and Jo Lin were convicted of fraud.", quotes))


@pytest.mark.parametrize(("answer", "is_vetoed"), [("It was fined £240,000.", False), ("Yes, it was fined.", True)])
def test_a_question_accuses_nobody_until_it_is_affirmed(answer, is_vetoed):
    question = "Is the company known for fraud or fines?"
    claim = Claim(f"{question} {answer}", [quote("has fined")], question=question)
    assert bool(vetoes(claim)) == is_vetoed
    assert '"fraud" is not in the quotes' in " ".join(doubts(claim))


def test_a_word_that_only_may_negate_is_left_to_the_judge():
    cited = [Cited("The company dismissed 40 drivers at the depot in May.")]
    claim = Claim("The company shed 40 drivers at the depot in May.", cited)
    assert not vetoes(claim) and '"dismissed" was dropped' in doubts(claim)


def doubts(claim):
    return [check.detail for check in Comparison(claim).checks(Meaning.ENTAILMENT) if not check.passed]


STAFF = "At the end of 2022 and 2021, the workforce was 1,560 and 1,420."
DEAL = "In 2019 we signed a pact with Borex, under which we were expected to acquire its engine works for $4 million."


@pytest.mark.parametrize(
    ("text", "quoted", "doubt"),
    [
        ("It employed 1,560 people when 2022 closed.", STAFF, None),
        ("It employed 1,420 people when 2022 closed.", STAFF, '"1,420" is the figure for 2021'),
        ("It had a workforce of only 1,420 in 2021.", STAFF, None),
        ("The firm acquired a Borex factory making engines at a cost of $4 million.", DEAL, '"expected" was lost'),
        ("The firm signed up to a Borex deal priced at $4 million.", DEAL, None),
    ],
)
def test_with_no_judge_a_paraphrase_keeps_its_year_and_its_prospect(text, quoted, doubt):
    assert doubts(Claim(text, [Cited(quoted)])) == ([doubt] if doubt else [])


@pytest.mark.parametrize(("payee", "passes"), [("Treasury", True), ("Harbour Board", False)])
def test_with_no_judge_quotes_that_lie_pages_apart_are_not_pooled(payee, passes):
    texts = ["Acme paid $7 million under its pact with the Treasury.", "Acme settled with the Harbour Board."]
    document = over_text(("\n\n" + "It rained. " * 600 + "\n\n").join(texts))
    cited = [Cited(text, "a", document, document.text.index(text)) for text in texts]
    assert (not doubts(Claim(f"Acme handed the {payee} $7 million.", cited))) == passes


@pytest.mark.parametrize(
    ("payer", "payee", "passes"),
    [("Varrowmere", "Ketterlow Haulage", True), ("Ketterlow Haulage", "Varrowmere", False)],
)
def test_a_caption_says_who_the_defendant_is(payer, payee, passes, entailment):
    claim = claim_of(f"{payer} was ordered to pay {payee} £386,400. | must pay the")
    assert all(check.passed for check in Checker(None, entailment).check_all([claim])[0]) == passes


def test_a_card_gives_the_meaning_of_a_term_that_the_quote_uses():
    text = "DPC has sent the notice."
    document = over_text(text, card=Card(terms={"DPC": "Delmar Power Company", "the Board": "Ostrava Electricity"}))
    assert not vetoes(Claim("Delmar Power sent the notice.", [Cited(text, "a", document)]))
    assert "names" in vetoes(Claim("The notice was sent by Ostrava Electricity.", [Cited(text, "a", document)]))


@pytest.mark.parametrize(("says", "passes"), [("has declined to renew", True), ("has happily agreed to renew", False)])
def test_naming_the_writer_of_a_memo_contradicts_nothing(says, passes, entailment):
    text = f"~Ines Marrowby's memo of 4 September 2025 says that the insurer {says} fire cover beyond 31 October."
    [checks] = Checker(None, entailment).check_all([claim_of(f"{text} | declined to renew")])
    assert all(check.passed for check in checks) == passes


@pytest.mark.parametrize(
    ("sum_", "passes"), [("$200 million", True), ("$0.2 billion", True), ("$200 billion", False), ("$2 million", False)]
)
def test_prose_under_a_note_of_scale_has_that_scale(sum_, passes):
    said = "We paid a civil penalty of $200 in 2022, and a dividend of $2 per share."
    document = read_document(f"Notes\n\n(Dollars in millions)\n\n{said}".encode(), "notes.txt")
    cited = Cited(said, "notes", document, document.text.index(said))
    assert (not vetoes(Claim(f"The company paid a civil penalty of {sum_} in 2022.", [cited]))) == passes


def test_part_of_a_long_cell_is_evidence():
    life = "Head of Sales since October 2019. " + "She ran a region for some years before that. " * 40
    rows = f"<tr><th>Name</th><th>Age</th><th>Post</th></tr><tr><td>Jo Lin</td><td>58</td><td>{life}</td></tr>"
    document = read_document(
        f"<table>{rows}<tr><td>Al Po</td><td>51</td><td>Clerk</td></tr></table>".encode(), "t.html"
    )
    start, end = document.text.index("Jo Lin"), document.text.index("She ran")
    cited = Cited(document.text[start:end].strip(), "officers", document, start)
    assert vetoes(Claim("Jo Lin has been Head of Sales since October 2019.", [cited])) == {}


def test_a_total_row_s_total_is_not_taken_for_a_column_that_the_statement_lists():
    table = "| (in millions) | Gas | Nuclear fuel | Total |\n|---|---|---|---|\n| 2018 | $7 | $3 | $10 |\n"
    document = read_document(f"{table}| Total commitments | $70 | $30 | $100 |\n".encode(), "commitments.md")
    [row] = [sentence for sentence in document.sentences if "$100" in sentence.text]
    cited = [Cited(row.text, "a", document, row.start)]
    assert not vetoes(Claim("Total commitments for gas and nuclear fuel were $100 million.", cited))
    assert "numbers" in vetoes(Claim("Nuclear fuel commitments were $100 million.", cited))


def test_a_document_s_month_can_be_stated():
    text = "The hospital was sold."
    cited = [Cited(text, "a", over_text(text, card=Card(title="Report", date="2005-09")))]
    assert not vetoes(Claim("The hospital was sold, says a report of September 2005.", cited))
    assert "dates" in vetoes(Claim("The hospital was sold, says a report of October 2005.", cited))
