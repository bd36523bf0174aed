"""Reads pictures of pages with Tesseract or a vision model, whether they are image files or part of a PDF."""
