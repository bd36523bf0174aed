"""The reader of PDF files. It hands scans to `ocr`, and each page's lines to `layout`."""
