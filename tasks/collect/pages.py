"""Reading a URL: plainly; in a browser if that gives an empty shell; from the archive if the link is dead."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from connectors.browser import Browser
from connectors.errors import ConnectorError, Unreadable
from connectors.http import HttpClient, Page
from connectors.readers import is_container
from connectors.readers.html.obstacles import is_shell, markup_of, refuse_challenge, refuse_obstacle
from connectors.wayback import Capture
from shoeleather.records import GONE, ArchiveStatus, Outcome
from shoeleather.store.files import DamagedFile, read_bytes, read_record, sha256, write_record
from shoeleather.text.document import Document
from tasks.collect.archive import Archive
from tasks.collect.reading import Item, Reading, SourceReader, host_of


class _Earlier(BaseModel):
    """What a conditional request needs. The bytes stay in the job that read them."""

    url: str
    content_type: str | None
    headers: dict[str, str]
    original: Path


@dataclass(frozen=True)
class Fetcher:
    client: HttpClient
    browser: Browser
    reader: SourceReader
    cache: Path
    archive: Archive | None
    """For dead links."""

    def read(self, url: str) -> Reading:
        item = Item.at(host_of(url), url, url)
        try:
            page = self.client.fetch(url, self._earlier(url))
            reading = self._read_page(item, page)
        except ConnectorError as error:
            if self.archive and error.status in GONE:
                return self._read_dead_link(self.archive, item, error)
            return item.failed(error)
        self._remember(url, page, reading)
        return reading

    def _read_page(self, asked: Item, page: Page, may_render: bool = True) -> Reading:
        facts = {"content_type": page.content_type, "headers": dict(page.headers)}
        item = replace(asked, url=page.url.partition("#")[0], data=page.content, facts=facts | asked.facts)
        if is_container(item.data, item.name):
            return self.reader.read(item)
        document: Document | None = None
        failure: ConnectorError | None = None
        try:
            document = self.reader.extract(item)
        except Unreadable as error:
            failure = error
        markup = markup_of(page)
        refuse_challenge(document if markup else None, asked.attempt.where, markup)
        if may_render and markup and is_shell(markup, document.text if document else ""):
            rendered = replace(asked, facts={"rendered": True})
            return self._read_page(rendered, self.browser.render(page), may_render=False)
        if not document:
            raise failure or Unreadable(f"{item.name} cannot be read.")
        if document.extension in ("html", "txt"):
            refuse_obstacle(document, asked.attempt.where, markup)
        return self.reader.read(item, document)

    def _read_dead_link(self, archive: Archive, asked: Item, death: ConnectorError) -> Reading:
        try:
            if found := archive.last_copy(asked.url):
                return self._read_capture(asked, death, *found)
            note = "The web archive has no copy."
        except ConnectorError as error:
            note = f"Whether the web archive has a copy could not be checked. {error}"
        reading = asked.failed(death)
        reading.attempt.detail += f" {note}"
        return reading

    def _read_capture(self, asked: Item, death: ConnectorError, capture: Capture, page: Page) -> Reading:
        detail = f"The link is dead: {death} It was read from the archive's copy of {capture.captured_at:%Y-%m-%d}."
        outcome = {"outcome": Outcome.PARTIAL, "detail": detail, "http_status": death.status}
        facts = {
            "read_from_archive": True,
            "archive_status": ArchiveStatus.ARCHIVED,
            "archive_url": capture.url,
            "archived_at": capture.captured_at,
        }
        item = replace(asked, attempt=asked.attempt.model_copy(update=outcome), facts=facts)
        return self._read_page(item, replace(page, url=asked.url), may_render=False)

    def _earlier(self, url: str) -> Page | None:
        with suppress(DamagedFile):
            earlier = read_record(self._file(url), _Earlier)
            content = read_bytes(earlier.original)
            if sha256(content) == earlier.original.stem:
                return Page(earlier.url, content, earlier.content_type, earlier.headers)
        return None

    def _remember(self, url: str, page: Page, reading: Reading) -> None:
        has_validator = {"etag", "last-modified"} & {name.lower() for name in page.headers}
        # A shell that has not changed says nothing of what its scripts will fetch.
        if has_validator and reading.source and not reading.source.rendered:
            original = self.reader.folder.original_file(reading.source)
            earlier = _Earlier(
                url=page.url, content_type=page.content_type, headers=dict(page.headers), original=original
            )
            write_record(self._file(url), earlier)

    def _file(self, url: str) -> Path:
        return self.cache / f"{sha256(url)}.json"
