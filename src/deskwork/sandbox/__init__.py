"""Runs an agent's Python and shell commands in another process, confined to its workspace."""

from deskwork.sandbox.backends import Backend, choose_backend, survey_backends
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.limits import Limits
from deskwork.sandbox.output import Output
from deskwork.sandbox.program import Program, start_program
from deskwork.sandbox.session import Sandbox

__all__ = [
    "Backend",
    "Limits",
    "Output",
    "Program",
    "Sandbox",
    "SandboxError",
    "choose_backend",
    "start_program",
    "survey_backends",
]
