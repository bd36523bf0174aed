"""What is handed to others: each export, and the evidence pack."""

import csv
import io
import json
import subprocess
from email.message import EmailMessage
from zipfile import ZipFile

import pymupdf
import pytest
from lxml import etree
from markdown_it import MarkdownIt

import shoeleather
from connectors.browser import find_browser
from connectors.readers import members_of, read_document
from connectors.readers.mail.outlook import Tag
from interfaces.services.exports import export_job
from interfaces.services.reports import decide
from shoeleather.errors import ShoeleatherError, UsageError
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.snapshots import Readers, snapshot_of
from shoeleather.store.checksums import write_checksums
from shoeleather.store.documents import store_document
from shoeleather.store.files import write_record
from tasks.publish.files import write_report
from tests.binary_files import compound, msg_storage
from tests.built import CORPUS_FOLDER, HOSTILE, built_job
from tests.harness import Research

OWNER = "Tarnwick Ferries is wholly owned by Ostrava Maritime Holdings Ltd."
STAFF = "Tarnwick Ferries employs 52 people at its yard."
FLEET = "Tarnwick Ferries runs three vessels."


def exported(job, settings, kind, **options):
    export_job(job, settings, kind, **options).write(stream := io.BytesIO())
    return stream.getvalue()


def entries(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def mail(body, attachment=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "clerk@tarnwick.example", "Figures"
    message.set_content(body)
    if attachment:
        message.add_attachment(attachment, filename="other.txt", cte="7bit")
    return b"From clerk Mon Jan  5 10:00:00 2026\n" + message.as_bytes() + b"\n"


@pytest.fixture
def case(configure):
    sources = {
        "dump.zip": zipped({"owners.txt": OWNER, "diary.txt": "UNCITED member"}),
        "inbox.mbox": mail(STAFF, "UNCITED attachment") + mail("UNCITED message"),
        "notes.txt": "UNCITED file",
        "wrong.txt": "UNCITED once it is rejected.",
        "https://news.example/fleet": FLEET,
    }
    settings = configure()
    job = built_job(settings, sources, [OWNER, STAFF, FLEET, "UNCITED once it is rejected."])
    decide(job, settings, {"4": ("rejected", "UNCITED note")})
    return job, settings


def test_no_export_holds_what_is_not_cited_or_a_local_path(case):
    job, settings = case
    pack = entries(exported(job, settings, "zip", include_history=True))
    others = [exported(job, settings, kind, include_history=True) for kind in ("md-bundle", "json")]
    tables = [exported(job, settings, "csv", table=name) for name in ("findings", "sources", "coverage", "gaps")]
    everything = b"".join([*pack.values(), *others, *tables, *entries(exported(job, settings, "docx")).values()])
    for secret in ("UNCITED", "secret-project", "diary.txt", "notes.txt", str(settings.home)):
        assert secret.encode() not in everything
    assert "secret-project" in CORPUS_FOLDER
    assert all(text.encode() in content for text in (OWNER, STAFF, FLEET) for content in (*others, tables[0]))
    assert OWNER.encode() in {content for name, content in pack.items() if name.startswith("sources/originals/")}


def test_a_pack_verifies_elsewhere_until_a_file_is_changed_missing_or_added(case, tmp_path):
    whole = entries(exported(*case, "zip"))

    def verified(files):
        (tmp_path / "pack.zip").write_bytes(zipped(files))
        return shoeleather.verify(tmp_path / "pack.zip")

    assert verified(whole).problems == [] and len(verified(whole).withheld) == 1
    ZipFile(tmp_path / "pack.zip").extractall(tmp_path / "opened")
    assert subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=tmp_path / "opened").returncode == 0
    for name in whole:
        assert not verified(whole | {name: whole[name] + b" x"}).ok, name
        assert not verified({other: content for other, content in whole.items() if other != name}).ok, name
    for added in ("extra.txt", ".hidden", "events.jsonl", "../outside.txt"):
        assert added in " ".join(verified(whole | {added: b"x"}).problems)


@pytest.mark.parametrize("name", ["a.msg", "a.emlx"])
def test_a_pack_withholds_the_attachments_of_outlook_and_apple_mail(name, configure):
    message = mail(STAFF, "UNCITED attachment").partition(b"\n")[2]
    attachment = {Tag.FILENAME: "other.txt", Tag.ATTACHED_DATA: b"UNCITED attachment"}
    saved = {
        "a.msg": compound(msg_storage({Tag.SUBJECT: "Figures", Tag.BODY: STAFF}, attachments=[attachment])),
        "a.emlx": b"%d\n%s" % (len(message), message),
    }
    settings = configure()
    pack = entries(exported(built_job(settings, {name: saved[name]}, [STAFF]), settings, "zip"))
    (trimmed,) = (content for path, content in pack.items() if "without-attachments" in path)
    assert not [path for path in pack if "originals" in path] and STAFF in read_document(trimmed, "a.eml").text
    assert not [member for member in members_of(trimmed, "a.eml") if b"UNCITED" in member.data]


@pytest.mark.parametrize("is_lead", [False, True])
@pytest.mark.parametrize("staff_now", [STAFF, STAFF.replace("52", "41")])
def test_what_was_deleted_from_a_watched_file_is_in_no_export(configure, tmp_path, staff_now, is_lead):
    settings, secret = configure(), "Our informant is Quillon Marsh of the yard."
    first = built_job(settings, {"notes.txt": f"{STAFF} {secret} {FLEET}"}, [STAFF, *[secret] * is_lead], watch="w")
    report = first.report()
    write_report(first, report.model_copy(update={"statements": report.statements[:1]}), first.coverage())
    job = built_job(settings, {"notes.txt": f"{staff_now} {FLEET}"}, [staff_now], watch="w")
    comparison = compare(snapshot_of(first), snapshot_of(job), Readers(None, lambda *_: ""))
    for version in comparison.older:
        store_document(job, version.source, version.document, version.original)
    write_record(job.changes_file, comparison.changes)
    write_checksums(job)
    assert "Quillon" in job.changes_file.read_text()

    (tmp_path / "pack.zip").write_bytes(pack := exported(job, settings, "zip", include_history=True))
    files = [*entries(pack).values(), *entries(exported(job, settings, "docx")).values()]
    assert not any(b"Quillon" in file for file in [*files, exported(job, settings, "md-bundle")])
    assert shoeleather.verify(tmp_path / "pack.zip").problems == []
    needed = [change["before"]["text"] for change in json.loads(entries(pack)["changes.json"])["findings"]]
    assert needed == ([] if staff_now == STAFF else [STAFF])


def test_a_damaged_job_is_not_exported(case):
    job, settings = case
    with pytest.raises(UsageError, match="Choose from findings"):
        export_job(job, settings, "csv", table="../job")
    job.markdown_file.write_text("Edited")
    with pytest.raises(ShoeleatherError, match="does not verify"):
        export_job(job, settings, "json")


@pytest.fixture
def hostile(configure):
    settings, quote = configure(), f"=1+1 {HOSTILE}"
    return built_job(settings, {"@a.md": f"# {quote}\n\n```\n\n{quote} After."}, [f"{quote} After."], HOSTILE), settings


def test_a_hostile_source_stays_text_in_markdown_and_tables(hostile):
    for markdown in (exported(*hostile, "md-bundle").decode(), hostile[0].markdown_file.read_text()):
        html = MarkdownIt("commonmark").enable("table").render(markdown)
        assert "{{ 7*7 }}" in html and not any(tag in html for tag in ("<script", "<img", "<a "))
    for table in ("findings", "statements", "sources", "coverage"):
        rows = list(csv.reader(io.StringIO(exported(*hostile, "csv", table=table).decode("utf-8-sig"))))
        assert len(rows) == 2 and not [cell for cell in rows[1] if cell.startswith(("=", "@"))]
    assert HOSTILE in json.loads(exported(*hostile, "json"))["statements"][0]["text"]


def test_a_hostile_source_stays_text_in_word_with_a_real_footnote(hostile):
    parts = entries(exported(*hostile, "docx"))
    body, notes = (etree.fromstring(parts[f"word/{name}.xml"]) for name in ("document", "footnotes"))
    assert HOSTILE in "".join(body.itertext()) and not body.xpath("//*[local-name()='hyperlink']/@*[local-name()='id']")
    [mark] = body.findall(".//{*}footnoteReference")
    [note] = [note for note in notes if note.values() == mark.values()]
    assert "@a.md" in "".join(note.itertext())


@pytest.mark.skipif(not find_browser(None), reason="Chromium is not installed")
def test_a_hostile_source_stays_text_in_a_pdf(hostile):
    pdf = pymupdf.open(stream=exported(*hostile, "pdf"))
    assert "".join(HOSTILE.split()) in "".join("".join(page.get_text() for page in pdf).split())
    assert not [link for page in pdf for link in page.get_links() if "uri" in link]


def test_the_commands(case, tmp_path):
    research, job = Research(tmp_path / "home", tmp_path / "home"), case[0].path.name
    pack = research.command("export", job, "--zip").stdout.strip()
    assert research.json("verify", pack)["quotes"] == 3
    assert "is already there" in research.command("export", job, "--zip").stderr
    assert STAFF in research.command("export", job, "--csv", "Findings.csv", "--out", "-").stdout


def test_the_python_functions(case):
    path = case[0].path
    assert (shoeleather.read_job(path).status, len(shoeleather.read_report(path).statements)) == ("completed", 3)
    quotes = [finding.quotes[0] for finding in shoeleather.iter_findings(path)]
    cut = [shoeleather.read_source(path, quote.source).text[quote.start : quote.end] for quote in quotes]
    assert cut == [OWNER, STAFF, FLEET]
    case[0].log("test", "noted", "A line")
    assert [event.message for event in shoeleather.tail_events(path, follow=True)][-2:] == ["Finished.", "A line"]
    assert shoeleather.verify(path).ok and shoeleather.compare(path, path).findings == []
    with pytest.raises(shoeleather.ShoeleatherError, match="has no source"):
        shoeleather.read_source(path, "../job")
