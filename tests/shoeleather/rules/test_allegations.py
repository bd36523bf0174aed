"""Everyone named here is fiction."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.models.cross_encoders import Reading
from shoeleather.rules.allegations.cases import accused, find_allegations
from shoeleather.rules.quotes import QuoteInContext
from tasks.analyse.matters import Matter, cases_in

HALDEN = "Halden Foods Ltd"
CHARGE = "Prosecutors charged Marek Doyle with fraud in May 2023."
FINE = "The Food Agency fined Halden Foods Ltd £9,000 for mislabelling."


def source(name, *sentences, title=""):
    return [
        QuoteInContext(
            text, name, title, before="".join(f"{earlier} " for earlier in sentences[:at]), organisations=(HALDEN,)
        )
        for at, text in enumerate(sentences)
    ]


def cases(*sources):
    found = find_allegations([said for quotes in sources for said in quotes])
    return [(case.accused, [step.status for step in case.steps], case.denials) for case in found]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Marek Doyle, 24, of Gannet Row, Dunmere, was jailed for two years.", ["Marek Doyle"]),
        ("In May, its finance director, Marek Doyle, was charged with fraud.", ["Marek Doyle"]),
        ("Marek Doyle of Halden Foods was convicted of fraud.", ["Marek Doyle"]),
        ("Marek Doyle – the son of the actor Ivo Doyle – was arrested and charged with assault.", ["Marek Doyle"]),
        ("Ilse Varga, who was hired after Marek Doyle, was fined.", ["Ilse Varga"]),
        ("Ilse Varga, a chemist, accused Marek Doyle of theft.", ["Marek Doyle"]),
        ("Ilse Varga alleged that Marek Doyle had stolen the funds.", ["Marek Doyle"]),
        ("Police charged Orrin Inc. and Marek Doyle with bribery.", ["Orrin Inc", "Marek Doyle"]),
        ("Pike and Perch was fined £200.", ["Pike and Perch"]),
        ("The agency imposed a £5,000 fine on Halden.", [HALDEN]),
        ("The charges against Marek Doyle were dropped.", ["Marek Doyle"]),
        ("DUNMERE - Marek Doyle, 40, a former clerk at the Food Agency (FA), was sentenced today.", ["Marek Doyle"]),
        ("DUNMERE, WM-Marek Doyle, age 81, of Gannet, Texas pleaded guilty.", ["Marek Doyle"]),
        ("Marek Doyle, a dentist who works in Gannet, Texas, and Crown Hill, Ohio, pleaded guilty.", ["Marek Doyle"]),
        ("Today, after a trial before Judge Ilse Varga, Marek Doyle was found guilty.", ["Marek Doyle"]),
        ("Ilse Varga, Attorney for Dunmere, announced today, that Marek Doyle, 32, pled guilty.", ["Marek Doyle"]),
        ("Marek Doyle, 31, and his sister Ilse Varga, 27, both of Gannet, were fined.", ["Marek Doyle", "Ilse Varga"]),
        ("Two years later, Marek Doyle, Jr., was convicted of fraud.", ["Marek Doyle, Jr"]),
        ("Orrin (Dunmere) Ltd and its managers pleaded guilty.", ["Orrin (Dunmere) Ltd"]),
        ("Ilse Varga filed a lawsuit against retailer Orrin Inc.", ["Orrin Inc"]),
        ("Marek Doyle resigned in 1990 and in 1992 a court convicted him.", ["Marek Doyle"]),
        ("Ilse Varga identified the thief and a court convicted him.", []),
        ("DUNMERE - An employee of the Food Agency (FA) was sentenced to a year.", []),
        ("The owner of a clinic, Orrin Care, was convicted.", []),
        ("A former Gannet City, Mo., man pleaded guilty.", []),
        ("The Participant was convicted of a felony.", []),
        ("A clerk, appearing before Judge Ilse Varga, was convicted.", []),
        ("After a trial before Judge Ilse Varga, a former clerk, was convicted.", []),
        ("Ilse Varga sentenced on Monday two men to a year.", []),
        ("Former Dunmere Rovers star Marek Doyle has been charged with murder.", ["Marek Doyle"]),
        ("Ilse Varga sued for libel.", []),
        ("Police opened an investigation into Ilse Varga's death.", []),
        ("Orrin Inc. settled its lawsuit against a rival.", []),
        ("Orrin Inc. was paid $3 million to settle its claims.", []),
        ("A director of Halden Foods Ltd was convicted of fraud.", []),
        ("The court fined Halden's driver.", []),
        ("A man from Dunmere, West Marrow, was jailed for a year.", []),
        ("A man who robbed Ilse Varga was jailed for a year.", []),
        ("The driver that hit director Ilse Varga was jailed for a year.", []),
        ("Police questioned the son of Ivo Doyle, who was convicted of arson.", []),
        ("Ilse Varga testified against a man who robbed her and was jailed for a year.", []),
        ("Ilse Varga was allegedly assaulted.", []),
        ("Ilse Varga is alleged to have been defrauded.", []),
        ("Staff alleged that Ilse Varga suffered abuse.", []),
        ("Ilse Varga's lawsuit was dismissed.", []),
    ],
)
def test_only_the_accused_is_named(text, names):
    assert accused(*source("a", text)) == names


@pytest.mark.parametrize(
    "text",
    [
        "Ilse Varga ordered the release of five men convicted of murder.",
        "Marek Doyle could be jailed for a year and fined.",
        "If Marek Doyle is convicted, he will lose his seat.",
        "It is not true that Marek Doyle was convicted.",
        "People keep saying that Marek Doyle was convicted.",
        "Marek Doyle was wrongly convicted.",
        "Marek Doyle was jailed for a week while awaiting trial.",
        "Nobody has been charged with any offence.",
        "Was Marek Doyle convicted?",
        "Halden dismissed the claims as nonsense.",
        "Halden issued a statement about the fine.",
        "Doyle's appeal against his conviction was dismissed.",
        "Halden is not under investigation by the police.",
        "Halden launched an investigation into the leak.",
        "No lawsuit has been filed against Halden.",
        "Halden charged £5 for delivery.",
    ],
)
def test_what_reports_no_step_of_a_case(text):
    assert cases(source("a", text)) == []


@pytest.mark.parametrize(
    ("before", "name"),
    [
        ("Inspectors visited Halden Foods Ltd in Dunmere.", HALDEN),
        ("Halden Foods Ltd, a frozen food firm, was inspected.", HALDEN),
        ("Halden Foods Ltd is growing. Orrin Ltd is not.", ""),
        ("Orrin makes trays for Halden Foods Ltd.", ""),
        ("Halden Foods Ltd hired a haulage firm.", ""),
        ("Nothing has been named.", ""),
    ],
)
def test_the_company_is_the_subject_only_if_no_other_is_near(before, name):
    assert cases(source("a", before, "The company was fined £900.")) == [(name, ["penalised"], [])]


@pytest.mark.parametrize(("title", "names"), [(f"Orrin Ltd v {HALDEN}", [HALDEN]), (f"{HALDEN} v Orrin Ltd", [])])
def test_the_defendant_is_whoever_was_sued(title, names):
    assert accused(*source("a", "The defendant was found liable.", title=title)) == names


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Halden is under investigation by the Food Agency.", ["investigated"]),
        ("The Food Agency opened an inquiry into Halden.", ["investigated"]),
        ("The Food Agency opened an inquiry in May 2024 into Halden's labelling practices.", ["investigated"]),
        ("Halden said that it was under investigation.", ["investigated"]),
        ("A class action was filed against Halden.", ["alleged"]),
        ("Halden agreed to pay £2 million to settle allegations that it misled buyers.", ["settled"]),
        ("Halden pleaded guilty and agreed to pay a fine.", ["settled", "convicted"]),
    ],
)
def test_an_inquiry_and_a_settlement_are_no_verdict(text, statuses):
    assert cases(source("a", text)) == [(HALDEN, statuses, [])]


@pytest.mark.parametrize(
    ("answer", "score", "name"),
    [("Ilse Varga", 9, ""), ("Ilse Varga", 1, "Marek Doyle"), ("Doyle", 9, "Marek Doyle"), ("fraud", 9, "Marek Doyle")],
)
def test_nobody_is_named_if_the_reader_is_sure_of_another(answer, score, name):
    library = SimpleNamespace(read=lambda question, texts: [[Reading(0, 0, answer, score)]])
    [case] = cases_in(Matter([]), source("a", CHARGE), library)
    assert case.accused == name


def test_two_who_are_charged_together_keep_their_own_outcomes():
    charge = source("a", "Marek Doyle and Ilse Varga were charged with fraud.")
    verdicts = source("b", "Doyle was convicted of fraud.", "Varga was acquitted of fraud.")
    assert cases(charge, verdicts) == [
        ("Marek Doyle", ["charged", "convicted"], []),
        ("Ilse Varga", ["charged", "dismissed"], []),
    ]


@pytest.mark.parametrize(
    ("text", "is_joined"),
    [
        ("Prosecutors dropped all charges against Marek Doyle.", True),
        ("A jury convicted Doyle of fraud in 2024.", True),
        ("Marek Doyle was convicted of fraud in 2010.", False),
        ("Marek Doyle was acquitted of assault.", False),
        ("Anna Doyle was acquitted of fraud.", False),
        ("A man was convicted of fraud.", False),
        ("The charges were dropped.", False),
        ("A lawsuit against Marek Doyle was dismissed.", False),
    ],
)
def test_an_outcome_from_another_source_needs_the_same_accused_and_matter(text, is_joined):
    assert len(cases(source("a", CHARGE), source("b", text))) == (1 if is_joined else 2)


def test_an_acquittal_leaves_a_conviction_standing_and_an_appeal_does_not():
    conviction = source("a", "Marek Doyle was convicted of fraud.")
    assert len(cases(conviction, source("b", "Marek Doyle was acquitted."))) == 2
    quashed = source("b", "Doyle's conviction was quashed.")
    assert cases(conviction, quashed) == [("Marek Doyle", ["convicted", "dismissed"], [])]


@pytest.mark.parametrize(
    ("step", "answer", "is_attached"),
    [
        (CHARGE, "He denies the charge.", True),
        (CHARGE, "A lawyer for Doyle said that the allegations were baseless.", True),
        (CHARGE, "Doyle declined to comment.", True),
        (FINE, "Halden said that it would appeal.", True),
        (CHARGE, "Ilse Varga declined to comment.", False),
        (CHARGE, "The company has lodged an appeal against the penalty.", False),
        (CHARGE, "Doyle denied that he would stand for mayor.", False),
        (CHARGE, "Doyle was denied a visa.", False),
        (CHARGE, "Doyle did not deny the charge.", False),
        (CHARGE, "Ilse Varga was also questioned. She denied the allegations.", False),
        (FINE, '"We reject the findings," a union said.', False),
    ],
)
def test_a_response_needs_the_same_accused_and_matter(step, answer, is_attached):
    [(_, _, denials)] = cases(source("a", step, answer))
    assert denials == [1] * is_attached


@pytest.mark.parametrize(("opening", "denials"), [("Halden notes the Food Agency's decision.", [2]), ("Hello.", [])])
def test_an_appeal_elsewhere_must_recall_its_case(opening, denials):
    release = source("b", opening, "We have lodged an appeal.", title=f"News | {HALDEN}")
    assert cases(source("a", FINE), release) == [(HALDEN, ["penalised"], denials)]


def test_a_denial_comes_before_a_refusal_to_comment():
    assert cases(source("a", CHARGE, "Doyle declined to comment.", "Doyle denied fraud."))[0][2] == [2, 1]


PEOPLE = ["Marek Doyle", "Ilse Varga", "Tomas Okoro"]
TOLD = {
    "{} was charged with {}.": "charged",
    "A jury convicted {} of {}.": "convicted",
    "{}, 41, was acquitted of {}.": "dismissed",
    "{} denied {}.": None,
}


@settings(max_examples=60)
@given(st.lists(st.tuples(*map(st.sampled_from, (list(TOLD), PEOPLE, ["fraud", "arson"], "ab"))), max_size=5))
def test_a_case_never_mixes_people_or_offences(told):
    said = [QuoteInContext(form.format(name, offence), place) for form, name, offence, place in told]
    found = find_allegations(said)
    for case in found:
        members = [told[at] for at in [*(step.index for step in case.steps), *case.denials]]
        assert {(name, offence) for _, name, offence, _ in members} == {(case.accused, members[0][2])}
        assert all(step.status == TOLD[told[step.index][0]] for step in case.steps)
    assert {c.accused for c in found} == {name for form, name, *_ in told if TOLD[form]}


PIECES = 'Doyle Halden the company was fined charged with fraud denied who and , - ( ) " . by of against that said 2024'


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [*PIECES.split(), "dismissed", "allegations", "lawyer", "we", "\n", "under", "investigation", "paid"]
        ),
        max_size=14,
    )
)
def test_any_words_can_be_read_and_no_speaker_is_invented(pieces):
    text = " ".join(pieces)
    for case in find_allegations(source("a", text, text)):
        assert all(step.speaker in text and step.date in text for step in case.steps)
