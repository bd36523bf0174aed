"""Typed settings, and the YAML files of config/. Most code needs only `Settings` and `load_settings`."""

from collections.abc import Mapping

from shoeleather.settings.schema import Settings

__all__ = ["Settings", "load_settings"]


def load_settings(trial: Mapping[str, str] | None = None) -> Settings:
    """Reads every layer of settings afresh. The variables of a `trial` outrank all others."""
    from shoeleather.settings.layers import layered_settings  # `research --help` has no need of pydantic-settings

    return layered_settings(trial or {})
