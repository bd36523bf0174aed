"""Receipts in real Chromium, the pictures of pages in them, and what stands for them in a PDF and a DOCX."""

import io
import shutil
from types import SimpleNamespace

import docx
import pymupdf
import pytest
from PIL import Image, ImageChops

from connectors.browser import find_browser
from connectors.readers.base import NO_AIDS
from connectors.readers.page_pictures import pictures_of
from interfaces.services.exports import export_job
from shoeleather.records import Answer
from shoeleather.report.changes.compare import compare
from shoeleather.report.changes.snapshots import Readers, snapshot_of
from shoeleather.report.html.receipts import confidence_in_words
from shoeleather.settings import load_settings
from shoeleather.store.checksums import write_checksums
from shoeleather.store.documents import store_document
from shoeleather.store.files import write_record
from tasks.publish.files import write_html, write_report
from tests.built import HOSTILE, built_job
from tests.chromium import opened, serious_findings

FINE = "Tarnwick Ferries was fined 340 pounds."
ROW = "Turnover | 1,400 | 31"
ARABIC = "Tarnwick Ferries Holdings Limited دفعت غرامة كبيرة."
WAS, NOW = "Tarnwick Ferries runs three vessels.", "Tarnwick Ferries runs nine vessels."
FILLER = [f"In week {week} the harbour counted {week * 7} crates." for week in range(1, 41)]
ACCOUNTS = f"""<html><body><h1>Accounts</h1><table><caption>Results (in thousands)</caption>
<tr><th>Year</th><th>2024</th><th>2023</th></tr><tr><td>Turnover</td><td>1,400</td><td>31</td></tr>
<tr><td>{HOSTILE[:37].replace("<", "&lt;")}</td><td>950</td><td>900</td></tr></table></body></html>"""
CHART = '<svg width="90" height="40"><a class="cite" href="#f000001"><text y="20">A mark</text></a></svg>'


