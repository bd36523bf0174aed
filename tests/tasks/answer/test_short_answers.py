"""Each kind of question, and each reason to refuse one."""

from contextlib import closing
from dataclasses import replace

import pytest

from connectors.models.cross_encoders import Reader, Reranker
from tasks.answer.question import read_question
from tasks.answer.specific import answer

NEWS = """Harbour news

The harbour dredging contract went to Ostrava Marine for £2 million. It was signed on 4 March 2021.

Tarnwick Ferries Ltd was fined more than £90,000 in 2019. Tarnwick Ferries Ltd is based in Hull.
"""


def filing(year, body):
    return f"""UNITED STATES SECURITIES AND EXCHANGE COMMISSION

FORM 10-K

For the fiscal year ended December 31, {year}

Quillon Motors, Inc.

(Exact name of registrant as specified in its charter)

{body}
"""


def mail(sender, day, body):
    parties = f"From: {sender} <a@example.org>\nTo: Al Roe <b@example.org>"
    return f"{parties}\nDate: {day} 10:00:00 +0000\nSubject: News\n\n{body}\n"


def ask(library, question):
    return answer(library, question, [], 2, 12)


def said(library, question):
    evidence = ask(library, question)
    assert evidence.status == "answered", evidence.missing
    assert set(evidence.answer.keys) <= {excerpt.key for excerpt in evidence.answering}
    assert len(evidence.answer.text.split()) <= 40
    return evidence.answer.text


def refusal(library, question):
    evidence = ask(library, question)
    assert evidence.status != "answered" and evidence.answer is None
    return evidence.missing


@pytest.mark.parametrize(
    ("question", "wanted", "party", "years"),
    [
        ("What was Acme's net debt in FY22?", "amount", "Acme", (2022,)),
        ("When did Jo Lin leave Acme?", "date", "Jo Lin", ()),
        ("Who led the 2019 strike?", "name", "", ()),
        ("Has Acme Ltd paid a dividend since 2020?", "yes or no", "Acme Ltd", ()),
        ("Why did it close in 2021? Answer briefly, as Jo Lin would.", "words", "", (2021,)),
        ("Jo Lin left the board of Acme in 2020.", "support", "", ()),
    ],
)
def test_a_question_is_taken_apart(library_of, question, wanted, party, years):
    read = read_question(library_of(NEWS), question)
    assert (read.wanted, read.party, read.years) == (wanted, party, years)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Who won the harbour dredging contract?", "Ostrava Marine"),
        ("When was the dredging contract signed?", "4 March 2021"),
        ("How much was Tarnwick Ferries Ltd fined in 2019?", "more than £90,000, in 2019"),
        ("Where is Tarnwick Ferries Ltd based?", "Hull"),
    ],
)
def test_an_answer_leads_with_the_thing_asked_for(library_of, question, text):
    assert said(library_of(NEWS), question) == text


def test_we_is_the_issuer_and_a_bare_amount_takes_its_reports_scale(library_of):
    body = "(Dollars in millions)\n\nIn 2022, we paid a civil penalty of $200 to settle the emissions investigation."
    library = library_of(filing(2022, body), NEWS)
    assert said(library, "How much did Quillon Motors pay to settle the emissions investigation?") == "$200 million"
    assert said(library, "Who paid a civil penalty to settle the emissions investigation?").startswith("Quillon Motors")


def test_the_period_chooses_between_reports_and_ends_with_them(library_of):
    reports = [
        filing(year, f"At the end of the year we had {count} employees.") for year, count in ((2021, 410), (2022, 520))
    ]
    library = library_of(*reports)
    assert said(library, "How many employees did Quillon Motors have in 2021?").startswith("410")
    assert said(library, "How many employees did QM have in 2022?").startswith("520")
    assert refusal(library, "How many employees did Quillon Motors have in 2023?") == "The files end in 2022."


def test_a_measure_that_is_not_printed_leads_to_its_statement(library_of):
    prose = "Our debt ratio covenant was met, and we were quick to act on liquidity in 2022. " * 20
    rows = ["| | 2022 | 2021 |", "|---|---|---|", "| Cash | 40 | 30 |", "| Total current assets | 49 | 38 |"]
    table = "\n".join(rows + ["| Other assets | 1 | 2 |"] * 40)
    library = library_of(filing(2022, f"{prose}\n\nConsolidated Balance Sheets\n\n{table}"))
    evidence = ask(library, "What was Quillon Motors' quick ratio in 2022?")
    assert evidence.answer is None
    assert evidence.excerpts[0].text in f"Consolidated Balance Sheets {table}"


