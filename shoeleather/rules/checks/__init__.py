"""Compare what a model wrote with the quotes that it cites, by code alone. When in doubt, a check fails."""

from shoeleather.rules.checks.compare_figures import omitted_figures, unknown_figures
from shoeleather.rules.checks.statement import CHECK_NAMES, check_statement

__all__ = ["CHECK_NAMES", "check_statement", "omitted_figures", "unknown_figures"]
