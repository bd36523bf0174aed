"""One question put to one connector."""

from pydantic import BaseModel

from shoeleather.records import lookup_address

WHOLE_RECORD = 50  # records: every part of one company's, or every company of one name


class Lookup(BaseModel):
    connector: str
    query: str
    options: dict[str, str] = {}
    question_id: str | None = None
    screens: bool = False
    """It is repeated for each name in the answers that its question builds on."""
    is_private: bool = False
    """Only the user's files give the name, so what it finds is as private as they are."""
    traces: bool = False
    """It follows the ownership, so it takes a whole record, and the report lists its candidates with the subject."""

    @property
    def address(self) -> str:
        return lookup_address(self.connector, self.query, self.options)
