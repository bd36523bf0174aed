"""How names are matched, and that no fault in a download reads as "not listed". The listed names are fiction."""

import os
import re
import time
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.records import sanctions
from connectors.records._screening import alike, sound_of
from connectors.records.sanctions import SPEC
from shoeleather.errors import UsageError
from shoeleather.records import Source
from shoeleather.records.evidence import Subject
from shoeleather.rules.identity.identifiers import Fit, compare_births
from shoeleather.rules.identity.namesakes import Sorter
from shoeleather.text.name_matching import Grade, compare_names
from shoeleather.text.terms import words
from tests.connectors.lookup.replay import cases_of
from tests.loopback import Reply

UNLISTED = cases_of("sanctions").empty
OFAC, UK, UN, EU, US = "SDN.XML", "UK-Sanctions-List.csv", "consolidated.xml", "/eu", "consolidated.csv"


def verdict(asked, listed):
    if not alike(asked, {0: sound_of(listed)}):
        return "different"
    return "same" if compare_names(asked, listed) == Grade.SAME else "similar"


PAIRS = {
    "same": [
        ("tollan metals limited", "TOLLAN METALS LTD."),
        ("Tollan & Marsh SA", "TOLLAN AND MARSH, S.A."),
        ("Núñez-Ferrolán, José", "Jose NUNEZ FERROLAN"),
        ("Saʼid Qarruni", "Sa'id QARRUNI"),
        ("Jürgen Bär", "BAER, Juergen"),
        ("Łukasz Sørby", "Lukasz SOERBY"),
        ("орла фенрей", "Орла Фенрей"),
    ],
    "similar": [
        ("Tollan Metals Ltd", "TOLLAN METALS FZE"),
        ("Tollan Metals", "LIMITED LIABILITY COMPANY TOLLAN METALS"),
        ("Tollan Group", "PMC TOLLAN"),
        ("Tollan Metlas", "TOLLAN METALS"),
        ("Kezbomar", "KIZBAMAR"),
        ("Tolmeev", "TOLMEYEV"),
        ("Aero Varrow", "AEROVARROW"),
        ("Evgeny Jarkovetski", "Yevgeniy Petrovich ZHARKOVETSKY"),
        ("Евгений Жарковецкий", "Yevgeniy ZHARKOVETSKY"),
        ("Mohammed el-Karrouni", "Muhammad AL-QARRUNI"),
        ("Abdul Rahman Qarruni", "Abdulrahman QARRUNI"),
        ("Abdul Rahman Qarruni", "Abdulrahman Yusuf QARRUNI"),
        ("Abdulrahman Qarruni", "Abd al-Rahman Yusuf QARRUNI"),
        ("Orla Q. Fenwray", "Orla FENWRAY"),
        ("Orla Maeve Fenwray", "Orla FENWRAY"),
        ("Hassan Tariq", "Tariq HASSAN"),
    ],
    "different": [
        ("Tollan Metals Ltd", "HARBROOK METALS LTD"),
        ("Orla Fenwray", "Quillon FENWRAY"),
        ("Orla Fenwray", "ORLA"),
        ("ABD Ltd", "ABE LTD"),
        ("Tollan 12", "TOLLAN 112"),
        ("Limited", "TOLLAN METALS LIMITED"),
    ],
}


@pytest.mark.parametrize("expected", PAIRS)
def test_a_name_is_the_same_similar_or_different(expected):
    assert [(pair, verdict(*pair)) for pair in PAIRS[expected] if verdict(*pair) != expected] == []


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text("abjoqé ЖЯ中ß.,'-&1", min_size=1, max_size=20).filter(words))
def test_a_listed_name_is_always_found_as_itself(name):
    assert verdict(name, name) == verdict(name.upper(), name.lower()) == "same"


def asking(query, **options):
    return UNLISTED.model_copy(update={"query": query, "options": options})


@pytest.mark.parametrize("name", ["Tollan Metals FZE", "Orla Fenwray", "Tamsin Okorrow", "Brindlow Lens Works"])
def test_a_hit_on_any_list_is_made_again_from_its_original(ask, name):
    hits = [record for record in ask(SPEC, asking(name)).records if not record.is_near_match]
    assert hits and [SPEC.reread(hit.original.content) for hit in hits] == hits


BIRTHS = {
    Fit.AGREES: [
        "23 Apr 1968", "1968-04-02", "Apr 1968", "1968", "1950; 1968", "01 Jan 1968 to 31 Dec 1968",
        "Mar 1968 to Jun 1968",
    ],
    Fit.CONFLICTS: ["23 May 1968", "1969", "1950; 1980-04", "1969 to 1971", "circa 1975", "May 1968 to Jun 1968"],
    Fit.UNKNOWN: [
        "", "01 Jan 1968", "1968-11-04", "1950; 35 years old", "1388", "Between Mar. and Sep. 1968", "1967 to 1969",
        "circa 1970", "circa 1960-1966", "circa 07 Jul 1966", "1950; circa 1970",
    ],
}  # fmt: skip


