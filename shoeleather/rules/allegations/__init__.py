"""Reads who is accused of what from quotes, and gathers them into cases with their outcomes and responses."""
