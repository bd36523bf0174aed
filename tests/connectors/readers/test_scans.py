import io
import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytesseract
import pytest
from PIL import Image, ImageDraw

from connectors.errors import Unreadable
from connectors.readers import read_document
from connectors.readers.base import Aids
from connectors.readers.ocr import attempts, tesseract
from connectors.readers.ocr.scans import CORES
from tests.harness import FIXTURES

ENGLISH = (
    "The council agreed to pay 4,200 dollars for work on the harbour wall before any tender was issued, "
    "and the auditor was not told of this until the end of the year."
)
FRENCH = "Le maire a déjà reçu la somme prévue pour les travaux de l'hôpital, où personne ne connaît le marché."
RUSSIAN = (
    "Городской совет решил оплатить ремонт портовой стены до объявления конкурса, а ревизор узнал об этом "
    "только в конце года, когда все деньги уже были потрачены подрядчиком."
)
INSTALLED = tesseract.installation()


def needs(*packs):
    have = {*INSTALLED.languages, "osd" if INSTALLED.detects_orientation else ""} if INSTALLED else set()
    return pytest.mark.skipif(not have >= set(packs), reason=f"needs Tesseract with {', '.join(packs)}")


pytestmark = needs("eng")


@pytest.fixture
def runs(monkeypatch):
    """The languages of each real run of Tesseract."""
    languages, run = [], pytesseract.pytesseract.run_tesseract

    def recorded(**arguments):
        languages.append(arguments["lang"])
        return run(**arguments)

    monkeypatch.setattr(pytesseract.pytesseract, "run_tesseract", recorded)
    return languages


@pytest.fixture
def only_english(monkeypatch):
    monkeypatch.setattr(pytesseract, "get_languages", lambda: ["eng", "osd"])


def drawn(draw, height=110):
    with pymupdf.open() as document:
        page = document.new_page(width=420, height=height)
        draw(page)
        return page.get_pixmap(dpi=300, colorspace=pymupdf.csGRAY).pil_image().copy()


def printed(text):
    return drawn(lambda page: page.insert_htmlbox((20, 25, 400, 105), text, css="* {font-family: serif}"))


def scribbled():
    picture, choose = Image.new("L", (900, 300), 255), random.Random(1)
    ImageDraw.Draw(picture).line([(40 + 4 * n, choose.randrange(100, 170)) for n in range(200)], fill=0, width=3)
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def scan(*pictures, then=lambda page: None):
    with pymupdf.open() as document:
        for picture in pictures:
            page = document.new_page(width=picture.width * 72 / 300, height=picture.height * 72 / 300)
            page.insert_image(page.rect, stream=saved(picture))
            then(page)
        return document.tobytes()


def read(data, **aids):
    return read_document(data, "file", aids=Aids(**aids))


def flat(text):
    return " ".join(text.split())


def test_typed_scanned_and_blank_pages_each_get_what_they_need(runs):
    with pymupdf.open(stream=scan(printed(ENGLISH), Image.new("L", (900, 300), 240))) as document:
        document[0].insert_text((20, 14), "Filed 1 May")
        document.new_page(0).insert_text((72, 72), "Typed.")
        document = read(document.tobytes(), look=lambda png: pytest.fail("every page was legible"))
    assert flat(document.text[document.page_starts[1] :]) == f"Filed 1 May {ENGLISH}"
    assert (document.ocr_pages, document.shortfalls, runs) == ({2: "Tesseract (eng)"}, [], ["eng"])


@needs("eng", "osd")
@pytest.mark.parametrize("degrees", [90, 180, 273, -6])
def test_a_turned_or_skewed_page_is_set_upright(degrees, only_english):
    picture = printed(ENGLISH).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert flat(read(scan(picture)).text) == ENGLISH


@needs("eng", "fra")
def test_the_language_is_chosen_unless_it_is_given(runs):
    data = scan(printed(FRENCH))
    document = read(data)
    assert "déjà reçu la somme prévue" in document.text and document.ocr_pages == {1: "Tesseract (fra)"}
    runs.clear()
    assert read(data, ocr_languages=["eng"]).ocr_pages == {1: "Tesseract (eng)"}
    assert "fra" not in runs


@needs("eng", "rus")
def test_another_script_is_found():
    assert "оплатить ремонт портовой стены" in read(scan(printed(RUSSIAN))).text