@pytest.mark.parametrize("fit", BIRTHS)
def test_dates_of_birth_conflict_only_if_each_is_ruled_out(fit):
    found = {text: compare_births("1968-04", text.split("; ") if text else [])[0] for text in BIRTHS[fit]}
    assert found == dict.fromkeys(BIRTHS[fit], fit)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.dates(date(1900, 1, 1), date(2020, 1, 1)), st.sampled_from([4, 7, 10]), st.text(max_size=12))
def test_a_listed_person_is_never_their_own_namesake(day, length, other):
    for form in ("%d %b %Y", "%b %Y", "%Y", "%Y-%m-%d", "circa %Y"):
        assert compare_births(day.isoformat()[:length], [other, day.strftime(form)])[0] != Fit.CONFLICTS


@pytest.mark.parametrize(
    ("name", "born", "result", "reason"),
    [
        ("Yevgeniy Petrovich Zharkovetsky", "1980-03", "hit", "agrees: 1980-03, and the list has 05 Mar 1980"),
        ("Yevgeniy Petrovich Zharkovetsky", "23 April 1968", "namesake", "conflicts: 1968-04-23, but the list has 05"),
        ("Yevgeniy Zharkovetsky", "1980-03", "hit", "One of the names is shorter. The date of birth agrees"),
        ("Yevgeniy Zharkovetsky", "1980", "similar", "agrees"),
        ("Evgeny Jarkovetski", 1980, "similar", "agrees"),
        ("Orla Fenwray", "1968", "hit", "has no date of birth"),
    ],
)
def test_a_date_of_birth_is_compared_here_and_never_sent(ask, server, name, born, result, reason):
    found = ask(SPEC, asking(name, born=born))
    ((match,),) = [one.matches for one in found.screenings if one.result != "none"]
    assert match.result == result and reason in match.reason
    assert [record.is_near_match for record in found.records] == [result != "hit"]
    assert not any(str(born)[-4:] in f"{sent.path} {sent.query} {sent.body}" for sent in server.requests)


@pytest.mark.parametrize(("born", "status"), [("1968-04", "unconfirmed"), ("1990", "namesake")])
def test_the_job_reads_a_range_or_a_guess_as_the_screening_does(ask, born, status):
    sorter = Sorter(Subject(name="Tamsin Okorrow", identifiers={"born": born}))
    facts = {"sha256": "a" * 64, "text_sha256": "a" * 64, "extractor": "", "origin": "public", "extension": "xml"}
    sortings = [
        sorter.sort(Source(url=record.url, title=record.title, connector="sanctions", **facts), record.document)
        for record in ask(SPEC, asking("Tamsin Okorrow")).records
    ]
    assert [{identity.status for identity in one.identities.values()} for one in sortings] == [{status}] * 2


def test_the_uk_s_days_come_first_and_may_be_unknown(ask):
    def with_births(body):
        body = body.replace(b"Date Designated", b"Date Designated,D.O.B").replace(b"05/03/2024", b"05/03/2024,")
        return body.replace(b"04/03/2024\n", b"04/03/2024,dd/mm/1970\n", 1).replace(b"2024\n", b"2024,02/04/1968\n")

    result = ask(SPEC, asking("Orla Fenwray", born="1968-04"), with_fault(UK, with_births))
    assert "agrees: 1968-04, and the list has 1970; 1968-04-02." in result.detail


def test_a_date_of_birth_that_could_be_two_is_refused(ask):
    with pytest.raises(UsageError, match="1968-04-23"):
        ask(SPEC, asking("Orla Fenwray", born="03/04/1968"))


def test_every_line_of_a_similar_name_says_so(ask):
    result = ask(SPEC, asking("Evgeny Jarkovetski"))
    (record,) = result.records
    lines = record.document.text.strip().split("\n\n")
    assert len(lines) > 3 and all("Similar name only, not the name asked for: " in line for line in lines)
    assert "Born: 05 Mar 1980" in record.document.text and "Only similar names were found" in result.detail


def test_a_similar_name_with_another_date_of_birth_is_in_the_table_alone(ask):
    result = ask(SPEC, asking("Evgeny Jarkovetski", born="1950-01"))
    assert not result.records and [row.result for row in result.screenings if row.matches] == ["similar"]