def test_respectively_pairs_figures_with_years(library_of):
    library = library_of("Accounts\n\nLegal fees were £4 million and £7 million in 2022 and 2021, respectively.")
    assert said(library, "How much were legal fees in 2021?") == "£7 million, in 2021"
    assert said(library, "How much were legal fees?").startswith("£4 million")


def test_who_is_takes_the_latest_and_says_when(library_of):
    library = library_of(
        mail("Una Falk", "5 Mar 2019", "Jo Lin is the treasurer of Acme Ltd."),
        mail("Una Falk", "9 Jun 2024", "Piet Oram is the treasurer of Acme Ltd."),
    )
    assert said(library, "Who is the treasurer of Acme Ltd?") == "Piet Oram, as of 9 June 2024"


def test_a_former_holder_is_not_the_present_one(library_of):
    library = library_of("News\n\nJo Lin, the former treasurer of Acme Ltd, opened the fair.")
    assert "former" in refusal(library, "Who is the treasurer of Acme Ltd?")


def test_a_speaker_is_the_answer_to_who_did_it_or_said_it(library_of):
    library = library_of(mail("Ben Oyle", "4 Mar 2025", "I gave the Tolland inspector cash. The depot roof is unsafe."))
    assert said(library, "Who gave the Tolland inspector cash?") == "Ben Oyle, on 4 March 2025"
    assert said(library, "Who told Al Roe that the depot roof is unsafe?") == "Ben Oyle, on 4 March 2025"


def test_a_list_is_given_with_its_items(library_of):
    library = library_of(
        "# Lanmere Energy\n\nIt sells power.\n\n## Subsidiaries\n\n- Oakes Wind Ltd\n- Fell Hydro Ltd\n"
    )
    assert said(library, "What are the subsidiaries of Lanmere Energy?") == "Oakes Wind Ltd; Fell Hydro Ltd"


def test_a_list_too_long_to_spell_out_says_so_and_is_all_quoted(library_of):
    items = "".join(f"- Oakes Wind Farm Number {number} Limited\n" for number in range(60))
    library = library_of(f"# Lanmere Energy\n\nLanmere Energy has these subsidiaries:\n\n{items}")
    evidence = ask(library, "What are the subsidiaries of Lanmere Energy?")
    assert evidence.answer.text.endswith("and 54 more")
    assert "Number 59" in evidence.answering[-1].text


@pytest.mark.parametrize(
    ("sentence", "lead"),
    [
        ("Acme Ltd paid a dividend in 2022.", "Yes: “"),
        ("Acme Ltd did not pay a dividend in 2022.", "No: “"),
        ("Acme Ltd allegedly paid a dividend in 2022.", "“"),
        ("Nobody has shown that Acme Ltd paid a dividend in 2022.", "“"),
    ],
)
def test_yes_or_no_only_where_the_quote_plainly_says_so(library_of, sentence, lead):
    assert said(library_of(f"Notes\n\n{sentence}"), "Did Acme Ltd pay a dividend in 2022?") == f"{lead}{sentence}”"


def test_one_persons_word_is_no_yes(library_of):
    library = library_of(mail("Una Falk", "5 Mar 2025", "Sorrel Farms defaulted on its loan."))
    text = said(library, "Did Sorrel Farms default on its loan?")
    assert text == "“Sorrel Farms defaulted on its loan.” (Una Falk, 5 March 2025)"


def test_a_message_is_quoted_with_the_reply_that_denies_it(library_of):
    quoted = "On Wed, 5 Mar 2025, Una Falk <una@example.org> wrote:\n> Sorrel Farms defaulted on its loan."
    library = library_of(mail("Piet Oram", "6 Mar 2025", f"No. None of that is true.\n\n{quoted}"))
    stated = [excerpt.text for excerpt in ask(library, "Did Sorrel Farms default on its loan?").answering]
    assert stated == ["Sorrel Farms defaulted on its loan.", "No. None of that is true."]


def test_a_form_answers_by_its_labels(library_of):
    form = "Company name: Acme Ltd\nStatus: Active\n\nDirector: Jo Lin\nBorn: 1968\n\nDirector: Al Roe\nBorn: 1970\n\n"
    library = library_of(f"{form}Former director: Piet Oram\nBorn: 1951\n")
    assert set(said(library, "Who are the directors of Acme Ltd?").split("; ")) == {"Jo Lin", "Al Roe"}