@needs("eng", "osd")
def test_a_missing_pack_is_named_and_noise_is_not_text(only_english):
    document = read(scan(printed(FRENCH), printed(RUSSIAN)))
    assert "tesseract-ocr-fra" in document.shortfalls[0] and "tesseract-ocr-rus" in document.shortfalls[1]
    assert document.unread_pages == [2] and document.text[document.page_starts[1] :] == ""
    with pytest.raises(Unreadable, match="tesseract-ocr-pol"):
        read(scan(printed(ENGLISH)), ocr_languages=["pol"])


@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_scanned_table_keeps_its_rows(is_ruled):
    rows = [("Firm", "Town", "Jobs"), ("Acme", "Leeds", "540"), ("Birch", "York", "1,275"), ("Cole", "Bath", "319")]

    def table(page):
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                box = pymupdf.Rect(20, 15, 140, 35) + (120 * across, 20 * down) * 2
                page.insert_text(box.bl + pymupdf.Point(5, -6), cell)
                if is_ruled:
                    page.draw_rect(box)

    assert read(scan(drawn(table))).text.splitlines() == [" | ".join(row) for row in rows]


def test_a_wrapped_cell_stays_in_its_row():
    rows = [("Firm", "Town", "Jobs"), ("Acme Harbour\nHoldings", "Leeds", "540"), ("Birch", "York", "275")]

    def table(page):
        for top, row in zip((22, 47, 85), rows, strict=True):
            for across, cell in enumerate(row):
                page.insert_text((25 + 130 * across, top), cell, lineheight=1.15)

    assert read(scan(drawn(table))).text.splitlines() == [" | ".join(map(flat, row)) for row in rows]


def test_scanned_columns_are_read_in_turn():
    other = "Nobody from the firm would answer questions about the work, which had still not begun by the next spring."

    def columns(page):
        page.insert_textbox((20, 15, 190, 130), ENGLISH)
        page.insert_textbox((230, 15, 400, 130), other)

    assert flat(read(scan(drawn(columns, height=130))).text) == f"{ENGLISH} {other}"


@pytest.mark.parametrize(
    ("layer", "read_by"),
    [
        (ENGLISH, "the file's own OCR layer"),
        (ENGLISH.replace("4,200", "4,700"), "Tesseract (eng)"),
        (ENGLISH.replace("4,200", "4,2OO").replace("work on", "w0rk_on"), "Tesseract (eng)"),
    ],
    ids=["sound", "wrong digit", "poor"],
)
def test_a_hidden_layer_is_kept_only_if_it_is_sound(layer, read_by):
    document = read(scan(printed(ENGLISH), then=lambda page: page.insert_textbox(page.rect, layer, render_mode=3)))
    assert (flat(document.text), document.ocr_pages) == (ENGLISH, {1: read_by})


def test_a_font_that_maps_to_the_wrong_letters_is_read_by_ocr():
    with pymupdf.open() as document:
        page = document.new_page(width=420, height=110)
        page.insert_textbox((20, 20, 400, 100), ENGLISH)
        mapping = document.get_new_xref()
        document.update_object(mapping, "<<>>")
        ranges = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <61> <7a> <00c0> endbfrange"
        document.update_stream(mapping, b"begincmap " + ranges + b" endcmap")
        document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{mapping} 0 R")
        data = document.tobytes()
    assert "council" not in pymupdf.open(stream=data)[0].get_text()
    assert flat(read(data).text) == ENGLISH


def test_the_vision_model_sees_only_what_tesseract_could_not_read(only_english):
    shown = []

    def look(png):
        shown.append(Image.open(io.BytesIO(png)).size)
        return "Pay Acme.", "seer"

    data = scan(printed("The wall was paid for."), scribbled())
    document = read(data, look=look)
    assert (shown, document.ocr_pages[2], document.shortfalls) == ([(900, 300)], "vision model seer", [])
    assert document.text[document.page_starts[1] :] == "Pay Acme."
    assert read(data, look=lambda png: None).unread_pages == [2]


def test_tesseract_keeps_to_one_thread_after_a_worker_has_reset_its_environment(monkeypatch):
    limits, start = set(), subprocess.Popen

    def recorded(command, **options):
        if "--psm" in command:
            limits.add(options["env"].get("OMP_THREAD_LIMIT"))
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", recorded)
    monkeypatch.delenv("OMP_THREAD_LIMIT", raising=False)
    read(scan(printed(ENGLISH)))
    assert limits == {"1"}


