"""Documents with their structure, and the names, dates and figures in them."""
