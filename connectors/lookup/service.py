"""What a connector is handed for one search: it calls the service, turns the pages and notes what was left unseen."""

import re
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, Generic, TypeVar

import httpx
from pydantic import ValidationError

from connectors.errors import Blocked, ChangedShape, ConnectorError, NeedsKey, QuotaSpent, Unavailable
from connectors.http import HttpClient
from connectors.http.client import Hop
from connectors.http.failures import refuse_announced_challenge
from connectors.http.politeness import missing_contact
from connectors.http.urls import parse_url, site
from connectors.lookup.answers import Answer
from connectors.lookup.limits import locked, take_turn
from connectors.lookup.results import Record, WebSearch
from connectors.lookup.spec import Access
from shoeleather.errors import Aborted, BudgetSpent, UsageError
from shoeleather.records import Screening
from shoeleather.store.ledger import Ledger

MAX_DOWNLOAD_BYTES = 300_000_000
FAILURES_BEFORE_GIVING_UP = 2
_MASK = b"REDACTED"
_SHORTEST_REAL_KEY = 8  # a shorter one, such as "test", could be part of a word of a record

HitT = TypeVar("HitT")
Params = Mapping[str, Any]


@dataclass(frozen=True)
class Listing(Generic[HitT]):
    """One page of results. A first page with no hits is the service's own word that there are none."""

    hits: Sequence[HitT]
    total: int | None = None  # on all pages, if the service says
    next: Any = None  # the number, offset or cursor of the next page, if there is one


class _Caller:
    """A connector's only way out: its own endpoints, with its keys, at its rate, within the job's budget."""

    def __init__(self, client: HttpClient, access: Access, ledger: Ledger | None) -> None:
        self.spec = access.spec
        self.keys = access.keys
        self.contact = access.settings.contact.strip()
        self.answers: list[Answer] = []
        self.was_asked = False
        self.client, self.access, self._ledger = client, access, ledger
        self._secrets = list(self.keys.values())
        self._folder = access.settings.data_dir / "connectors"

    def get(self, path: str = "", params: Params | None = None, **details: Any) -> Answer:
        return self.call("GET", path, params, **details)

    def call(
        self,
        method: str,
        path: str = "",
        params: Params | None = None,
        *,
        host: str = "",
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        data: Mapping[str, str] | None = None,
        also_accept: Collection[int] = (),
        is_counted: bool = True,
    ) -> Answer:
        """A parameter of None is left out, and a list repeats.

        `also_accept` names error statuses whose short body is an answer. Unless `is_counted`, the rates do not apply.
        """
        url = self._url(path, host)
        given = {name: value for name, value in (params or {}).items() if value is not None}
        headers = dict(headers or {})
        for key in self.spec.keys:
            if host in key.hosts and (value := self.keys.get(key.variable)):
                given |= {key.parameter: value} if key.parameter else {}
                headers |= {key.header: key.prefix + value} if key.header else {}
        send = partial(self.client.call, method, url, params=given, headers=headers, json=json, data=data)
        send = partial(send, timeout=self.spec.timeout, connect=self.spec.timeout, repeatable=not self.spec.price_usd)
        send = partial(send, before_each=partial(self._take_turn, url) if is_counted else None)
        try:
            response = self._paid_for(send)
        except ConnectorError as error:
            if error.status is None or error.status not in also_accept:
                raise
            return self._kept(url, error.status, error.body.encode(), "")
        refuse_announced_challenge(response)
        return self._kept(url, response.status_code, response.content, response.headers.get("Content-Type", ""))

    def fetch(self, url: str) -> Answer:
        """For a URL that came in an answer: it gets no key, and the address guard and robots.txt apply."""
        page = self.client.fetch(url)
        return self._kept(url, 200, page.content, page.content_type or "")

    def follow(self, url: str, headers: Mapping[str, str]) -> Answer:
        """For another service that an answer refers to: it gets no key, and the address guard applies."""
        self._take_turn(url)
        response = self.client.relay(Hop(parse_url(url), headers=dict(headers)), self._url("", ""), obey_robots=False)
        return self._kept(url, response.status_code, response.content, response.headers.get("Content-Type", ""))

    def download(self, path: str = "", *, host: str = "") -> Answer:
        """A whole list, to search locally. It gets no key, and the job keeps only the records that are cut from it."""
        url = self._url(path, host)
        self._take_turn(url)
        response = self.client.download(url, max_bytes=MAX_DOWNLOAD_BYTES, timeout=self.spec.timeout)
        return Answer(site(response.url), 200, response.content, response.headers.get("Content-Type", ""))

    def cached(self, name: str, hours: float, build: Callable[[Path], object]) -> Path:
        """A file that all jobs share, which `build` writes when it is older. If that fails, so does the search."""
        file = self.access.held_folder / name
        with locked(file, self.client.aborted):
            if not file.exists() or not -60 < time.time() - file.stat().st_mtime < hours * 3600:
                draft = file.with_name(f"draft-{name}")
                draft.unlink(missing_ok=True)
                build(draft)
                draft.replace(file)
        return file

    def conceal(self, secret: str) -> None:
        """Treats a token that the service issued, or a key in another encoding, as a key."""
        if secret:
            self._secrets.append(secret)
            self.answers = [replace(answer, content=self.scrub(answer.content)) for answer in self.answers]

    def scrub(self, content: bytes) -> bytes:
        for secret in sorted(self._secrets, key=len, reverse=True):
            content = scrubbed(content, secret)
        return content

    def _url(self, path: str, host: str) -> str:
        if path and not path.startswith("/"):  # or it could lengthen the host's name
            raise ValueError("A path begins with a slash.")
        base, mark, query = self.access.endpoint(host).partition("?")
        return (base.rstrip("/") + path if path or query else base) + mark + query

    def _kept(self, url: str, status: int, content: bytes, content_type: str) -> Answer:
        self.answers.append(Answer(site(parse_url(url)), status, self.scrub(content), content_type))
        return self.answers[-1]

    def _take_turn(self, url: str) -> None:
        self.was_asked = True
        if not self.client.is_allowed(url):
            # Requests with a key and without one draw on different allowances.
            name = (self.spec.rate_group or self.spec.name) + ("-keyed" if self.keys else "")
            file = self._folder / "rates" / f"{name}.json"
            take_turn(file, self.access.rates, self.spec.publisher, self.client.aborted)

    def _paid_for(self, send: Callable[[], httpx.Response]) -> httpx.Response:
        if not (self._ledger and self.spec.price_usd):
            return send()
        try:
            with self._ledger.reserve(self.spec.name, "search", self.spec.price_usd) as entry:
                try:
                    response = send()
                except ConnectorError as error:
                    entry.state, entry.cost_usd = "failed", entry.cost_usd if error.maybe_processed else 0.0
                    raise
                entry.state = "done"
                return response
        except BudgetSpent as error:
            raise Blocked(str(error)) from None