def test_a_similar_name_and_the_name_itself_are_different_sources(ask):
    (near,), (same,) = (ask(SPEC, asking(name)).records for name in ("Orla Fenwrey", "Orla Fenwray"))
    assert near.original != same.original and near.url != same.url


def test_the_name_itself_comes_before_similar_ones(ask):
    result = ask(SPEC, asking("Varowmere Recycling LLC").model_copy(update={"limit": 1}))
    assert (result.outcome, result.records[0].title) == ("partial", "VAROWMERE RECYCLING LLC")


def test_a_query_with_no_name_is_refused(ask):
    with pytest.raises(UsageError):
        ask(SPEC, asking("?!"))


def with_fault(file, fault):
    def answer(request):
        reply = UNLISTED.answer("sanctions", request)
        changed = fault(reply.body) if request.path.endswith(file) else reply
        return changed if isinstance(changed, Reply) else replace(reply, body=changed)

    return answer


FAULTS = [
    (OFAC, lambda body: Reply("", 503), "SDN list was not checked"),
    (OFAC, lambda body: body[:-40], "SDN list was not checked"),
    (OFAC, lambda body: body.replace(b"lastName", b"surname"), "no name"),
    (OFAC, lambda body: body.replace(b"sdnEntry", b"entry"), "no entries"),
    (OFAC, lambda body: body.replace(b"Count>2", b"Count>3"), "cut short"),
    (OFAC, lambda body: re.sub(rb"\d\d/\d\d/\d{4}", b"01/02/2020", body), "out of date"),
    (UK, lambda body: Reply("", 503), "UK Sanctions List was not checked"),
    (UK, lambda body: b"<html><body>Back soon</body></html>", "UK Sanctions List was not checked"),
    (UK, lambda body: body[:-20], "cut short"),
    (UK, lambda body: body[: body.index(b"RECYCLING")], "cut short"),
    (UK, lambda body: body[: body.index(b"FIC0001")], "no entries"),
    (UK, lambda body: body.replace(b"Name 6", b"Surname"), "UK Sanctions List was not checked"),
    (UK, lambda body: re.sub(rb"\d\d-\w+-\d{4}", b"02-Jan-2020", body), "out of date"),
    (UN, lambda body: body[: body.index(b"<ENTITIES>")], "cut short"),
    (UN, lambda body: body.replace(b"dateGenerated", b"made"), "Council list was not checked"),
    (EU, lambda body: Reply({"status": 500, "error": "Internal Server Error"}), "sanctions list was not checked"),
    (EU, lambda body: body.replace(b"wholeName", b"name"), "no name"),
    (US, lambda body: body[:-9], "cut short"),
    (US, lambda body: body[: body.index(b"990001")], "no entries"),
]


@pytest.mark.parametrize(("file", "fault", "reason"), FAULTS)
def test_a_bad_download_is_never_not_listed_nor_is_what_it_leaves(ask, tmp_path, file, fault, reason):
    for _ in range(2):
        result = ask(SPEC, UNLISTED, with_fault(file, fault), home=tmp_path)
        assert result.outcome == "partial" and reason in result.detail
        assert sorted(one.result for one in result.screenings) == ["could_not_check", *["none"] * 4]


ODD_ROWS = [
    (UK, b"FIC0002", b"FIC0003,DRAVEN,Piet,too few cells\nFIC0002"),
    (UK, b"FIC0002", b'FIC0003,"Piet "the Fox" DRAVEN",,,,,,Primary name,,,,,\nFIC0002'),
    (UK, b"FIC0002", b",DRAVEN,Piet,,,,,Primary name,,,,\xff,\nFIC0002"),
    (US, b"a1,", b"a0,Entity List (EL),,,,Draven, Piet,,,,,\na1,"),
    (OFAC, b"</sdnList>", b"<sdnEntry><uid>9</uid><firstName>Piet Draven</firstName></sdnEntry></sdnList>"),
    (UN, b"</ENTITIES>", b"<ENTITY><FIRST_NAME>PIET DRAVEN</FIRST_NAME></ENTITY></ENTITIES>"),
    (EU, b"</export>", b'<sanctionEntity><nameAlias wholeName="Piet Draven"/></sanctionEntity></export>'),
]


@pytest.mark.parametrize(("file", "old", "new"), ODD_ROWS)
def test_an_odd_row_fails_no_list_and_clears_no_name_in_it(ask, tmp_path, file, old, new):
    answer = with_fault(file, lambda body: body.replace(old, new))
    other, within = (ask(SPEC, asking(name), answer, home=tmp_path) for name in ("Orla Fenwray", "Piet Jan Draven"))
    assert other.outcome == "found" and "1 row could be searched only as plain text" in other.detail
    assert within.outcome == "partial" and "could not be read may hold the name" in within.detail


