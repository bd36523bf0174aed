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
        ("The yard is in Paris (Texas), and is run by Halden (UK).", {}),
        ("Halden Power Company (HPC) sued. The Harbour Police Corps (HPC) came.", {}),
    ],
)
def test_defined_terms(text, terms):
    assert card(text).terms == terms


def test_a_path_through_a_site_is_cut_to_the_pages_own_name():
    page = f"<title>Enforcement | Fraud | Harbour Authority</title><h1>Enforcement</h1><p>{BODY}</p>"
    found = card(page, "index.html")
    assert (found.title, found.issuer) == ("Enforcement", "Harbour Authority")


def test_of_joint_filers_the_first_is_the_issuer():
    cover = COVER.format(form="10-K", when="For the fiscal year ended December 31, 2022").split("THE HALDEN")[0]
    table = "File Number | Exact Name of Registrant\n1-12 | H&L CORPORATION\n1-23 | HALDEN GAS COMPANY\n"
    assert card(cover + table + BODY).title == "H&L 10-K, 2022"
