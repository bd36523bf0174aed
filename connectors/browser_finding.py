"""Finds an installed Chromium, Chrome or Edge."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from shoeleather.settings.loading import configured_path

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PLAYWRIGHT_PROGRAMS = (
    "chromium-*/chrome-*/chrome",
    "chromium-*/chrome-*/chrome.exe",
    "chromium-*/chrome-*/*.app/Contents/MacOS/*",
    "chromium_headless_shell-*/chrome-*/*headless?shell",
    "chromium_headless_shell-*/chrome-*/*headless?shell.exe",
)


def find_browser(setting: str | Path | None = None) -> str | None:
    """A setting that names no program finds nothing: another browser is not what the user asked for."""
    candidates = [configured_path(setting)] if setting else _usual_places()
    return next(filter(None, (shutil.which(str(candidate)) for candidate in candidates)), None)


def _usual_places() -> Iterator[str | Path]:
    yield from _COMMANDS
    if sys.platform == "darwin":
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield from (folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS)
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
        yield from (Path(root, program) for program in _WINDOWS_PROGRAMS)
    downloads = _playwright_downloads()
    for pattern in _PLAYWRIGHT_PROGRAMS:
        yield from sorted(downloads.glob(pattern), key=_revision, reverse=True)


def _playwright_downloads() -> Path:
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        return Path(chosen)
    caches = {"darwin": Path.home() / "Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}
    return Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ms-playwright")


def _revision(program: Path) -> list[int]:
    return [int(number) for number in re.findall(r"chromium\w*-(\d+)", str(program))]
