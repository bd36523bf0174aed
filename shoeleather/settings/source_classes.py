"""The rules by which sources are classed."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from shoeleather.settings.loading import SHIPPED, load_yaml
from shoeleather.settings.playbooks import Pattern, Phrases

OPENING_CHARACTERS = 200


class SourceClass(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    weight: int = Field(ge=0, le=3)
    sites: Phrases = []
    says: Pattern | None = None
    files: Pattern | None = None


YOUR_FILE = SourceClass(name="your file", weight=2)
UNCLASSED = SourceClass(name="unclassed", weight=1)


class SourceClasses(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    classes: list[SourceClass]

    def of_file(self, name: str, title: str, text: str) -> SourceClass:
        heading = _heading(Path(name).name, title, text)
        matching = (c for c in self.classes if _matches(c.files, heading) or _matches(c.says, heading))
        return min(matching, key=lambda found: found.weight, default=YOUR_FILE)

    def of_page(self, url: str, title: str, text: str) -> SourceClass:
        sites = [(len(site), found) for found in self.classes for site in found.sites if _is_on(url, site)]
        if sites:  # a regulator's press release is still the regulator's
            return max(sites, key=lambda match: match[0])[1]
        claimed = (found for found in self.classes if _matches(found.says, _heading(url, title, text)))
        return next((found for found in claimed if found.weight <= UNCLASSED.weight), UNCLASSED)


def load_source_classes(home: Path) -> SourceClasses:
    paths = [path for path in (home / "sources.yaml", SHIPPED / "sources.yaml") if path.is_file()]
    return SourceClasses(classes=[found for path in paths for found in load_yaml(path, SourceClasses).classes])


def _heading(name: str, title: str, text: str) -> str:
    return f"{name}\n{title}\n{text[:OPENING_CHARACTERS]}"


def _matches(pattern: str | None, text: str) -> bool:
    return bool(pattern and re.search(pattern, text, re.IGNORECASE))


def _is_on(url: str, site: str) -> bool:
    parts = urlsplit(url)
    host, _, path = re.sub(r"^(?:\w+://)?(?:www\.)?", "", site.lower()).partition("/")
    return f".{parts.hostname}".endswith(f".{host}") and parts.path.lower().startswith(f"/{path}" if path else "")
