"""Reads the variables of the environment, .env.local, .env and setup.env, and writes setup.env.

They hold more than settings: connectors and model providers name variables of their own. An empty value unsets what a
.env file below it gives.
"""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs
from dotenv import dotenv_values

from shoeleather.errors import ConfigError
from shoeleather.settings.loading import configured_path, read_yaml
from shoeleather.settings.schema import Settings, variable_name

USER_FILE = "settings.yaml"
SETUP_FILE = "setup.env"
DOTENV_FOLDER = "RESEARCH_DOTENV_FOLDER"


def variables_in_force(trial: Mapping[str, str]) -> dict[str, str]:
    """Returns every variable that is set, wherever that is."""
    return _merged(variable_layers() | {"trial": trial})


def variable_layers() -> dict[str, Mapping[str, str | None]]:
    """Returns the variables by origin. A later one wins, and setup.env gives only those that are set nowhere else."""
    given = _merged(own := _own_layers())
    saved = _read_dotenv(home_of(given) / SETUP_FILE)
    return own | {SETUP_FILE: {name: value for name, value in saved.items() if name not in given}}


def variables_for_child(settings: Settings) -> dict[str, str]:
    """Returns the environment for a process in another folder, which sees neither our .env nor our relative paths."""
    given = {variable_name(name): value for name, value in settings_among(_merged(_own_layers())).items()}
    paths = {
        DOTENV_FOLDER: str(_dotenv_folder().absolute()),
        "RESEARCH_HOME": str(settings.home),
        "RESEARCH_JOBS_ROOT": str(settings.jobs_dir),
    }
    if (models := Path(settings.models_config or ".")).is_file() and not models.is_absolute():
        paths["RESEARCH_MODELS_CONFIG"] = str(models.absolute())
    return {**os.environ, **given, **paths}


def save_variables(home: Path, changes: Mapping[str, str]) -> None:
    """Changes setup.env, where an empty value removes one. It holds keys, so others can never read it."""
    saved = {**_read_dotenv(home / SETUP_FILE), **changes}
    lines = [f"{name}={json.dumps(value, ensure_ascii=False)}\n" for name, value in saved.items() if value]
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=home, prefix=".", delete=False) as draft:
        draft.writelines(["# Written by `research setup`.\n", *lines])
    Path(draft.name).replace(home / SETUP_FILE)


def overriding_origin(name: str, saved: str) -> str | None:
    """Returns where a variable has another value, which outranks the saved one."""
    layers = _own_layers()
    if _merged(layers).get(name, saved) == saved:
        return None
    return [origin for origin, layer in layers.items() if name in layer][-1]


def settings_among(variables: dict[str, str]) -> dict[str, str]:
    """Returns the values of the variables that are settings, by the setting's name."""
    return {name: value for name in Settings.model_fields if (value := variables.get(variable_name(name)))}


def home_of(variables: Mapping[str, str]) -> Path:
    return configured_path(variables.get("RESEARCH_HOME") or platformdirs.user_data_dir("shoeleather"))


def users_yaml(home: Path) -> dict[str, Any]:
    return read_yaml(home / USER_FILE) if (home / USER_FILE).is_file() else {}


def _own_layers() -> dict[str, Mapping[str, str | None]]:
    files = {name: _read_dotenv(_dotenv_folder() / name) for name in (".env", ".env.local")}
    return {**files, "environment": os.environ}


def _merged(layers: Mapping[str, Mapping[str, str | None]]) -> dict[str, str]:
    variables = {name: value for layer in layers.values() for name, value in layer.items()}
    return {name: value for name, value in variables.items() if value}


def _dotenv_folder() -> Path:
    return Path(os.environ.get(DOTENV_FOLDER) or ".")


def _read_dotenv(path: Path) -> dict[str, str | None]:
    try:
        return dotenv_values(path, encoding="utf-8-sig", interpolate=path.name != SETUP_FILE)
    except (OSError, UnicodeDecodeError) as error:
        raise ConfigError(f"Cannot read {path}: it must be a readable file saved as UTF-8.") from error
