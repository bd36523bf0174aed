"""Readers of web pages, saved pages and EDGAR submissions."""
