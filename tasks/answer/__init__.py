"""Answers questions from the sources of a job: retrieve, rerank, read, verify."""
