"""Finds quotes that cannot both be right, and those that update another. Start at `clashes.find_clashes`."""
