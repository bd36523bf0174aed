"""What counts as a changed fact between two jobs."""

import pytest

from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.render import render_changes, side_by_side
from shoeleather.report.changes.snapshots import snapshot_of
from shoeleather.store.files import sha256
from shoeleather.text.structure.compose import over_text
from tests.shoeleather.report.changes.jobs import NO_READERS, changes, kinds

STAFF = "Acme Ltd employs 52 people at its yard."
OTHER = "The yard lies on the north bank of the river."
BOARD = "Current directors\n\nAnn Lee\n\nFormer directors\n\nCy Dee"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (f"*{STAFF}* {OTHER}", f"*Acme Ltd employs 61 people at its yard.* {OTHER}", ["changed"]),
        (f"*{STAFF}* {OTHER}", f"Acme Ltd no longer employs 52 people at its yard. {OTHER}", ["changed"]),
        (f"*{STAFF} {OTHER}*", f"*Acme Ltd employs 61 people at its yard.* *{OTHER}*", ["changed"]),
        (
            "*Acme made a profit of £4m in the year to March.*",
            "*Acme made a loss of £4m in the year to March.*",
            ["changed"],
        ),
        ("*Ann Lee is a director of Acme Ltd.*", "*Ann Lee was a director of Acme Ltd.*", ["changed"]),
        ("*Ann Lee sued Bob Ray in May.*", "*Bob Ray sued Ann Lee in May.*", ["changed"]),
        ("*Name: Acme Ltd\nStatus: active*", "*Name: Acme Ltd\nSeat: Oslo\nStatus: dissolved*", ["changed", "new"]),
        ("Basic\n\n*Price: $5*\n\nPro\n\nPrice: $9", "Basic\n\n*Price: $9*\n\nPro\n\nPrice: $5", ["changed"] * 2),
        ("*Acme’s sales were £4.2 million.*", "*Acme’s sales were £4,213,000.*", ["changed"]),
        ("*Acme employs 300 people.*", "*Acme employs 310 people.*", ["changed"]),
        ("*Its owner is Acme Ltd.*", "*Its owner is Acme GmbH.*", ["changed"]),
        ("*The call was made at 10:04:11.*", "*The call was made at 10:44:11.*", ["changed"]),
        ("*Rating: AA+*", "*Rating: AA-*", ["changed"]),
        ("*Result: £4.2m*", "*Result: (£4.2m)*", ["changed"]),
        ("*Acme | Yes | No*", "*Acme | No | Yes*", ["changed"]),
        ("*The vote was 7 for and 2 against.*", "*The vote was 2 for and 7 against.*", ["changed"]),
        ("*Updated 5 May 2024: 12 dead*", "*Updated 6 May 2024: 31 dead*", ["changed"]),
        (BOARD.replace("Former", "*Bob Ray*\n\nFormer"), BOARD.replace("Cy Dee", "Bob Ray\n\nCy Dee"), ["changed"]),
        (
            "Board\n\n*Bob Ray*\n\nFormer Directors\n\nCy Dee",
            "Board\n\nFormer Directors\n\nBob Ray\n\nCy Dee",
            ["changed"],
        ),
        (f"Approved\n\n*{STAFF}*\n\nRefused\n\n{OTHER}", f"Approved\n\nRefused\n\n{STAFF} {OTHER}", ["changed"]),
        (f"Staff\n\n*{STAFF}*\n\nYard\n\n{OTHER}", f"Yard\n\n{OTHER}\n\nStaff\n\n{STAFF}", []),
        (f"Staff\n\n*{STAFF}*", f"Our people\n\n{STAFF}", []),
        (f"*{STAFF}* {OTHER}", OTHER, ["removed"]),
        (f"Acme Ltd\n\n*{STAFF}* {OTHER * 4}", "Acme Ltd\n\nBitte warten Sie.", ["unchecked"]),
        (f"*{STAFF}* {OTHER}", f"*Acme Ltd opened an office in Leeds.* {OTHER}", ["removed", "new"]),
        ("*Sales in 2023 were 4m.* Sales in 2024 were 5m.", "Sales in 2024 were 6m.", ["removed"]),
        (f"*{STAFF}*", f"*{STAFF}* *Acme Ltd was fined in May.*", ["new"]),
        (f"*{STAFF}* {OTHER}", f"{OTHER}\n\n*{STAFF}*", []),
        (f"*{STAFF}* {OTHER}", f"{STAFF} *{OTHER}*", []),
        (f"*{STAFF}* {OTHER}", f"*{STAFF}* The yard is now closed.", []),
        ("*Acme’s sales were £4.3 million.*", "*Acme's sales were £4,300,000.*", []),
        (f"*{STAFF}*\n\n*Last updated: 3 May 2026*", f"*{STAFF}*\n\n*Last updated: 4 May 2026*", []),
        (f"*{STAFF}* {OTHER}", "Oops! Come back soon.", ["unchecked"]),
        (f"*{STAFF}*", 503, ["unchecked"]),
        (f"*{STAFF}*", 404, ["unchecked"]),
    ],
)
def test_one_page(job, before, after, expected):
    assert kinds(changes(job(a=before), job(a=after)).findings) == expected


