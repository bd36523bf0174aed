"""Makes report.html: the Markdown report set as a page, with a receipt behind each citation. It starts at page.py."""
