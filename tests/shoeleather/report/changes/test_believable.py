"""A watch alerts about what changed, the most serious first, and about nothing else."""

import json
from contextlib import closing

import pytest

from connectors.readers.base import NO_AIDS
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.render import render_changes
from shoeleather.report.changes.snapshots import Readers, baseline_of
from shoeleather.settings.playbooks import load_playbook
from shoeleather.store.documents import open_document
from shoeleather.store.index import Index
from tasks.answer.library import Library
from tasks.collect.rereading import readers_with
from tasks.publish.changes import grave_flags
from tasks.publish.notices import of_changes
from tests.shoeleather.report.changes.jobs import NO_READERS, changes, kinds, watched

STAFF = "Acme Ltd employs 52 people at its yard."
CHIEF = "The chief executive of Acme Ltd is Ann Lee."
ARREST = "Helen Voss, a director of Acme Ltd, was arrested on 9 June 2026."
BODY = [
    STAFF,
    "The yard lies on the north bank of the river.",
    "Three ferries were refitted there during the winter.",
    "A fourth is waiting for engines from Finland.",
    "The council granted a longer lease in March.",
    "Neighbours have complained of noise at night.",
    "Managers promise that screens will be built by autumn.",
]
FOOTER = "The Courier is published by River Media, and belongs to the press council. Write to our readers' editor."
COOKIES = " ".join(f"Vendor {n} may store identifiers on your device to personalise advertising." for n in range(12))


def article(*paragraphs):
    return "\n\n".join(["Acme expands", *paragraphs, FOOTER])


WHOLE = article(*(f"*{sentence}*" for sentence in BODY))


def alerts(runs):
    return [bool(run.headline) for run in runs]


@pytest.mark.parametrize(
    "wall",
    [
        article(f"*{STAFF}*", "Subscribers only."),
        article("Nur für Abonnenten."),
        article("Our engineers are making a few improvements."),
        article(COOKIES),
    ],
)
def test_a_wall_is_unchecked_and_the_page_is_not_new_when_it_returns(job, wall):
    walled, still, back = watched(job(a=page) for page in (WHOLE, wall, wall, WHOLE))
    assert (set(kinds(walled.findings)), kinds(walled.sources)) == ({"unchecked"}, ["unchecked"])
    assert (still.sources[0].runs, back.findings, back.sources, alerts([walled, still])) == (2, [], [], [False] * 2)


def test_a_register_with_fewer_rows_is_no_wall(job):
    def register(*rows):
        return "<table><tr><th>Case<th>Party" + "".join(f"<tr><td>{n}<td>{party}" for n, party in rows) + "</table>"

    before = register(*((n, f"Harbour Board against the owners of berth {n}") for n in range(9)))
    assert kinds(changes(job(a=before), job(a=register((77, "Acme")))).sources) == ["changed"]


def test_a_redirect_to_the_home_page_is_unchecked_though_it_keeps_the_footer(job):
    home = job(a=article("*Acme Ltd is among the firms in today's other stories.*"), moved_to="https://site.example/")
    found = changes(job(a=WHOLE), home)
    assert set(kinds(found.findings + found.sources)) == {"unchecked"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (article(*BODY[:4]), {"removed"}),
        (article(BODY[1], BODY[3], BODY[5]), {"removed"}),
        (article(f"*{ARREST}*"), {"new", "removed"}),
    ],
)
def test_a_cut_or_a_red_flag_is_no_wall(job, later, expected):
    flags = ["arrested"] if ARREST in later else []
    assert set(kinds(changes(job(a=WHOLE), job(a=later, flags=flags)).findings)) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Views: 1,200", "Views: 1,201"),
        ("*Permit suspended · 3 hours ago*", "*Permit suspended · 2 days ago*"),
        ("*Acme was fined, we reported 3 hours ago.*", "*Acme was fined, we reported 4 hours ago.*"),
        ("*Acme is open, as of 10:04:11*", "*Acme is open, as of 11:30:02*"),
        ("*1. Ann Lee*\n*2. Bob Ray*\n3. Cy Dee", "1. Cy Dee\n*2. Ann Lee*\n*3. Bob Ray*"),
        ("<h2>Board</h2><ul><li>*Ann Lee*<li>*Bob Ray*</ul>", "<h2>Board</h2><ul><li>*Bob Ray*<li>*Ann Lee*</ul>"),
        ("Board\n\n*Ann Lee*\n\n*Bob Ray*\n\nCy Dee", "Board\n\nCy Dee\n\n*Bob Ray*\n\n*Ann Lee*"),
        ("*The directors are Ann Lee, Bob Ray and Cy Dee.*", "*The directors are Cy Dee, Ann Lee and Bob Ray.*"),
    ],
)
def test_some_furniture_is_silent_from_the_start(job, before, after):
    found = changes(job(a=f"{before}\n\n{STAFF}"), job(a=f"{after}\n\n{STAFF}"))
    assert (found.findings, found.headline) == ([], "")