class Service(_Caller):
    """Turns the pages of one search, and keeps account of whatever was left unseen."""

    def __init__(
        self, client: HttpClient, access: Access, limit: int, ledger: Ledger | None, search_web: WebSearch | None
    ) -> None:
        super().__init__(client, access, ledger)
        self.limit = limit
        self.search_web = search_web
        self.notes: list[str] = []
        """Sentences for the outcome's detail that do not weaken it, such as the date of a list."""
        self.shortfalls: list[str] = []
        """Sentences that say why there may be more. With one, the outcome is never `found` or `empty`."""
        self.searched_for = ""
        """What the connector sent in place of the query. A watch takes a record for gone only if this is the same."""
        self.failures: list[ConnectorError] = []
        self.screenings: list[Screening] = []
        self.hits: int | None = None  # that were handed to the connector; None until a list has been read

    def paged(
        self, page: Callable[[Any], Listing[HitT]], first: Any = None, keep: Callable[[HitT], bool] | None = None
    ) -> Iterator[HitT]:
        """The hits of `page(first)` and the pages after it, up to the limit. `keep` chooses among them."""
        seen = given = 0
        cursor = first
        for _ in range(self.spec.max_pages):
            listing = page(cursor)
            if not seen and not listing.hits and listing.total:
                raise ChangedShape(f"{self.spec.publisher} counted {listing.total:,} results, but listed none.")
            seen += len(listing.hits)
            wanted = list(filter(keep, listing.hits)) if keep else listing.hits
            taken = wanted[: self.limit - given]
            given += len(taken)
            self.hits = (self.hits or 0) + len(taken)
            yield from taken
            has_next = listing.next is not None and listing.next != ""
            has_more = seen < listing.total if listing.total is not None and not has_next else has_next
            if not has_next or not listing.hits or given == self.limit or listing.next == cursor:
                break
            cursor = listing.next
        if has_more or len(taken) < len(wanted):
            read = seen - len(wanted) + len(taken)
            of_total = f" of {listing.total:,}" if (listing.total or 0) > read else ""
            self.shortfalls.append(f"Only the first {read:,}{of_total} results were read.")

    def listed(
        self, hits: Sequence[HitT], total: int | None = None, keep: Callable[[HitT], bool] | None = None
    ) -> Iterator[HitT]:
        """For a service that has no pages."""
        return self.paged(lambda _: Listing(hits, total), keep=keep)

    def in_full(self, summary: Record, detail: Callable[[], Record]) -> Record:
        """The record that a further call gives; failing that, the summary, which then says what it lacks."""
        if not self._has_given_up():
            try:
                return detail()
            except Exception as error:
                self.fail(error)
        self.shortfalls.append("Some records have only what the list of results gave.")
        return replace(summary, shortfall=f"The full record could not be read. {self.failures[-1]}")

    def fail(self, error: Exception) -> None:
        """Notes a failure that the search outlives."""
        if isinstance(error, Aborted | UsageError):
            raise error
        failure = self._explained(error)
        message = self.scrub(str(failure).encode(errors="replace")).decode()
        self.failures.append(type(failure)(message, status=failure.status))

    def _has_given_up(self) -> bool:
        was_refused = any(isinstance(failure, Blocked | NeedsKey) for failure in self.failures)
        return was_refused or len(self.failures) >= FAILURES_BEFORE_GIVING_UP

    def _explained(self, error: Exception) -> ConnectorError:
        """In our own words, because the service's may echo the key, and Pydantic's quote the answer."""
        spec = self.spec
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                return ChangedShape(f"{spec.publisher} did not answer with JSON.")
            place = ".".join(map(str, first["loc"])) or "the top level"
            return ChangedShape(f"{spec.publisher} answered in an unknown form, at {place}: {first['msg']}.")
        if isinstance(error, OSError):
            return Unavailable(f"{spec.name} could not use its files in the data folder: {error.strerror}.")
        if not isinstance(error, ConnectorError):
            return ChangedShape(f"The {spec.name} connector could not read the answer ({type(error).__name__}).")
        if spec.is_out_of_quota(error):
            whose = f"{spec.publisher} account" if self.keys else f"free allowance of {spec.publisher}"
            return QuotaSpent(f"The {whose} has no searches left.")
        if error.status == 403 and spec.identified_rates and not (spec.keys or self.contact):
            return missing_contact(spec.publisher)
        if not ((self.keys or error.status) and spec.refuses_key(error)):
            return error
        if self.keys:
            return NeedsKey(f"{spec.publisher} refused the key in {' and '.join(self.keys)}.")
        wanted = " and ".join(key.variable for key in spec.keys)
        return NeedsKey(f"{error} Set {wanted}.") if wanted else Blocked(str(error))


