"""The one failure of a sandbox that is not the agent's doing."""

from deskwork.config.errors import DeskworkError


class SandboxError(DeskworkError):
    """The sandbox could not start."""
