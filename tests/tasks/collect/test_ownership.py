"""Resolving and expanding, through the real connectors, on registers that are replayed on loopback."""

import io

import pytest

from connectors.http import HttpClient, politeness
from connectors.lookup.discovery import find_connector
from connectors.lookup.runner import look_up
from interfaces.cli import interview
from shoeleather.brief import Brief
from shoeleather.records import Attempt, ListMatch, LookupFacts, Report, Screening
from shoeleather.report.render import render_report
from shoeleather.rules.registers.lines import lines_in, uk_number
from shoeleather.rules.registers.wording import stake_sentence
from shoeleather.settings.playbooks import Topic
from tasks.analyse.screening import screenings
from tasks.answer.ownership import with_registers
from tasks.collect.ownership import REACH, Reach, Trace, linked_names, trace
from tasks.collect.registers import reply_of
from tasks.collect.sources import Sources
from tasks.evidence import Evidence, Excerpt
from tasks.plan.connectors import unmixed
from tasks.plan.lookups import REGISTERS, WHOLE_RECORD, Lookup
from tasks.plan.questions import Inquiry, Plan
from tests.loopback import serve
from tests.registers import CONTROL, Registers, corporate, officer, person
from tests.tasks.collect.test_identities import index_of

NAME, NUMBER = "Kestlewick Ltd", "09999901"
LEIS = [f"9999000KESTLEWICK{digit}00" for digit in range(4)]
KEY = "COMPANIES_HOUSE_API_KEY"


@pytest.fixture
def registers(monkeypatch):
    monkeypatch.setattr(politeness, "sleep", lambda *_: None)
    monkeypatch.setattr(politeness.Pacer, "hold", lambda *_: None)
    registers = Registers()
    with serve(registers) as registers.server:
        yield registers


@pytest.fixture
def follow(registers, configure):
    def follow(name=NAME, identifiers=None, *, variables=None, reach=REACH["quick"], in_files=(), before=None):
        settings, replies = configure(**registers.variables(registers.server.url) | (variables or {})), {}
        with HttpClient(allow_hosts=["127.0.0.1"]) as client:
            while (traced := trace(name, identifiers or {}, replies, REGISTERS, reach, in_files, before)).wanted:
                for one in traced.wanted:
                    spec = find_connector(one.connector)
                    got = look_up(client, settings, spec, one.query, one.options, limit=WHOLE_RECORD)
                    records = [lines_in(record.document.text, record.url) for record in got.records]
                    replies[one.address] = reply_of(one.connector, got.outcome, got.detail, got.has_failed, records)
        follow.lookups = len(replies)
        return traced.ownership

    return follow


def dark(ownership):
    return {(ownership.party(spot.party).name, spot.kind) for spot in ownership.dark}


def at_the_top(ownership):
    return [stake_sentence(ownership, stake) for stake in ownership.stakes if stake.is_top]


def first_page(ownership):
    empty = {"questions": [], "statements": [], "findings": [], "sources": [], "gaps": []}
    return render_report(Report(job_id="j", goal="g", status="partial", ownership=ownership, **empty), [])


def with_namesakes(registers):
    registers.company(NUMBER, "KESTLEWICK LIMITED", [person("Orla Fenwray", "1968-04", "75-to-100")])
    registers.company("SC099902", "TOLLAN LTD", formerly="KESTLEWICK LTD", status="dissolved")
    registers.entity(LEIS[0], "KESTLEWICK LIMITED", "9999901", "GB")
    registers.entity(LEIS[1], "Kestlewick Ltd", "512345", "JE")


@pytest.mark.parametrize(
    ("typed", "number"),
    [("445790", "00445790"), ("sc 99904", "SC099904"), ("IP28137R", "IP28137R"), ("HRB 1234", ""), ("123456789", "")],
)
def test_a_uk_number_is_padded(typed, number):
    assert uk_number(typed) == number


def test_several_that_fit_are_listed_and_none_is_read(registers, follow):
    with_namesakes(registers)
    ownership = follow()
    assert (ownership.resolution, ownership.parties, follow.lookups) == ("unresolved", [], 2)
    page = first_page(ownership)
    assert all(
        f"--identifier {how}" in page for how in (f"registration={NUMBER}", "registration=SC099902", f"lei={LEIS[1]}")
    )
    assert len(ownership.candidates) == 3 and "Fenwray" not in page
    asked = [Lookup(connector=connector, query=NAME) for connector in ("opencorporates", "sanctions")]
    assert unmixed(asked, ownership) == asked[1:]


