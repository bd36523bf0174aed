"""How a connector says that it could not check. It never returns an empty result for a failure."""

from typing import ClassVar

from shoeleather.errors import ShoeleatherError
from shoeleather.records import Outcome


class ConnectorError(ShoeleatherError):
    """The message is shown to the user and stored in the job, so it holds no key."""

    outcome: ClassVar[Outcome]

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        body: str = "",
        maybe_processed: bool = False,
        retry_after: float = 0.0,
    ) -> None:
        super().__init__(message)
        self.status = status  # of the HTTP answer, if there was one
        self.body = body  # how that answer began; it may echo a key, so it is for code to read, not to show
        self.maybe_processed = maybe_processed  # the service may have done the work, and charged for it
        self.retry_after = retry_after  # the seconds that it asked us to wait


class NeedsKey(ConnectorError):
    outcome = Outcome.NEEDS_KEY


class Blocked(ConnectorError):
    """Refused: by a rate limit, a challenge, robots.txt or our own address guard."""

    outcome = Outcome.BLOCKED


class QuotaSpent(Blocked):
    """By our own count or the service's, so asking again soon is of no use."""


class Unavailable(ConnectorError):
    outcome = Outcome.UNAVAILABLE


class ChangedShape(ConnectorError):
    """The service answered, but not in the form that we know."""

    outcome = Outcome.CHANGED_SHAPE


class Unreadable(ConnectorError):
    outcome = Outcome.UNREADABLE
