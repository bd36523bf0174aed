"""Passages as an agent names them: the start of a source's hash, and the passage's number in it.

A job never changes a source's text, so an id holds whatever is read later.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from shoeleather.errors import UsageError
from shoeleather.records import Source
from shoeleather.store.documents import evidence_in
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index, Passage
from tasks.answer.evidence import Excerpt
from tasks.answer.excerpts import cut

ID_LENGTH = 12

_ID = re.compile(rf"([0-9a-f]{{{ID_LENGTH}}})-(\d{{1,9}})", re.ASCII)
# One character for another, so that offsets hold.
_AS_TYPED = str.maketrans("“”„‘’–—‑−", '"""\'\'----')


def passage_id(passage: Passage) -> str:
    return f"{passage.source[:ID_LENGTH]}-{passage.position + 1}"


@contextmanager
def index_of(folder: JobFolder, sources: Iterable[Source]) -> Iterator[Index]:
    with closing(Index()) as index:
        for source in sources:
            index.add(source, evidence_in(folder, source))
        yield index


class Passages:
    """It reads only the sources that are asked for."""

    def __init__(self, folder: JobFolder) -> None:
        self._folder = folder
        self._known: dict[str, list[Passage]] = {}

    def of(self, source: Source) -> list[Passage]:
        if source.sha256 not in self._known:
            with index_of(self._folder, [source]) as index:
                self._known[source.sha256] = index.passages_of(source.sha256)
        return self._known[source.sha256]

    def find(self, given: str) -> Passage:
        match = _ID.fullmatch(given.strip().lower())
        files = [file for file in self._folder.source_files() if match and file.name.startswith(match[1])]
        passages = self.of(self._folder.source(files[0].stem)) if files else []
        if not (match and 1 <= int(match[2]) <= len(passages)):
            remedy = "continue_research gives passages, and get_research lists the sources"
            raise UsageError(f"There is no passage '{given[:40]}' in this research: {remedy}.")
        return passages[int(match[2]) - 1]


def cut_quote(passage: Passage, quote: str) -> Excerpt:
    """The agent's words only point. What is cut is the whole sentences that hold them, with the context they need."""
    words = quote.translate(_AS_TYPED).split()
    # "5" is not in "15", "1.5" or "5,000".
    pattern = r"(?<!\w)(?<!\d[.,](?=\d))" + r"\s+".join(map(re.escape, words)) + r"(?!\w)(?!(?<=\d)[.,]\d)"
    text = passage.text.translate(_AS_TYPED)
    matches = list(re.finditer(pattern if " " in text else re.escape("".join(words)), text)) if words else []
    if not any(map(str.isalnum, quote)) or not matches:
        raise UsageError(f"its quote is not in passage {passage_id(passage)}. Copy it exactly, leaving nothing out")
    if len(matches) > 1 and len({_sentences(passage, match).text for match in matches}) > 1:
        raise UsageError(f"its quote is in passage {passage_id(passage)} more than once. Quote the whole sentence")
    return _sentences(passage, matches[0])


def _sentences(passage: Passage, match: re.Match[str]) -> Excerpt:
    first, last = passage.start + match.start(), passage.start + match.end()
    held = [at for at, sentence in enumerate(passage.sentences) if sentence.start < last and first < sentence.end]
    start, end = cut(passage, held[0], 0).start, cut(passage, held[-1], 0).end
    text = passage.text[start - passage.start : end - passage.start]
    is_record = passage.sentences[held[0]].is_record
    return Excerpt(source=passage.source, start=start, end=end, text=text, score=0, is_record=is_record, answers=True)
