"""A connector's only way out: its own endpoints, with its keys, at its rate, within the job's budget."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from connectors.errors import Blocked, ConnectorError
from connectors.http import HttpClient
from connectors.http.failures import refuse_announced_challenge
from connectors.http.redirects import Hop
from connectors.http.urls import parse_url, site
from connectors.lookup.access import Access
from connectors.lookup.answers import Answer
from connectors.lookup.rates import locked, take_turn
from connectors.lookup.scrubbing import scrubbed
from shoeleather.errors import BudgetSpent
from shoeleather.store.ledger import Ledger

MAX_DOWNLOAD_BYTES = 300_000_000

Params = Mapping[str, Any]


class Caller:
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