def test_a_second_reading_needs_no_ocr_unless_its_entry_or_settings_differ(runs, tmp_path):
    data = scan(printed("The wall was paid for."))
    first = read(data, ocr_cache=tmp_path)
    assert (read(data, ocr_cache=tmp_path), len(runs)) == (first, 1)
    (entry,) = tmp_path.rglob("*.json")
    entry.write_bytes(b'{"text": "cut sh')
    assert (read(data, ocr_cache=tmp_path), len(runs)) == (first, 2)
    read(data, ocr_cache=tmp_path, ocr_languages=["eng"])
    assert len(runs) == 3


def test_a_page_that_runs_out_of_time_is_named_and_not_cached(monkeypatch, tmp_path):
    monkeypatch.setattr(attempts, "PAGE_SECONDS", 0.05)
    with pytest.raises(Unreadable, match="page 1 was not read: OCR ran out of time"):
        read(scan(printed(ENGLISH)), ocr_cache=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_failed_second_run_keeps_the_first_and_says_so(monkeypatch, tmp_path):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs" / "fra.traineddata").write_bytes(b"damaged")
    run = pytesseract.pytesseract.run_tesseract

    def with_damaged_french(**arguments):
        if arguments["lang"] == "fra":
            arguments["config"] += f" --tessdata-dir '{tmp_path / 'packs'}'"
        return run(**arguments)

    monkeypatch.setattr(pytesseract, "get_languages", lambda: ["eng", "fra"])
    monkeypatch.setattr(pytesseract.pytesseract, "run_tesseract", with_damaged_french)
    document = read(scan(printed(FRENCH)), ocr_cache=tmp_path)
    assert "pour les travaux" in document.text and "with the language fra" in document.shortfalls[0]
    assert not list(tmp_path.rglob("*.json"))


def test_a_checkpoint_ends_the_ocr(runs):
    def stop_once_begun():
        if runs:
            raise ValueError("cancelled")

    pages = 4 * CORES + 4
    picture = printed("Paid in full.")
    with pytest.raises(ValueError, match="cancelled"):
        read(saved(picture, "TIFF", save_all=True, append_images=[picture] * (pages - 1)), checkpoint=stop_once_begun)
    assert len(runs) < pages


def test_all_documents_share_one_tesseract_for_each_core(monkeypatch):
    threads, run = set(), pytesseract.pytesseract.run_tesseract

    def recorded(**arguments):
        threads.add(threading.get_ident())
        return run(**arguments)

    monkeypatch.setattr(pytesseract.pytesseract, "run_tesseract", recorded)
    texts = [f"The bill was {number}00 dollars." for number in range(2, 6)]
    files = [scan(printed(text)) for text in texts]
    with ThreadPoolExecutor(4) as jobs:
        assert [document.text for document in jobs.map(read, files)] == texts
    assert min(2, CORES) <= len(threads) <= CORES


def test_pictures_of_every_kind(tmp_path):
    text = "The wall was paid for."
    picture = printed(text)
    on_its_side = Image.Exif()
    on_its_side[0x0112] = 6
    transparent = Image.merge("LA", (Image.new("L", picture.size), picture.point(lambda tone: 255 - tone)))
    deep = picture.convert("I").point(lambda tone: tone * 200 + 5000).convert("I;16")
    for data, extension in [
        (saved(picture.rotate(90, expand=True), "JPEG", exif=on_its_side), "jpg"),
        (saved(transparent), "png"),
        (saved(deep), "png"),
        (saved(picture, "WEBP", lossless=True), "webp"),
        (saved(picture, "BMP"), "bmp"),
        (saved(picture, "GIF"), "gif"),
        (saved(picture, "JPEG2000"), "jp2"),
        (saved(picture, "AVIF"), "avif"),
    ]:
        document = read(data, ocr_cache=tmp_path)
        assert (document.text, document.extension, list(document.ocr_pages)) == (text, extension, [1])


def test_a_phones_heic_photo_is_read():
    document = read((FIXTURES / "notice.heic").read_bytes())
    assert "Calder Tannery must stop all discharges" in document.text and document.extension == "heic"


def test_each_frame_of_a_tiff_is_a_page():
    document = read(saved(printed("The first page."), "TIFF", save_all=True, append_images=[printed("And the last.")]))
    assert document.text[document.page_starts[1] :] == "And the last."


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_pictures_that_cannot_be_read_say_why(runs):
    whole = saved(printed(ENGLISH))
    for data, cause in [
        (whole[: len(whole) // 2], "truncated"),
        (whole[:30], "truncated"),
        (saved(Image.new("1", (12_000, 12_000)), "TIFF", compression="group4"), "pixels"),
        (saved(Image.new("L", (1, 1))), "it is blank"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read(data)
    assert not runs
