import inspect
import io
import random
import subprocess
import sys
import zipfile

import pytest

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.base import File
from connectors.readers.dispatch import FORMATS, Format, reader_of


def zipped(member):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(member, "<w:document/>")
    return archive.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["£5", "café", "“Hi”", "The fee was €300.", "José’s café\npaid £4,200 – in cash.\n", "Paid. " * 50_000 + "£4m"],
    ids=lambda text: text[:8],
)
def test_encodings_and_line_ends(text, encoding):
    assert read_document(text.replace("\n", "\r\n").encode(encoding), "note.txt").text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_byte_order_mark(encoding):
    assert read_document("Renée paid £4,200.".encode(encoding), "note.txt").text == "Renée paid £4,200."


@pytest.mark.parametrize(
    ("text", "actual", "declared"),
    [("Цена 5 руб.", "cp1251", "windows-1251"), ("€5 “é”", "cp1252", "ISO-8859-1"), ("€5 “é”", "utf-8", "ISO-8859-1")],
)
def test_a_declared_encoding_serves_when_the_bytes_are_not_unicode(text, actual, declared):
    assert read_document(text.encode(actual), "a", f"text/plain; charset={declared}").text == text
    assert read_document(f'<meta charset="{declared}"><p>{text}</p>'.encode(actual), "a").text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мэр отрицает, что получал деньги.", "cp1251"),
        ("Мэр отрицает, что получал деньги.", "koi8-r"),
        ("契約は三月に締結された。", "cp932"),
        ("Spółka zapłaciła za most w Łodzi.", "cp1250"),
        ("Η σύμβαση υπογράφηκε τον Μάρτιο.", "cp1253"),
        ("Sözleşme mart ayında imzalandı.", "cp1254"),
        ("市长否认收受贿赂。", "gbk"),
        ("Paul,£7080\nRodney,£4630\nIt,£6917", "cp1252"),
    ],
)
def test_a_code_page_that_is_not_declared_is_recognised(text, encoding):
    assert read_document(text.encode(encoding), "a.md").text == text


def test_a_short_log_with_terminal_colours_is_text():
    assert read_document(b"\x1b[1;32mAcme paid.\x1b[0m\x1b[K", "a.txt").text == "Acme paid."


def test_one_bad_byte_does_not_garble_a_utf8_page():
    assert read_document('<meta charset="utf-8"><p>£5 é '.encode() + b"\xff", "a").text == "£5 é \ufffd"


def test_stray_control_codes_are_dropped():
    text = "The council paid. " * 30
    assert read_document(f"\x1b[32m{text}\x1b[0m\0".encode(), "a.log").text == text


def test_markdown_is_kept_as_written():
    text = '<div align="center">x</div>\n\n# Budget\n\n*  a_b  \\*\n\n\nThe header is %PDF-1.7.\n'
    document = read_document(text.encode(), "README.MD")
    assert (document.text, document.card.title, document.extension, document.page_starts) == (text, "Budget", "md", [])


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntitle: "Audit: 2024"\n---\n# Other\n', "Audit: 2024"),
        ("---\n: [\n---\n## Minutes ##\ntext", "Minutes"),
        ("\nAcme Holdings Ltd.\n\nIt was founded.", "Acme Holdings Ltd."),
        ("It was founded in 1990.\nIt grew.", "notes"),
        ("The council met and\nagreed to it.", "notes"),
        ("name,fee\nAcme,5", "notes"),
    ],
)
def test_titles(text, title):
    assert read_document(text.encode(), "files/notes.md").card.title == title


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b"\xef\xbb\xbf \r\n", "a.txt", "empty"),
        (zipped("a.txt"), "a.zip", "an archive"),
        (b"Rar!\x1a\x07\x00" + bytes(50), "a", "an archive.*unpack it"),
        (b"SQLite format 3\0" + bytes(50), "a", "a database; export"),
        (b"\0\0\0\x18ftypmp42" + random.Random(0).randbytes(2000), "a", "a video; add a transcript"),
        (random.Random(0).randbytes(2000), "call.mp3", "name says that it is a sound recording"),
        (zipped("Index/Document.iwa"), "a", "Apple Pages.*export it"),
        (b"Access denied", "a.docx", "failed download"),
        (random.Random(0).randbytes(2000), "a.txt", "not text"),
        (b"Access denied", "a.pdf", "no PDF header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(data, name, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(data, name)


def test_text_loads_no_heavy_library():
    script = "import sys, connectors.readers as r; r.read_document(b'a', 'a'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    heavy = {"pymupdf", "trafilatura", "lxml", "docx", "pptx", "python_calamine", "py7zr", "PIL", "numpy"}
    assert "chardet" in loaded and not heavy & set(loaded)


def test_every_format_names_a_reader_that_takes_a_file():
    for row in FORMATS:
        if isinstance(row, Format):
            assert [one.annotation for one in inspect.signature(reader_of(row)).parameters.values()] == [File]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["BMW", "OTTO", "MZ Holdings"])
def test_text_that_opens_like_a_binary_format_is_text(name, encoding):
    text = f"{name} paid a fine of £4 million after the court’s ruling."
    assert read_document(text.encode(encoding), "note.txt").text == text
