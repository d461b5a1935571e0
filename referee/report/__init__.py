"""The night as a page, as Markdown and as CSV, and a result as JSON."""
