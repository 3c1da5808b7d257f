"""Metrics over results. It reads result lines alone, so any old run can be reported. Internal."""
