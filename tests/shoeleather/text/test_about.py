import pytest

from shoeleather.text.card import Card
from shoeleather.text.parties import party_names_in
from shoeleather.text.structure.compose import over_text

CARD = Card(issuer="Halden Ltd", terms={"Company": "Halden Ltd", "OSL": "Orrin Steel Ltd"})


@pytest.mark.parametrize(
    ("text", "party"),
    [
        ("We paid a fine of £9,000.", "Halden Ltd"),
        ("On 3 May 2021, the Company paid a fine.", "Halden Ltd"),
        ("In May, OSL was fined for selling us bad steel.", "Orrin Steel Ltd"),
        ("Jo Lin was charged with defrauding Halden Ltd.", "Jo Lin"),
        ("Jo Lin's husband was convicted.", ""),
        ("“We did nothing wrong,” the contractor said.", ""),
        ("He was fined.", ""),
        ("In Leeds, the High Court heard the case.", ""),
    ],
)
def test_whom_a_sentence_is_about(text, party):
    assert over_text(text, card=CARD).sentences[0].party == party


def test_the_posts_and_divisions_in_an_officers_career_are_no_parties():
    career = (
        "Ada Roe | 61 | Chief Executive Officer and a member of the Board of Directors since 2019. Before that she was "
        "Senior Managing Director of Orrin Steel Ltd, where she ran Orrin Rail and dealt with its largest customers."
    )
    filed = "Reports go to the Securities and Exchange Commission. Halden Foods pays for them."
    assert party_names_in([career, "Tom Lin | Brindle Air | 40%", filed], []) == [
        *("Orrin Steel Ltd", "Ada Roe", "Tom Lin", "Brindle Air", "Halden Foods")
    ]
