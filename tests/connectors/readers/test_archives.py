import bz2
import gzip
import io
import lzma
import random
import tarfile

import py7zr
import pytest

from connectors.readers import archives, is_container, members, members_of, seven_zip
from tests.samples import zipped

FILES = {"dump/reçu.txt": b"1", "dump/empty.txt": b"", "dump/b.zip": zipped({"c.txt": "3"}), "dump/._reçu.txt": b"x"}
NOISE = random.Random(0).randbytes(40_000)


def tarred(files, compression="", link=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        if link:
            entry = tarfile.TarInfo(link)
            entry.type, entry.linkname = tarfile.SYMTYPE, "elsewhere.txt"
            archive.addfile(entry)
    return data.getvalue()


def seven_zipped(files, **options):
    data = io.BytesIO()
    with py7zr.SevenZipFile(data, "w", **options) as archive:
        for number, (name, content) in enumerate(files.items()):
            archive.writestr(content, str(number))
            archive.header.files_info.files[-1]["filename"] = name  # it would not write an odd one
    return data.getvalue()


PACKERS = [seven_zipped, *(lambda files, kind=kind: tarred(files, kind) for kind in ("", "gz", "bz2", "xz"))]
each_kind = pytest.mark.parametrize("pack", PACKERS, ids=["7z", "tar", "gz", "bz2", "xz"])


def listed(data, name="download"):
    return {member.name: member.problem or member.data for member in members_of(data, name)}


@each_kind
def test_files_are_members_under_safe_paths_and_nothing_is_written(pack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = pack(FILES | {"../up.txt": b"4", "/top.txt": b"5"})
    expected = {"dump/reçu.txt": b"1", "dump/empty.txt": b"", "dump/b.zip/c.txt": b"3", "up.txt": b"4", "top.txt": b"5"}
    assert is_container(data, "download") and listed(data) == expected and not list(tmp_path.iterdir())


@each_kind
def test_the_limits_of_zip_apply(pack, monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    assert "more than 2 files" in listed(pack(dict.fromkeys("abc", b"1")))[""]
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 50_000)
    monkeypatch.setattr(archives, "MAX_RATIO", 0)
    assert list(found := listed(pack({"a": bytes(60_000)}))) == [""] and "past the limit" in found[""]


@each_kind
def test_an_archive_that_is_cut_short_says_so(pack):
    assert "cut short" in listed(pack({"a.txt": b"1", "b": NOISE})[:30_000])[""]


def test_a_tar_that_ends_between_files_is_cut_short_and_keeps_the_first():
    found = listed(tarred({"a.txt": b"1", "b.txt": b"2"}, "")[:2048])
    assert found["a.txt"] == b"1" and "cut short" in found[""]


@pytest.mark.parametrize(("module", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_a_compressed_file_is_one_member(module, suffix):
    assert listed(module.compress(b"a,b"), f"logs/fees.csv.{suffix}") == {"fees.csv": b"a,b"}


def test_a_link_is_named_and_not_followed():
    assert "is a link" in listed(tarred({"a.txt": b"1"}, link="b.txt"))["b.txt"]


@pytest.mark.parametrize("hides_names", [False, True])
def test_a_locked_7z_says_so(hides_names):
    assert "password" in listed(seven_zipped({"a": b"1"}, password="secret", header_encryption=hides_names))[""]


def test_a_large_7z_is_taken_out_in_batches(monkeypatch):
    monkeypatch.setattr(seven_zip, "_BATCH_BYTES", 3)
    files = {name: name.encode() * 2 for name in "abcd"}
    assert listed(seven_zipped(files)) == files


def test_text_that_begins_like_an_archive_is_text():
    assert not is_container(b"BZh9 is the code of the branch.", "a.txt")
