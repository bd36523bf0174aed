"""The grade of two names, and a name's mentions in a text."""

from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoeleather.rules.checks import check_statement
from shoeleather.text.name_matching import Grade, compare_names, find_mentions, has_name, name_key
from shoeleather.text.terms import terms

PAIRS = {
    Grade.SAME: """
        Jürgen Müller = Juergen Mueller; Jürgen Müller = MULLER, Jurgen; Łukasz Wałęsa = Lukasz Walesa;
        Søren Kjær = Soeren Kjaer; Søren Kjær = Soren Kjaer; Eva Weiß = EVA WEISS; Håkon Lie = Haakon Lie;
        Ana Đokić = Ana Djokic; Smith & Sons = Smith and Sons; Acme Ltd. = ACME LIMITED; Acme, S.A. = Acme SA;
        Smith & Co = Smith and Company; The Boeing Company = BOEING CO; Jo O'Neill = Jo ONeill;
        Jo Lin, Jr. = Jo Lin Junior; OOO Tollan = Tollan OOO; U.S. Steel = United States Steel; Ellen Pao = ELLEN PAO;
        McDonald's = McDonalds; Jean-Luc Roy = ROY, Jean Luc""",
    Grade.FULL: """
        Acme = Acme Ltd; Acme Pty Ltd = Acme Limited; Dr Jo Lin = Jo Lin; Jo Q. Lin = Jo Lin; Jo Q. Lin = Jo Quinn Lin;
        Wal-Mart = Walmart Inc; J.P. Morgan = JP Morgan; LLC Tollan Metals = Tollan Metals""",
    Grade.SHORT: """
        J. Müller = Juergen Mueller; Mr Doyle = Marek Doyle; Marek Jan Doyle = Marek Doyle; Acme = Acme Mining Ltd;
        NAO = National Audit Office; J. R. Hale = John Robert Hale""",
    Grade.ALIKE: """
        Acme Ltd = Acme GmbH; Acme Ltd = Acme Inc; Acme = Acme Holdings; Sudan = South Sudan; Jo Lin = Jo Lin Jr;
        Doyle Ltd = Doyle Haulage Ltd; Doyle Ltd = Marek Doyle; Haulage = Doyle Haulage Ltd; Li Wei = Wei Li;
        Juergen Mueller = Jurgen Muller; Acme Mining Ltd = Acme Gold Mining Ltd; Роснефть = Роснефти""",
    Grade.NAMESAKE: "Jo A. Lin = Jo B. Lin; Jo Lin Jr. = Jo Lin Sr.; Mr Marsh = Mrs Marsh; Jo Ann Lin = Jo Bea Lin",
    Grade.DIFFERENT: """
        Acme Mining = Acme Mines; Acme Mining Ltd = Acme Mines Ltd; Michael Novak = Michal Novak; Guest = Gust;
        Jo Bauer = Jo Baur; Al Poe = Al Po; Boeing Co = Boing Co; Li Na = Lina; Dora Marsh = Jose Marsh;
        K. Marsh = Jose Marsh; Tollan 12 = Tollan 112; North Acme = South Acme; Ltd = Acme Ltd; ?! = ?!""",
}


@pytest.mark.parametrize("grade", PAIRS)
def test_grades(grade):
    pairs = [pair.strip().split(" = ") for pair in PAIRS[grade].split(";")]
    assert [(pair, compare_names(*pair).name) for pair in pairs if compare_names(*pair) != grade] == []


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Jürgen Müller", "Juergen\nMueller's firm sued JURGEN MULLER.", ["Juergen\nMueller", "JURGEN MULLER"]),
        ("Jürgen Müller", "Name: MULLER, Jurgen | Listed: 2023", ["MULLER, Jurgen"]),
        ("Juergen Mueller", "It fined Jurgen K. Muller.", ["Jurgen K. Muller"]),
        ("Jo Lin", "Grace Lin, Jo Smith and Jo met Lin. Jo and Bea Lin left.", []),
        ("Jo Lin", "He met Jo. Lin left.", []),
        ("Jo Lin", "Ask Jo Mei Lin Jr. or J. Lin.", ["Jo Mei Lin Jr"]),
        ("Acme Mining Ltd", "Acme Mines and Acme Gold Mining sued Acme Mining, Inc. today", ["Acme Mining, Inc."]),
        ("Smith & Sons", "smith and sons limited its losses", ["smith and sons"]),
        ("Bank of England", "The Bank of England cut rates.", ["Bank of England"]),
        ("U.S. Steel", "US Steel, or U.S. Steel, grew.", ["US Steel", "U.S. Steel"]),
        ("Indiana", "It is in Muncie, Indiana.", ["Indiana"]),
        ("Walmart", "Wal-Mart grew.", ["Wal-Mart"]),
        ("Роснефть", "Акции Роснефти упали.", ["Роснефти"]),
        ("华为", "据报道华为公司被罚款。", ["华为"]),
        ("", "Anything.", []),
    ],
)
def test_mentions(name, text, found):
    assert [text[mention.start : mention.end] for mention in find_mentions(name, text)] == found


def test_a_text_has_a_name_in_any_order_but_not_its_stem():
    assert has_name("MUELLER, JUERGEN K", "Dr Jürgen Müller") and has_name("Acme Gold Mining", "Acme Mining Ltd")
    assert not has_name("Acme Mines", "Acme Mining")


@pytest.mark.parametrize(
    ("name", "passes"),
    [("Jürgen Müller", True), ("J. Mueller", True), ("Juergen Karl Mueller", False), ("Jana Mueller", False)],
)
def test_a_statement_may_respell_or_shorten_a_name_but_not_add_to_it(name, passes):
    checks = check_statement(f"The court fined {name}.", ["The court fined Juergen Mueller."])
    assert all(check.passed for check in checks) is passes


WORDS = (
    "Jürgen Müller Mueller Muller Łukasz Søren Weiß Acme Mining Mines J. K. Holdings North Bank & of Mr Ltd Inc Jr ,"
)
NAMES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(" ".join)
PEOPLE = st.lists(st.sampled_from(["Jürgen", "Müller", "Łukasz", "Sørby", "Weiß", "Núñez"]), min_size=2, max_size=3)
SPELLED_OUT = str.maketrans({"ü": "ue", "ø": "oe", "ß": "ss", "Ł": "L"})
BARE = str.maketrans({"ü": "u", "ø": "o", "ß": "ss", "Ł": "L", "ú": "u", "ñ": "n"})
quick = settings(derandomize=True, max_examples=300, deadline=None, database=None)


@quick
@given(NAMES, NAMES)
def test_the_order_does_not_matter(first, second):
    assert compare_names(first, second) == compare_names(second, first)


@quick
@given(st.one_of(NAMES, st.text(max_size=20)).map("Acme {}".format))
def test_a_name_is_itself(name):
    assert compare_names(name, name) == Grade.SAME


@quick
@given(PEOPLE.map(" ".join))
def test_every_spelling_is_the_same_name_and_is_found(name):
    for other in (name.translate(SPELLED_OUT), name.translate(BARE), name.upper(), normalize("NFD", name)):
        assert compare_names(name, other) == Grade.SAME
        assert name_key(name) == name_key(other) and terms(name) == terms(other)
        assert Grade.SAME in [mention.grade for mention in find_mentions(name, f"They fined {other} today.")]
