"""Settings and errors. Internal."""
