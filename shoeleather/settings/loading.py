"""Reads a YAML file into a typed model, with one clear message when it is wrong."""

from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from shoeleather.errors import ConfigError

# A wheel holds `config/` inside this package, so that it takes no name from the user's own modules.
_IN_A_WHEEL = Path(__file__).with_name("config")
SHIPPED = _IN_A_WHEEL if _IN_A_WHEEL.exists() else Path(__file__).parents[2] / "config"

ModelT = TypeVar("ModelT", bound=BaseModel)


def configured_path(given: str | Path) -> Path:
    """Returns a path from a setting, in which ~ stands for a home folder."""
    try:
        return Path(given).expanduser()
    except (RuntimeError, ValueError):
        first = Path(given).parts[0]
        raise ConfigError(f"{given}: there is no home folder {first}. For your own, begin with ~/") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """Returns a file's `name: value` pairs. A shipped file is parsed once."""
    return deepcopy(_read_shipped(path)) if path.is_relative_to(SHIPPED) else _read_any(path)


def _read_any(path: Path) -> dict[str, Any]:
    try:
        # The C loader words its errors less well, and deep nesting makes it crash the process.
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        # The library's own message prints the offending line, which may hold a key.
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{path} is not valid YAML{line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid YAML: {str(error).splitlines()[0]}.") from None
    if not isinstance(content, dict | None):
        raise ConfigError(f"{path} must hold `name: value` pairs.")
    return content or {}


@cache
def _read_shipped(path: Path) -> dict[str, Any]:
    try:
        return dict(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (OSError, TypeError, ValueError, yaml.YAMLError):
        return _read_any(path)  # for its message


def load_yaml(path: Path, kind: type[ModelT]) -> ModelT:
    try:
        return kind.model_validate(read_yaml(path))
    except ValidationError as error:
        raise ConfigError(f"{path}: {explain(error)}") from None


def explain(error: ValidationError) -> str:
    """Returns the first problem, without the value, which may be a key."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = "no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{place + ': ' if place else ''}{message.removeprefix('Value error, ').rstrip('.')}."