def test_a_described_party_is_found_first(library_of):
    library = library_of("Notes\n\nFell Holdings Ltd owns Acme Ltd.", "News\n\nJo Lin founded Fell Holdings Ltd.")
    question = "Who founded the company that owns Acme Ltd?"
    assert said(library, question) == "Jo Lin"
    assert [excerpt.via for excerpt in ask(library, question).answering] == [None, "Fell Holdings Ltd"]
    assert "the company that owns Zorblax" in refusal(library, "Who founded the company that owns Zorblax Ltd?")


@pytest.mark.parametrize(
    ("sentence", "question"),
    [
        ("Fell Holdings Ltd is vying to buy the Hull depot.", "Who bought the Hull depot?"),
        ("Dorian Velk faces a possible ten year sentence.", "What sentence did Dorian Velk receive?"),
        ("Legal fees increased by £3 million in 2021.", "How much were legal fees in 2021?"),
    ],
)
def test_a_prospect_or_a_change_is_not_the_fact(library_of, sentence, question):
    refusal(library_of(f"News\n\n{sentence}"), question)


def test_a_name_is_not_cut_from_a_denial_or_an_allegation(library_of):
    assert refusal(library_of("News\n\nIt is not true that Dorian Velk took the bribes."), "Who took the bribes?")
    text = said(library_of("News\n\nDorian Velk allegedly took the bribes."), "Who took the bribes?")
    assert text == "Dorian Velk: “Dorian Velk allegedly took the bribes.”"


def test_a_supposition_is_no_answer(library_of):
    library = library_of("Trial news\n\nIf convicted, Dorian Velk faces ten years in prison.")
    assert "possibility" in refusal(library, "Was Dorian Velk convicted?")


def test_another_partys_fine_is_no_answer(library_of):
    library = library_of("Marta Quillon\n\nMarta Quillon is a senator. Her husband was fined £20,000 for fraud.")
    assert "husband" in refusal(library, "How much was Marta Quillon fined?")


def test_another_year_an_unknown_name_and_no_figure_are_no_answer(library_of):
    library = library_of(NEWS, "Court news\n\nQuill Consulting Ltd was fined heavily in 2021.")
    assert "2019, not 2021" in refusal(library, "How much was Tarnwick Ferries Ltd fined in 2021?")
    assert refusal(library, "How much was Zorblax Ltd fined?") == "No source mentions Zorblax Ltd."
    refusal(library, "How much was Quill Consulting Ltd fined?")


def test_a_heading_alone_and_struck_words_are_never_stated(library_of):
    library = library_of("# Acme Ltd holds a waste licence\n\n[struck out: Acme Ltd holds a waste licence.]\n")
    assert ask(library, "Does Acme Ltd hold a waste licence?").answering == []


def test_a_statement_is_backed_by_its_sentence(library_of):
    evidence = ask(library_of(NEWS), "Ostrava Marine was given the contract to dredge the harbour.")
    assert (evidence.status, evidence.answer) == ("answered", None)
    assert evidence.answering[0].text.startswith("The harbour dredging contract")


def test_models_that_cannot_be_loaded_are_reported_and_done_without(library_of, tmp_path):
    lost = []
    with closing(Reranker("nobody/none", tmp_path)) as reranker, closing(Reader("nobody/none", tmp_path)) as reader:
        library = replace(library_of(NEWS), reranker=reranker, reader=reader, do_without=lost.append)
        assert said(library, "How much was Tarnwick Ferries Ltd fined?").startswith("more than £90,000")
        refusal(library, "Who audits the penguin sanctuary?")
    assert lost == [reranker, reader]


def test_another_script_is_answered_by_keywords(library_of):
    library = library_of("Новости\n\nПаром ходит из порта ежедневно. Директор завода — Иван Петров.")
    assert "Иван Петров" in said(library, "Кто директор завода?")


def test_a_relative_date_in_an_undated_source_is_no_answer(library_of):
    library = library_of("Ferry firm fails\n\nTarnwick Ferries Ltd filed for bankruptcy earlier this month.")
    assert answer(library, "When did Tarnwick Ferries Ltd file for bankruptcy?", (), 0, 4).answer is None


