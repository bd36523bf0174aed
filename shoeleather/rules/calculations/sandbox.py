"""Runs code that a model wrote, or that came in someone else's job folder."""

from collections.abc import Mapping
from decimal import Decimal

from pydantic_monty import CollectString, Monty, MontyError, OSPolicy, ResourceLimits

from shoeleather.errors import ShoeleatherError

MAX_CODE = 2000
MAX_SECONDS = 1.0
MAX_MEMORY = 32 * 2**20
MAX_PRINTED = 10_000
# The worker is killed if it outlasts its own limit.
_KILL_AFTER_SECONDS = 20

_LIMITS = ResourceLimits(max_feed_duration_secs=MAX_SECONDS, max_memory=MAX_MEMORY)
# By default Monty lends its clock and entropy. These hand the calls to a host, and we give it none.
_NO_SYSTEM = OSPolicy(datetime="call_host", sleep="call_host", random_start="call_host")


class CodeFailed(ShoeleatherError):
    pass


def run(code: str, inputs: Mapping[str, Decimal]) -> Decimal:
    """Returns the value of the code's last expression."""
    if len(code) > MAX_CODE:
        raise CodeFailed(f"the code is longer than {MAX_CODE} characters")
    try:
        with (
            Monty(max_processes=1, request_timeout=_KILL_AFTER_SECONDS) as pool,
            pool.checkout(limits=_LIMITS, os_policy=_NO_SYSTEM) as session,
        ):
            value = session.feed_run(code, inputs=dict(inputs), print_callback=CollectString(MAX_PRINTED))
    except MontyError as error:
        # What a limit measured differs between runs, and a repair's prompt must not, or a replay would ask again.
        reason = str(error).partition(" exceeded")
        raise CodeFailed(f"the code failed: {(reason[0] + reason[1])[:160]!r}") from None
    if not isinstance(value, Decimal) or not value.is_finite() or abs(value.adjusted()) > 100:
        raise CodeFailed("the code's last line is not an expression that computes a number from the figures")
    return value
