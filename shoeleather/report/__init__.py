"""Turns a stored job into what people read.

render.py      report.md and the job's other Markdown, from templates/ and the views of views.py and parties.py
signoff.py     a person's decisions on findings, and the report without what was rejected
artifacts.py   the tables and dossiers of a job's artifacts/ folder
changes/       which facts changed between two jobs
html/          report.html, with its receipts and charts
exports/       packs, Word documents, CSV and bundles; a new export goes here
"""
