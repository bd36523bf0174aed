"""Whole jobs on what an investigator brings: scans, sheets, mail, archives, other languages and late files."""

import os
import shutil
from email.message import EmailMessage
from pathlib import Path

import pymupdf
import pytest

from shoeleather.store.files import sha256
from tests.harness import Job, verified
from tests.loopback import Reply
from tests.samples import zipped
from tests.scripted import Turnstile, chat_server, completion, page, posts, small_web

LOAN = "Tarnwick Ferries borrowed 900,000 euros from Quill Bank in 2021."


def needs(program):
    return pytest.mark.skipif(not shutil.which(program) and "CI" not in os.environ, reason=f"It needs {program}.")


def pdf(text, scanned=False, password=None):
    document = pymupdf.open()
    document.new_page().insert_text((50, 80), "Annual statement of the company", fontsize=14)
    document.new_page().insert_text((50, 80), text, fontsize=14)
    if scanned:
        picture = document[1].get_pixmap(dpi=200)
        document.delete_page(1)
        document.new_page().insert_image(document[0].rect, pixmap=picture)
    locking = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": "other"} if password else {}
    return document.tobytes(deflate=True, **locking)


def asking(*questions):
    return [f"--question={question}" for question in questions]


def quote_of(job, phrase):
    stated = {finding_id for statement in job.report["statements"] for finding_id in statement["finding_ids"]}
    return next(q for f in job.report["findings"] for q in f["quotes"] if f["id"] in stated and phrase in q["text"])


@needs("tesseract")
def test_a_dump_is_cited_by_member_row_and_page(research):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "jo@tarnwick.example", "Fleet"
    mail.set_content("The list is attached.")
    mail.add_attachment(b"Vessel;Built\nAurora;1994\nBoreas;2007\n", "text", "csv", filename="fleet.csv")
    dump = zipped({"mail/1.eml": mail.as_bytes(), "scan.pdf": pdf(LOAN, scanned=True), "cut.pdf": b"%PDF-1.7\n1 0 obj"})
    locked = pdf("Tarnwick Ferries is audited by Roe and Partners.", password="hunter2")
    corpus = research.corpus(dump_zip=dump, locked_pdf=locked, broken_zip=dump[:200])
    questions = asking("When was Boreas built?", "What did Tarnwick Ferries borrow?", "Who audits Tarnwick Ferries?")
    job = research.run("Tarnwick", "--corpus", corpus, "--no-web", *questions)

    assert quote_of(job, "2007")["place"] == "row 3" and "dump.zip/mail/1.eml/fleet.csv" in job.markdown
    assert quote_of(job, "900,000")["page"] == 2 and "p. 2, read by OCR" in job.markdown
    assert {gap["target"] for gap in job.report["gaps"]} == {"dump.zip/cut.pdf", "locked.pdf", "broken.zip"}

    research.job("resume", job.id, "--pdf-password", "wrong", "--pdf-password", "hunter2")
    assert "Roe and Partners" in job.stated and len(job.report["gaps"]) == 2
    stored = [path for folder in (job.path, research.home) for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in stored if b"hunter2" in path.read_bytes()]


def test_without_tesseract_pages_are_listed_or_shown_to_the_vision_model(research):
    options = [
        "--corpus",
        research.corpus(scan_pdf=pdf(LOAN, scanned=True)),
        "--no-web",
        *asking("What did Tarnwick Ferries borrow?"),
    ]
    job = research.run("Tarnwick", *options, PATH="")
    [gap] = job.report["gaps"]
    assert "2" in gap["reason"] and "Tesseract" in gap["reason"]

    with chat_server(picture=lambda _: completion(LOAN)) as model:
        job = research.run("Tarnwick", *options, "--vision", "--model", "openai/eye", PATH="", **model.variables)
    assert "openai/eye" in quote_of(job, "900,000")["ocr"] and not job.report["gaps"]
    assert sum(b"data:image/png;base64" in request.body for request in posts(model)) == 1


