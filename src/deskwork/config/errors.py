"""The errors that reach a user or an agent. Each message names the cause and, where it can, the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class DeskworkError(Exception):
    """The base of every error that Deskwork raises on purpose."""


class UsageError(DeskworkError):
    """A wrong call or unreadable input. The command line prints it and exits with 2."""


class ToolError(DeskworkError):
    """A tool refused a call and changed nothing. The message is shown to the agent."""


class AuthoringError(DeskworkError):
    """An app, scenario or rubric is written wrongly."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space; empty when nothing is near."""
    near = get_close_matches(word[:200], list(known), n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(near)}?" if near else ""
