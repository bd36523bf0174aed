import pytest

from shoeleather.text.names import find_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Yesterday Brannock & Sons Holdings Ltd closed.", ["Brannock & Sons Holdings Ltd"]),
        ("The Bank of England hired J. R. van der Berg on Monday.", ["Bank of England", "J. R. van der Berg"]),
        ("In May, Theresa May met Acme's Jean-Luc O'Neill.", ["Theresa May", "Acme", "Jean-Luc O'Neill"]),
        ("Revenue rose. However, Okafor left. Okafor returned.", ["Okafor"]),
        ("Acme CEO Maria Okafor and Dr. Erik Lindqvist spoke.", ["Acme", "Maria Okafor", "Erik Lindqvist"]),
        ("It sued Borel, Inc. The case went to the U.S. Supreme Court.", ["Borel, Inc", "U.S. Supreme Court"]),
        ('He directed "The Lord of the Rings" in New Zealand.', ["The Lord of the Rings", "New Zealand"]),
        ("First National Bank paid USD 5m on 3 March.", ["First National Bank"]),
        ("Directed by Émile Zoré\nLondon Office", ["Émile Zoré", "London Office"]),
        ("It paid Smith and Sons Ltd and Jo Lin.", ["Smith and Sons Ltd", "Jo Lin"]),
        ("", []),
    ],
)
def test_find_names(text, names):
    assert find_names(text) == names
