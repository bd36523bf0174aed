"""What must hold of any text at all."""

from hypothesis import given, settings
from hypothesis import strategies as st

import shoeleather
from shoeleather.records import Quote
from shoeleather.store.databases import Cache
from shoeleather.store.documents import open_document
from shoeleather.store.index import Index
from tests.built import built_job

AWKWARD = [
    "\r\n",
    "\r",
    "\n\n",
    "\u2028",
    "\x85",
    "\ufeff",
    "e\u0301",
    "👩‍👩‍👧",
    "𝔘",
    "\u202e",
    "ﬁ",
    "İ",
    "。",
    ". ",
    "\t",
]
texts = st.lists(st.text(max_size=8) | st.sampled_from(AWKWARD), max_size=12).map(
    lambda pieces: "The ferry sails at noon. " + "".join(pieces) + " It returns at six."
)
few = settings(max_examples=40, suppress_health_check=["function_scoped_fixture"])


@few
@given(texts)
def test_a_quote_is_the_stored_text_between_its_offsets(configure, text):
    folder, index = built_job(configure(), {"note.txt": text.encode("utf-8-sig")}, []), Index()
    for source in folder.sources():
        index.add(source, open_document(folder, source))
        stored = folder.text_file(source.sha256).read_text(encoding="utf-8")  # as another program would
        for passage in index.passages_of(source.sha256):
            for sentence in passage.sentences:
                cut = Quote.cut(source, folder.text(source.sha256), *sentence.span, sentence.is_record)
                quote = Quote.model_validate_json(cut.model_dump_json())
                assert quote.text == stored[quote.start : quote.end] == sentence.text
    assert index.size or folder.coverage()[0].outcome == "unreadable"


@few
@given(st.lists(texts, min_size=1, max_size=3))
def test_a_job_does_not_differ_from_itself(configure, others):
    sources = {f"https://site.example/{number}.txt": text.encode("utf-8-sig") for number, text in enumerate(others)}
    sources["timetable.txt"] = "The ferry sails at noon. It carries 52 cars."
    folder = built_job(configure(), sources, ["The ferry sails at noon.", "It carries 52 cars."])
    changes = shoeleather.compare(folder.path, folder.path)
    assert changes.findings == changes.sources == [] and not shoeleather.verify(folder.path).problems


def test_a_cached_value_that_has_changed_on_disk_is_a_miss(tmp_path):
    path = tmp_path / "cache.sqlite"
    cache = Cache(path)
    cache.put({"one": b"first value", "two": b"second value"})
    cache.close()
    path.write_bytes(path.read_bytes().replace(b"first", b"forst"))
    assert Cache(path).get(["one", "two"]) == {"two": b"second value"}
