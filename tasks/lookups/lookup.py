"""One question put to one connector."""

from pydantic import BaseModel

from shoeleather.records import lookup_address


class Lookup(BaseModel):
    connector: str
    query: str
    options: dict[str, str] = {}
    question_id: str | None = None
    screens: bool = False
    """It is repeated for each name in the answers that its question builds on."""
    is_private: bool = False
    """Only the user's files give the name, so what it finds is as private as they are."""

    @property
    def address(self) -> str:
        return lookup_address(self.connector, self.query, self.options)
