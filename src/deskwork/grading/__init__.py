"""Outcomes, rubrics, verdicts and the one vocabulary of checks. Internal: see `deskwork.authoring`."""

REVISION = 1
"""Raise it with any change here, or in a reader, that can turn a verdict. It is part of a result's `grader`."""
