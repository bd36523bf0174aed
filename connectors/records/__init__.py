"""Connectors to public records, one to a file. See docs/guides/customise.md."""
