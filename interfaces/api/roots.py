"""The folders from which a caller may have files read."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from interfaces.api.errors import Forbidden
from interfaces.services.jobs import brief_of
from interfaces.services.uploads import uploads_dir
from shoeleather.brief import Brief
from shoeleather.errors import UsageError
from shoeleather.records import CORPUS
from shoeleather.settings import Settings
from shoeleather.store.folder import JobFolder
from tasks.collect.files import list_corpus, walk_folder


def callers_brief(fields: Mapping[str, Any], settings: Settings) -> Brief:
    brief = Brief.of(fields)
    if brief.s3:
        raise Forbidden("A caller may not choose where copies go. Set RESEARCH_S3 for the server.")
    confine(brief, settings)
    return brief


def confine_again(folder: JobFolder, settings: Settings) -> None:
    """A job from the command line may go over its own files again, so long as none is new or has changed."""
    brief = brief_of(folder)
    read_at = {attempt.url: attempt.when.timestamp() for attempt in folder.coverage() if attempt.where == CORPUS}

    def is_as_read(given: str) -> bool:
        files = list_corpus([given], skipping=[settings.data_dir, settings.jobs_dir])
        # A job notes its times in whole seconds.
        return all(file.modified_ns // 10**9 <= read_at.get(file.path.as_uri(), -1) for file in files)

    unread = [given for given in brief.corpus if os.path.lexists(given) and not is_as_read(given)]
    confine(brief.model_copy(update={"corpus": unread}), settings)


def confine(brief: Brief, settings: Settings) -> None:
    """Refuses a brief that would have a job read anything outside the roots. It says nothing of what is there."""
    for given in filter(None, (brief.playbook, brief.models_config)):
        if not _is_shipped_name(given):
            _require_allowed(_full_path(given), settings)
    for path in map(_full_path, dict.fromkeys([*brief.corpus, *filter(None, [brief.input_csv])])):
        _require_allowed(path, settings)
        for file in _files_in(path, settings):
            if not _is_allowed(file, settings):
                # The link itself, and not the names behind it.
                steps = [step for step in [*reversed(file.parents), file] if step.is_relative_to(path)]
                _require_allowed(next((step for step in steps if not _is_allowed(step, settings)), file), settings)


def _is_shipped_name(given: str) -> bool:
    return bool(re.fullmatch(r"\s*[\w-]+\s*", given)) and not os.path.lexists(given)


def _full_path(given: str) -> Path:
    path = Path(os.path.expanduser(given)) if given.isprintable() else Path()  # noqa: PTH111  (it never raises)
    if not path.is_absolute():
        raise UsageError(f"{given!r} is not a full path.")
    return path


def _files_in(path: Path, settings: Settings) -> Iterator[Path]:
    """By the job's own walk, which follows links."""
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises on a name that is too long)
        yield from (file.path for file in walk_folder(path, skipping=[settings.data_dir, settings.jobs_dir]))


def _require_allowed(path: Path, settings: Settings) -> None:
    if _is_allowed(path, settings):
        return
    if not settings.api_roots:
        raise Forbidden("This server reads no files but uploads. `research api --root FOLDER` allows a folder.")
    raise Forbidden(
        f"{path} is refused. With links followed, a path must lie under {', '.join(map(str, settings.api_roots))}, "
        "and be neither hidden nor Shoeleather's own settings or data."
    )


def _is_allowed(path: Path, settings: Settings) -> bool:
    try:
        # Unless it is strict, it gives up quietly on a link that it cannot follow and the system can.
        real = Path(os.path.realpath(path, strict=os.path.exists(path)))  # noqa: PTH110
    except OSError:
        return False
    holds_keys = real == settings.home / "settings.yaml" or real.is_relative_to(settings.data_dir)
    return not holds_keys and _is_in_plain_sight(real, [*settings.api_roots, uploads_dir(settings).resolve()])


def _is_in_plain_sight(real: Path, roots: Sequence[Path]) -> bool:
    """A root may well hold a .env or a .ssh."""
    below = (real.relative_to(root).parts for root in roots if real.is_relative_to(root))
    return any(not any(part.startswith(".") for part in parts) for parts in below)
