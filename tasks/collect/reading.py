"""From bytes to stored sources. Files, pages and their members take the same path, and none can end a job."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

from pydantic import BaseModel

from connectors.errors import ConnectorError, Unreadable
from connectors.readers import is_container, members_of, read_document
from connectors.readers.base import Aids, Member
from connectors.readers.text.chats import slack_users_beside, slack_users_in
from shoeleather.errors import Aborted
from shoeleather.records import CORPUS, Attempt, Origin, Outcome, Source
from shoeleather.store.documents import facts_of, store_document
from shoeleather.store.files import sha256
from shoeleather.store.folder import JobFolder
from shoeleather.text.document import Document

MAX_LINKS = 500


class Reading(BaseModel):
    attempt: Attempt
    source: Source | None = None
    links: dict[str, str] = {}
    """The address behind each link's text."""
    members: list["Reading"] = []

    @property
    def has_failures(self) -> bool:
        return self.is_worth_retrying or any(not one.attempt.was_read for one in (self, *self.members))

    @property
    def is_worth_retrying(self) -> bool:
        return any(one.attempt.worth_retrying for one in (self, *self.members))


@dataclass(frozen=True)
class Item:
    """Something to read, and how the job's records will name it."""

    attempt: Attempt
    url: str
    data: bytes = b""
    facts: dict[str, Any] = field(default_factory=dict)
    """Fields of its source's record that the bytes do not give."""

    @classmethod
    def at(cls, where: str, what: str, url: str) -> "Item":
        local_url = url if where == CORPUS else None
        return cls(Attempt(action="read", where=where, what=what, url=local_url, outcome=Outcome.FOUND), url)

    @property
    def is_local(self) -> bool:
        return self.attempt.where == CORPUS

    @property
    def path(self) -> Path | None:
        """Where it lies on this machine, unless it is inside another file."""
        address = urlsplit(self.url)
        is_file = self.is_local and address.scheme == "file" and not address.fragment
        return Path(url2pathname(address.path)) if is_file else None

    @property
    def name(self) -> str:
        return self.attempt.what if self.is_local else name_of_page(self.url)

    def failed(self, error: ConnectorError) -> Reading:
        failure = {"outcome": error.outcome, "detail": str(error), "http_status": error.status}
        needs_password = "--pdf-password" in str(error)
        return Reading(attempt=self.attempt.model_copy(update=failure | {"worth_retrying": needs_password}))


@dataclass(frozen=True)
class SourceReader:
    folder: JobFolder
    aids: Aids
    may_go_on: Callable[[], bool] = lambda: True
    read_document: Callable[[bytes, str, str | None, str | None, Aids], Document] = read_document

    def read(self, item: Item, document: Document | None = None) -> Reading:
        """`document` is the item's, if the caller has already extracted it."""
        if not document and is_container(item.data, item.name):
            reading = Reading(attempt=item.attempt.model_copy())
        else:
            reading = self.read_one(item, document)
        inner = self._knowing(slack_users_in(item.data))
        for member in members_of(item.data, item.name, self.aids):
            if not self.may_go_on():
                reading.attempt.worth_retrying = True
                member = Member("", problem="the job reached a cap or was stopped partway through it")
            if not member.name:
                reading.attempt.outcome = Outcome.PARTIAL if reading.members or reading.source else Outcome.UNREADABLE
                reading.attempt.detail = f"{item.name} cannot be read in full: {member.problem.rstrip('.')}."
                break
            reading.members.append(inner._read_member(item, member))
        return reading

    def extract(self, item: Item) -> Document:
        try:
            base_url = None if item.is_local else item.url
            aids = self._knowing(slack_users_beside(item.path)).aids if item.path else self.aids
            return self.read_document(item.data, item.name, item.facts.get("content_type"), base_url, aids)
        except (ConnectorError, Aborted):
            raise
        except Exception as error:  # a parser's own fault on one odd file
            raise Unreadable(f"{item.name} cannot be read: its reader failed ({type(error).__name__}).") from error

    def read_one(self, item: Item, document: Document | None = None) -> Reading:
        try:
            document = document or self.extract(item)
        except ConnectorError as error:
            return item.failed(error)
        identity = {
            "sha256": sha256(item.data),
            "origin": Origin.LOCAL if item.is_local else Origin.PUBLIC,
            "url": item.url,
            "name": item.name if item.is_local else "",
        }
        source = Source.model_validate(identity | facts_of(document) | item.facts)
        # The text that is already stored stays, and so does what it lacks.
        shortfalls = store_document(self.folder, source, document, item.data).shortfalls
        attempt = item.attempt.model_copy(update={"source": source.sha256})
        if shortfalls:
            shortfalls = [*shortfalls, "A job keeps the text that it first read: to try again, start a new one."]
            attempt.outcome, attempt.detail = Outcome.PARTIAL, " ".join([attempt.detail, *shortfalls]).strip()
        return Reading(attempt=attempt, source=source.as_cited(), links=links_of(document))

    def _knowing(self, slack_users: dict[str, str]) -> "SourceReader":
        return replace(self, aids=replace(self.aids, slack_users=slack_users)) if slack_users else self

    def _read_member(self, holder: Item, member: Member) -> Reading:
        fragment, outer = f"#{quote(member.name)}", holder.attempt
        what = f"{outer.what}/{member.name}" if holder.is_local else outer.what + fragment
        attempt = outer.model_copy(update={"what": what, "url": outer.address + fragment, "inside": outer.address})
        facts = {name: value for name, value in holder.facts.items() if name != "content_type"}
        item = replace(holder, attempt=attempt, url=holder.url + fragment, data=member.data, facts=facts)
        if member.problem:
            return item.failed(Unreadable(f"{item.name} cannot be read: {member.problem.rstrip('.')}."))
        return self.read_one(item)


def with_members(readings: Iterable[Reading]) -> list[Reading]:
    return [one for reading in readings for one in (reading, *reading.members)]


def links_of(document: Document) -> dict[str, str]:
    return {link.text: link.url for link in document.links[:MAX_LINKS] if link.text}


def name_of_page(url: str) -> str:
    parts = urlsplit(url)
    return unquote(parts.fragment or parts.path).strip("/").rpartition("/")[2] or host_of(url)


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or "web"
    except ValueError:
        return "web"
