import pytest

from tasks.answer.specific import answer
from tests.harness import EXAMPLE


@pytest.fixture(scope="module")
def example(library_of):
    return library_of(*(path.read_bytes() for path in sorted((EXAMPLE / "corpus").iterdir())))


def stated(library, question):
    return " ".join(" ".join(excerpt.text.split()) for excerpt in answer(library, question, [], 2, 12).answering)


@pytest.mark.parametrize(
    ("question", "phrase"),
    [
        ("Who owns Varrowmere Recycling Ltd?", "6,800 shares (68%)"),
        ("How many people does Varrowmere Recycling employ?", "was 86"),
        ("how much was varrowmere fined", "£240,000"),
        ("When was the company incorporated?", "9 March 2016"),
        ("Who is the director of the company that owns Varrowmere Recycling?", "Gideon Prawle"),
    ],
)
def test_answers(example, question, phrase):
    assert phrase in stated(example, question)


@pytest.mark.parametrize(
    "question",
    [
        "Is Varrowmere Recycling Ltd on a sanctions list?",
        "does varrowmere recycling ltd have a pension deficit",
        "What was the turnover of Zorblax Industries in 2024?",
        "The migration of emperor penguins",
        '" OR * NEAR( ) AND "',
    ],
)
def test_a_shared_name_or_word_is_no_answer(example, question):
    evidence = answer(example, question, [], 2, 12)
    assert (evidence.status, evidence.answering) == ("unanswered", [])


def test_the_end_of_a_long_document_is_read(library_of):
    filler = "".join(f"Item {number} of the agenda was noted without discussion.\n\n" for number in range(3000))
    library = library_of(f"Minutes\n\n{filler}The harbour dredging contract went to Ostrava Marine for £2 million.")
    assert "£2 million" in stated(library, "Who won the harbour dredging contract?")


def test_a_quote_keeps_its_antecedent_and_its_retraction(library_of):
    text = "Jo Lin ran the depot. She was convicted of theft in 2019. The conviction was quashed in 2021."
    assert stated(library_of(f"Depot news\n\n{text}"), "Was Jo Lin convicted of theft?") == text


def test_a_payment_is_found_in_a_ledger_row_and_a_year_is_no_amount(library_of):
    library = library_of(
        "Minutes\n\nTarnwick Ferries Ltd has paid Quill Consulting Ltd for advice.",
        "Tarnwick Ferries Ltd accounts\n\nTarnwick Ferries Ltd paid no dividend in 2024.",
        "Ledger\n\nDate: 2024-01-15 | Supplier: Quill Consulting Ltd | Amount: £48,000\n\n"
        "Date: 2024-02-20 | Supplier: Eastmoor Flour Ltd | Amount: £112,400",
    )
    text = stated(library, "How much was paid to Quill Consulting Ltd?")
    assert "£48,000" in text and "dividend" not in text and "Eastmoor" not in text