TICKERS = [
    lambda run: f"Aufrufe: {1200 + run}",
    lambda run: f"*Acme shares stand at {104 + run}p, and the yard is open.*",
    lambda run: f"It is {10 + run}:0{run} on {'Monday' if run < 5 else 'Tuesday'} in Oban",
    lambda run: ["Storm shuts schools", "Mayor opens bridge", "Rents climb", "Ten ways to cook eel"][run % 4] + " now.",
]


@pytest.mark.parametrize("ticker", TICKERS)
def test_what_changes_in_every_run_is_learned_and_an_edit_beside_it_is_still_told(job, ticker):
    pages = [f"*{STAFF if run < 6 else STAFF.replace('52', '61')}* {BODY[1]}\n\n{ticker(run)}" for run in range(8)]
    runs = watched(job(a=page) for page in [*pages[:4], 503, *pages[4:]])
    assert alerts(runs)[2:] == [False, False, False, False, True, False]
    assert [change.after.text for change in runs[6].findings] == [STAFF.replace("52", "61")]
    assert ticker(7).strip("*") in render_changes(runs[-1], "goal")


@pytest.mark.parametrize("edit", [("open", "shut"), ("52", "61"), ("stand at", "do not stand at")])
def test_the_rest_of_a_moving_line_is_still_watched(job, edit):
    lines = [f"*Acme shares stand at {104 + run}p, and its yard of 52 staff is open.*" for run in range(6)]
    runs = watched(job(a=line) for line in [*lines[:5], lines[5].replace(*edit)])
    assert (alerts(runs)[2:], kinds(runs[-1].findings)) == ([False, False, True], ["changed"])


def test_a_figure_that_stood_still_is_told_each_time_that_it_moves(job):
    runs = watched(job(a=f"*The fire has killed {dead} people.*") for dead in (12, 12, 12, 12, 31, 45, 46))
    assert alerts(runs) == [False] * 3 + [True] * 3


def test_what_was_asked_for_is_never_furniture(job):
    runs = watched(job(a=f"*Acme shares stand at {price}.*", answer=price) for price in ("£4", "£5", "£6", "£7", "£8"))
    assert runs[-1].headline == "What of Acme? £7, now £8"


def test_a_row_that_begins_like_a_stamp_is_a_fact(job):
    table = "Request ID,Subject,Status\n0a1b2c3d4e,Acme inspection,*{}*\n17,Dredging,Granted\n"
    found = changes(*(job(files={"log.csv": table.format(status)}) for status in ("Pending", "Refused")))
    assert kinds(found.findings) == ["changed"] and "Refused" in found.headline


def test_a_subfolder_with_nothing_left_is_unchecked_and_a_deleted_file_is_gone(job):
    files = {"a.txt": "Lunch.", "b.txt": "Tea.", "share/deep/c.txt": f"*{STAFF}*", "share/d.txt": "Supper."}
    away, back = watched(job(files=some) for some in (files, {"a.txt": "Lunch."}, files))
    expected = {"b.txt": "gone", "share/deep/c.txt": "unchecked", "share/d.txt": "unchecked"}
    assert ({source.name: source.kind for source in away.sources}, back.findings) == (expected, [])


def test_an_arrest_is_new_and_comes_before_an_answer_that_moved_and_any_other_edit(job):
    appointed = "*Helen Voss was appointed a director of Acme Ltd on 4 March 2019.*"
    before = job(a=f"*{STAFF}* *{CHIEF}* {appointed}", facts={"Chief executive": "Ann Lee"})
    page = f"*{STAFF}* *{CHIEF}* {appointed}".replace("52", "61").replace("Ann Lee", "Bob Ray")
    found = changes(before, job(a=page, b=f"*{ARREST}*", flags=["arrested"], facts={"Chief executive": "Bob Ray"}))
    assert [change.line for change in found.findings] == [
        f"New (Crime): “{ARREST}”",
        "Chief executive: Ann Lee, now Bob Ray",
        "Changed: “Acme Ltd employs 61 people at its yard.”",
    ]
    assert render_changes(found, "goal").index("Ann Lee, now Bob Ray") < render_changes(found, "goal").index("## New")


