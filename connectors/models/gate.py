"""The one gate for model calls: it holds the reply cache, the usage ledger and the budget."""

import json
import re
import threading
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from connectors.errors import ConnectorError
from connectors.http import HttpClient
from connectors.models.catalogue import catalogued
from connectors.models.protocol import ChatRequest, Completion, Dialect, ReplyT, Vectors, post
from connectors.models.replies import Replies, Reply
from connectors.models.servers import server_for
from shoeleather.errors import Aborted, ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.settings.models import ASSUMED_CONTEXT, Model, Tier
from shoeleather.store.files import sha256
from shoeleather.store.ledger import Entry, Ledger

USUAL_REPLY_TOKENS = 8192
MAX_REPLY_TOKENS = 32_768
# A second try is warmer, since the same request would get the same reply, or run in the same circle.
SECOND_TEMPERATURE = 0.5
MAX_PICTURE_TOKENS = 50_000  # the dearest known: GPT-4o mini counts up to 48,169 for one
CLOUD_CALLS_AT_ONCE = 4
FAILURES_BEFORE_REST = 3
REST_SECONDS = 300
FIRST_WAIT_SECONDS = 0.5
LONGEST_GUESS_SECONDS = 60
RETRIES_OF_A_FAULT = 2
# 529 is Anthropic's "overloaded".
BUSY = (429, 529)

_PICTURE = re.compile(r'(?<="url": ")data:image/png;base64,[^"]*')
_DELAY = re.compile(r'(?:"retryDelay"\s*:\s*"|(?:retry|try again) in )(\d+(?:\.\d+)?)s')
# No credit (OpenAI), a day's quota (Gemini, OpenRouter) or none at all (Gemini). Gemini still names a short delay.
_QUOTA_SPENT = re.compile(r"insufficient_quota|PerDay|per-day|limit: 0\b")


class ModelFailed(ShoeleatherError):
    """No usable reply. The step falls back to its embedded form."""


class ReplyCutOff(ModelFailed):
    pass


class NotAsked(ShoeleatherError):
    """The job wants no new call now. The step takes its embedded form, and nothing has gone wrong."""


def estimate_tokens(text: str) -> int:
    """On the high side. Many tokenisers spend a token on each digit, and more on each letter outside ASCII."""
    costly = sum(char.isdigit() or not char.isascii() for char in text)
    return (len(text.encode()) + 2 * costly) // 3 + 1


@dataclass
class _Health:
    """What a job has learnt of one model. The rest keeps it from waiting out every call to a server that is down."""

    dialect: Dialect
    needs_room: bool = False
    failures: int = 0
    last_failure: str = ""
    resting_until: float = 0.0

    def note(self, error: ConnectorError) -> None:
        """A refusal of one request says nothing of the next. A rate limit that outlasted the wait does."""
        self.failures += error.status not in (400, 422)
        if self.failures >= FAILURES_BEFORE_REST or error.status in BUSY:
            self.last_failure, self.resting_until = str(error), time.monotonic() + REST_SECONDS