@pytest.mark.parametrize(
    ("identifiers", "number"),
    [
        ({"registration": "9999901"}, NUMBER),
        ({"lei": LEIS[0].lower()}, NUMBER),
        ({"registration": "SC 99902"}, "SC099902"),
        ({"jurisdiction": "Jersey"}, "512345"),
        ({"registration": "512345"}, "512345"),
    ],
)
def test_an_identifier_chooses(registers, follow, identifiers, number):
    with_namesakes(registers)
    ownership = follow(identifiers=identifiers)
    assert ownership.parties[0].number == number and bool(ownership.stakes) == (number == NUMBER)


def test_a_terminal_is_asked_which(registers, configure, monkeypatch, capsys):
    with_namesakes(registers)
    variables = {"RESEARCH_ALLOW_HOSTS": "127.0.0.1", "RESEARCH_MODELS_CONFIG": "embedded"}
    settings = configure(**registers.variables(registers.server.url), **variables)
    brief, typed = Brief(goal=f"Due diligence on {NAME}"), iter(["7", "2", ""])
    monkeypatch.setattr(interview.typer, "prompt", lambda *_, **__: next(typed))
    chosen = interview.with_chosen_company(brief, settings)
    assert (chosen.subject, chosen.identifiers) == (NAME, {"registration": "SC099902"})
    assert "2. TOLLAN LTD: company number SC099902" in capsys.readouterr().err
    assert interview.with_chosen_company(brief, settings) == brief


