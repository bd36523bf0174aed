"""The subject, and others of that name."""

from datetime import UTC, datetime

import pytest

from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.identity.records import Subject
from shoeleather.identity.sorting import Sorter
from shoeleather.index import Index
from shoeleather.records import Source
from shoeleather.text.composing import over_text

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
