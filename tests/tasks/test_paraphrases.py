"""What code still insists on when an entailment model is there to judge the wording, and what it calls contradicted."""

import pytest

from shoeleather.rules.checks.evidence import Cited, Claim, closest_sentences
from shoeleather.rules.checks.statement import Comparison, Meaning
from shoeleather.rules.relating import Relation
from tasks.checking import relation_to

FINED = "The regulator fined Tarnwick Ltd £240,000 on 5 May 2024 after a fire at its depot."
SPOKE = '"It was not our fault, and we will rebuild the depot," said Jo Lin, the manager.'


def failed(text, quote, paraphrase=True):
    checks = Comparison(Claim(text, [Cited(quote)])).checks(Meaning.ENTAILMENT if paraphrase else Meaning.CODE)
    return {check.name for check in checks if not check.passed}


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("A depot blaze earned Tarnwick a hefty penalty of £240,000.", FINED),
        ("Nobody got injured during the depot blaze.", "Nobody was hurt in the fire at the depot."),
    ],
)
def test_new_words_are_left_to_the_model(text, quote):
    assert failed(text, quote, paraphrase=False)
    assert not failed(text, quote)


@pytest.mark.parametrize(
    ("text", "quote", "check"),
    [
        ("A depot blaze earned Tarnwick a hefty penalty of £420,000.", FINED, "numbers"),
        ("A depot blaze earned Tarnwick a hefty penalty in June 2024.", FINED, "dates"),
        ("A depot blaze earned Okafor a hefty penalty.", FINED, "names"),
        ("The regulator never fined Tarnwick after the depot blaze.", FINED, "negation"),
        ("A fraud at the depot earned Tarnwick a hefty penalty.", FINED, "wording"),
        ("Staff altered the paperwork.", "Two drivers alleged that staff altered the records.", "hedges"),
        ("The depot was insured against blazes.", "The depot was not insured against fire.", "negation"),
        ("La société a versé une lourde amende.", "La société a payé une amende.", "wording"),
    ],
)
def test_facts_are_not(text, quote, check):
    assert check in failed(text, quote)


@pytest.mark.parametrize("paraphrase", [False, True])
@pytest.mark.parametrize(
    ("speech", "is_exact"),
    [
        ("“We will rebuild the depot,”", True),
        ('"We will rebuild … depot,"', True),
        ("“It was not our fault, and we will reopen the depot,”", False),
        ("‘It was not our fault, and we will reopen the depot,’", False),
    ],
)
def test_speech_is_word_for_word(speech, is_exact, paraphrase):
    assert failed(f"{speech} said Jo Lin.", SPOKE, paraphrase) == (set() if is_exact else {"wording"})


def test_a_range_of_days_gives_both_its_ends():
    quote = "The hearing ran from 12 to 18 April 2015."
    assert not failed("The hearing ran April 12-18, 2015.", quote, paraphrase=False)
    assert "dates" in failed("The hearing ran April 12-19, 2015.", quote, paraphrase=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The regulator fined Tarnwick £420,000.", True),
        ("The regulator fined Tarnwick on 6 May 2024.", True),
        ("The regulator never fined Tarnwick.", True),
        ("The regulator fined Tarnwick over £200,000.", False),
        ("Tarnwick bought a ferry for £420,000.", False),
    ],
)
def test_only_a_restatement_is_contradicted(text, expected):
    assert (relation_to(text, [FINED]) == Relation.CONFLICT) is expected


def test_the_closest_sentences_cover_the_statement_in_their_own_order():
    quote = "Lin runs the depot. It rained. The depot burned down. The depot burned down in May."
    chosen = closest_sentences("The depot that Lin runs burned down.", [quote], limit=2)
    assert chosen == ["Lin runs the depot.", "The depot burned down."]
