"""The process of our own Prefect server. It is given its port.

On SQLite, a request that reads and then writes is refused with 503 if another wrote in between. Prefect's client then
sleeps for seconds, and among ten jobs loses again and again. So the request is made once more here, and this time
takes the write lock before it reads.

No setting of Prefect's does that, so this subclasses its server's internals, and pyproject.toml pins its version.
"""

import sys
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import uvicorn
from prefect.server.api.server import create_app
from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import set_database_config
from prefect.settings import get_current_settings
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tasks.runtime.server import HOST

_is_second_try = ContextVar("is_second_try", default=False)


class LockingSqlite(AioSqliteConfiguration):
    def begin_transaction(  # type: ignore[override]
        self, session: Any, with_for_update: bool = False
    ) -> AbstractAsyncContextManager[Any]:
        return super().begin_transaction(session, with_for_update or _is_second_try.get())


@dataclass(frozen=True)
class RetryWhenBusy:
    """Makes a request once more if the app answers 503."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        heard: list[Message] = []
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif not await self._answer_unless_busy(dict(scope), _replaying(heard, receive), send):
            token = _is_second_try.set(True)
            try:
                await self.app(scope, _replaying(heard, receive), send)
            finally:
                _is_second_try.reset(token)

    async def _answer_unless_busy(self, scope: Scope, receive: Receive, send: Send) -> bool:
        is_busy = False

        async def send_unless_busy(message: Message) -> None:
            nonlocal is_busy
            if not (is_busy := is_busy or message.get("status") == 503):
                await send(message)

        try:
            await self.app(scope, receive, send_unless_busy)
        except Exception:
            if not is_busy:  # Starlette raises again what it has answered
                raise
        return not is_busy


def _replaying(heard: list[Message], receive: Receive) -> Receive:
    earlier = list(heard)

    async def again() -> Message:
        if earlier:
            return earlier.pop(0)
        heard.append(await receive())
        return heard[-1]

    return again


if __name__ == "__main__":
    url = get_current_settings().server.database.connection_url
    assert url
    set_database_config(LockingSqlite(connection_url=url.get_secret_value()))
    uvicorn.run(RetryWhenBusy(create_app(final=True)), host=HOST, port=int(sys.argv[1]), log_level="warning")
