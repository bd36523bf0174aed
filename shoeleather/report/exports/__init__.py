"""Writes the forms in which a report is handed to others, one module for each.

To add one, write a module here with a function that takes a `SharedJob` and returns bytes, as `word.word_document`
does. Reading only from the `SharedJob` keeps rejected findings, uncited private files and local paths out of it. Then
add it to `ExportKind`, `_FILE_TYPES` and `_writer` in interfaces/services/exports.py, and give it an option in
interfaces/cli/reports.py. HTTP and MCP follow `ExportKind`.
"""
