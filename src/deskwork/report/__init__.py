"""Runs written out: as a static site, a CSV file or chat conversations. Internal."""
