"""Transcripts, chats and subtitles."""

import json
import shutil
from bisect import bisect_right

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers import read_document
from connectors.readers.base import Aids
from shoeleather.records import CORPUS
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.text.blocks import Block, Kind, Role
from shoeleather.text.structure.compose import compose
from tasks.collect.reading import Item, SourceReader
from tests.harness import FIXTURES
from tests.samples import zipped


def cited(document):
    places = [(-1, ""), *document.places]
    return [
        (" ".join(sentence.text.split()), places[bisect_right(places, sentence.start, key=lambda p: p[0]) - 1][1])
        for sentence in document.sentences
        if sentence.is_statement
    ]


def read(text, name="a.txt"):
    return read_document(text.encode(), name)


def paragraphs(*texts):
    return compose(Block(Kind.PARAGRAPH, text) for text in texts)


@pytest.mark.parametrize(("q", "a"), [("Q.", "A."), ("Q", "A"), ("Q:", "A:"), ("QUESTION:", "ANSWER:")])
def test_a_question_is_quoted_with_its_answer_across_an_objection(q, a):
    document = paragraphs(
        "DORIAN VELK, having been first duly sworn, testified as follows:",
        "BY MS. QUIST:",
        f"{q} Acme paid the inspector.",
        "Isn't that right?",
        "MR. OAKES: Objection.",
        f"{a} That is false.",
    )
    assert cited(document)[1:] == [
        (
            f"{q} Acme paid the inspector. Isn't that right? MR. OAKES: Objection. {a} That is false.",
            "question by Ms. Quist and answer by Dorian Velk",
        )
    ]


def test_an_unanswered_question_is_no_statement():
    document = paragraphs("Q. You took a bribe.", "MR. OAKES: Do not answer.", "Q. Where do you work?", "A. At Acme.")
    assert cited(document) == [
        ("MR. OAKES: Do not answer.", "Mr. Oakes"),
        ("Q. Where do you work? A. At Acme.", "question and answer"),
    ]
    assert "You took a bribe" in document.text


def test_a_long_answer_begins_in_the_quote_of_its_question():
    [(first, _), *_] = cited(paragraphs(f"Q. Did you {'ever ' * 120}pay?", "A. No. " + "We kept the money. " * 40))
    assert first.startswith("Q. Did") and "A. No." in first


def test_an_exchange_runs_over_pages():
    texts = [(1, "Q. Did you tell"), (1, "Footer"), (2, "Header"), (2, "Acme to pay?"), (2, "A. I never said")]
    texts += [(2, "Footer"), (3, "Header"), (3, "Acme should pay.")]
    document = compose(
        Block(Kind.PARAGRAPH, text, page=page, role=Role.BODY if " " in text else Role.MARGIN) for page, text in texts
    )
    assert [text for text, _ in cited(document)] == ["Q. Did you tell Acme to pay? A. I never said Acme should pay."]
    assert len(document.page_starts) == 3


def test_an_interview_has_speakers():
    document = paragraphs(
        "Ann Lee: Did you know?", "Bo Kim: I did not.", "Nobody told me.", "Ann Lee: I see.", "Bo Kim: We fixed it."
    )
    assert cited(document)[:2] == [
        ("Ann Lee: Did you know? Bo Kim: I did not.", "question by Ann Lee and answer by Bo Kim"),
        ("Nobody told me.", "Bo Kim"),
    ]


@pytest.mark.parametrize("label", ["{}:", "{} -- Analyst\n\n", "{}--Chief Executive, Acme\n\n", "{} (00:12): "])
def test_a_call_has_speakers(label):
    said = [("Ann Lee", "Did you know?"), ("Bo Kim", "We did not."), ("Ann Lee", "I see."), ("Bo Kim", "We fixed it.")]
    document = read("\n\n".join(label.format(name) + words for name, words in said))
    assert [place for _, place in cited(document)] == ["question by Ann Lee and answer by Bo Kim", "Ann Lee", "Bo Kim"]


@pytest.mark.parametrize(
    ("oath", "answer"),
    [("AL NORTH, JR., PH.D., DEFENDANTS' WITNESS, SWORN", "answer by Al North"), ('QI "PETER" LI, SWORN', "answer")],
)
def test_a_name_does_not_outlast_its_witness(oath, answer):
    exchange = ["Q. Did you pay?", "A. No."]
    document = paragraphs("BO KIM, being duly sworn, said:", "BY MR. RE:", *exchange, oath, "EXAMINATION", *exchange)
    assert cited(document)[-1][1] == f"question and {answer}"


def test_a_judgment_goes_on_in_its_own_voice_after_quoting_testimony():
    finding = "The court does not believe this. " * 5
    document = paragraphs("BY MR. OAKES:", "Q. Did you pay?", "THE WITNESS: No.", finding, finding)
    assert cited(document)[-1] == ("The court does not believe this.", "")


@pytest.mark.parametrize(
    "texts",
    [
        [f"{letter}. The supplier shall deliver." for letter in "ABCPQRAB"],
        ["Name: Ann Lee", "Post: Director", "Name: Bo Kim", "Post: Clerk", "Name: Cy Dunn", "Post: Driver"],
        ["Audit Result: We found gaps.", "Agency Reply: We agree."] * 3,
        ["A man was fined.", "A woman was not.", "Q ratios rose."],
    ],
)
def test_lists_and_forms_are_no_transcripts(texts):
    assert {(block.kind, block.speaker) for block in paragraphs(*texts).blocks} == {(Kind.PARAGRAPH, "")}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["Q. Why?", "A. So", "Q", "MR. X: No.", "BY MR. Y:", "more.", "THE WITNESS:\nA. Hm"])))
