"""A person's decisions on findings, and what they do to a report."""
