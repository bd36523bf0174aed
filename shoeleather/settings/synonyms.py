"""The shipped synonyms."""

from pydantic import BaseModel

from shoeleather.settings.loading import SHIPPED, load_yaml
from shoeleather.settings.playbooks import Phrases


class _Synonyms(BaseModel):
    groups: list[Phrases]


def load_synonyms() -> list[list[str]]:
    return load_yaml(SHIPPED / "synonyms.yaml", _Synonyms).groups
