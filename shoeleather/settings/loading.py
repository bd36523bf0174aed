"""Reading a YAML file into a typed model, with one clear message when it is wrong."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

# A wheel holds `config/` inside this package, so that it takes no name from the user's own modules.
_IN_A_WHEEL = Path(__file__).with_name("config")
SHIPPED = _IN_A_WHEEL if _IN_A_WHEEL.exists() else Path(__file__).parents[2] / "config"

ModelT = TypeVar("ModelT", bound=BaseModel)


class ConfigError(Exception):
    """A setting or configuration file is wrong. The message is written for the user."""


def configured_path(given: str | Path) -> Path:
    """A path from a setting, in which ~ stands for a home folder."""
    try:
        return Path(given).expanduser()
    except (RuntimeError, ValueError):
        first = Path(given).parts[0]
        raise ConfigError(f"{given}: there is no home folder {first}. For your own, begin with ~/") from None


def read_yaml(path: Path) -> dict[str, Any]:
    try:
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


def load_yaml(path: Path, kind: type[ModelT]) -> ModelT:
    try:
        return kind.model_validate(read_yaml(path))
    except ValidationError as error:
        raise ConfigError(f"{path}: {explain(error)}") from None


def explain(error: ValidationError) -> str:
    """The first problem, without the value, which may be a key."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = "no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{place + ': ' if place else ''}{message.removeprefix('Value error, ').rstrip('.')}."
