"""The night as a page, as Markdown and as CSV."""
