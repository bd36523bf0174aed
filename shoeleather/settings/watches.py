"""What defines a watch."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from shoeleather.records import FORMAT, Record
from shoeleather.settings.brief import Brief


def folded_name(name: str) -> str:
    return "-".join(name.lower().split())


def watch_name(name: str) -> str:
    """It names a file, a deployment and a folder in a bucket, on systems that may not tell capitals apart."""
    name = folded_name(name)
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(
            "a watch's name has up to 60 letters, digits, dots and dashes, and starts with a letter or digit"
        )
    return name


def copy_file(home: Path, name: str) -> Path:
    return home / "watches" / f"{name}.json"


WatchName = Annotated[str, AfterValidator(watch_name)]
Keep = Annotated[int, Field(ge=1)]


class Watch(Record):
    format: int = FORMAT
    name: WatchName
    run_name: WatchName | None = Field(None, description="The `name` parameter, if it was changed in the Prefect UI")
    brief: Brief
    cron: str
    timezone: str
    keep: Keep | None = None
    paused: bool = False
    pool_id: str | None = Field(None, description="Tells the Prefect server that it was registered on from any other")

    @property
    def history(self) -> str:
        """The name under which its runs are filed and compared."""
        return self.run_name or self.name
