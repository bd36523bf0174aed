"""Telling the subject from others of the same name."""
