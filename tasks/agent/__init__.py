"""Research that a model steers, or that an outside agent leads."""
