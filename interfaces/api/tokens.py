"""The token that callers must show."""

import re
import secrets
from pathlib import Path

from shoeleather.errors import ConfigError
from shoeleather.settings import Settings
from shoeleather.store.files import read_bytes, write_atomically

SHORTEST = 16


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_file(settings: Settings) -> Path | None:
    """None if a setting gives the token."""
    return None if settings.api_token else settings.data_dir / "api-token"


def load_token(settings: Settings) -> str:
    path = token_file(settings)
    given = settings.api_token.get_secret_value().strip() if settings.api_token else ""
    token = _kept_in(path) if path else given
    if not re.fullmatch(rf"[!-~]{{{SHORTEST},}}", token):
        place = path or "RESEARCH_API_TOKEN"
        raise ConfigError(f"{place}: a token has {SHORTEST} or more ASCII characters, and no spaces.")
    return token


def _kept_in(path: Path) -> str:
    if not path.exists():
        write_atomically(path, new_token() + "\n", mode=0o600)
    if path.stat().st_mode & 0o077:
        raise ConfigError(f"Other users have access to {path}. Delete it, and a new token is made.")
    return read_bytes(path).decode("utf-8-sig", errors="replace").strip()
