"""The subject, and others of that name."""

from contextlib import closing
from datetime import UTC, datetime
from itertools import permutations

import pytest

from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import Source
from shoeleather.records.evidence import Subject
from shoeleather.rules.identity.namesakes import Sorter, identify
from shoeleather.store.index import Index
from shoeleather.text.structure.compose import over_text
from tasks.collect.identities import Identities
from tasks.collect.sources import Sources
from tasks.plan.questions import Plan

PERSON = Subject(name="José A. Marsh", identifiers={"born": "1968-04", "address": "12 Mill Lane, Dunhallow"})
COMPANY = Subject(name="Tarnwick Ferries Ltd", identifiers={"registration": "sc 012345", "jurisdiction": "gb"})


def source(published="2025-03-01"):
    fixed = {"text_sha256": "", "extractor": "", "origin": "local", "url": "", "title": "", "extension": "txt"}
    return Source(sha256="0" * 64, published=published, retrieved_at=datetime(2026, 1, 1, tzinfo=UTC), **fixed)


def statuses(subject, text, published="2025-03-01", others=()):
    sorting = Sorter(subject, others).sort(source(published), over_text(text))
    return " ".join(identity.status for identity in sorting.identities.values()) if sorting else None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jose Marsh, 24, was jailed.", "namesake"),
        ("Police arrested 31-year-old José Marsh.", "namesake"),
        ("Jose Marsh (born 3 May 1968) is a chef.", "namesake"),
        ("Jose B. Marsh is a chef.", "namesake"),
        ("Jose Marsh, of Gannet Row, Skerrowby, was fined.", "namesake"),
        ("Jose Marsh is a chef. He was born in 1990.", "namesake namesake"),
        ("Date of birth: 1971-02-03 | Name: MARSH, Jose", "namesake"),
        ("Mr Marsh, 56, resigned.", "match"),
        ("Director: JOSE MARSH\nBorn: April 1968\nAddress: Skerrowby", "match"),
        ("Jose Marsh lives in Dunhallow.", "match"),
        ("Jose Marsh, 57, of Gannet Row, Skerrowby, was fined.", "unconfirmed"),
        ("Jose Marsh's son, born in 1999, is a chef.", "unconfirmed"),
        ("Jose Marsh hired Ida Crane, born in 1999.", "unconfirmed"),
        ("Jose Marsh, of Acme Ltd, holds 3,200 shares.", "unconfirmed"),
        ("Shareholder: Jose Marsh, 24,000 shares", "unconfirmed"),
        ("Director: Jose Marsh\nSecretary: Ida Crane\nBorn: 1999", "unconfirmed"),
        ("Dora Marsh, 24, was jailed.", None),
    ],
)
def test_a_person(text, expected):
    assert statuses(PERSON, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tarnwick Ferries Limited (SC12345) was fined.", "match"),
        ("Tarnwick Ferries was fined.\n\nIts number in the register is SC012345.", "match match"),
        ("Tarnwick Ferries Ltd, registered in Scotland, was fined.", "match"),
        ("Tarnwick Ferries Ltd (company number 09988776) was fined.", "namesake"),
        ("Tarnwick Ferries, Inc., a Delaware corporation, was fined.", "namesake"),
        ("Tarnwick Ferries was sold to Ostrava Ltd (company number 09988776).", "unconfirmed"),
        ("Tarnwick Ferries Holdings Ltd (company number 09988776) was fined.", None),
    ],
)
def test_a_company(text, expected):
    assert statuses(COMPANY, text) == expected


def test_an_age_says_nothing_without_a_date():
    assert statuses(PERSON, "Jose Marsh, 24, was jailed.", published="") == "unconfirmed"
    assert statuses(PERSON, "Jose Marsh, 24, was jailed for a theft in 2024.", published="") == "namesake"


def test_one_source_may_tell_of_both():
    rows = "Name: Jose Marsh | Born: 1968\n\nName: Jose Marsh | Born: 1990\n\nName: Jose Marsh | Fine: 40"
    assert statuses(PERSON, rows) == "match namesake unconfirmed"
    story = "Acme Ltd lost money.\n\nJose Marsh, 24, was jailed.\n\nHe wept.\n\nAcme Ltd then closed."
    assert statuses(PERSON, story, others=["Acme Ltd"]) == "unconfirmed namesake namesake unconfirmed"
    index = Index()
    index.add(source(), over_text(story), Sorter(PERSON, ["Acme Ltd"]).sort(source(), over_text(story)).hidden)
    assert [passage.text for passage in index.passages_of("0" * 64)] == [
        "Acme Ltd lost money.",
        "Acme Ltd then closed.",
    ]


def test_identifiers_as_typed():
    typed = {" Date_of_Birth": "23 April 1968", "Company No.": "1"}
    assert Brief(goal="x", identifiers=typed).identifiers == {"born": "23 April 1968", "registration": "1"}
    for wrong in ({"born": "03/04/1968"}, {"born": "1968-13"}, {"born": ""}, {"lei": "213800KUD8LAJWSQ9D16"}):
        with pytest.raises(UsageError, match="identifiers"):
            Brief.of({"goal": "x", "identifiers": wrong})


