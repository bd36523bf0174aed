"""Connectors to scholarship, news, reference works and archives, one to a file. See docs/guides/customise.md."""
