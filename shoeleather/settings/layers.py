"""Merges the layers of settings with pydantic-settings.

The first that gives a value wins: the environment, .env.local, .env, setup.env, the user's settings.yaml and the
shipped defaults.yaml. Nested settings are merged key by key.
"""

from collections.abc import Mapping

from pydantic import ValidationError
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from shoeleather.errors import ConfigError
from shoeleather.settings.environment import USER_FILE, home_of, settings_among, users_yaml, variables_in_force
from shoeleather.settings.loading import SHIPPED, explain, read_yaml
from shoeleather.settings.schema import Settings, variable_name


class _LayeredSettings(Settings, BaseSettings):
    model_config = SettingsConfigDict(case_sensitive=True, validate_default=False, frozen=True)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The variables come as `init_settings`. The library's own sources of them know nothing of `environment.py`'s
        # rules, and its source of YAML would print a wrong line, which may hold a key.
        users = {str(name): value for name, value in users_yaml(init_settings()["home"]).items()}
        files = users, read_yaml(SHIPPED / "defaults.yaml")
        return init_settings, *(InitSettingsSource(settings_cls, content) for content in files)


def layered_settings(trial: Mapping[str, str]) -> Settings:
    """Returns the settings in force. An error names the variable or the file that is wrong."""
    variables = variables_in_force(trial)
    given, home = settings_among(variables), home_of(variables)
    try:
        settings = _LayeredSettings.model_validate({**given, "home": home})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise ConfigError(f"{variable_name(name) if name in given else home / USER_FILE}: {explain(error)}") from None
    settings._variables = variables
    return settings
