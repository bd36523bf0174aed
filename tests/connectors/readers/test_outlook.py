import compressed_rtf
import pytest

from connectors.errors import Unreadable
from connectors.readers import is_container, members_of, read_document
from connectors.readers.mail.outlook import Tag
from tests.binary_files import compound, msg_storage, pst

NOON_5_MARCH_2024 = 133_541_136_000_000_000
NOTE = {
    Tag.MESSAGE_CLASS: "IPM.Note",
    Tag.SUBJECT: "Fee £5",
    Tag.BODY: "Acme paid the fee in cash.",
    Tag.SENT: NOON_5_MARCH_2024,
    Tag.SENDER_NAME: "Roux, Renée",
    Tag.SENDER_ADDRESS: "/O=ACME/CN=RENEE",
    Tag.SENDER_SMTP_ADDRESS: "r@example.org",
}
NO_BODY = {tag: value for tag, value in NOTE.items() if tag != Tag.BODY}


def msg(properties, **parts):
    return compound(msg_storage(properties, **parts))


def listed(data, name):
    return {member.name: member.problem or member.data for member in members_of(data, name)}


def test_an_outlook_message_is_read_as_mail():
    people = [
        {Tag.RECIPIENT_TYPE: 1, Tag.DISPLAY_NAME: "Bo", Tag.ADDRESS: "b@example.org"},
        {Tag.RECIPIENT_TYPE: 2, Tag.DISPLAY_NAME: "Cy"},
    ]
    document = read_document(msg(NOTE, recipients=people), "download")
    for line in (
        "Roux, Renée",
        "<r@example.org>",
        "To: Bo <b@example.org>",
        "Cc: Cy",
        "Subject: Fee £5",
        NOTE[Tag.BODY],
    ):
        assert line in document.text
    assert (document.extension, document.card.date) == ("msg", "2024-03-05")


def test_the_date_is_the_senders_where_the_message_kept_it():
    sent = NOTE | {Tag.TRANSPORT_HEADERS: "Date: Wed, 6 Mar 2024 01:00:00 +1300\r\nContent-Type: multipart/mixed\r\n"}
    assert read_document(msg(sent), "a.msg").card.date == "2024-03-06"


@pytest.mark.parametrize(
    "body",
    [
        {Tag.BODY: (0x1E, "Цена 5 руб.\0".encode("cp1251")), Tag.CODE_PAGE: 1251},
        {Tag.BODY: (0x1E, "Цена 5 руб.".encode("cp1251")), Tag.SUBJECT: (0x1E, "Счёт за март".encode("cp1251"))},
        {Tag.HTML_BODY: "<p>Цена <b>5</b> руб.</p>".encode("koi8-r"), Tag.INTERNET_CODE_PAGE: 20866},
        {
            Tag.RTF_BODY: compressed_rtf.compress(
                rb"{\rtf1\ansicpg1251{\*\htmltag <p>}\'d6\'e5\'ed\'e0 5 \'f0\'f3\'e1.}"
            )
        },
    ],
)
def test_each_kind_of_body_is_read(body):
    assert read_document(msg(NO_BODY | body), "a.msg").text.count("Цена 5 руб.") == 1


def test_a_message_of_plain_ascii_needs_no_code_page():
    assert "It was paid." in read_document(msg(NOTE | {Tag.BODY: (0x1E, b"It was paid.")}), "a.msg").text


def test_attachments_and_attached_messages_are_members_with_the_same_bytes_each_time():
    file = {Tag.FILENAME: "reçu.txt", Tag.ATTACHED_DATA: b"Paid.\r\n"}
    inner = msg_storage(NOTE | {Tag.HTML_BODY: "<p>Paid.</p>"}, attachments=[file], header_bytes=24)
    data = msg(NOTE, attachments=[file, {Tag.DISPLAY_NAME: "Re: fee", Tag.ATTACHED_DATA: inner}])
    found = listed(data, "a.msg")
    assert list(found) == ["reçu.txt", "Re: fee.eml", "Re: fee.eml/reçu.txt"] and found == listed(data, "a.msg")
    assert found["reçu.txt"] == found["Re: fee.eml/reçu.txt"] == b"Paid.\r\n"
    assert read_document(found["Re: fee.eml"], "Re: fee.eml").card.date == "2024-03-05"


def test_a_message_that_is_cut_short_is_refused():
    with pytest.raises(Unreadable, match="cut short"):
        read_document(msg(NOTE | {Tag.BODY: "Paid. " * 300})[:-1024], "a.msg")


def test_the_messages_of_a_data_file_are_members_in_their_folders():
    data = pst("Inbox", [NOTE, NOTE | {Tag.SUBJECT: "\x01\x25RE: Fee"}])
    found = listed(data, "download")
    assert is_container(data, "download") and list(found) == ["Inbox/message 1.eml", "Inbox/message 2.eml"]
    reply = read_document(found["Inbox/message 2.eml"], "message 2.eml")
    assert "Subject: RE: Fee" in reply.text and NOTE[Tag.BODY] in reply.text and reply.card.date == "2024-03-05"
    assert all("cut short" in listed(data[:end], "a.pst")[""] for end in (1200, -64))


APPLE = b"From: r@example.org\nSubject: Fee\nContent-Transfer-Encoding: quoted-printable\n\nIt paid =C2=A318,500.\n"
TRAILER = b'<?xml version="1.0"?>\n<!DOCTYPE plist>\n<plist><dict/></plist>\n'


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_apple_mail_is_read_without_its_trailer(line_end):
    data = (b"%-10d\n" % len(APPLE) + APPLE + TRAILER).replace(b"\n", line_end)
    document = read_document(data, "12.emlx")
    assert document.text.rstrip().endswith("It paid £18,500.") and (document.extension, document.shortfalls) == (
        "emlx",
        [],
    )


def test_apple_mail_that_is_cut_short_says_so():
    assert "cut short" in read_document(b"%d\n" % len(APPLE) + APPLE[:-5], "12.emlx").shortfalls[0]
