"""Figures that are computed from those of quotes."""

from shoeleather.rules.calculations.arithmetic import shown

__all__ = ["shown"]