def test_of_two_years_figures_the_later_is_given_though_other_figures_follow(library_of):
    staff = "At December 31, 2022 and 2021, the workforce was 1,560 and 1,420 with 13% and 12% located abroad."
    assert "1,420" not in said(library_of(f"Staff\n\n{staff}"), "How large was the workforce?")
    assert "1,560" in said(library_of(f"Staff\n\n{staff}"), "How large was the workforce?")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (
            "It was sold to meet tax claims against Orrin totalling $27bn.",
            "What was the total revenue of Orrin?",
        ),
        ("Orrin Ltd is pulling out of the $2.9 billion power project.", "What was the total debt of Orrin Ltd?"),
        ("The revenue of Orrin Ltd was up 12% on the year.", "What was Orrin Ltd's revenue?"),
        ("Orrin said that it had paid Tarnwick £4 million for power.", "How much did Orrin owe Tarnwick?"),
        ("Canada's Orrin Ltd could face a lawsuit over the ownership of its mine.", "Who owns Orrin Ltd?"),
        ("Tarnwick Ltd, a subsidiary of Orrin Ltd, paid $29 million.", "Who owns Orrin Ltd?"),
        ("Tarnwick Ltd has bought Orrin's main production unit.", "Who owns Orrin?"),
        ("Jo Lin is the chief financial officer of Orrin Ltd.", "Who is the chief executive of Orrin Ltd?"),
        ("Jo Lin is the vice president of Orrin Ltd.", "Who is the president of Orrin Ltd?"),
        ("The parent company of Orrin Ltd paid a fine of £90,000.", "How much did Orrin Ltd pay in fines?"),
        ("If the dispute is not settled, Orrin goes to arbitration.", "What was the outcome of the Orrin arbitration?"),
    ],
)
def test_a_sentence_that_is_beside_the_question_is_no_answer(library_of, text, question):
    refusal(library_of(text), question)


@pytest.mark.parametrize(
    ("text", "question", "start"),
    [
        ("Orrin Ltd had a turnover of £12 million.", "What was the revenue of Orrin Ltd?", "turnover of £12 million"),
        ("Orrin Ltd is wholly owned by Tarnwick Holdings Ltd.", "Who owns Orrin Ltd?", "Tarnwick Holdings"),
        ('"I could not be prouder," said Jo Lin, the chairman of Orrin.', "Who is the chairman of Orrin?", "Jo Lin"),
        ("Tarnwick owns 65 percent of Orrin Ltd.", "Who owns Orrin Ltd?", "Tarnwick"),
        ("Orrin's owner, Tarnwick Group, wants its loan back.", "Who owns Orrin?", "Tarnwick Group"),
        ("Jo Lin is the chief executive of Orrin Ltd.", "Who is the CEO of Orrin Ltd?", "Jo Lin"),
        (
            "Orrin recorded liabilities of $4 million, $9 million and $2 million for the Hull fire, the Leeds fire and "
            "the York fire, respectively.",
            "How much did Orrin record for the Leeds fire?",
            "$9 million",
        ),
        (
            mail("Jo Lin", "Wed, 17 May 2006", "The regulator announced today that Orrin agreed to sell its hospital."),
            "When did Orrin agree to sell its hospital?",
            "announced today (written on 17 May 2006)",
        ),
    ],
)
def test_a_sentence_that_says_what_was_asked_answers(library_of, text, question, start):
    assert said(library_of(text), question).startswith(start)


def test_in_a_life_the_surname_alone_is_not_a_relatives(library_of):
    library = library_of(
        "# Joan Lin\n\nJoan Lin was the governor. She married Alan Lin in 1959. In 1996, Lin resigned from the college."
        "\n\nIn 1993, Dr. Lin was tried for extortion. He was fined $20,000.\n"
    )
    assert said(library, "How much was Alan Lin fined?").startswith("$20,000")
    assert "about Joan Lin" in refusal(library, "When did Alan Lin resign from the college?")


def test_one_of_the_things_that_a_question_offers_is_enough(library_of):
    question = read_question(library_of(NEWS), "Can they inspect books, records or premises?")
    assert question.coverage(["inspect", "book"]) > 0.85 > question.coverage(["inspect"])


def test_a_right_on_a_condition_is_no_right_without_cause(library_of):
    opening = 'This Supply Agreement (the "Agreement") is made in May.\n\nEither party may end this contract'
    question = "Can either party end this contract without cause?"
    assert "on a condition" in refusal(library_of(f"{opening} if the other party breaches it.\n"), question)
    assert "any time" in said(library_of(f"{opening} at any time on notice.\n"), question)


def test_a_row_that_names_a_quarter_is_that_quarters(library_of):
    library = library_of(
        "<html><body><table><tr><th></th><th>2019 High price</th><th>2018 High price</th></tr>"
        "<tr><td>First Quarter</td><td>$83.14</td><td>$45.24</td></tr>"
        "<tr><td>Third Quarter</td><td>$83.95</td><td>$64.06</td></tr></table></body></html>"
    )
    assert said(library, "What was the high price in the third quarter of 2018?").startswith("$64.06")