class Gate:
    def __init__(
        self, client: HttpClient, settings: Settings, tiers: dict[Tier, Model], ledger: Ledger, replies: Replies
    ) -> None:
        self._client = client
        self._settings = settings
        self._ledger = ledger
        self._replies = replies
        self.may_ask: Callable[[Tier], bool] = lambda tier: True
        self.tiers = tiers
        models = [model for first in tiers.values() for model in first.with_fallbacks() if model.on_a_server]
        self._servers = {model.provider: server_for(model.provider, settings) for model in models}
        self._health = {
            model.label: _Health(Dialect(catalogued(self._servers[model.provider].row, model.model).refused))
            for model in models
        }
        self._turns = {queue: threading.Semaphore(queue[1]) for queue in map(self._queue, models)}

    def only_to(self, tier: Tier, model: Model) -> "Gate":
        """The same gate, with the tier's calls going to this one of its models and to no fallback."""
        narrowed = copy(self)
        narrowed.tiers = {tier: model.model_copy(update={"fallback": None})}
        return narrowed

    def address_of(self, model: Model) -> str:
        return self._servers[model.provider].api_url

    def prompt_room(self, tier: Tier) -> int:
        """The tokens that a prompt may take, for the tier's model and its fallbacks alike."""
        return min(_context(model) - _reply_tokens(model) for model in self.tiers[tier].with_fallbacks())

    def chat(self, tier: Tier, request: ChatRequest) -> str:
        if _prompt_tokens(request) > self.prompt_room(tier):
            raise ModelFailed(f"the prompt does not fit the context of {self.tiers[tier].label}")
        model, key = self.tiers[tier], self._key(tier, request)
        if not (reply := self._replies.own(key)):
            if reply := self._replies.of_other_jobs(key):
                self._ledger.record(Entry(model=model.label, tier=tier, state="cached"))
            else:
                completion = self._complete(model, tier, request)
                reply = Reply(key=key, text=completion.text, is_whole=completion.is_whole)
            self._replies.keep(reply)
        if not reply.is_whole:
            raise ReplyCutOff(
                f"{model.label}: the reply was cut off. A larger context or a lower reasoning_effort may help"
            )
        return reply.text

    def forget(self, tier: Tier, request: ChatRequest) -> None:
        """Drop a reply that proved useless, so that another job that asks reaches the model."""
        self._replies.withdraw(self._key(tier, request))

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        model = self.tiers[Tier.EMBEDDINGS]
        body = {"model": model.model, "input": list(texts)}
        try:
            rows = self._call(model, Tier.EMBEDDINGS, "embeddings", body, Vectors, reply_tokens=0).data
        except ConnectorError as error:
            raise ModelFailed(f"{model.label}: {error}") from error
        if len(rows) != len(texts) or len({len(row.embedding) for row in rows}) != 1:
            raise ModelFailed(f"{model.label} did not return a vector for each text")
        return np.array([row.embedding for row in sorted(rows, key=lambda row: row.index)], dtype=np.float32)

    def _complete(self, model: Model, tier: Tier, request: ChatRequest) -> Completion:
        try:
            return self._with_room_to_finish(model, tier, request)
        except (ConnectorError, ModelFailed) as error:
            if model.fallback:
                return self._complete(model.fallback, tier, request)
            raise ModelFailed(f"{model.label}: {error}") from error

    def _with_room_to_finish(self, model: Model, tier: Tier, request: ChatRequest) -> Completion:
        """Thought counts against the limit on a reply. One that is cut off is asked for again only with more room."""
        health, usual = self._health[model.label], _reply_tokens(model)
        left = _context(model) - _prompt_tokens(request)
        most = min(left, 4 * usual, model.max_output or MAX_REPLY_TOKENS, MAX_REPLY_TOKENS)
        limit = most if health.needs_room else usual
        completion = self._ask(model, tier, request, limit)
        if completion.is_whole or most < 1.25 * limit:
            return completion
        completion = self._ask(model, tier, replace(request, temperature=SECOND_TEMPERATURE), most)
        health.needs_room = completion.is_whole
        return completion

    def _ask(self, model: Model, tier: Tier, request: ChatRequest, reply_tokens: int) -> Completion:
        """A parameter is given up for good only if the call works without it."""
        health = self._health[model.label]
        dialect = health.dialect
        while True:
            body = dialect.chat_body(self._servers[model.provider].row, model, request, reply_tokens)
            try:
                completion = self._call(model, tier, "chat/completions", body, Completion, reply_tokens)
            except ConnectorError as error:
                if not (simpler := dialect.after(body, error)):
                    raise
                dialect = simpler
            else:
                health.dialect = Dialect(health.dialect.refused | dialect.refused)
                return completion

    def _call(
        self, model: Model, tier: Tier, route: str, body: dict[str, Any], kind: type[ReplyT], reply_tokens: int
    ) -> ReplyT:
        if model.price is None:
            raise ModelFailed("it has no known price")
        health = self._health[model.label]
        # No tokeniser makes more tokens than there are bytes.
        text, pictures = _PICTURE.subn("", json.dumps(body, ensure_ascii=False))
        most_usd = model.price.of(len(text.encode()) + pictures * MAX_PICTURE_TOKENS, reply_tokens)
        with self._turns[self._queue(model)]:
            self._pause(tier, 0)
            if time.monotonic() < health.resting_until:
                raise ModelFailed(f"it was left alone for a while, since {health.last_failure}")
            with self._ledger.reserve(model.label, tier, most_usd) as entry:
                try:
                    reply = self._post_patiently(model, tier, route, body, kind, entry)
                except ConnectorError as error:
                    health.note(error)
                    raise
                entry.state, health.failures = "done", 0
                if usage := reply.usage:
                    entry.input_tokens, entry.output_tokens = usage.prompt_tokens, usage.output_tokens
                    listed_cost = model.price.of(usage.prompt_tokens, usage.output_tokens)
                    entry.cost_usd = listed_cost if usage.cost is None else usage.cost
        return reply

    def _post_patiently(
        self, model: Model, tier: Tier, route: str, body: dict[str, Any], kind: type[ReplyT], entry: Entry
    ) -> ReplyT:
        """Waits out a rate limit, for as long in all as one call may take. A refused call costs nothing."""
        timeout, most_usd = self._settings.model_timeout_seconds, entry.cost_usd
        tries, waited = count(), 0.0
        while True:
            entry.state, entry.cost_usd = "reserved", most_usd
            try:
                return post(self._client, self._servers[model.provider], route, body, kind, timeout)
            except ConnectorError as error:
                entry.state, entry.cost_usd = "failed", most_usd if error.maybe_processed else 0.0
                wait = _wait_after(error, next(tries))
                if wait is None or (waited := waited + wait) > timeout:
                    raise
            self._pause(tier, wait)

    def _pause(self, tier: Tier, seconds: float) -> None:
        """Raises as soon as the job is aborted, stopped or out of time."""
        while True:
            if self._client.aborted.is_set():
                raise Aborted
            if tier != Tier.EMBEDDINGS and not self.may_ask(tier):
                raise NotAsked
            if seconds <= 0:
                return
            self._client.aborted.wait(min(seconds, 1))
            seconds -= 1

    def _queue(self, model: Model) -> tuple[str, int]:
        """The provider and its calls at once. Tiers that agree on both wait in one queue."""
        # A local server answers one call at a time, and the others would spend their time-out in its queue.
        usual = 1 if self._servers[model.provider].is_local else CLOUD_CALLS_AT_ONCE
        return model.provider, model.concurrency or usual

    def _key(self, tier: Tier, request: ChatRequest) -> str:
        model = self.tiers[tier]
        effort = [model.reasoning_effort] if model.reasoning_effort else []
        return sha256(json.dumps([self.address_of(model), model.model, asdict(request), *effort], sort_keys=True))


def _context(model: Model) -> int:
    return model.context or ASSUMED_CONTEXT


def _prompt_tokens(request: ChatRequest) -> int:
    return sum(estimate_tokens(message["content"]) for message in request.messages)


def _reply_tokens(model: Model) -> int:
    """What is kept free for a reply. It is more for a model that was told to think."""
    share = 4 if model.reasoning_effort in (None, "none") else 2
    return min(_context(model) // share, model.max_output or USUAL_REPLY_TOKENS, USUAL_REPLY_TOKENS)


def _wait_after(error: ConnectorError, earlier_tries: int) -> float | None:
    """Seconds, or None if the call must not be sent again or waiting would not help."""
    guess = min(FIRST_WAIT_SECONDS * 2.0**earlier_tries, LONGEST_GUESS_SECONDS)
    if error.status in BUSY:
        if _QUOTA_SPENT.search(error.body):
            return None
        return max(guess, error.retry_after, *map(float, _DELAY.findall(error.body)))
    may_pass = not error.maybe_processed and (error.status is None or error.status >= 500)
    return max(guess, error.retry_after) if may_pass and earlier_tries < RETRIES_OF_A_FAULT else None