def parameter_of(url: str | None, name: str) -> str | None:
    """The cursor in a link to the next page. The link itself is never called, as it would get our key."""
    if not url:
        return None
    if name not in (parameters := httpx.URL(url).params):
        raise ChangedShape(f"The link to the next page had no {name}.")
    return parameters[name]


def in_turn(service: Service, searches: Iterable[Iterator[HitT]]) -> Iterator[HitT]:
    """One result of each search at a time, so that none takes the whole limit. One that fails ends alone."""
    waiting = deque(searches)
    while waiting:
        search = waiting.popleft()
        try:
            found = next(search)
        except StopIteration:
            continue
        except Exception as error:
            service.fail(error)
            continue
        waiting.append(search)
        yield found


def scrubbed(content: bytes, secret: str) -> bytes:
    """Takes a key out of what a service sent back, however it was escaped."""
    pattern = "".join(map(_spellings, secret))
    if len(secret) < _SHORTEST_REAL_KEY:
        pattern = rf"(?:\b|(?<=%3D)){pattern}\b"
    return re.sub(pattern.encode(errors="replace"), _MASK, content)


def _spellings(character: str) -> str:
    """As it is, or as a URL (once or more), JSON or HTML has it."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    in_url = "".join(f"%(?:25){{0,3}}{byte:02x}" for byte in character.encode(errors="replace"))
    forms = [in_url, rf"\\u{code:04x}", f"&#0{{0,3}}{code};", f"&#x0{{0,3}}{code:x};", re.escape(escape(character))]
    forms.append(rf"\\{{0,3}}{re.escape(character)}")
    if character == " ":
        forms.append(r"\+")
    return f"(?i:{'|'.join(forms)})"
