import pytest

from connectors.readers import read_document
from shoeleather.text.blocks import Kind, Role, Story

HEADLINES = ["Acme fined over river spill", "Harbour chief quits.", "Mine reopens after long strike"]
BODY = "The regulator said on Monday that the matter was closed. Nobody else would comment on it."
MAIL = "From: Ann Lee <a@b.example>\nTo: c@d.example\nDate: Mon, 12 Nov 2001 09:00:00 +0000\nSubject: News\n\n"
WIRE = "Business\n{0}\nBy AL NORTH\n\n11/10/2001\nDaily Post\nB4\nCopyright 2001 Daily Post\n\n{1}\n\n"


def stories(document):
    return list(dict.fromkeys(block.story for block in document.blocks if block.story))


def test_a_digest_is_split_and_is_not_its_senders_words():
    contents = "".join(f"{headline}\nDaily Post, 11/10/01\n" for headline in HEADLINES)
    body = "".join(WIRE.format(headline, BODY) for headline in HEADLINES)
    document = read_document(f"{MAIL}Here is the news.\n\n{contents}\n{body}".encode(), "a.eml")
    assert stories(document) == [Story(headline, "2001-11-10", "Daily Post") for headline in HEADLINES]
    own, *told = (sentence for sentence in document.sentences if sentence.is_statement)
    assert (own.text, own.block.speaker) == ("Here is the news.", "Ann Lee")
    assert " ".join(sentence.text for sentence in told) == " ".join([BODY] * 3)
    assert {(one.block.speaker, one.block.date) for one in told} == {("", "")}
    assert told[-1].block.section == (HEADLINES[-1],)
    assert [block.text for block in document.blocks if block.role == Role.CONTENTS][::2] == HEADLINES


def test_a_date_in_a_storys_first_line_does_not_cut_its_sentence():
    lead = "HAGERSTOWN, Md.--(BUSINESS WIRE)--May 3, 2001--Acme Energy, Inc. (NYSE:\nACM) has bought three plants."
    document = read_document((MAIL + WIRE.format(HEADLINES[0], lead)).encode(), "a.eml")
    assert stories(document)[0].date == "2001-11-10"
    assert "(NYSE:\nACM) has bought" in document.sentences[-1].text


def test_one_article_is_a_story_only_when_it_is_forwarded():
    article = WIRE.format(HEADLINES[0], BODY)
    assert len(stories(read_document(f"{MAIL}See this.\n\n{article}".encode(), "a.eml"))) == 1
    assert not stories(read_document(article.encode(), "a.txt"))


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("a.html", "<dl><dt>July 25, 2012; Daily Post</dt><dd><a href='/a'>{0}</a><br>{1}</dd></dl>"),
        ("a.html", "<h2>{0}</h2><p>Daily Post | 25 July 2012</p><p>{1}</p>"),
        ("a.txt", "{0}\nBy Al North\n512 words\n25 July 2012\nDaily Post\nDPST\nEnglish\n(c) 2012 Post\n\n{1}\n\n"),
        ("a.txt", "1 of 3 DOCUMENTS\n\nDaily Post\n\nJuly 25, 2012 Wednesday\n\n{0}\n\nLENGTH: 9 words\n\n{1}\n\n"),
    ],
)
def test_archives_and_exports_are_split(name, entry):
    headlines = [headline.rstrip(".") for headline in HEADLINES]
    document = read_document("".join(entry.format(headline, BODY) for headline in headlines).encode(), name)
    assert stories(document) == [Story(headline, "2012-07-25", "Daily Post") for headline in headlines]
    assert [block.text for block in document.blocks if block.kind == Kind.HEADING] == headlines


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{day} July 2012\n\n{BODY}\n\n" for day in range(1, 6)),
        "".join(f"Report of Auditor {name}\n\n25 July 2012\n\n" + f"{BODY}\n\n" * 200 for name in "ABCD"),
        f"{BODY}\n\n" * 30 + "".join(f"Certificate of Officer {name}\n\n25 July 2012\n\n{BODY}\n\n" for name in "ABCD"),
    ],
    ids=["diary", "long report", "certificates"],
)
def test_a_diary_or_a_report_is_not_split(text):
    assert not stories(read_document(text.encode(), "a.txt"))
