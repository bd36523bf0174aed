"""Errors whose message is written for the user. Interfaces print them without a traceback."""

from collections.abc import Callable


class ShoeleatherError(Exception):
    """Something went wrong that the message explains."""


class UsageError(ShoeleatherError):
    """The request itself is wrong: a missing path, an empty goal, an unknown job."""


class Aborted(ShoeleatherError):
    """The job is being cancelled. Work that this cuts short has no outcome, so none is recorded."""


class BudgetSpent(ShoeleatherError):
    """A paid call would pass the job's cap."""


class ConfigError(Exception):
    """A setting or configuration file is wrong. The message is written for the user."""


Say = Callable[[str], None]
"""Tells the user of something that does not stop the work, such as a warning."""
