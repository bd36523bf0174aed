import pytest

from connectors.readers import read_document

BODY = "\n\nThe works were inspected twice that spring, and the second visit found the doors of the shed locked.\n"
COVER = """UNITED STATES
SECURITIES AND EXCHANGE COMMISSION

Washington, D.C. 20549

FORM {form}

{when}

THE HALDEN COMPANY

(Exact name of registrant as specified in its charter)

The Halden Company, together with its subsidiaries (“Halden,” the “Company,” or “we”), builds ferries in two yards.

Pursuant to the Act, the registrant has duly caused this report to be signed on March 2, 2023.

/s/ Jo Lin
"""


def card(text, name="file.txt"):
    return read_document(text.encode(), name).card


@pytest.mark.parametrize(
    ("form", "when", "title", "period"),
    [
        ("10-K", "For the fiscal year ended December 31, 2022", "Halden 10-K, 2022", "2022-12-31"),
        ("10-K", "For the fiscal year ended January 28, 2023", "Halden 10-K, year to 28 January 2023", "2023-01-28"),
        ("10-Q", "For the quarterly period ended December 31, 2022", "Halden 10-Q, 31 December 2022", "2022-12-31"),
        ("8-K", "Date of report (Date of earliest event reported): March 1, 2023", "Halden 8-K, 2 March 2023", ""),
    ],
)
def test_a_filing_is_named_for_its_registrant_form_and_period(form, when, title, period):
    found = card(COVER.format(form=form, when=when))
    assert (found.title, found.kind, found.period, found.date) == (title, form, period, "2023-03-02")
    assert found.issuer == found.terms["we"] == found.terms["Company"] == "The Halden Company"


@pytest.mark.parametrize(
    ("opening", "day"),
    [
        ("Notice 7\n\nIssued on 16 June 2025 to Halden Ltd and its two directors.", "2025-06-16"),
        ("- **Date:** September 4, 2025", "2025-09-04"),
        ("Ferry sinks\n\nBy Ida Prentice, 14 May 2025", "2025-05-14"),
        ("Ferry sinks\n\nLEEDS, May 14, 2025 (Wire) - A ferry sank on 2 May 2025 with nobody on board.", "2025-05-14"),
        ("Minutes of the meeting held in the hall on 25 March 2025", "2025-03-25"),
        ("Harbour survey\n\nSEPTEMBER 2003", "2003-09"),
        ("A permit was issued on 16 June 2025.", ""),
        ("Birth date: 4 May 1961", ""),
        ("Company: Halden Ltd\nIncorporated on: 9 March 2016", ""),
        ("Jo Lin\n\nJo Lin (18 August 1885 – 11 November 1914) was a builder of ferries and barges.", ""),
        ("Date: 03/04/2024", ""),
        ("Date: 31 June 2024", ""),
        ("Date: 1 May 2024\nPaid: yes\n\nDate: 2 May 2024", ""),
    ],
)
def test_a_documents_own_date_is_not_that_of_an_event(opening, day):
    assert card(opening + BODY).date == day


def test_a_release_is_titled_by_its_headline_and_not_its_letterhead():
    head = "HARBOUR NEWS\n\nOffice of Harbour Safety\n\nFor Immediate Release\n\nMay 17, 2006\n\n(555) 010-0199\n\n"
    found = card(f"{head}Halden Agrees to Sell Its Northern Yard{BODY}")
    assert (found.title, found.kind) == ("Halden Agrees to Sell Its Northern Yard", "press release")
    assert (found.issuer, found.date) == ("Office of Harbour Safety", "2006-05-17")


def test_the_company_that_announces_is_the_issuer():
    lede = (
        "Leeds, February 8, 2023 – Halden Group (LSE: HLD) today reported results for the year ended 31 December 2022."
    )
    found = card(f"Exhibit 99.1\n\nHalden reports record ferry orders\n\n{lede}")
    assert (found.issuer, found.period, found.date) == ("Halden Group", "2022-12-31", "2023-02-08")


def test_an_article_about_a_company_is_not_issued_by_it():
    found = card('Halden Ferries Ltd\n\nHalden Ferries Ltd is a shipbuilder. "We are growing," its chair said in May.')
    assert (found.title, found.issuer) == ("Halden Ferries Ltd", "")


def test_messages_with_one_subject_differ_by_their_dates():
    mail = "From: Jo Lin <jo@halden.example>\nTo: a@b.example\nDate: {} May 2001 10:00 +0000\nSubject: Cuttings\n\nHi."
    assert [card(mail.format(day), "a.eml").title for day in (3, 4)] == ["Cuttings, 3 May 2001", "Cuttings, 4 May 2001"]


def test_a_contract_is_named_with_its_parties():
    found = card(
        "Exhibit 10.1\n\nThis Supply Agreement is made on the 12th day of May 2003 between Halden Ltd, a firm "
        '("Buyer"), and Orrin Steel Inc. ("Seller"), who hereby agree as follows.'
    )
    assert found.title == "Supply Agreement: Halden Ltd and Orrin Steel Inc, 12 May 2003"
    assert (found.terms["Buyer"], found.issuer) == ("Halden Ltd", "")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("It wrote to the Department of Ports and Harbours (DPH) in May.", {"DPH": "Department of Ports and Harbours"}),
        ("The buyer was Halden Power Company (Halden) of Leeds.", {"Halden": "Halden Power Company"}),
        ("It is in the bylaws of Halden Power Company (the “Amended Bylaws”).", {}),
        ("The yard is in Paris (Texas), and is run by Halden (UK).", {}),
        ("Halden Power Company (HPC) sued. The Harbour Police Corps (HPC) came.", {}),
    ],
)
def test_defined_terms(text, terms):
    assert card(text).terms == terms


