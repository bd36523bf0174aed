"""Reading the examples that a user adds, and marking replies to them."""

import json

import pytest

from prompts.examples import WriteExample, load_examples, read_examples, split
from prompts.signatures import Pick, SectionDraft, Sections
from shoeleather.errors import UsageError
from tasks.checking import Checker
from tasks.learn.metrics import case_of, mark_picks, mark_queries

JUDGE = {"step": "judge", "statement": "Café Öl paid £5.", "quotes": ["Café Öl was paid £5."], "supported": False}
SELECT = {"step": "select", "question": "Who pays?", "sentences": ["Ash pays."]}
LINE = json.dumps(JUDGE, ensure_ascii=False)


def saved(folder, content):
    path = folder / "mine.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff\r\n{LINE}\r\n\r\n",
        LINE.encode("utf-16"),
        LINE.encode("cp1252"),
        LINE.replace('"step": "judge"', '"Step": " Judge"').replace("false", '"no"'),
        LINE.replace("[", "").replace("]", ""),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    [(step, example)] = read_examples(saved(tmp_path, content))
    assert {"step": step, **example.model_dump(exclude={"held_out"})} == JUDGE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (f"{LINE}\n{LINE[:-5]}", "line 2, column .* one JSON object on one line"),
        ("[" * 100_000, "line 1: it is nested too deeply"),
        (json.dumps(SELECT | {"picks": [{"sentence": "one"}]}), "line 1: picks.0.sentence"),
        (json.dumps(JUDGE | {"step": "jugde"}), "`step` must be one of plan, follow up"),
        (json.dumps(JUDGE | {"supported": "maybe"}), "line 1: supported"),
        (json.dumps(JUDGE | {"quotes": []}), "line 1: quotes"),
        (json.dumps(SELECT | {"picks": [{"sentence": 0, "claim": "Ash pays."}]}), "numbered from 1 to 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_its_fault(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        load_examples(tmp_path, [saved(tmp_path, content)])


def test_examples_in_the_home_folder_are_read_and_a_later_label_wins(tmp_path):
    shipped = load_examples(tmp_path, [])["judge"]
    (tmp_path / "examples").mkdir()
    saved(tmp_path / "examples", LINE)
    assert load_examples(tmp_path, [])["judge"][0].supported is False
    [mine, *others] = load_examples(tmp_path, [saved(tmp_path, json.dumps(JUDGE | {"supported": True}))])["judge"]
    assert mine.supported is True and others == shipped


def test_no_example_of_the_users_is_shown_where_web_queries_are_written_unless_it_says_so(tmp_path):
    lead = {"step": "follow up", "quotes": [], "needs": ["source"], "queries": ["secret source"]}
    lines = [lead | {"question": f"Who is source {number}?"} for number in range(20)]
    lines[0] |= {"held_out": False}
    path = saved(tmp_path, "\n".join(map(json.dumps, lines)))
    training, _ = split([example for _, example in read_examples(path)])
    assert [example.question for example in training] == ["Who is source 0?"]


def test_every_shipped_label_gets_full_marks(tmp_path):
    for examples in load_examples(tmp_path, []).values():
        for example in examples:
            if case := case_of(example, None, Checker(None)):
                assert case.mark(case.label).value == 1, example


def test_an_invented_figure_scores_below_saying_nothing():
    quote = "The agency fined Acme £150,000 in 2023."
    sound, invented = "In 2023, the agency fined Acme £150,000.", "In 2023, the agency fined Acme £510,000."
    case = case_of(WriteExample(question="Was Acme fined?", quotes=[quote], statements=[]), None, Checker(None))
    drafts = [SectionDraft(text=text, findings=[1]) for text in (sound, quote, invented)]
    assert [case.mark(Sections(statements=[draft])).value for draft in drafts] == [1, 0.5, 0]
    needs = [["Acme fine"], ["appeal"]]
    proposals = ([["Acme appeal"]], [], [["Acme appeal £510,000"]])
    assert [mark_queries(proposed, ["Acme fine"], needs, [quote]).value for proposed in proposals] == [1, 0.5, 0.25]


def test_another_partys_sentence_spoils_a_reading_unless_it_is_called_so():
    marks = [mark_picks([Pick(sentence=1), Pick(sentence=2, about=about)], {1}, {2}).value for about in ("", "Birch")]
    assert marks == [0, 1]
