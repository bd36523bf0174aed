import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.readers import read_document
from connectors.readers.mail.threads import display_name
from shoeleather.text.blocks import Kind, Role

PIET = ("Piet Oram", "2025-09-12")
UNA = ("Una Falk", "2025-03-05")
CLAIM = "Sorrel Farms defaulted on its loan."


def mail(body, headers="Content-Type: text/plain; charset=utf-8\n", sender="Piet Oram <piet@sorrel.example>"):
    head = f"From: {sender}\nTo: desk@paper.example\nDate: Fri, 12 Sep 2025 11:00:00 +0000\nSubject: Loan\n"
    return read_document(f"{head}{headers}\n{body}".encode(), "a.eml")


def said(document):
    statements = (sentence for sentence in document.sentences if sentence.is_statement)
    return [(" ".join(one.text.split()), one.block.speaker, one.block.date) for one in statements]


@pytest.mark.parametrize(
    "introduction",
    [
        "On Wed, 5 Mar 2025 at 10:02, Una Falk <una@bank.example> wrote:\n> ",
        "On Wed, Mar 5, 2025 at 10:02 AM Una Falk <\nuna@bank.example>\nwrote:\n\n> ",
        "> On Mar 5, 2025, at 10:02, Una Falk <una@bank.example> wrote:\n>\n> ",
        "On Wed, 5 Mar 2025 10:02:11 +0100 (CET), Una Falk wrote:\n",
        "Am 05.03.2025 um 10:02 schrieb Una Falk:\n> ",
        "Le mer. 5 mars 2025 à 10:02, Una Falk <una@bank.example> a écrit :\n> ",
        "El mié, 5 mar 2025 a las 10:02, Una Falk (<una@bank.example>) escribió:\n> ",
        "Op wo 5 maart 2025 om 10:02 schreef Una Falk <una@bank.example>:\n> ",
        "2025-03-05 10:02 GMT+01:00 Una Falk <una@bank.example>:\n> ",
        "Una Falk wrote on 5 March 2025:\n> ",
        "-----Original Message-----\nFrom: Falk, Una\nSent: Wednesday, March 05, 2025 10:02 AM\nTo: Piet\n\n",
        "________\n*From:* Una Falk [mailto:u@b.example]\n*Sent:* 5 March 2025 10:02\n*Subject:* Loan\n\n",
        "Von: Una Falk <u@b.example>\nGesendet: Mittwoch, 5. März 2025 10:02\nAn: Piet\nBetreff: Kredit\n\n",
        "---------- Forwarded message ---------\nFrom: Una Falk <u@b.example>\nDate: Wed, Mar 5, 2025\nTo: Piet\n\n",
        "Begin forwarded message:\n\n> From: Una Falk <u@b.example>\n> Date: 5 March 2025\n> Subject: Loan\n>\n> ",
        "----- Forwarded by Piet Oram/HOU/SF on 03/14/2025\n09:18 AM -----\n\n\tUna Falk@BANK\n\t03/05/2025 10:02 AM\n"
        "\t\t\n\t\t To: Piet Oram/HOU/SF@SF, Al\nNorth/HOU/SF@SF\n\t\t cc:\n\n\t\t Subject: Loan\n\n",
        '"Falk, Una" <u@b.example> on 03/05/2025 10:02:11 AM\nPlease respond to u@b.example\nTo: Piet\ncc:\n\n'
        "Subject: Loan\n\n----- Forwarded by Una Falk on 02/28/2025 09:18 AM -----\n"
        "From: Una Falk/LON/Bank@Bank on 03/05/2025 10:02 AM\nTo: Piet\nSubject: Loan\n\n",
    ],
)
def test_an_earlier_message_keeps_its_own_writer_and_date(introduction):
    document = mail(f"None of that is true\n\n{introduction}{CLAIM}\n")
    assert said(document) == [("None of that is true", *PIET), (CLAIM, *UNA)]
    assert document.places[-1][1] == "Una Falk, 5 March 2025"


def test_inline_replies_and_deeper_quotes_go_to_their_writers():
    body = (
        "On 5 March 2025, Una Falk wrote:\n> On 1 March 2025, Al North wrote:\n>> We have not\n>> paid them.\n"
        "> Is that so?\nno\n> And the fee?\n\nIt was waived.\n\n> > > Nobody knows.\n"
    )
    assert said(mail(body)) == [
        ("We have not paid them.", "Al North", "2025-03-01"),
        ("Is that so?", *UNA),
        ("no", *PIET),
        ("And the fee?", *UNA),
        ("It was waived.", *PIET),
        ("Nobody knows.", "an earlier message", ""),
    ]


def test_the_overflow_of_a_quoted_line_is_no_reply():
    body = "> The auditors looked at every account that we hold and found that we did\nnot\n> pay the inspector.\n"
    [(text, speaker, _)] = said(mail(body))
    assert text.endswith("we did not pay the inspector.") and speaker == "an earlier message"


@pytest.mark.parametrize("text", ["From: Houston\nTo: London\nDate: 5 March 2025", "In 2020 the auditor wrote:"])
def test_the_senders_own_words_are_no_envelope(text):
    assert said(mail(f"{text}\n\nIt was paid."))[-1] == ("It was paid.", *PIET)