def test_a_glossary_defines_the_names_of_companies():
    rows = [("Term", "Meaning"), ("Utility", "Halden Gas and Power Company"), ("OII", "order to investigate")]
    table = "".join(f"<tr><td>{term}</td><td>{meaning}</td></tr>" for term, meaning in rows)
    assert card(f"<h1>Glossary</h1><table>{table}</table>", "filing.html").terms == dict(rows[1:2])


def test_a_path_through_a_site_is_cut_to_the_pages_own_name():
    page = f"<title>Enforcement | Fraud | Harbour Authority</title><h1>Enforcement</h1><p>{BODY}</p>"
    found = card(page, "index.html")
    assert (found.title, found.issuer) == ("Enforcement", "Harbour Authority")


def test_of_joint_filers_the_first_is_the_issuer():
    cover = COVER.format(form="10-K", when="For the fiscal year ended December 31, 2022").split("THE HALDEN")[0]
    table = "File Number | Exact Name of Registrant\n1-12 | H&L CORPORATION\n1-23 | HALDEN GAS COMPANY\n"
    assert card(cover + table + BODY).title == "H&L 10-K, 2022"


CAPTION = """Case 1:21-cv-00123 Document 7 Filed 03/04/2021 Page 1 of 2

UNITED STATES DISTRICT COURT

DISTRICT OF MAINE

JO LIN, et al., | ) | No. 21-123

Plaintiffs, | )

v. ) Ida Prentice, Judge.

HALDEN FERRIES, | )

Defendant. | )

{paper}"""


@pytest.mark.parametrize(
    ("paper", "kind", "issuer"),
    [("order", "judgment", "United States District Court District of Maine"), ("motion", "court filing", "")],
)
def test_a_court_paper_is_named_for_its_parties_and_the_court_issues_only_its_own(paper, kind, issuer):
    found = card(CAPTION.format(paper=paper.upper()) + BODY)
    assert found.title == f"Jo Lin v. Halden Ferries, {paper}, 4 March 2021"
    assert (found.kind, found.issuer, found.date) == (kind, issuer, "2021-03-04")


def test_an_english_judgment_names_the_first_party_of_each_side():
    lines = ["IN THE HIGH COURT OF JUSTICE", "Date: 15 April 2003", "Between:", "(1) HALDEN LIMITED", "(2) JO LIN"]
    found = card("\n\n".join([*lines, "Claimants", "- and -", "IDA PRENTICE", "Defendant"]) + BODY)
    assert (found.title, found.issuer) == ("Halden Limited v. Ida Prentice, 15 April 2003", "High Court of Justice")


def test_accounts_are_dated_by_their_approval_and_not_by_their_cover():
    cover = "Registered number 01234567\n\nHALDEN FERRIES LIMITED\n\nAbridged Accounts\n\n31 October 2017"
    found = card(f"{cover}{BODY}\nThe accounts were approved by the board on 25 June 2018.")
    assert found.title == "Halden Ferries Limited: accounts to 31 October 2017"
    assert (found.date, found.period) == ("2018-06-25", "2017-10-31")


@pytest.mark.parametrize(
    "line",
    [
        "Media Contact: 555.010.0199 | www.halden.example July 27, 2023",
        "For Immediate Release: July 27, 2023 | web: www.halden.example",
    ],
)
def test_a_date_is_found_among_a_letterheads_details(line):
    found = card(f"{line}\n\nHalden Agrees to Sell Its Northern Yard{BODY}")
    assert (found.title, found.date) == ("Halden Agrees to Sell Its Northern Yard", "2023-07-27")


def test_results_are_a_companys_own_only_with_its_warning_about_forecasts():
    story = f"Halden Reports Record Ferry Orders\n\nLEEDS — Halden Corporation recorded a profit in the spring.{BODY}"
    warning = "\nThis news release contains forward-looking statements, which involve risks and uncertainties."
    assert (card(story).issuer, card(story + warning).issuer) == ("", "Halden Corporation")


def test_a_name_with_two_legal_forms_is_kept_whole():
    assert card("LEEDS -- Halden Co., Inc. (NYSE: HLD) today announced its results.").issuer == "Halden Co., Inc"


def test_a_letter_is_not_issued_by_whoever_it_is_sent_to():
    found = card(f"19 January 2023\n\nHarbour Safety Authority\n\nRe: The northern yard\n\nDear Sirs,{BODY}")
    assert (found.title, found.kind, found.issuer) == ("The northern yard, 19 January 2023", "letter", "")


def test_minutes_are_issued_by_the_body_that_met():
    found = card("Minutes\n\n25 April 2016\n\nA meeting of the Board of the Halden Ferry Foundation was held in Leeds.")
    assert (found.issuer, found.date) == ("Halden Ferry Foundation", "2016-04-25")


def test_a_story_with_no_headline_is_known_by_its_first_words():
    lede = "Halden &amp; Sons said on Monday that it would sell the northern yard, which has lost money for years."
    assert (
        card(lede + BODY * 3).title == "Halden & Sons said on Monday that it would sell the northern yard, which has…"
    )
    assert card(lede, "note.txt").title == "note"


def test_a_page_is_titled_by_its_heading_and_not_by_its_sites_section():
    head = "<title>Podcasts | Newsroom | 1 May 2016</title><meta property='og:site_name' content='Harbour Times'>"
    found = card(f"{head}<h1>Transcript of our podcasts on ferry safety</h1><p>{BODY}</p>", "index.html")
    assert (found.title, found.issuer) == ("Transcript of our podcasts on ferry safety", "Harbour Times")
