import pytest

from shoeleather.text.blocks import Role
from shoeleather.text.structure.compose import over_text

FACT = "Halden paid a fine of £40,000 in May."


def roles(*paragraphs):
    return [block.role for block in over_text("\n\n".join(paragraphs)).blocks]


@pytest.mark.parametrize(
    ("role", "paragraphs"),
    [
        (Role.CONTENTS, ["Contents", "Business 1", "Risk factors 6", "Legal proceedings 17", "Accounts 40"]),
        (Role.CONTENTS, ["Business ...... 1", "Risks ...... 6", "Lawsuits ...... 17", "Accounts ...... 40"]),
        (Role.CERTIFICATION, ["I, Jo Lin, certify that:", "1. This report contains no untrue statement of any fraud."]),
        (Role.DISCLAIMER, ["This release contains forward-looking statements, such as those on our insolvency."]),
        (Role.DISCLAIMER, ["If you are not the intended recipient, any use of this message is unlawful."]),
        (Role.DISCLAIMER, ["© 2024 Halden Ltd. All rights reserved."]),
        (Role.SIGNATURE, ["/s/ Jo Lin", "Jo Lin", "Chief Financial Officer"]),
        (Role.STAMP, ["HALDEN-0004312", "HIGHLY CONFIDENTIAL"]),
        (Role.REFERENCES, ["References", "Lin, J. (2019). Fraud in the ferry trade.", "- Orr, B. Bribery at sea"]),
    ],
)
def test_paperwork_is_marked_and_the_facts_around_it_are_not(role, paragraphs):
    assert roles(FACT, *paragraphs, FACT) == [Role.BODY, *[role] * len(paragraphs), Role.BODY]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["I, Jo Lin, certify that I saw Doyle take the money.", "He put it in his coat."],
        ["The regulator said that the company's forward-looking statements were false."],
        ["Doyle signed on behalf of Orrin, which he secretly owned."],
        ["Contents", "Rifles 12", "Pistols 3", "Grenades 40", "Mines 7"],
    ],
)
def test_facts_in_like_words_stay_facts(paragraphs):
    assert set(roles(*paragraphs)) == {Role.BODY}
