"""Turns the lines of printed pages, typed or scanned, into headings, paragraphs, tables and notes."""