def test_a_notification_leads_with_the_answer_that_moved_even_across_an_outage(job):
    def run(name):
        return job(a=f"*{CHIEF.replace('Ann Lee', name)}*", facts={"Chief executive": name})

    last = run("Bob Ray")
    [notice] = of_changes(last.folder.job(), watched([run("Ann Lee"), job(a=503), last])[-1])
    assert notice.body.splitlines()[0] == "Chief executive: Ann Lee, now Bob Ray"
    assert notice.title.endswith(": Chief executive: Ann Lee, now Bob Ray")


def test_an_answer_that_moves_with_no_change_in_the_sources_is_no_news(job):
    page = f"*{CHIEF}* *Bob Ray leads Acme Ltd.*"
    assert not changes(job(a=page, answer="Ann Lee"), job(a=page, answer="Bob Ray")).headline


def test_a_baseline_with_none_of_the_later_keys_is_silent_on_the_same_text(job):
    before = job(a=f"*{CHIEF}*")
    [place] = before.places
    tracked = [one.model_dump(include={"quote", "question", "stated"}) for one in place.tracked]
    stored = place.model_dump(exclude={"history"}) | {"tracked": tracked}
    before.folder.baseline_file.write_text(json.dumps({"format": 1, "places": [stored]}))
    found = changes(baseline_of(before.folder), job(a=f"*{CHIEF}*", flags=["Ann"], answer="Ann Lee"))
    assert (found.findings, found.sources) == ([], [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Acme employs 52 people.", "Acme has 53 employees."),
        ("Acme was founded in 1987.", "Acme was established in 1978."),
        ("Acme is run by Ann Lee.", "Acme is led by Ann Ray."),
        ("Acme holds a licence.", "Acme has no licence."),
        ("Ann Lee runs Acme.", "Ann Lee ran Acme."),
        ("Ann Lee sued Bob Ray.", "Ann Lee was sued by Bob Ray."),
        ("Acme is the owner of Bolt.", "Bolt is the owner of Acme."),
        ("Acme allegedly paid the mayor.", "Acme paid the mayor."),
        ("Acme's sales rose in the year.", "Acme's sales fell in the year."),
    ],
)
def test_no_model_can_pass_these_off_as_rewordings(job, before, after):
    gullible = Readers(None, NO_READERS.whole_text, lambda first, second: True)
    found = compare(job(a=f"*{before}* {BODY[1]}"), job(a=f"*{after}* {BODY[1]}"), gullible).changes
    assert found.headline and not found.reworded


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ("Acme Ltd was founded in 1987.", "Acme Ltd was established in 1987.", True),
        (CHIEF, "Ann Lee is the chief executive of Acme Ltd.", True),
        ("Acme is based in Oban.", "Acme has its headquarters in Oban.", True),
        ("The licence was suspended in May.", "The licence was revoked in May.", False),
        ("Ann Lee was arrested in May.", "Ann Lee was charged in May.", False),
    ],
)
def test_a_rewording_is_listed_with_no_alert_and_stays_watched(job, entailment, before, after, is_same):
    pages = f"*{before}* {BODY[1]}", f"{after} {BODY[1]}", BODY[1]
    edited, cut = watched((job(a=page) for page in pages), readers_with(NO_AIDS, entailment))
    assert (kinds(edited.reworded), bool(edited.headline)) == (["reworded"] if is_same else [], not is_same)
    assert ("## Reworded" in render_changes(edited, "goal"), kinds(cut.findings)) == (is_same, ["removed"])


@pytest.mark.slow
def test_a_grave_flag_in_a_new_file_is_first_though_the_report_has_no_room_for_it(job, entailment):
    files = {f"{n}.txt": f"*Acme Ltd was fined £{n}00 in 20{n} for late berthing.*" for n in range(10, 20)}
    sanction = "On 2 May 2026 the US Treasury sanctioned Acme Ltd for shipping fuel to Syria."
    later = {"10.txt": "*Acme Ltd was fined £9 in 2010 for late berthing.*", "new.txt": sanction}
    later["other.txt"] = "Acme Ltd has never been sanctioned. Acme Ltd designated a new berth for freight."
    before, after = job(files=files), job(files=files | later)
    with closing(Index()) as index:
        for source in after.folder.sources():
            index.add(source, open_document(after.folder, source))
        seen = {place.text_sha256 for place in before.places}
        flags = grave_flags(Library(index, None, entailment=entailment), load_playbook("company"), ["Acme Ltd"], seen)
    after.lead_with(flags)
    found = changes(before, after)
    assert (kinds(found.findings), found.headline) == (["new", "changed"], f"New (Sanctions): “{sanction}”")
