"""Typed settings, and the YAML of `config/` as typed values."""
