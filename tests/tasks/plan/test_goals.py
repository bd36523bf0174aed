from types import SimpleNamespace

import pytest

from shoeleather.brief import Brief
from tasks.answer import batches
from tasks.plan.goals import choose_playbook, goal_parts
from tasks.plan.questions import make_plan
from tests.scripted import assistant_with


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
        ("Bank of Cyprus plc", "company", ["Bank of Cyprus plc"]),
        ("House of Marlow Ltd", "company", ["House of Marlow Ltd"]),
        ("Friends of the Harbour Ltd", "company", ["Friends of the Harbour Ltd"]),
        ("Brannock's Bakeries Ltd", "company", ["Brannock's Bakeries Ltd"]),
        ("Red flags for Acme Ltd", "company", ["Acme Ltd"]),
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


@pytest.fixture
def plan_for(embeddings, configure, tmp_path):
    with assistant_with(configure, tmp_path) as (assistant, _):
        yield lambda goal: make_plan(Brief(goal=goal), embeddings, assistant)


@pytest.mark.parametrize(
    ("goal", "subject", "topics"),
    [
        ("Debts of Acme Ltd", "Acme Ltd", ["Debts and distress"]),
        ("DEBTS OF ACME LTD", "ACME LTD", ["Debts and distress"]),
        ("acme ltd debts", "acme ltd", ["Debts and distress"]),
        ("Lawsuits against Acme Ltd", "Acme Ltd", ["Courts"]),
        ("Northfield lawsuits", "Northfield", ["Courts"]),
        ("Court cases involving Acme Ltd", "Acme Ltd", ["Courts"]),
        ("Acme Ltd's owners", "Acme Ltd", ["Ownership"]),
        ("Shareholders of Bank of Cyprus plc", "Bank of Cyprus plc", ["Ownership"]),
        ("Acme Ltd: sanctions", "Acme Ltd", ["Sanctions"]),
        ("Any fines for Acme?", "Acme", ["Regulators and incidents"]),
        ("debts and lawsuits of acme ltd", "acme ltd", ["Debts and distress", "Courts"]),
        ("Investigate Brannock & Sons Ltd's finances", "Brannock & Sons Ltd", ["Finances"]),
        ("Allegations against Dr Jane Okafor", "Jane Okafor", ["Allegations"]),
        ("Profile of Jane Okafor, owner of Acme Ltd", "Jane Okafor", []),
    ],
)
def test_the_topics_that_a_goal_asks_about_come_first(plan_for, goal, subject, topics):
    plan = plan_for(goal)
    assert (plan.subjects, plan.focus) == ([subject], topics)
    assert [question.topic.name for question in plan.questions[: len(topics)]] == topics


def test_a_topic_that_is_moved_up_gets_its_own_evidence(plan_for, monkeypatch):
    plan = plan_for("Debts of Acme Ltd")
    monkeypatch.setattr(batches, "survey", lambda _, playbook, *rest: [topic.name for topic in playbook.topics])
    depth = SimpleNamespace(hops=1, findings=1)
    background = batches.Background("", depth, plan.playbook, plan.subjects, [], {}, "", [], None)
    found = batches.answer_batch(SimpleNamespace(public_only=False), background, plan.questions)
    assert found == {q.id: q.topic.name for q in plan.questions}


def test_a_topic_that_is_moved_up_still_builds_on_the_others(plan_for):
    plan = plan_for("Sanctions on Acme Ltd")
    assert "Ownership" in [q.topic.name for q in plan.questions if q.id in plan.questions[0].after]


@pytest.mark.parametrize(
    "goal", ["Revenue of Acme Ltd in 2022", "Layoffs at Acme Ltd", "Effects of Brexit", "Business in China"]
)
def test_a_matter_that_no_topic_covers_is_a_question(plan_for, goal):
    plan = plan_for(goal)
    assert (plan.subjects, [(question.text, question.is_story) for question in plan.questions]) == ([], [(goal, False)])


@pytest.mark.parametrize(
    ("goal", "about"),
    [
        ("What happened to Acme?", "Acme"),
        ("what happened to acme", "acme"),
        ("What went wrong at Acme Ltd?", "Acme Ltd"),
        ("History of Acme Ltd", "Acme Ltd"),
        ("Acme Ltd's history", "Acme Ltd"),
        ("Acme timeline", "Acme"),
        ("Timeline of the harbour fire", "harbour fire"),
        ("What did Jane Okafor know, and when?", "Jane Okafor"),
        ("What did the Port Authority know about the leak and when did it know it?", "Port Authority"),
    ],
)
def test_a_story_has_no_playbook(plan_for, goal, about):
    plan = plan_for(goal)
    [story] = plan.questions
    assert (plan.playbook, story.text, story.is_story, story.subject, story.about) == (None, goal, True, None, [about])
