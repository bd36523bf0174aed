"""`research check`, on a draft and on pairs. The people and companies are fiction."""

import io
import json
import shutil

import docx
import pytest

from interfaces.services.checks import Draft, check_draft, open_checker, read_pairs
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.records import Source
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.text.drafts import read_draft
from tests.harness import REPOSITORY, Research
from tests.scripted import chat_server

STORED_JOB = REPOSITORY / "tests" / "fixtures" / "format-1"
REVENUE = "Tarnwick Ferries Ltd reported revenue of £4.3 million in 2024."
ROW = {"id": 1, "claim": "A café.", "evidence": "The café."}


@pytest.fixture
def check(configure, tmp_path):
    """Checks a draft against the stored job, with some more sources."""
    settings = configure(RESEARCH_MODELS_CONFIG="embedded", RESEARCH_ENTAILMENT_MODEL="none")
    folder = JobFolder(shutil.copytree(STORED_JOB, tmp_path / "job"))

    def run(draft, *texts):
        for text in texts:
            fields = {"sha256": sha256(text), "text_sha256": sha256(text), "extractor": "", "url": "file:///a"}
            source = Source(**fields, origin="local", title="Notes", extension="txt")
            folder.text_file(source.sha256).write_text(text, encoding="utf-8")
            folder.text_file(source.sha256).with_suffix(".json").write_text(source.model_dump_json())
        with open_checker(settings, None, None, 0, print) as checker:
            data, name = (draft.encode(), "draft.md") if isinstance(draft, str) else (draft, "draft.docx")
            return check_draft(checker, Draft(data, name, settings), folder, print).sentences

    return run


def test_the_command_checks_a_draft_and_fails_on_a_wrong_figure(tmp_path):
    (tmp_path / "draft.md").write_text(
        "# Ferries\n\nTarnwick Ferries reported **£4.3m** in revenue in 2024.[1] "
        "Tarnwick Ferries reported revenue of £4.8 million. Penguins waddle.",
        encoding="utf-8",
    )
    result = Research(tmp_path / "home", tmp_path).command("check", "draft.md", "--job", STORED_JOB, "--json")
    checked = json.loads(result.stdout)
    assert result.returncode == 1
    assert [sentence["verdict"] for sentence in checked["sentences"]] == ["supported", "contradicted", "unsupported"]
    assert checked["unchecked"] == [{"kind": "heading", "text": "Ferries"}]
    [quote] = checked["sentences"][0]["quotes"]
    assert JobFolder(STORED_JOB).text(quote["source"])[quote["start"] : quote["end"]] == quote["text"] == REVENUE


def test_the_judge_can_reject_a_pair_and_cannot_rescue_one(tmp_path):
    claims = ["Tarnwick reported revenue of £4.3m.", "Ferries reported revenue.", REVENUE.replace("4.3", "4.8"), ""]
    rows = [json.dumps({"id": at, "claim": claim, "evidence": REVENUE}) for at, claim in enumerate(claims)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    with chat_server(supported=lambda fields: claims[1] not in fields.values()) as server:
        arguments = ("check", "--pairs", "pairs.jsonl", "--model", "openai/scripted")
        judged = Research(tmp_path / "home", tmp_path).json(*arguments, **server.variables)
    assert judged == [
        {"id": 0, "verdict": "supported", "reasons": []},
        {"id": 1, "verdict": "unsupported", "reasons": ["judge: It says more."]},
        {"id": 2, "verdict": "contradicted", "reasons": ['numbers: "£4.8 million" is not in the quotes']},
        {"id": 3, "verdict": "unsupported", "reasons": ["the claim is empty"]},
    ]


def test_a_supported_sentence_shows_the_source_that_disagrees(check):
    rival = REVENUE.replace("4.3", "3.9")
    [sentence] = check(REVENUE, rival)
    assert (sentence.verdict, [quote.text for quote in sentence.disputed_by]) == ("supported", [rival])


def test_two_sources_support_two_clauses_but_are_not_woven_into_one(check):
    draft = (
        "Jo Lin, the harbour treasurer, was jailed for fraud. Jo Lin was jailed for fraud, and the café reopens in May."
    )
    woven, joined = check(draft, "Jo Lin is the harbour treasurer.", "Jo Lin, 24, was jailed for fraud.")
    assert (woven.verdict, joined.verdict, len(joined.quotes)) == ("unsupported", "supported", 2)


def test_a_draft_is_no_evidence_for_itself(check):
    draft = "The harbour treasurer owns a yacht."
    assert check(draft, draft)[0].verdict == "unsupported"


def test_a_source_that_was_altered_is_refused(check, tmp_path):
    for path in (tmp_path / "job" / "sources").glob("*.md"):
        path.write_text("Tarnwick owns a yacht.")
    with pytest.raises(ShoeleatherError, match="has changed"):
        check("Tarnwick owns a yacht.")


def test_a_word_file(check):
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("A year of ferries")
    document.add_paragraph(REVENUE)
    document.save(saved)
    assert [(sentence.text, sentence.verdict) for sentence in check(saved.getvalue())] == [(REVENUE, "supported")]


@pytest.mark.parametrize(
    ("draft", "sentences"),
    [
        ("---\ntitle: A\n---\n\nIt [rose](https://a.example/b_(c)) by *5%*.[^a]\n\n[^a]: A note.", ["It rose by 5%."]),
        ("It rose\nby 5%.² It fell. <!-- Or not. -->", ["It rose by 5%.", "It fell."]),
        ("- It rose\n- It fell\n\n```\nx = 1.\n```\nWhy?", ["It rose", "It fell"]),
        ("Trouble at the harbour\n\nLin hid the fire from us\n\nSources\n\nA book.", ["Lin hid the fire from us"]),
        ("Lin lied", ["Lin lied"]),
    ],
)
def test_the_sentences_of_a_draft(draft, sentences):
    assert [piece.text for piece in read_draft(draft) if not piece.set_aside_as] == sentences


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pairs_as_people_save_them(encoding):
    text = '\r\n{"ID": 1, "Claim": "A café.", "evidence": ["The café."], "label": null}\r\n\r\n'
    assert read_pairs(text.encode(encoding), "p") == read_pairs(json.dumps(ROW).encode(), "p")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no pairs"),
        ("id,claim,evidence", "line 1 is not a JSON object"),
        ("[" * 100_000, "line 1 is not a JSON object"),
        (f"{json.dumps(ROW)}\n{json.dumps(ROW | {'claim': 5})}", "line 2 needs `claim`"),
        (json.dumps(ROW | {"evidence": "a " * 600_000}), "more than 1,000,000 characters"),
    ],
    ids=range(5),
)
def test_bad_pairs_are_named(text, message):
    with pytest.raises(UsageError, match=message):
        read_pairs(text.encode(), "p")


def test_a_private_jobs_quotes_never_reach_a_cloud_judge(tmp_path):
    folder = JobFolder(shutil.copytree(STORED_JOB, tmp_path / "job"))
    intake = json.loads(folder.intake_file.read_text())
    intake["brief"]["private"] = True
    folder.intake_file.write_text(json.dumps(intake))
    (tmp_path / "draft.md").write_text(REVENUE, encoding="utf-8")
    with chat_server() as server:
        arguments = ("check", "draft.md", "--job", folder.path, "--model", "openai/big:cloud")
        result = Research(tmp_path / "home", tmp_path).command(*arguments, **server.variables)
    assert result.returncode == 2 and "--private rules out openai/big:cloud" in result.stderr
    assert server.requests == []
