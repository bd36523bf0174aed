"""The common columns of a table, and the question that each asks."""

from functools import cache

from pydantic import BaseModel

from shoeleather.settings.loading import SHIPPED, load_yaml
from shoeleather.settings.playbooks import Phrases


class Wording(BaseModel):
    names: Phrases
    question: str


class _Columns(BaseModel):
    columns: list[Wording]


@cache
def load_wordings() -> list[Wording]:
    return load_yaml(SHIPPED / "columns.yaml", _Columns).columns
