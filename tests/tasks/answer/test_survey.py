from dataclasses import replace

from shoeleather.settings.playbooks import load_playbook
from tasks.answer.survey import survey


def stated(library, playbook, subject, rivals=()):
    found = survey(library, load_playbook(playbook), subject, rivals, 2, 12)
    return " ".join(excerpt.text for evidence in found for excerpt in evidence.answering)


def test_another_company_in_a_round_up_is_not_the_subject(library_of):
    library = library_of(
        "Business round-up\n\nTarnwick Ferries Ltd reported revenue of £4 million. The company employs 52 people.\n\n"
        "Ostrava Cement Ltd was fined £900,000 by the regulator. The company has appealed against the penalty."
    )
    text = stated(library, "company", "Tarnwick Ferries Ltd")
    assert "52 people" in text and "fined" not in text and "appealed" not in text


def test_a_company_with_a_similar_name_is_not_the_subject(library_of):
    library = library_of("Fine\n\nTarnwick Bakeries Ltd was fined £900,000 by the regulator.")
    assert stated(library, "company", "Tarnwick Ferries Ltd") == ""


def test_a_relative_is_not_the_subject(library_of):
    library = library_of("Court report\n\nPeter Okafor was convicted of fraud and jailed for two years.")
    assert stated(library, "person", "Jane Okafor") == ""


def test_each_side_of_a_comparison_keeps_its_own_facts(library_of):
    library = library_of("Two quotes\n\nLedgerly costs $40 per user a month.\n\nCountwise costs $55 per user a month.")
    assert stated(library, "comparison", "Countwise", ["Ledgerly"]) == "Countwise costs $55 per user a month."


STORY = (
    "Marine boss charged\n\nTarnwick Ferries Ltd has been fined £350,000. Its rival, Ostrava Marine Ltd, went into "
    "liquidation.\n\nChief executive Jo Lin has been charged with manslaughter. The company employs 420 people."
)


def test_a_company_named_in_passing_gets_only_that_sentence(library_of):
    accounts = "Tarnwick Ferries Ltd accounts\n\nThe company made a loss of £2m. It owes Ostrava Marine Ltd £1m."
    found = survey(library_of(STORY, accounts), load_playbook("company"), "Ostrava Marine Ltd", (), 0, 12)
    text = " ".join(excerpt.text for evidence in found for excerpt in evidence.answering)
    assert "liquidation" in text and "owes" in text
    assert "manslaughter" not in text and "420" not in text


def test_a_rival_named_in_passing_does_not_end_the_subjects_story(library_of):
    text = stated(library_of(STORY), "company", "Tarnwick Ferries Ltd")
    assert "manslaughter" in text and "420" in text and "liquidation" not in text


def test_a_lone_mention_is_reported(library_of):
    mention = "Bunting for the day was lent by Ostrava Marine Ltd."
    assert stated(library_of(f"Parish notes\n\n{mention}"), "company", "Ostrava Marine Ltd") == mention


def flags(library, playbook, subject):
    found = survey(library, load_playbook(playbook), subject, (), 2, 12)
    return [excerpt for evidence in found for excerpt in evidence.answering if excerpt.flag]


def test_a_charge_against_its_officer_is_not_the_companys(library_of):
    charge = "A former senior executive of Tarnwick Ferries Ltd was indicted for his role in a £4 million fraud."
    [flag] = flags(library_of(f"Executive charged\n\n{charge}"), "company", "Tarnwick Ferries Ltd")
    assert flag.about == "a former senior executive of Tarnwick Ferries Ltd"


def test_a_husbands_conviction_goes_under_his_name(library_of):
    life = "Jane Okafor\n\nJane Okafor is a surgeon. In 2019, Okafor's husband was convicted of fraud and jailed."
    assert [flag.about for flag in flags(library_of(life), "person", "Jane Okafor")] == ["the husband of Jane Okafor"]


def test_what_was_denied_or_only_might_happen_is_no_red_flag(library_of):
    library = library_of(
        "Tarnwick Ferries Ltd: statement\n\nTarnwick Ferries Ltd has never been fined by any regulator. "
        "If the company were prosecuted, it would defend itself."
    )
    assert flags(library, "company", "Tarnwick Ferries Ltd") == []