def notice(size=13):
    """The quote is in red, near the foot."""
    pdf = pymupdf.open()
    page = pdf.new_page(width=400, height=500)
    for line in range(5):
        page.insert_text((30, 40 + 20 * line), "The harbour office wrote this notice in the spring.", fontsize=size)
    page.insert_text((30, 450), FINE, fontsize=size, color=(0.7, 0, 0))
    return pdf


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    """A watch's second run. Its findings are numbered in the order of `quotes`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESEARCH_HOME", str(tmp_path_factory.mktemp("home")))
        settings = load_settings()
    files = {"notice.pdf": notice().tobytes(), "accounts.html": ACCOUNTS, "log.txt": "\n\n".join(FILLER)}
    files["letter.txt"] = f"A translation follows.\n\n{ARABIC}"
    quotes = [FINE, ROW, ARABIC, *FILLER]
    first = built_job(settings, files | {"fleet.txt": f"Fleet\n\nIt began last year. {WAS}"}, [*quotes, WAS], watch="w")
    job = built_job(settings, files | {"fleet.txt": f"Fleet\n\nIt began last year. {NOW}"}, [*quotes, NOW], watch="w")
    comparison = compare(snapshot_of(first), snapshot_of(job), Readers(None, lambda *_: ""))
    for version in comparison.older:
        store_document(job, version.source, version.document, version.original)
    write_record(job.changes_file, comparison.changes)
    report = job.report()
    report.sources[0].source_class = "publicity"
    report.statements[0].confidence, report.statements[0].confidence_reason = "low", "publicity, disputed"
    report.questions[0].answer = Answer(text="£1,400 thousand, at 31 December 2024", finding_ids=["000002"])
    write_report(job, report, job.coverage())
    write_html(job, settings)
    write_checksums(job)
    return job, settings


@pytest.fixture(scope="module")
def browser(case, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "report.html"
    html = case[0].html_file.read_text(encoding="utf-8")
    file.write_text(html.replace("</main>", f"<div id='chart'>{CHART}</div></main>"), encoding="utf-8")
    with opened(file.as_uri()) as page:
        yield page, file.as_uri()


@pytest.fixture(params=[(1366, 600, "mouse"), (360, 600, "keyboard")], ids=["laptop-mouse", "phone-keyboard"])
def reader(browser, request):
    (page, address), (width, height, hand) = browser, request.param
    page.set_viewport_size({"width": width, "height": height})
    page.goto("about:blank")
    page.goto(address)

    def use(control):
        control.click() if hand == "mouse" else control.press("Enter")

    def open_finding(number):
        use(citation := page.locator(f"#findings a.cite[href='#f{number:06}']").first)
        return citation

    return SimpleNamespace(page=page, use=use, open=open_finding, has_mouse=hand == "mouse")


def until(page, condition):
    """The page's policy forbids the `eval` with which Playwright's own waiting polls."""
    page.evaluate(f"""async () => {{
        for (const end = Date.now() + 30000; !({condition}); await new Promise(requestAnimationFrame))
            if (Date.now() > end) throw new Error("It never came true");
    }}""")


@pytest.mark.slow
def test_the_report_stays_where_it_was_behind_a_receipt(reader):
    page = reader.page
    citation = reader.open(1)
    place = page.evaluate("scrollY")
    assert place > 0
    page.locator("dialog [data-close]").focus()
    for x in (page.viewport_size["width"] - 50, 5):
        page.mouse.move(x, 120)
        for _ in range(4):
            page.mouse.wheel(0, 600) if reader.has_mouse else page.keyboard.press("PageDown")
    until(page, "document.querySelector('.shown').scrollTop > 0")
    for _ in range(12):
        reader.use(page.get_by_label("Next citation")) if reader.has_mouse else page.keyboard.press("ArrowRight")
    assert "crates" in page.locator("dialog mark").inner_text() and page.evaluate("scrollY") == place
    page.locator("dialog [data-close]").click() if reader.has_mouse else page.keyboard.press("Escape")
    until(page, "!history.state")
    assert page.evaluate("scrollY") == place and citation.evaluate("link => link === document.activeElement")


@pytest.mark.slow
def test_back_closes_a_receipt_and_closing_one_leaves_no_step_behind(reader):
    page, address = reader.page, reader.page.url
    reader.open(30)
    place = page.evaluate("scrollY")
    page.go_back()
    page.locator("dialog").wait_for(state="hidden")
    assert (page.url, page.evaluate("scrollY")) == (address, place)
    for _ in range(3):
        reader.open(30)
        page.keyboard.press("Escape")
    until(page, "!history.state")
    page.go_back()
    assert page.url == "about:blank"


@pytest.mark.slow
def test_a_mark_in_a_chart_opens_a_page_that_can_be_zoomed(reader):
    page = reader.page
    reader.use(page.locator("#chart a"))
    said = page.locator("dialog").inner_text()
    assert FINE in said and "Publicity, such as a press release" in said and "Low, because" in said
    picture, mark = page.locator("dialog img"), page.locator("dialog .page i")
    width = picture.bounding_box()["width"]
    reader.use(page.get_by_label("Zoom in"))
    page.keyboard.press("+")
    frame, marked = page.locator("dialog .window").bounding_box(), mark.bounding_box()
    assert picture.bounding_box()["width"] == pytest.approx(2.25 * width, abs=2)
    assert 0 < marked["x"] - frame["x"] < frame["width"] and 0 < marked["y"] - frame["y"] < frame["height"]
    assert serious_findings(page) == {}
    for _ in range(2):
        reader.use(page.get_by_label("Zoom out"))
    assert picture.bounding_box()["width"] == pytest.approx(width, abs=2)


@pytest.mark.slow
def test_a_row_is_a_table_with_its_headers_and_the_cited_cell_marked(reader):
    reader.open(2)
    receipt = reader.page.locator("dialog")
    assert receipt.locator("th").all_inner_texts() == ["Year", "2024", "2023"]
    assert receipt.locator("mark").all_inner_texts() == ["1,400"]
    assert all(text in receipt.inner_text() for text in ("(in thousands)", HOSTILE[:37]))
    assert serious_findings(reader.page) == {}


@pytest.mark.slow
def test_an_arabic_quote_that_opens_with_a_latin_name_runs_from_the_right(reader):
    reader.open(3)
    left_of = """(mark, at) => {
        const range = new Range();
        range.setStart(mark.firstChild, at), range.setEnd(mark.firstChild, at + 1);
        return range.getBoundingClientRect().left;
    }"""
    reader.page.add_style_tag(content="dialog blockquote { font-size: 8px !important }")  # on one line
    mark = reader.page.locator("dialog mark")
    name, verb, stop = (mark.evaluate(left_of, ARABIC.index(part)) for part in ("Tarnwick", "دفعت", "."))
    assert stop < verb < name and reader.page.locator("dialog p.context").get_attribute("dir") == "ltr"


@pytest.mark.slow
def test_the_old_and_new_quotes_of_a_watch_open(reader):
    for label, quote in ("as it was", WAS), ("as it is", NOW):
        reader.use(reader.page.locator("#changes a.cite", has_text=label).first)
        assert reader.page.locator("dialog blockquote").inner_text().endswith(f"It began last year. {quote}")
        assert ("earlier run" in reader.page.locator("dialog").inner_text().lower()) == (quote == WAS)
        reader.page.keyboard.press("Escape")


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        ("news, 2 independent sources", "of the kind of source, and because 2 independent sources say it"),
        ("news, 9 years old", "of the kind of source, and because the newest source for it is 9 years old"),
        ("publicity", "the statement also rests on a source classed as “publicity”"),
        ("other evidence for it was rejected", "other evidence for it was rejected"),
    ],
)
def test_confidence_is_said_in_words(reason, words):
    statement = SimpleNamespace(confidence="low", confidence_reason=reason)
    assert confidence_in_words(statement, SimpleNamespace(source_class="news")) == f"Low, because {words}."


def picture_of(settings, cache, name, content, drawn=None):
    job = built_job(settings, {name: content}, [FINE])
    [source], [finding] = job.sources(), job.findings()
    return pictures_of(NO_AIDS, cache, source, drawn or content, {1: finding.quotes})[1], job


@pytest.mark.parametrize(
    ("kind", "turn"),
    [("typed", 0), ("typed", 90)]
    + [pytest.param(*scan, marks=pytest.mark.slow) for scan in [("scan", 180), ("png", 0), ("jpeg", 94)]],
)
def test_a_page_is_upright_and_its_mark_lies_on_the_ink_of_the_quote(configure, tmp_path, kind, turn):
    pdf = notice()
    if kind == "typed":
        pdf[0].set_rotation(turn)
    elif not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
    else:
        scan = pdf[0].get_pixmap(dpi=150).pil_image()
        scan = scan.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        scan.save(saved := io.BytesIO(), "PDF" if kind == "scan" else kind, resolution=150)
    name, content = f"notice.{kind}" if kind in ("png", "jpeg") else "notice.pdf", pdf.tobytes()
    picture, job = picture_of(configure(), tmp_path, name, content if kind == "typed" else saved.getvalue())

    red, green, _ = Image.open(io.BytesIO(picture.image)).convert("RGB").split()
    ink = ImageChops.subtract(red, green).point(lambda excess: 255 * (excess > 70)).getbbox()
    left, top, right, bottom = (100 * side / size for side, size in zip(ink, red.size * 2, strict=True))
    [box] = picture.marks[FINE]
    assert [box.left, box.top, box.left + box.width, box.top + box.height] == pytest.approx(
        [left, top, right, bottom], abs=2
    )
    assert picture.media_type == ("image/png" if kind == "typed" else "image/webp")
    assert top > 70 and f"data:{picture.media_type}" in job.html_file.read_text(encoding="utf-8")


@pytest.mark.parametrize(("side", "kind"), [(200, "WEBP"), (40, "PNG")], ids=["photograph", "logo"])
def test_a_page_with_a_photograph_is_not_cut_down_to_a_palette(configure, tmp_path, side, kind):
    pdf = notice()
    Image.radial_gradient("L").save(photograph := io.BytesIO(), "PNG")
    pdf[0].insert_image((30, 200, 30 + side, 200 + side), stream=photograph.getvalue())
    # The job reads the page without it, since a page that OCR has read would be WebP in any case.
    picture, _ = picture_of(configure(), tmp_path, "notice.pdf", notice().tobytes(), drawn=pdf.tobytes())
    assert (picture.media_type, Image.open(io.BytesIO(picture.image)).format) == (f"image/{kind.lower()}", kind)


def test_a_page_of_small_type_has_a_finer_picture(configure, tmp_path):
    plain, dense = (picture_of(configure(), tmp_path, "a.pdf", notice(size).tobytes())[0] for size in (13, 2.5))
    assert dense.height > 1.4 * plain.height


def exported(case, kind):
    export_job(*case, kind).write(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.slow
@pytest.mark.skipif(not find_browser(None), reason="Chromium is not installed")
def test_in_a_pdf_citations_lead_to_their_quotes_and_the_contents_give_pages(case):
    pdf = pymupdf.open(stream=exported(case, "pdf"))
    targets = {link["nameddest"]: link for page in pdf for link in page.get_links() if "nameddest" in link}
    for finding, words in ("f000001", ["notice.pdf", FINE]), ("f000043", ["log.txt", FILLER[-1]]), ("f1w", [WAS]):
        page = pdf[targets[finding]["page"]]
        below = page.get_text(clip=(0, (top := page.rect.height - targets[finding]["to"].y) - 70, 600, top + 120))
        assert all(word in " ".join(below.split()) for word in words)
    text = " ".join(" ".join(page.get_text() for page in pdf).split())
    starts = {title: number for _, title, number in pdf.get_toc()}
    assert all(f"{title} {starts[title]} " in text for title in ("Sources", "Receipts")) and starts["Sources"] > 1
    assert not [context for context in ("It began last year", "wrote this notice", HOSTILE[:37]) if context in text]


def test_in_a_docx_footnotes_stand_for_receipts_and_links_lead_to_sections(case):
    document = docx.Document(io.BytesIO(exported(case, "docx")))
    [notes] = [part.blob.decode() for part in document.part.package.iter_parts() if "footnotes" in part.partname]
    assert "Low confidence (publicity, disputed)" in notes and "From the earlier run" in notes
    assert "(in thousands) Year: Turnover; 2024: 1,400; 2023: 31" in notes and "quoted in an earlier note" in notes
    assert any(f"\u202b“{ARABIC}”\u202c" in paragraph.text for paragraph in document.paragraphs)
    anchors, bookmarks = map(document.element.xpath, ("//w:hyperlink/@w:anchor", "//w:bookmarkStart/@w:name"))
    assert "sources" in anchors and set(anchors) <= set(bookmarks)
