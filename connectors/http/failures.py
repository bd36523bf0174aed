"""Says what a failed exchange means, and whether and when to try it again."""

import re
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from connectors.errors import Blocked, ConnectorError, NeedsKey, Unavailable
from connectors.http.urls import site

MAX_RETRY_AFTER = 60
ERROR_BODY_BYTES = 4000

# The request never reached the service.
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError, httpx.LocalProtocolError)

_KINDS: dict[int, type[ConnectorError]] = {401: NeedsKey, 403: Blocked, 429: Blocked, 451: Blocked}
# A gateway lost the answer; the service behind it may have finished the work.
_ANSWER_LOST = {502, 504, 524}


def status_error(response: httpx.Response) -> ConnectorError:
    status = response.status_code
    kind = _KINDS.get(status, Unavailable)
    message = f"{site(response.url)} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if is_transient(response) and (wait := retry_after(response)) > MAX_RETRY_AFTER:
        kind = Blocked
        message += f" and asked for a wait of {wait:,.0f} s, more than the {MAX_RETRY_AFTER} s that we wait"
    body = response.content[:ERROR_BODY_BYTES].decode(errors="replace")
    lost = status in _ANSWER_LOST
    return kind(f"{message}.", status=status, body=body, maybe_processed=lost, retry_after=retry_after(response))


def refuse_announced_challenge(response: httpx.Response) -> None:
    """Amazon's comes with status 202."""
    if "x-amzn-waf-action" in response.headers or response.headers.get("cf-mitigated") == "challenge":
        raise Blocked(f"{site(response.url)} answered with a challenge for robots.", status=response.status_code)


def transport_error(error: httpx.RequestError, url: httpx.URL) -> Unavailable:
    """In our own words: the library's may quote a header, and so a key."""
    if _is_bad_certificate(error):
        reason = "has a TLS certificate that could not be verified"
    elif isinstance(error, httpx.LocalProtocolError):
        reason = "was not asked: a header, such as the key, holds a character that cannot be sent"
    elif isinstance(error, httpx.ProxyError):
        reason = "could not be reached through the proxy"
    elif isinstance(error, _NOT_SENT):
        reason = "could not be reached"
    elif isinstance(error, httpx.TimeoutException):
        reason = "timed out"
    elif isinstance(error, httpx.DecodingError):
        reason = "sent an answer that could not be decompressed"
    else:
        reason = "dropped the connection before its answer was complete"
    return Unavailable(f"{site(url)} {reason}.", maybe_processed=not isinstance(error, _NOT_SENT))


def _is_bad_certificate(error: BaseException) -> bool:
    """By its cause, since macOS and Windows word it in their own ways."""
    cause = error.__cause__ or error.__context__
    return isinstance(error, ssl.SSLCertVerificationError) or bool(cause and _is_bad_certificate(cause))


def may_pass(error: httpx.RequestError) -> bool:
    """Whether another try could end differently."""
    return not (_is_bad_certificate(error) or isinstance(error, httpx.LocalProtocolError | httpx.DecodingError))


def is_transient(response: httpx.Response) -> bool:
    return response.status_code == 429 or response.is_server_error


def retry_after(response: httpx.Response) -> float:
    """The wait that the server asked for, as seconds or as a date; 0 if it named none."""
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    with suppress(ValueError, OverflowError):
        when = parsedate_to_datetime(value)
        return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return 0.0