def test_an_ambiguous_date_is_shown_as_written():
    document = mail(f"From: Una Falk\nSent: 03/05/2025 10:02\nSubject: Loan\n\n{CLAIM}")
    assert said(document) == [(CLAIM, "Una Falk", "")] and document.places[-1][1] == "dated 03/05/2025, Una Falk"


def test_a_signature_is_no_statement_but_a_postscript_is():
    document = mail("It was paid.\n\nRegards,\nPiet\nHead of Finance\n555 0100\nPS we owe £5\n\nSent from my iPhone")
    assert [text for text, *_ in said(document)] == ["It was paid.", "PS we owe £5"]
    assert [block.role for block in document.blocks].count(Role.SIGNATURE) == 2
    assert document.blocks[1].kind == Kind.PARAGRAPH


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Kaminski, Vince J </O=ACME/OU=NA/CN=VK>", "Vince J Kaminski"),
        ("una@bank.example (Una Falk)", "Una Falk"),
        ('"Acme, Inc." <a@acme.example>', "Acme, Inc."),
        ("<una@bank.example>", "una@bank.example"),
    ],
)
def test_a_writer_goes_by_name(written, name):
    assert display_name(written) == name


def test_the_senders_name_may_be_in_x_from():
    assert mail("Paid.", "X-From: Oram, Piet\n", "piet@sorrel.example").card.author == "Piet Oram"


def test_quoted_printable_is_undone_in_a_body_declared_plain():
    body = "The firm=01,s auditors found nothing at all wrong with any of the account=\ns=20\nthat it keeps.=20\n"
    [(text, *_)] = said(mail(body, "Content-Transfer-Encoding: 7bit\n"))
    assert text == "The firm's auditors found nothing at all wrong with any of the accounts that it keeps."
    assert "?id=20&a=3D" in mail("See https://a.example/?id=20&a=3D\n").text


def test_flowed_lines_are_joined():
    document = mail("> I never told \n> Acme to pay.\n", "Content-Type: text/plain; format=flowed\n")
    assert said(document) == [("I never told Acme to pay.", "an earlier message", "")]


PIECES = [
    "",
    "> ",
    ">> x",
    "From: A b",
    "To: c@d.ef",
    "Subject: x",
    "--",
    "Piet",
    "On 5 March 2025, X wrote:",
    "It is.",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "03/05/2025 10:02 AM", "--- Forwarded by X", "By Al North"]), max_size=14))
def test_no_word_is_lost_or_moved(lines):
    body = "\n".join(lines)
    kept = mail(body).text.partition("Subject: Loan")[2]
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, body))


def test_html_quotations_nest_and_tables_keep_their_cells():
    table = "<table><tr><th>Firm</th><th>Debt</th></tr><tr><td>Sorrel</td><td>300</td></tr></table>"
    body = (
        "<div>No.</div><div>On Wed, 5 Mar 2025, Una Falk &lt;u@b.example&gt; wrote:</div><blockquote><p>Is it so?</p>"
        f"<p>On 1 March 2025, Al North wrote:</p><blockquote><p>{CLAIM}</p></blockquote>{table}</blockquote>"
    )
    document = mail(body, "Content-Type: text/html\n")
    assert said(document)[:3] == [("No.", *PIET), ("Is it so?", *UNA), (CLAIM, "Al North", "2025-03-01")]
    row = document.blocks[-1]
    assert (row.speaker, row.table.columns) == ("Una Falk", ("Firm", "Debt"))
    assert [row.text[slot.start : slot.end] for slot in row.slots][-1] == "300"


@pytest.mark.parametrize(
    "header",
    [
        "Feladó: Una Falk <u@b.example>\nDátum: 2025-03-05 10:02\nCímzett: p@s.example\nTárgy: Loan\n",
        "----- Forwarded Message ----- From: Una Falk <u@b.example>To: PietSent: March 5, 2025, 10:02Subject: Loan\n",
        "From: Una Falk <u@b.example>\nDate: 5 March 2025\nSubject: Loan\n\n> ",
    ],
)
def test_odd_headers_are_known_by_their_shape(header):
    assert said(mail(f"See.\n\n{header}{CLAIM}")) == [("See.", *PIET), (CLAIM, *UNA)]


QUOTED_PRINTABLE = (
    b"From: a@example.org\nSubject: Fees\nContent-Type: text/plain; charset=utf-8\n"
    b"Content-Transfer-Encoding: quoted-printable\n\nIt did not pay =C2=A34,200 for the wa=\nll in May.\n"
)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"  \n"])
@pytest.mark.parametrize("name", ["a.eml", "a.emlx"])
def test_line_ends_do_not_change_a_quoted_printable_body(name, line_end):
    data = QUOTED_PRINTABLE
    if name == "a.emlx":
        data = b'%d\n%s<?xml version="1.0"?>\n<!DOCTYPE plist>\n<plist></plist>\n' % (len(data), data)
    data = data.replace(b"\n", line_end).replace(b"\n  \n", b"\n\n")
    assert read_document(data, name).text.strip().endswith("\n\nIt did not pay £4,200 for the wall in May.")


@pytest.mark.parametrize("charset", ["iso-2022-jp", "euc-jp"])
def test_japanese_mail_is_read(charset):
    headers = f"From: a@example.org\nContent-Type: text/plain; charset={charset}\n\n"
    assert "研究会での講演" in read_document((headers + "研究会での講演").encode(charset), "a.eml").text
