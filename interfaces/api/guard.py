"""What every request passes first.

There are no cookies, which a browser would also send to every other port of this machine. The page keeps its token in
storage that belongs to its own port, and sends it in a header, as any other caller does.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interfaces.api.errors import refusal, size_limit
from interfaces.connecting import Say

# Any other name could be one that a web site has pointed at this machine. Any port will do, for an SSH tunnel.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)

_ALWAYS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass(frozen=True, repr=False)
class Guard:
    app: ASGIApp
    tokens: Sequence[str]
    say: Say

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS)
            await send(message)

        try:
            await (self._refusal(scope) or self.app)(scope, receive, send_with_headers)
        except Exception as error:  # the caller has had its 500
            self.say(f"Error: {scope['method']} {scope['path']} failed. {type(error).__name__}: {error}")

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return refusal(403, "This server answers only as 127.0.0.1 or localhost.")
        if headers.get("origin") not in (None, f"http://{host}"):
            return refusal(403, "Other web pages may not call this server.")
        is_the_empty_page = (scope["method"], scope["path"]) == ("GET", "/")
        if not (is_the_empty_page or self._knows(headers.get("authorization", ""))):
            message = "The token is missing or wrong. Send it as the header Authorization: Bearer TOKEN."
            return refusal(401, message, {"WWW-Authenticate": "Bearer"})
        most, too_large = size_limit(scope["path"])
        if int(headers.get("content-length", 0)) > most:
            return refusal(413, too_large)
        return None

    def _knows(self, authorization: str) -> bool:
        scheme, _, shown = authorization.partition(" ")
        matches = [compare_digest(shown.strip().encode(), token.encode()) for token in self.tokens]
        return scheme.lower() == "bearer" and any(matches)