def test_a_breach_keeps_its_waiver(library_of):
    breach = "Tarnwick Ferries Ltd was in breach of its loan covenants in 2024. The bank has waived the breach."
    [flag] = flags(library_of(f"Note on borrowings\n\n{breach}"), "company", "Tarnwick Ferries Ltd")
    assert flag.text == breach


def test_a_plea_in_legal_wording_is_a_red_flag(library_of):
    plea = (
        "Subject to the terms and conditions of the Plea Agreement, Tarnwick Ferries Ltd pleaded guilty to 12 counts "
        "under section 37(b) of the Shipping Code and one count under section 52."
    )
    assert [flag.text for flag in flags(library_of(f"Note 14\n\n{plea}"), "company", "Tarnwick Ferries Ltd")] == [plea]


def test_the_gravest_comes_first(library_of):
    library = library_of(
        "Tarnwick news\n\nTarnwick Ferries Ltd was sued by a passenger over a lost suitcase.\n\n"
        "Tarnwick Ferries Ltd pleaded guilty to corporate manslaughter in May 2024."
    )
    assert "manslaughter" in max(flags(library, "company", "Tarnwick Ferries Ltd"), key=lambda flag: flag.score).text


def test_the_company_is_the_one_just_introduced(library_of):
    library = library_of(
        "Tarnwick Ferries Ltd in talks\n\nTarnwick Ferries Ltd is in talks. The paper recalls Orrin, a Danish shipping "
        "company that nearly bought Tarnwick Ferries Ltd. In 2019 the company was fined £2 million for price fixing."
    )
    assert not [flag for flag in flags(library, "company", "Tarnwick Ferries Ltd") if not flag.about]


def own_report(library_of, *paragraphs):
    """A filing of its own, long enough to go through every kind of trouble as a matter of routine."""
    library = library_of(
        "Tarnwick Ferries Ltd: annual report\n\n" + "\n\n".join([*paragraphs, *["Ferries sail daily. " * 50] * 101])
    )
    [document] = library.index.documents.values()
    object.__setattr__(document.card, "issuer", "Tarnwick Ferries Ltd")
    return library


def test_routine_sentences_of_its_own_report_are_no_red_flags(library_of, entailment):
    happened = "In May 2022, we paid $20 million to settle allegations that we had overcharged passengers."
    library = own_report(
        library_of,
        "In 2021, we recorded a $19 million settlement charge and remeasured the obligations of our pension plans.",
        "The regulator has authority to impose fines of up to $1 million per day for violations of its rules.",
        "Our accrual of $11 million for 2022 does not include any amounts for potential penalties or fines.",
        "In 2019 a hearing was held in the United States Bankruptcy Court on our claim against a customer.",
        happened,
    )
    found = flags(replace(library, entailment=entailment), "company", "Tarnwick Ferries Ltd")
    assert [flag.text for flag in found] == [happened]


def test_a_subsidiarys_plea_in_a_joint_filing_goes_under_its_name(library_of):
    library = own_report(
        library_of,
        "Tarnwick Ferries Ltd owns Skerry Gas and Power Company (the “Utility”).",
        "In March 2020, the Utility pleaded guilty to 12 counts of manslaughter.",
    )
    assert [flag.about for flag in flags(library, "company", "Tarnwick Ferries Ltd")] == [
        "Skerry Gas and Power Company"
    ]


def test_a_bare_surname_after_her_husbands_name_is_his(library_of):
    life = (
        "Jane Okafor\n\nJane Okafor is a surgeon, and she runs her own clinic. In 1990 Jane met Peter Okafor. "
        "Okafor was convicted of fraud in 2019, and he was jailed."
    )
    assert [flag.about for flag in flags(library_of(life), "person", "Jane Okafor")] == ["Peter Okafor"]


def test_the_parent_of_the_subject_is_not_the_subject(library_of):
    library = library_of("News\n\nThe parent company of Tarnwick Ferries Ltd filed for bankruptcy in May 2024.")
    assert [flag.about for flag in flags(library, "company", "Tarnwick Ferries Ltd")] == [
        "the parent of Tarnwick Ferries Ltd"
    ]


def test_a_memo_is_not_about_whom_it_is_addressed_to(library_of):
    memo = "Autumn notes\n\nTo: Jane Okafor\nFrom: Al Po\nDate: 4 May 2024\n\nThe supplier was fined £9,000 in April."
    assert "fined" not in stated(library_of(memo), "person", "Jane Okafor")