@needs("chromium")
def test_a_rendered_fact_is_cited_and_an_unchanged_page_is_not_sent_twice(research):
    script = "fetch('/api').then(r => r.json()).then(d => { document.getElementById('root').textContent = d.fact })"
    pages = {
        "/app": f"<html><title>Loans</title><body><div id='root'></div><script>{script}</script></body></html>",
        "/api": Reply({"fact": LOAN}),
        "/plain": Reply(
            page("Owner", "Tarnwick Ferries is owned by Ostrava Ltd."), headers={"ETag": '"1"', "Set-Cookie": "id=7"}
        ),
    }
    with small_web(pages, {}) as web:
        options = ["--no-web", *asking("What did Tarnwick Ferries borrow?", "Who owns Tarnwick Ferries?")]
        job = research.run("Tarnwick", *options, "--url", f"{web.url}/app", "--url", f"{web.url}/plain")
        pages["/plain"] = Reply(b"", 304)
        again = research.run("Tarnwick", *options, "--url", f"{web.url}/plain")
    assert LOAN in job.stated and "in a browser" in job.markdown
    assert "Ostrava" in again.stated and web.requests[-1].headers["If-None-Match"] == '"1"'
    [headers] = [source["headers"] for source in job.report["sources"] if not source["rendered"]]
    assert headers["etag"] == '"1"' and "set-cookie" not in headers


def test_other_scripts_are_searched_and_translated(research):
    corpus = research.corpus(
        ru_txt="Отчёт\n\nПогода была тёплой. Заводом «Северсталькон» владеет Иван Петров с 2010 года.",
        zh_txt="报告\n\n今天天气很好。远洋物流公司有500名员工。",
        ar_txt="تقرير\n\nكان الطقس جميلا. تأسست شركة النور للتجارة في عام 1998.",
        fr_txt="Rapport\n\nIl faisait beau. La société Électra a été créée à Besançon par Hélène Dupré.",
    )
    questions = asking("Кто владеет заводом Северсталькон?", "远洋物流有多少员工？", "متى تأسست شركة النور؟")
    questions += asking("Qui a cree la societe Electra ?", "Сколько стоит билет в театр?")
    english = {"Петров": "Ivan Petrov has owned the Severstalkon plant since 2010.", "500": "It has 5,000 staff."}

    def translate(fields):
        return next((text for word, text in english.items() if word in fields["quote"]), "")

    with chat_server(english=translate) as model:
        options = ["--corpus", corpus, "--no-web", "--translate-non-english", "--model", "openai/m"]
        job = research.run("Four firms", *options, *questions, **model.variables)
    assert [question["status"] for question in job.report["questions"]] == ["answered"] * 4 + ["unanswered"]
    assert quote_of(job, "500")["text"] == "远洋物流公司有500名员工。" and "5,000" not in job.markdown
    assert "Machine translation from ru by openai/m, not a quote: Ivan Petrov" in job.markdown
    assert "Петров" in research.json("search", "владелец заводов", "--fts-only")[0]["quote"]["text"]


def test_the_inbox_and_search_across_jobs(research, embeddings):
    slow = Turnstile(page("Tarnwick Ferries", "Tarnwick Ferries sails from Cold Harbour."))
    late = research.corpus(loan_txt=LOAN, owner_txt="Tarnwick Ferries is owned by Ostrava Ltd.")
    with small_web({"/slow": slow}, {}) as web:
        options = ["--url", f"{web.url}/slow", "--no-web", "--inbox"]
        options += asking("What did Tarnwick Ferries borrow?", "Who owns Tarnwick Ferries?")
        job = Job(Path(research.json("start", "--goal", "Tarnwick", *options)["job_dir"]))
        slow.wait()
        assert research.json("inbox", job.id, "add", late / "loan.txt")[0]["outcome"] == "waiting"
        slow.opened.set()
        research.json("status", job.id, "--watch")
    assert LOAN in job.stated and (job.path / "plan" / "0002.md").exists()
    [hit] = research.json("search", "a debt to a lender", "--kind", "findings", "--limit", 1)
    assert (hit["name"], hit["quote"]["text"]) == ("inbox/loan.txt", LOAN)
    assert research.json("search", "a debt to a lender", "--fts-only") == []

    assert "research resume" in research.command("inbox", job.id, "add", late / "owner.txt").stderr
    verified(job)
    research.job("resume", job.id)
    assert "Ostrava" in job.stated and {row["outcome"] for row in research.json("inbox", job.id, "list")} == {"found"}

    [index] = (research.home / "data" / "index").glob(f"*{sha256(str(job.path.parent))[:12]}.sqlite")
    index.write_bytes(b"damaged" * 1000)
    hits = research.json("search", 'Ostrava" OR (', "--job", job.id, "--fts-only")
    assert sorted(hit["kind"] for hit in hits) == ["findings", "sources"]
    shutil.rmtree(job.path)
    assert research.json("search", "Ostrava", "--fts-only") == [] and research.json("reindex") == {"passages": 0}