def test_an_entry_in_both_us_lists_counts_once_and_either_can_give_it(ask):
    both = ask(SPEC, asking("Tollan Metals FZE"))
    one = ask(SPEC, asking("Tollan Metals FZE"), with_fault(OFAC, lambda _: Reply("", 503)))
    assert [record.url for record in both.records] == [record.url for record in one.records] and len(one.records) == 1
    hits = [[row.list_name for row in result.screenings if row.result == "hit"] for result in (both, one)]
    assert hits == [["OFAC SDN list"], ["US Consolidated Screening List"]]


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ("Marlow Optics (Marlow)", "hit"),
        ("Brindlow Group (BG).  Affiliated Entity:  Marlow Optics", "hit"),
        ("Marlow Optics (Marlow).  Affiliated Entity:  Brindlow Lenses", "none"),
        ("Marlow Optics (UK)", "similar"),
    ],
)
def test_the_party_is_told_from_the_wording_around_its_name(ask, written, result):
    answer = with_fault(US, lambda body: body + f"a2,Entity List (EL),,,,{written},,,,,\n".encode())
    assert ask(SPEC, asking("Marlow Optics"), answer).screenings[-1].result == result


def test_one_list_is_searched_while_the_other_is_down(ask):
    result = ask(SPEC, asking("Orla Fenwray"), with_fault(OFAC, lambda _: Reply("", 503)))
    assert (result.outcome, result.has_failed, len(result.records)) == ("partial", True, 1)


def age(home):
    yesterday = time.time() - 86400
    for file in home.rglob("*.sqlite"):
        os.utime(file, (yesterday, yesterday))


def test_a_copy_serves_for_hours_but_not_in_place_of_a_failed_download(ask, server, tmp_path):
    assert [ask(SPEC, UNLISTED, home=tmp_path).outcome for _ in range(2)] == ["empty"] * 2 and server.requests == []
    age(tmp_path)
    assert ask(SPEC, UNLISTED, with_fault(UK, lambda _: Reply("", 503)), home=tmp_path).outcome == "partial"
    assert ask(SPEC, UNLISTED, home=tmp_path).outcome == "empty"


def test_an_earlier_copy_still_gives_its_hits(ask, tmp_path):
    ask(SPEC, UNLISTED, home=tmp_path)
    age(tmp_path)
    result = ask(SPEC, asking("Orla Fenwray"), with_fault(UK, lambda body: body[:-20]), home=tmp_path)
    assert (result.outcome, len(result.records)) == ("partial", 1) and "an earlier copy was searched" in result.detail


def test_offline_searches_what_is_held_and_sends_nothing(ask, server, tmp_path):
    offline = asking("Orla Fenwray", offline=True)
    assert (ask(SPEC, offline, home=tmp_path).outcome, server.requests) == ("unavailable", [])
    ask(SPEC, UNLISTED, home=tmp_path)
    age(tmp_path)
    assert (ask(SPEC, offline, home=tmp_path).outcome, server.requests) == ("found", [])


def test_a_slow_failure_is_not_waited_for_again_with_each_name(ask, server, tmp_path, monkeypatch):
    monkeypatch.setattr(sanctions, "_SLOW_FAILURE_SECONDS", -1)
    ask(SPEC, UNLISTED, with_fault(EU, lambda _: Reply("", 500)), home=tmp_path)
    again = ask(SPEC, UNLISTED, home=tmp_path)
    assert (again.outcome, server.requests) == ("partial", []) and "500" in again.detail


def test_a_list_cut_between_rows_is_known_by_an_earlier_copy(ask, tmp_path):
    def lengthened(body):
        row = body[body.index(b"FIC0002") :]
        return body + b"".join(row.replace(b"FIC0002", b"FIC1%03d" % number) for number in range(20))

    assert ask(SPEC, UNLISTED, with_fault(UK, lengthened), home=tmp_path).outcome == "empty"
    for _ in range(2):
        age(tmp_path)
        result = ask(SPEC, UNLISTED, home=tmp_path)
        assert result.outcome == "partial" and "cut short" in result.detail


def test_a_damaged_copy_is_a_failure_until_it_is_replaced(ask, tmp_path):
    ask(SPEC, UNLISTED, home=tmp_path)
    next(tmp_path.rglob("uk-*.sqlite")).write_bytes(b"damaged" * 100)
    assert ask(SPEC, UNLISTED, home=tmp_path).has_failed
    age(tmp_path)
    assert ask(SPEC, UNLISTED, home=tmp_path).outcome == "empty"
