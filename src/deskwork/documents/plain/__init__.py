"""CSV, Markdown and plain text."""
