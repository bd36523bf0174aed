"""The rules by which code judges statements."""
