import pytest

from tasks.intake.goals import choose_playbook, goal_parts


@pytest.mark.parametrize(
    ("goal", "playbook", "subjects"),
    [
        ("Due diligence on Acme Widgets Ltd", "company", ["Acme Widgets Ltd"]),
        ("due diligence on acme widgets ltd before we sign", "company", ["acme widgets ltd"]),
        ("DUE DILIGENCE ON ACME WIDGETS LTD", "company", ["ACME WIDGETS LTD"]),
        ("Acme Widgets, Inc.: due diligence", "company", ["Acme Widgets, Inc."]),
        ("Northfield Robotics", "company", ["Northfield Robotics"]),
        ("Is Acme Widgets Ltd a safe supplier?", "company", ["Acme Widgets Ltd"]),
        ("Background check on Northfield Robotics", "company", ["Northfield Robotics"]),
        ("Investigate Brannock & Sons Ltd's finances", "company", ["Brannock & Sons Ltd"]),
        ("Due diligence on Jane Okafor", "person", ["Jane Okafor"]),
        ("Who is Jane Okafor?", "person", ["Jane Okafor"]),
        ("Profile of Dr Jane Okafor, chair of Acme Widgets Ltd", "person", ["Jane Okafor"]),
        ("Track the Clean Harbours Bill", "policy", ["Clean Harbours Bill"]),
        ("where does the new rent control ordinance stand?", "policy", ["rent control ordinance"]),
        ("Compare Ledgerly, Countwise and Sumly for payroll", "comparison", ["Ledgerly", "Countwise", "Sumly"]),
        ("ledgerly vs. countwise", "comparison", ["ledgerly", "countwise"]),
        ("Who owns Acme Widgets Ltd?", None, []),
        ("Who is the auditor of Acme Widgets Ltd?", None, []),
        ("What caused the harbour fire?", None, []),
    ],
)
def test_the_goal_chooses(embeddings, goal, playbook, subjects):
    chosen, found = choose_playbook(goal, None, embeddings)
    assert (chosen and chosen.name, found) == (playbook, subjects)


def test_the_user_overrules_the_goal():
    assert choose_playbook("Due diligence on Acme Ltd", "None", None) == (None, [])
    assert choose_playbook("Due diligence on Morgan Hale", "Person", None)[0].name == "person"


def test_each_part_of_a_goal_still_names_its_subject():
    assert goal_parts("Due diligence on Acme Ltd: who owns it, and has it been sued?", ["Acme Ltd"]) == [
        "Acme Ltd: Who owns it?",
        "Acme Ltd: Has it been sued?",
    ]
    assert goal_parts("Who founded Acme Ltd? When did it list?", []) == [
        "Who founded Acme Ltd?",
        "Acme Ltd: When did it list?",
    ]
    assert goal_parts("The harbour fire and its aftermath", []) == ["The harbour fire and its aftermath"]
