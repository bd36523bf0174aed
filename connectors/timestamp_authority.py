"""Asking a time-stamp authority to sign a hash. Nothing else leaves the machine."""

from rfc3161_client import TimestampRequestBuilder

from connectors.errors import ConnectorError
from connectors.http import HttpClient
from shoeleather.errors import ShoeleatherError
from shoeleather.settings import Settings
from shoeleather.store.packs import BadTimestamp, check_timestamp


def request_timestamp(settings: Settings, content: bytes) -> bytes:
    """Returns the authority's reply, once it has been checked: a refusal comes with HTTP status 200."""
    request, headers = TimestampRequestBuilder().data(content).build(), {"Content-Type": "application/timestamp-query"}
    try:
        with HttpClient() as client:
            reply = client.call("POST", settings.timestamp_url, content=request.as_bytes(), headers=headers).content
        check_timestamp(reply, content, settings.timestamp_roots, request.nonce)
    except (ConnectorError, BadTimestamp) as error:
        cause = f"The authority's reply {error}." if isinstance(error, BadTimestamp) else error
        advice = "Try again, or set RESEARCH_TIMESTAMP_URL and RESEARCH_TIMESTAMP_ROOTS to another authority's."
        raise ShoeleatherError(f"The pack could not be time-stamped. {cause} {advice}") from None
    return reply