def test_a_terminal_with_nobody_at_it_does_not_stop_the_job(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert interview._ask_which() == ""


def test_a_watch_stays_with_its_company_when_another_takes_the_name(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LIMITED")
    [before] = follow().parties
    with_namesakes(registers)
    ownership = follow(before=before)
    assert ownership.parties[0].number == NUMBER and "3 companies now fit" in ownership.reason


def test_an_outage_does_not_hand_a_watch_to_a_namesake(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LIMITED", [person("Orla Fenwray", "1968-04", "75-to-100")])
    [before, _] = follow().parties
    registers.entity(LEIS[1], "Kestlewick Ltd", "512345", "JE")
    registers.down = ("/search/companies", NUMBER)
    ownership = follow(before=before)
    assert [party.number for party in ownership.parties] == [NUMBER] and dark(ownership) == {(NAME, "outage")}
    assert follow("Tollan Ltd", before=before).resolution == "could_not_check"


def test_with_no_key_a_company_abroad_is_not_taken_for_one_that_may_be_british(registers, follow):
    registers.entity(LEIS[1], "Kestlewick Ltd", "512345", "JE")
    registers.entity(LEIS[2], "Dunmarrow AG", "CHE-123.456.789", "CH")
    keyless = follow(variables={KEY: ""})
    assert keyless.resolution == "unresolved" and f"--identifier lei={LEIS[1]}" in first_page(keyless)
    assert follow("Dunmarrow AG", variables={KEY: ""}).resolution == follow().resolution == "resolved"


def test_a_stake_through_a_dissolved_company_is_not_told_as_of_today(registers, follow):
    owners = [corporate("Harbrook Ltd", "09999902", "50-to-75"), person("Ivo Brandreth", "1975-09", "25-to-50")]
    registers.company(NUMBER, "KESTLEWICK LTD", owners)
    registers.company("09999902", "HARBROOK LTD", [person("Orla Fenwray", "1968-04", "75-to-100")], status="dissolved")
    direct, through = at_the_top(follow())
    assert through.endswith("That is as last filed: HARBROOK LTD is dissolved.") and "last filed" not in direct


def test_the_sec_is_asked_for_the_company_that_was_found(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LIMITED")
    asked = [Lookup(connector="sec_facts", query=name) for name in ("Kestlewick", "Tollan")]
    assert [one.query for one in unmixed(asked, follow("Kestlewick"))] == ["KESTLEWICK LIMITED", "Tollan"]


def question(question_id, **fields):
    return Inquiry(id=question_id, text="Who?", asked_by="user", queries=[], **fields)


def screened_names(ownership, *excerpts):
    questions = [question("q1"), question("q2", subject=NAME, after=["q1"])]
    asked = Lookup(connector="sanctions", query=NAME, question_id="q2", screens=True)
    found = screenings(
        Plan(questions=questions, lookups=[asked]), {"q1": Evidence(excerpts=excerpts)}, linked_names(ownership)
    )
    return {one.query: one.options.get("born") for one in found}


def test_a_nationality_is_not_screened_and_a_company_is_not_its_director(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LTD", officers=[officer("Orla Fenwray", "1968-04")])
    line = "KESTLEWICK LTD | Officer: Orla FENWRAY | Nationality: South African"
    stated = {"source": "a" * 64, "start": 0, "end": 1, "score": 0, "answers": True}
    excerpts = [
        Excerpt(text=line, is_record=True, is_in_ownership=True, **stated),
        Excerpt(text="A third of it is held by Orla Fenwray Ltd.", is_record=False, **stated),
    ]
    assert screened_names(follow(), *excerpts) == {"Orla FENWRAY": "1968-04", "Orla Fenwray Ltd": None}


@pytest.mark.parametrize(("origin", "leads"), [("public", 1), ("local", 0)])
def test_a_hit_that_a_private_name_found_shapes_no_search(registers, follow, origin, leads):
    registers.company(NUMBER, "KESTLEWICK LTD", officers=[officer("Orla Fenwray", "1968-04")])
    traced = Trace(follow(), {}, [])
    with index_of(["Orla FENWRAY | On the UK sanctions list: RUS0001"], origin) as index:
        [listing] = index.sources.values()
        listing.connector, listing.sha256 = "sanctions", "0"
        match = ListMatch(result="hit", name="Orla FENWRAY", url=listing.url, reason="")
        row = Screening(name="Orla Fenwray", connector="sanctions", list_name="UK", result="hit", matches=[match])
        facts = LookupFacts(question_id="q1", screenings=[row])
        attempt = Attempt(action="lookup", where="sanctions", what=row.name, outcome="found", lookup=facts)
        plan = Plan(questions=[question("q1", topic=Topic(name="Lists", question="Listed?"))])
        sources = Sources(None, Brief(goal="Due diligence"))
        sources.trace, sources.attempts, sources.index = traced, [attempt], index
        shareable = with_registers({"q1": Evidence()}, plan, sources, public_only=True)
    assert len(shareable["q1"].excerpts) == leads


def test_a_former_name_finds_it_and_its_present_name_is_screened(registers, follow):
    registers.company(NUMBER, "TOLLAN LTD", formerly="KESTLEWICK LIMITED")
    ownership = follow()
    assert [one.name for one in linked_names(ownership)] == ["TOLLAN LTD"] and "has had this name" in ownership.reason
    assert dark(ownership) == {("TOLLAN LTD", "none_listed")}


def test_a_number_that_disagrees_chooses_nothing(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LTD")
    registers.company("09999902", "HARBROOK LTD")
    assert follow(identifiers={"registration": "9999902"}).resolution == "unresolved"
    assert follow(in_files={"04444444"}).resolution == "unresolved"
    assert follow(in_files={"9999901"}).resolution == "resolved"


def test_only_registers_that_answered_can_lack_a_company(registers, follow):
    assert follow().resolution == "not_found"
    keyless = follow(variables={KEY: ""})
    assert keyless.resolution == "could_not_check" and f"Set {KEY}" in first_page(keyless)
    registers.down = ("/lei-records",)
    assert follow().resolution == "could_not_check"


def test_with_no_key_gleif_gives_the_parents(registers, follow):
    registers.entity(LEIS[0], "KESTLEWICK LIMITED", NUMBER, "GB", parent=LEIS[1], ultimate=LEIS[2])
    registers.entity(LEIS[1], "Harbrook B.V.", "34567890", "NL", parent=LEIS[2], ultimate=LEIS[2])
    registers.entity(LEIS[2], "Dunmarrow AG", "CHE-123.456.789", "CH", exception="NATURAL_PERSONS")
    ownership = follow(variables={KEY: ""})
    assert dark(ownership) == {("KESTLEWICK LIMITED", "needs_key"), ("Dunmarrow AG", "reporting_exception")}
    [said] = at_the_top(ownership)
    assert said.startswith("Dunmarrow AG is in the chain of control of KESTLEWICK LIMITED, through Harbrook B.V.")
    assert "%" not in said and [KEY in reason for reason in ownership.unchecked] == [True]


def test_the_chain_crosses_registers_and_a_party_in_both_is_one(registers, follow):
    registers.company(NUMBER, "KESTLEWICK LTD", [corporate("Harbrook GmbH", "Hrb12345", "75-to-100", "Germany")])
    registers.company("09999903", "DUNMARROW LTD", [person("Orla Fenwray", "1968-04", "50-to-75")])
    registers.entity(LEIS[1], "Harbrook GmbH", "HRB 12345", "DE", parent=LEIS[2])
    registers.entity(LEIS[2], "DUNMARROW LIMITED", "09999903", "GB", exception="NATURAL_PERSONS")
    alone = follow()
    registers.entity(LEIS[0], "KESTLEWICK LTD", NUMBER, "GB", parent=LEIS[1], ultimate=LEIS[2])
    for ownership in (alone, follow()):
        assert [party.name for party in ownership.parties[1:]] == ["Harbrook GmbH", "DUNMARROW LTD", "Orla Fenwray"]
        assert [stake.shares and str(stake.shares) for stake in ownership.stakes] == ["75% to 100%", None, None]
        assert not ownership.dark and [len(stake.chains) for stake in ownership.stakes] == [1, 1, 1]


def test_each_kind_of_darkness_is_named(registers, follow):
    owners = [
        person("Orla Fenwray", "1968-04", natures_of_control=["ownership-of-shares-25-to-50-percent-as-trust"]),
        corporate("Harbrook Ltd", "09999902", "25-to-50"),
        corporate("Dunmarrow Ltd", "09999903", "25-to-50"),
        corporate("Sarnel Ltd", "09999904"),
        corporate("Vane Ltd", "09999905"),
        corporate("Marsh Foundation", "N/A"),
    ]
    registers.company(NUMBER, "KESTLEWICK LTD", owners)
    registers.company("09999902", "HARBROOK LTD", [corporate(NAME, NUMBER, "75-to-100")])
    registers.company("09999903", "DUNMARROW LTD", statements=["psc-exists-but-not-identified"])
    registers.company("09999904", "ANOTHER FIRM LTD", [person("Ivo Brandreth", "1975-09", "75-to-100")])
    registers.company("09999905", "VANE LTD", [person("Perpetua Vane", "1981-12", "75-to-100")])
    registers.down = (f"09999905/{CONTROL}",)
    ownership = follow()
    assert dark(ownership) == {
        ("KESTLEWICK LTD", "trust"),
        ("HARBROOK LTD", "cycle"),
        ("DUNMARROW LTD", "statement"),
        ("Sarnel Ltd", "no_register"),
        ("VANE LTD", "outage"),
        ("Marsh Foundation", "no_register"),
    }
    assert "%" not in at_the_top(ownership)[0] and "Brandreth" not in ownership.model_dump_json()


def test_the_layers_and_the_lookups_are_limited(registers, follow):
    for layer in range(6):
        above = corporate(f"Tier {layer + 1} Ltd", f"0999991{layer + 1}", "75-to-100")
        registers.company(f"0999991{layer}", f"TIER {layer} LTD", [above])
    assert dark(follow("Tier 0 Ltd", reach=Reach(2, 20, 9))) == {("Tier 2 Ltd", "limit")}
    assert dark(follow("Tier 0 Ltd", reach=Reach(9, 6, 9))) == {("Tier 3 Ltd", "limit")} and follow.lookups == 6


def test_people_are_one_only_by_name_and_birth_or_within_one_record(registers, follow):
    officers = [officer("Orla Fenwray", role="secretary"), officer("Orla Fenwray", "1968-04")]
    owners = [person("Orla Fenwray", "1968-04", "25-to-50"), corporate("Harbrook Ltd", "9999902", "50-to-75")]
    registers.company(NUMBER, "KESTLEWICK LTD", owners, officers)
    registers.company("09999902", "HARBROOK LTD", [person("Orla Fenwray", "1994-02", "75-to-100")])
    assert [(one.party.born, one.tie) for one in linked_names(follow()) if one.party.is_person] == [
        ("1968-04", "an owner, a director and a secretary of KESTLEWICK LTD"),
        ("1994-02", "an owner of KESTLEWICK LTD through HARBROOK LTD"),
    ]
