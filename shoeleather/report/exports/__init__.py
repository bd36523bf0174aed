"""Writes the forms in which a report is handed to others, one module for each.

To add one, write a module here with a function that takes a `SharedJob` and returns bytes, as `word.word_document`
does. Reading only from the `SharedJob` keeps rejected findings, uncited private files and local paths out of it. Then
add its name to `ExportKind`, and a case to `export_job`'s writer, in interfaces/services/exports.py.
"""