def test_turns_lose_no_word(texts):
    assert paragraphs(*texts).text.split() == " ".join(texts).split()


def test_line_and_page_numbers_go_from_the_text_to_the_place():
    pages = [["Q.  What was paid", "for the permit?", "A.  We paid about"], ["40 dollars.", "Q.  Sure?", "A.  Yes."]]
    text = "".join(
        f"{'':50}{41 + at}\n\n"
        + "".join(f"{n:4}     {line}\n\n" for n, line in enumerate(page, 1))
        + "  ACME REPORTING\n\f"
        for at, page in enumerate(pages)
    )
    assert cited(read(text)) == [
        ("Q. What was paid for the permit? A. We paid about 40 dollars.", "page 41, line 1, question and answer"),
        ("Q. Sure? A. Yes.", "page 42, line 2, question and answer"),
    ]


def test_a_ranking_keeps_its_numbers():
    text = "".join(f"{rank} Firm {chr(64 + rank)} Ltd.\n" for rank in range(1, 25))
    assert read(text).text == text


@pytest.mark.parametrize(
    "stamp",
    ["3/14/25, 9:12\u202fAM - ", "14/03/2025, 09:12 - ", "\u200e[14.03.25, 09:12:33] ", "[2025-03-14, 9:12:33 a.m.] "],
)
def test_whatsapp_messages_keep_their_speakers(stamp):
    messages = ["Al added Bo", "Al: Who paid?", "Bo Kim: I did.\nIn cash.", "Bo Kim: <Media omitted>"]
    [(text, place)] = cited(read("".join(f"{stamp}{message}\n" for message in messages)))
    assert text == "Al: Who paid? Bo Kim: I did. In cash."
    assert place.endswith("question by Al and answer by Bo Kim, 14 March 2025")


def test_a_chat_may_have_a_title_and_odd_spaces():
    document = read(
        "Exhibit 4\n\n" + "".join(f"14/3/25,\xa009:12\xa0-\xa0{name}: Yes.\n" for name in ("Al", "Bo", "Cy"))
    )
    assert [block.speaker for block in document.blocks] == ["", "Al", "Bo", "Cy"]


def test_the_whole_chat_settles_the_order_of_day_and_month():
    first = "3/4/25, 09:12 - Al: Paid.\n"
    assert cited(read(first)) == [("Al: Paid.", "3/4/25, 09:12, Al")]
    assert read(first + "13/4/25, 09:12 - Al: Again.").blocks[0].date == "2025-04-03"
    assert read(first + "3/13/25, 09:12 - Al: Again.").blocks[0].date == "2025-03-04"


USERS = json.dumps([{"id": "U1", "real_name": "Hana Petrov"}, {"id": "U2", "profile": {"real_name": "Cole Varga"}}])
DAY = json.dumps(
    [
        {
            "type": "message",
            "user": "U1",
            "ts": "1741079564.0002",
            "text": "It failed &amp; <@U2> <https://a.example|knew>.",
        }
    ]
)


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_slack_export_names_its_people(is_packed, tmp_path):
    files = {"ops/2025-03-04.json": DAY, "users.json": USERS}
    (tmp_path / "ops").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "a.zip").write_bytes(zipped(files))
    path = tmp_path / ("a.zip" if is_packed else "ops/2025-03-04.json")
    item = Item.at(CORPUS, path.name, path.as_uri())
    folder = JobFolder(shutil.copytree(FIXTURES / "format-1", tmp_path / "job"))
    reading = SourceReader(folder, Aids()).read(Item(item.attempt, item.url, path.read_bytes()))
    source = (reading.members[0] if is_packed else reading).source
    assert source.sha256 == sha256(DAY)
    assert folder.text(source.sha256).strip() == "Hana Petrov: It failed & @Cole Varga knew (https://a.example)."


def test_slack_messages_have_times_and_ids_without_names_are_reported():
    document = read(DAY, "2025-03-04.json")
    assert cited(document)[0][1] == "09:12 UTC, U1, 4 March 2025" and "users.json" in document.shortfalls[0]


def test_a_sentence_runs_across_cues():
    text = "1\n00:00:01,000 --> 00:00:03,500\nSo. I <i>never</i>\n\n2\n00:00:03,500 --> 00:00:06,000\ndid it.\n"
    text += "\n3\n01:02:06,200 --> 01:02:09,000\nANN LEE: It cost\n7 million.\n"
    assert cited(read(text, "a.srt"))[1:] == [
        ("I never did it.", "at 0:00:01"),
        ("ANN LEE: It cost 7 million.", "at 1:02:06, ANN LEE"),
    ]


def test_voices_and_rolling_captions():
    voices = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Al>Who paid?\n\nb\n00:02.000 --> 00:03.000\n<v.x Bo>B &amp; Q."
    assert cited(read(voices, "a.vtt")) == [("Al: Who paid? Bo: B & Q.", "at 0:00:01, question by Al and answer by Bo")]
    cues = [" \nwe<00:00:01.500><c> did</c>", "we did\n ", "we did\nnot pay", "not pay\n ", "not pay\nthem"]
    rolling = "WEBVTT\n\n" + "".join(f"00:0{at}.000 --> 00:0{at + 1}.000\n{cue}\n\n" for at, cue in enumerate(cues))
    assert read(rolling, "a.vtt").text.strip() == "we did not pay them"


def test_a_slack_day_is_titled_by_its_channel_and_not_by_a_shared_link():
    message = {"type": "message", "ts": "1452837318", "attachments": [{"text": "Harbour wall repair contract awarded"}]}
    document = read_document(json.dumps([message]).encode(), "works/2016-01-15.json")
    assert document.card.title == "Slack, #works, 2016-01-15"
