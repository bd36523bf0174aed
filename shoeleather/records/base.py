"""What all records share: their base class, the number of their format, and the clock."""

from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict

FORMAT = 1


class Record(BaseModel):
    """The base of everything that a job folder stores. It keeps the keys that it does not know."""

    model_config = ConfigDict(extra="allow")


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
