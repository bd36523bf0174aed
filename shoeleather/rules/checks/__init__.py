"""Compares what a model wrote with the quotes that it cites, by code alone. When in doubt, a check fails.

A check is a function that takes the parsed statement and its `Grounds`, and yields a short sentence for each fault.
Put a new one in the module for its subject (`numbers`, `names`, `hedges`, `wording`, `libel` or `pooling`), and list it
in `statement.Comparison`: under `_vetoes` if it holds whatever a model says, or `_doubts` if a judge may overrule it.
A new name for its faults also goes in `CHECK_NAMES`. A line that only copies its quote passes without being checked.
"""

from shoeleather.rules.checks.numbers import omitted_figures, unknown_figures
from shoeleather.rules.checks.statement import CHECK_NAMES, check_statement

__all__ = ["CHECK_NAMES", "check_statement", "omitted_figures", "unknown_figures"]
