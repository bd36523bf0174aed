"""Readers of documents, slides and spreadsheets: Microsoft Office old and new, OpenDocument and RTF."""