@pytest.mark.parametrize(
    ("known", "arrival", "expected"),
    [
        (STAFF, STAFF, []),
        (STAFF, "Acme Ltd employs 80 people, the union says.", ["contradicted"]),
        ("Acme Ltd was founded in 1987.", "Acme was founded in 1989.", ["contradicted"]),
        ("Acme Ltd holds a waste licence.", "Acme Ltd does not hold a waste licence.", ["contradicted"]),
        (STAFF, "Borealis Ltd employs 80 people at its yard.", ["new"]),
        ("Acme had sales of £4m in 2023.", "Acme had sales of £5m in 2024.", ["new"]),
        (STAFF, "Acme Ltd owns 80 lorries.", ["new"]),
        ("Acme Ltd had revenue of £4.2 million in 2023.", "Acme Ltd had revenue of £4,213,000 in 2023.", []),
        ("Acme Ltd had revenue of £4.2 million in 2023.", "Acme's revenue for 2023 was £4,213,000.", ["new"]),
        ("Acme Ltd had revenue of £4.2 million in 2023.", "Acme's revenue for 2023 was £4,913,000.", ["contradicted"]),
        ("Acme Ltd made a profit of £4m in 2023.", "Acme Ltd made a loss of £4m in 2023.", ["contradicted"]),
        ("Acme Ltd made a profit in 2023.", "Acme Ltd reported a loss in 2023.", ["contradicted"]),
        ("Acme Ltd is profitable.", "Acme Ltd is loss-making.", ["contradicted"]),
        ("Jürgen Müller chairs Smith & Sons.", "Juergen Mueller chairs Smith and Sons.", []),
        ("Acme Mining employs 52 people.", "Acme Mines employs 80 people.", ["new"]),
    ],
)
def test_another_source(job, known, arrival, expected):
    found = changes(job(a=f"*{known}*"), job(a=f"*{known}*", b=f"*{arrival}* Read more."))
    assert (kinds(found.findings), kinds(found.sources)) == (expected, ["new"])
    assert all(change.before.text == known for change in found.findings if change.kind == "contradicted")


def test_a_page_that_is_gone_or_was_not_tried(job):
    found = changes(job(a=f"*{STAFF}*", b=f"*{OTHER}*", c="Never cited."), job(a=404))
    assert [(source.url[-1], source.kind) for source in found.sources] == [("a", "gone"), ("b", "unchecked")]


def test_a_sentence_that_only_left_the_main_text_is_not_removed(job):
    assert kinds(changes(job(a=f"*{STAFF}* {OTHER}"), job(a=OTHER), outside=STAFF).findings) == ["unchecked"]


def test_a_page_that_was_not_read_shows_no_removal(job):
    after = job(a=OTHER)
    after.places[0].unread = "These pages have no text layer and were not read: 2."
    assert kinds(changes(job(a=f"*{STAFF}* {OTHER}"), after).findings) == ["unchecked"]


def test_messages_that_moved_up_in_a_mailbox_have_not_changed(job):
    def mailbox(*texts):
        return job(**{f"box#message%20{number}.eml": text for number, text in enumerate(texts, 1)})

    paid = ["*Acme paid Bolt 5,000 euros in March.*", "*Acme paid Bolt 7,000 euros in April.*"]
    assert changes(mailbox("Lunch at one?", *paid), mailbox(*paid)).findings == []


def test_an_upgrade_of_the_extractor_is_not_news(job):
    def reread(source, original):
        text = original.decode().replace("52 1 people", "52 people")
        return source.model_copy(update={"extractor": "2", "text_sha256": sha256(text)}), over_text(text)

    before = job(a=f"*{STAFF.replace('52', '52 1')}* {OTHER}")
    assert changes(before, job("2", a=f"*{STAFF}* {OTHER}"), reread).sources == []
    [change] = changes(before, job("2", a=f"{STAFF.replace('52', '61')} {OTHER}"), reread).findings
    assert (change.kind, change.before.text) == ("changed", STAFF)


def test_what_is_set_apart_as_a_namesakes_is_not_news(job):
    after = job(a=f"*{STAFF}* *{OTHER}*")
    after.report.statements[1].section, after.report.statements[1].question_id = "namesakes", None
    after.folder.store_report(after.report, "")
    assert changes(job(a=f"*{STAFF}* {OTHER}"), snapshot_of(after.folder)).findings == []


def test_a_quote_that_left_the_report_is_still_watched(job):
    second = job(a=f"{OTHER} {STAFF}")
    second.places = compare(job(a=f"*{STAFF}*"), second, NO_READERS).places
    assert kinds(changes(second, job(a=OTHER)).findings) == ["removed"]


def test_passages_are_listed_uncut_and_stay_text(job):
    long = "Acme <b>may</b> [share](https://x.example) " + "your data and more " * 40 + "with anyone."
    found = changes(job(a=f"*{STAFF}* {OTHER}"), job(a=f"*{STAFF}* {long}"))
    [source] = found.sources
    assert ([quote.text for quote in source.removed], [quote.text for quote in source.added]) == ([OTHER], [long])
    assert r"\<b\>may\</b\> \[share\]" in render_changes(found, "goal")
    assert max(map(len, side_by_side(found, 80).splitlines())) <= 80


def test_a_sum_under_a_note_of_its_scale_is_not_contradicted_by_the_same_sum_in_full(job):
    accounts = "(Dollars in millions)\n\n*Acme Ltd had revenue of $744 in 2023.*"
    found = changes(job(a=accounts), job(a=accounts, b="*Acme's revenue for 2023 was $743.6 million.* Read more."))
    assert kinds(found.findings) == ["new"]
