"""The cache of documents and the worker processes."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import psutil
import pymupdf
import pytest

from connectors.errors import Unreadable
from connectors.readers import cache, read_document
from connectors.readers.base import NO_AIDS
from connectors.readers.cache import DocumentCache
from connectors.readers.isolation import Parsers
from shoeleather.errors import Aborted
from shoeleather.store.files import sha256
from tasks.collect import extracting
from tasks.collect.extracting import Extractor
from tests.harness import wait_for

LEDGER = ("Payee,Paid\n" + "".join(f"Firm {n},{n}00\n" for n in range(600))).encode()
LONG_LEDGER = LEDGER + b"Halden,100\n" * 2_000_000


def workers_of(pid):
    return [child for child in psutil.Process(pid).children() if "popen_loky" in " ".join(child.cmdline())]


@pytest.fixture
def reads(monkeypatch):
    names = []
    monkeypatch.setattr(extracting, "read_document", lambda *given: names.append(given[1]) or read_document(*given))
    return names


def test_a_file_is_read_once_under_any_name_and_again_once_forgotten(tmp_path, reads):
    def read(name):
        return Extractor(tmp_path).read(LEDGER, name, None, None, NO_AIDS)

    assert read("march.csv") == read_document(LEDGER, "march.csv")
    assert read("copy.csv") == read_document(LEDGER, "copy.csv")
    assert reads == ["march.csv"]
    DocumentCache(tmp_path).forget([sha256(LEDGER)])
    assert not list(tmp_path.rglob("*.json"))


def test_a_small_file_is_read_once_too(tmp_path, reads):
    first, again = (Extractor(tmp_path).read(b"Ada Roe built the mill.", "a.txt", None, None, NO_AIDS) for _ in "12")
    assert (again, reads) == (first, ["a.txt"])


def test_a_damaged_entry_is_read_afresh(tmp_path, reads):
    first = Extractor(tmp_path).read(LEDGER, "a.csv", None, None, NO_AIDS)
    next(tmp_path.rglob("*.json")).write_text("{")
    assert Extractor(tmp_path).read(LEDGER, "a.csv", None, None, NO_AIDS) == first
    assert len(reads) == 2


def test_a_locked_file_needs_its_password_every_time(tmp_path):
    pdf = pymupdf.open()
    for number in range(30):
        pdf.new_page().insert_text((72, 200), f"The informant met us {number} times.")
    data = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="tern")
    assert (
        "informant"
        in Extractor(tmp_path).read(data, "a.pdf", None, None, replace(NO_AIDS, pdf_passwords=["tern"])).text
    )
    with pytest.raises(Unreadable, match="password"):
        Extractor(tmp_path).read(data, "a.pdf", None, None, NO_AIDS)


def test_a_worker_reads_and_refuses_as_this_process_does_and_outlives_a_crash_and_a_stop():
    def stop():
        raise Aborted

    with closing(Parsers()) as workers:
        assert workers.read(LEDGER, "a.csv", None, None, NO_AIDS) == read_document(LEDGER, "a.csv")
        with pytest.raises(Unreadable, match=r"b\.csv cannot be read: it is empty"):
            workers.read(b"", "b.csv", None, None, NO_AIDS)
        [worker] = workers_of(os.getpid())
        threading.Timer(0.5, worker.kill).start()
        with pytest.raises(Unreadable, match="crashed"):
            workers.read(LONG_LEDGER, "c.csv", None, None, NO_AIDS)
        with pytest.raises(Aborted):
            workers.read(LONG_LEDGER, "c.csv", None, None, replace(NO_AIDS, checkpoint=stop))
        assert workers.read(LEDGER, "a.csv", None, None, NO_AIDS).text
    assert not workers_of(os.getpid())


def test_a_worker_ends_when_its_job_is_killed():
    code = """
from connectors.readers.base import NO_AIDS
from connectors.readers.isolation import Parsers
workers = Parsers()
print(workers.read(b"Hello.", "a.txt", None, None, NO_AIDS).text, flush=True)
input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as job:
        assert job.stdout.readline().startswith(b"Hello")
        [worker] = workers_of(job.pid)
        job.send_signal(signal.SIGKILL)
        wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_a_change_to_a_reader_in_any_folder_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "cache.py"))
    reader = tmp_path / "office" / "word.py"
    reader.parent.mkdir()
    keys = []
    for code in ("first", "first", "second"):
        reader.write_text(code)
        keys.append(cache._software.__wrapped__())
    assert keys[0] == keys[1] != keys[2]
