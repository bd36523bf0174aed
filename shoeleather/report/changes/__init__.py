"""Finds which facts changed between two jobs. Findings are matched by their evidence, never by a model's wording.

`compare.compare` takes a snapshot of each job (snapshots.py), lines up the sentences of each source that differs
(alignment.py), and judges each edit (edits.py). render.py words the result.
"""
