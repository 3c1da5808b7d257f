"""Outcomes, rubrics, verdicts and the one vocabulary of checks. Internal: see `deskwork.authoring`."""

REVISION = 1
"""Part of a result's `grader`. Raise it with any change here, or in a reader, that can turn a verdict."""