REGISTER = "Company name: TARNWICK FERRIES LTD\nCompany number: SC012345\n\nDirector: Jose Marsh\nBorn: April 1968"
INTERVIEW = "Jose Marsh, 57, runs Tarnwick Ferries."
AWARD = "Tarnwick Ferries won a prize, which Jose Marsh collected."
BARMAN = "Jose Marsh, 24, was jailed. He had sold false tickets."


def index_of(texts, origin="local"):
    index = Index()
    for number, text in enumerate(texts):
        index.add(source().model_copy(update={"sha256": str(number), "origin": origin}), over_text(text))
    return closing(index)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Jose Marsh", BARMAN, ("namesake", "it gives the age 24, in 2025")),
        ("Jose Marsh", INTERVIEW, ("match", "it gives the age 57, in 2025")),
        ("Jose Marsh", "Jose Marsh was fined.", ("unconfirmed", "")),
        ("Jose Marsh", "In 1992 Jose Marsh, 24, won a seat.", ("unconfirmed", "")),
        (
            "Tarnwick Ferries Ltd",
            "Tarnwick Ferries Ltd (SC012345) is wound up.",
            ("match", "it gives the registration SC012345"),
        ),
        (
            "Tarnwick Ferries Ltd",
            "Tarnwick Ferries Ltd, company number 998877, shut.",
            ("namesake", "it gives the registration 998877"),
        ),
    ],
)
def test_the_subjects_own_sources_say_who_a_party_is(name, text, expected):
    with index_of([text, REGISTER]) as index:
        identity = identify(index, name, {"1"})("0", index.documents["0"].sentences[0])
    assert (identity.status, identity.reason) == expected


def set_apart(texts, origin="local", **brief):
    identities = Identities(Brief(**{"goal": "Background check on Jose Marsh", **brief}))
    with index_of(texts, origin) as index:
        identities.learn(index, ["Jose Marsh"])
        identities.without_namesakes(index).close()
    return [excerpt.text for excerpt in identities.namesakes]


def test_a_namesake_is_set_apart_unasked_in_whatever_order_the_sources_come():
    for texts in permutations([REGISTER, INTERVIEW, AWARD, BARMAN]):
        assert set_apart(texts) == ["Jose Marsh, 24, was jailed."]


def test_nothing_is_hidden_where_either_may_be_meant():
    assert set_apart([REGISTER, BARMAN]) == []
    assert set_apart([REGISTER, INTERVIEW, AWARD, BARMAN], origin="public") == []


def test_a_party_that_the_goal_names_says_who_is_meant():
    goal = "Profile of Jose Marsh, director of Tarnwick Ferries Ltd"
    assert set_apart([REGISTER, BARMAN], origin="public", goal=goal) == ["Jose Marsh, 24, was jailed."]


def test_a_slip_in_an_age_does_not_hide_a_story_with_other_ties_to_the_subject():
    slip = "Jose Marsh, 37, was charged over the accounts of Tarnwick Ferries."
    assert set_apart([REGISTER, INTERVIEW, AWARD, f"{AWARD} Again.", slip]) == []


def test_given_identifiers_win():
    hidden = set_apart([REGISTER, INTERVIEW, AWARD, BARMAN], subject="Jose Marsh", identifiers={"born": "2000"})
    assert INTERVIEW in hidden
    assert not any("jailed" in text for text in hidden)


def test_what_a_private_file_shows_hides_nothing_from_the_index_that_web_leads_come_from():
    book = Sources(None, Brief(goal="Background check", subject="Jose Marsh"))
    with closing(book):
        for number, text in enumerate([REGISTER, INTERVIEW, AWARD, BARMAN]):
            origin = "public" if text == BARMAN else "local"
            book.index.add(source().model_copy(update={"sha256": str(number), "origin": origin}), over_text(text))
        book.set_namesakes_apart(Plan(questions=[]))
        assert book.index.sources_with(["jail"]) == []
        assert book.index_as_read.sources_with(["jail"], public_only=True) == ["3"]


@pytest.mark.parametrize("typed", [{}, {"subject": "Acme Ltd", "identifiers": {"jurisdiction": "UK"}}])
def test_a_register_s_number_goes_when_its_choice_is_undone(typed):
    identities = Identities(Brief(goal="Due diligence on Acme Ltd", **typed))
    at_first = identities.subject
    for number in ("01234567", "07654321"):
        assert identities.resolve(Subject(name="Acme Ltd", identifiers={"registration": number}))
        assert identities.subject.identifiers["registration"] == number
    assert identities.resolve(Subject(name="Acme Ltd")) and identities.subject == at_first
    assert not identities.resolve(Subject(name="Acme Ltd"))
