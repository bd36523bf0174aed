from email.message import EmailMessage

import pytest

from connectors.readers import archives, is_container, members, members_of, read_document
from connectors.readers.base import Aids
from tests.samples import zipped


def message(body="Pay the fee.\n", attachments=(), **content):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Renée <r@example.org>", "b@example.org", "Fee £5"
    mail["Date"] = "Thu, 30 Mar 2023 23:00:24 -0400"
    mail.set_content(body, **content)
    for name, data in attachments:
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def mailbox(*messages):
    return b"\n".join(b"From r@example.org Thu Mar 30 11:00:43 2023\n" + bytes(mail) for mail in messages)


def listed(data, name="a.zip"):
    return {member.name: member.problem or member.data for member in members_of(data, name)}


def test_nested_members_are_flattened_under_unique_safe_paths():
    mail = message(attachments=[("a.txt", b"1"), ("a.txt", b"2"), ("../b.zip", zipped({"c.txt": "3"}))])
    office = zipped({"word/document.xml": "<a/>"})
    files = {"dump/": "", "dump/inbox": mailbox(message(), mail), "/../d.docx": office}
    found = listed(zipped(files | {"__MACOSX/._d.docx": "x", "dump/.DS_Store": "x"}))
    assert found == {
        "dump/inbox/message 1.eml": bytes(message()) + b"\n",
        "dump/inbox/message 2.eml": bytes(mail),
        "dump/inbox/message 2.eml/a.txt": b"1",
        "dump/inbox/message 2.eml/a (2).txt": b"2",
        "dump/inbox/message 2.eml/b.zip/c.txt": b"3",
        "d.docx": office,
    }


def test_only_archives_and_mailboxes_are_containers():
    assert is_container(zipped({"a": "b"}), "a.docx") and is_container(mailbox(message()), "Inbox")
    for data in (zipped({"xl/workbook.xml": ""}), bytes(message()), b"From 9:30 we met.\nAgenda: fees", b""):
        assert not is_container(data, "a.zip") and not listed(data)


def test_a_body_line_that_begins_with_from_does_not_split_a_message():
    found = listed(mailbox(message("Hello.\n\nFrom now on, pay.\n>From here too.\n")), "a.mbox")
    assert len(found) == 1 and b"From now on, pay.\nFrom here too." in found["message 1.eml"]


def test_a_forwarded_message_is_a_member_and_so_are_its_attachments():
    outer = message("See below.\n")
    outer.add_attachment(message("The inner fee.\n", [("a.txt", b"1")]))
    found = listed(bytes(outer), "a.eml")
    assert found["attachment.eml/a.txt"] == b"1"
    assert "The inner fee." in read_document(found["attachment.eml"], "attachment.eml").text


@pytest.mark.parametrize(
    ("data", "cause"), [(zipped({}), "no files"), (zipped({"a": "b" * 99})[:-30], "cut short")], ids=["empty", "cut"]
)
def test_a_bad_archive_is_named_and_spares_its_neighbours(data, cause):
    assert cause in listed(data)[""]
    found = listed(zipped({"bad.zip": data, "a.txt": "1"}))
    assert cause in found["bad.zip"] and found["a.txt"] == b"1"


@pytest.mark.parametrize(("offset", "cause"), [(8, "password"), (10, "method"), (16, "corrupt"), (24, "corrupt")])
def test_a_bad_member_is_named_and_spares_its_neighbours(offset, cause):
    data = bytearray(zipped({"bad.txt": "secret1", "a.txt": "1"}))
    data[data.index(b"PK\x01\x02") + offset] ^= 1  # its flags, method, checksum or size
    found = listed(bytes(data))
    assert cause in found["bad.txt"] and found["a.txt"] == b"1"


def test_expansion_is_limited_across_levels(monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 1_000_000)
    assert "past the limit" in listed(zipped({"a": bytes(2_000_000)}))[""]
    inner = zipped({"a": bytes(600_000)})
    found = listed(zipped({f"{number}.zip": inner for number in range(30)}))
    assert len(found["0.zip/a"]) == 600_000 and "past the limit" in found["1.zip"] and "refused" in found[""]


def test_count_and_nesting_are_limited(monkeypatch):
    data = b"fee"
    for _ in range(members.MAX_NESTING + 1):
        data = zipped({"a": data})
    assert ["nested" in problem for problem in listed(data).values()] == [True]
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    assert list(listed(zipped(dict.fromkeys("abc", "1")))) == [""]
    assert list(listed(mailbox(*[message()] * 3))) == ["message 1.eml", "message 2.eml", ""]


def test_a_checkpoint_ends_the_walk():
    def stop():
        raise ValueError("stopped")

    with pytest.raises(ValueError, match="stopped"):
        list(members_of(zipped({"a": "1"}), "a.zip", Aids(checkpoint=stop)))


@pytest.mark.parametrize("charset", ["utf-8", "koi8-r"])
def test_mail_is_known_by_its_content(charset):
    mail = message("Цена 5 руб.\n", [("a.pdf", b"%PDF-1.7")], charset=charset, cte="base64")
    document = read_document(bytes(mail), "saved.txt")
    assert document.text.endswith("Subject: Fee £5\nAttachments: a.pdf\n\nЦена 5 руб.\n\n")
    assert (document.card.title, document.card.author, document.card.date) == (
        "Fee £5, 30 March 2023",
        "Renée",
        "2023-03-30",
    )


@pytest.mark.parametrize("plain", ["See the HTML.", "The council paid Acme 4,300 in March."])
def test_the_fuller_of_two_bodies_is_read_once(plain):
    mail = message(plain)
    mail.add_alternative("<p>The council paid <b>Acme</b> 4,300 in March.</p>", subtype="html")
    assert read_document(bytes(mail), "a.eml").text.count("The council paid Acme 4,300 in March.") == 1


def test_malformed_headers_are_kept_as_written():
    mail = 'From: Smith, John <\nTo: "\nDate: soon\nSubject: café\nContent-Type: text/plain; charset=odd\n\nPaid.'
    document = read_document(mail.encode(), "a.eml")
    assert document.text == 'From: Smith, John <\nTo: "\nDate: soon\nSubject: café\n\nPaid.\n\n'


def test_mail_that_is_cut_short_or_sealed_says_so():
    cut = bytes(message(attachments=[("a", bytes(900))]))[:-300]
    assert "cut short" in read_document(cut, "a.eml").shortfalls[0]
    sealed = message(b"x", maintype="application", subtype="pkcs7-mime")
    assert "encrypted" in read_document(bytes(sealed), "a.eml").shortfalls[0]
