"""What leads a report, through the real command."""

import pytest

pytestmark = pytest.mark.usefixtures("embeddings", "reranker", "reader")


def run(research, folder, goal, *texts):
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return research.run(goal, "--corpus", folder, "--no-web")


def test_a_story_is_told_in_order_of_time(research, tmp_path_factory):
    job = run(
        research,
        tmp_path_factory.mktemp("story"),
        "What happened to Brindle Air?",
        "Brindle Air wound up\n\nOn 9 May 2024 a court ordered Brindle Air into liquidation with debts of £31 million.",
        "Brindle Air takes off\n\nBrindle Air began daily flights to the northern islands in March 2019.",
        "Brindle Air grounded\n\nThe aviation regulator suspended the licence of Brindle Air on 2 February 2023.",
        "Cement prices\n\nOstrava Cement Ltd raised its prices by a tenth in June 2021, and builders complained.",
    )
    told = [s["lead"]["date"] for s in job.report["statements"] if s["section"] == "summary"]
    assert told == ["2019-03", "2023-02-02", "2024-05-09"]


def test_finding_nothing_adverse_is_said_with_where_it_looked(research, tmp_path_factory):
    job = run(
        research,
        tmp_path_factory.mktemp("clean"),
        "Due diligence on Hollin Looms Ltd",
        "Hollin Looms Ltd\n\nHollin Looms Ltd makes woollen blankets. The company employs 14 people.",
    )
    assert "**Nothing adverse was found** in the 1 source read" in job.markdown
    assert job.report["red_flags"] == [] and "Sanctions" in job.report["screened_for"]


def test_accounts_that_give_their_dollars_in_millions_do_not_dispute_the_news(research, tmp_path_factory):
    job = run(
        research,
        tmp_path_factory.mktemp("scale"),
        "Due diligence on Hollin Looms Inc",
        "Notes to the accounts\n\n(Dollars in millions)\n\nHollin Looms Inc paid a criminal penalty of $244 in 2021.",
        "Weaver punished\n\nHollin Looms Inc paid a criminal penalty of $243.6 million in 2021.",
    )
    assert "$244" in job.markdown and "$243.6 million" in job.markdown
    assert job.report["disagreements"] == []
