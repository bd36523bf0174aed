"""A company that is owned through two layers, and then a watch on it, on registers that are replayed on loopback."""

import json
import re

from shoeleather.store.folder import JobFolder
from shoeleather.store.verification import verify
from tests.harness import verified
from tests.loopback import serve
from tests.registers import Registers, corporate, officer, person
from tests.scripted import everything_sent

SUBJECT = "Kestlewick Haulage Ltd"
FILES = {
    "fine_txt": "The Environment Agency fined Tollan Scrap Ltd £48,000 in March 2017 for dumping waste.",
    "other_txt": f"{SUBJECT} (company number 04444444) was fined £90,000 in 2009 for overloading its lorries.",
    "own_txt": f"{SUBJECT} (company number 09999901) employs 86 people at its depot in Hull.",
    "trial_txt": "Ivo Brandreth (born 3 June 1941) was convicted of fraud in 2011 and jailed for four years.",
}


def two_layers():
    registers = Registers()
    registers.company(
        "09999901",
        "KESTLEWICK HAULAGE LIMITED",
        [
            corporate("Harbrook Holdings Ltd", "9999902", "75-to-100"),
            person("Quillon Marsh", "1950-01", "75-to-100", ceased_on="2019-03-01"),
        ],
        [officer("Ivo Brandreth", "1975-09"), officer("Quillon Marsh", "1950-01", resigned_on="2019-03-01")],
        formerly="TOLLAN SCRAP LTD",
    )
    owners = [corporate("Dunmarrow Capital Limited", "09999903", "50-to-75")]
    owners += [corporate("Sarnel Nominees Ltd", "1884420", "25-to-50", "British Virgin Islands")]
    registers.company("09999902", "HARBROOK HOLDINGS LTD", owners, [officer("Perpetua Vane", "1981-12")])
    top = "Yevgeniy Zharkovetsky", "1980-03"
    registers.company("09999903", "DUNMARROW CAPITAL LIMITED", [person(*top, "75-to-100")], [officer(*top)])
    registers.listed = [("Yevgeniy Petrovich", "ZHARKOVETSKY", "05 Mar 1980"), ("Ivo", "BRANDRETH", "03 Jun 1941")]
    return registers


def test_the_chain_its_stakes_and_a_hit_at_the_top_and_then_a_new_director(research):
    registers = two_layers()
    with serve(registers) as server:
        research.environment |= registers.variables(server.url)
        research.environment |= {"SEARXNG_URL": server.url, "RESEARCH_SOURCES": "companies_house,gleif,sanctions"}
        options = "--depth", "quick", "--no-archive", "--corpus", research.corpus(**FILES)
        research.command(
            "watch", "add", "owners", "--cron", "0 6 1 1 *", "--goal", f"Due diligence on {SUBJECT}", *options
        )
        first = research.job("watch", "run", "owners")
        registers.companies["09999901"]["officers"].append(
            officer("Nerys Coldwell", "1990-07", appointed_on="2026-01-05")
        )
        second = research.job("watch", "run", "owners")
        research.command("watch", "remove", "owners")

    report, ownership = first.report, first.report["ownership"]
    names = {party["id"]: party["name"] for party in ownership["parties"]}
    assert {names[stake["party"]]: tuple(stake["shares"].values()) for stake in ownership["stakes"]} == {
        "HARBROOK HOLDINGS LTD": (75, 100),
        "DUNMARROW CAPITAL LIMITED": (37.5, 75),
        "Sarnel Nominees Ltd": (18.75, 50),
        "Yevgeniy Zharkovetsky": (28.12, 75),
    }
    assert [(names[spot["party"]], spot["kind"]) for spot in ownership["dark"]] == [
        ("Sarnel Nominees Ltd", "no_register")
    ]
    page = first.markdown.partition("\n## Ownership")[0]
    assert "Yevgeniy Zharkovetsky (born 1980-03) holds 28.12% to 75% of the shares" in page
    assert "goes dark at Sarnel Nominees Ltd" in page and "Quillon" not in page

    flags = [one for one in report["statements"] if one["lead"] and one["lead"]["part"] == "red_flag"]
    [hit] = [flag for flag in flags if flag["lead"]["label"] == "Sanctions"]
    assert hit is flags[0] and hit["identity"] == "match" and "ZHARKOVETSKY | On the US sanctions list" in hit["text"]
    assert hit["about"].startswith("Yevgeniy Zharkovetsky, an owner of KESTLEWICK HAULAGE LIMITED through DUNMARROW")
    screened = {
        row["what"]: row["lookup"]
        for row in first.read("coverage.json")
        if row["lookup"] and row["where"] == "sanctions"
    }
    assert set(screened) >= {*list(names.values())[1:], "TOLLAN SCRAP LTD"}
    assert "namesake" in {one["result"] for one in screened["Ivo BRANDRETH"]["screenings"]}
    stated = " ".join(one["text"] for one in report["statements"] if one["section"] != "namesakes")
    assert "£48,000" in stated and "86 people" in stated and "tollan scrap ltd lawsuit" in everything_sent(server)
    assert not re.search("£90,000|jailed|BRANDRETH . On the", stated)

    html = (first.path / "report.html").read_text()
    for finding_id in ownership["stakes"][-1]["finding_ids"]:
        assert f'href="#f{finding_id}"' in html and f'id="f{finding_id}"' in html

    [news] = second.read("changes.json")["findings"]
    assert news["kind"] == "new" and "Officer: Nerys COLDWELL | Role: director" in news["after"]["text"]

    link = next(tie for tie in ownership["ties"] if names[tie["holder"]] == "DUNMARROW CAPITAL LIMITED")
    assert research.command("review", first.path, "--reject", link["finding_ids"][0]).returncode == 0
    assert "28.12%" not in verified(first).markdown and "18.75% to 50%" in first.markdown
    assert "Zharkovetsky, an owner" not in first.markdown

    forged = second.report
    forged["ownership"]["stakes"][-1]["shares"]["low"] = 50
    forged["ownership"]["ties"][0]["shares"]["low"] = 100
    (second.path / "report.json").write_text(json.dumps(forged))
    problems = " ".join(verify(JobFolder(second.path)).problems)
    assert all(part in problems for part in ("t1 is not what its quote says", "do not follow", "is not the stake"))
