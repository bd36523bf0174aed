"""Brings files, pages and public records into a job."""
