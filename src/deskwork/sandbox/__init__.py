"""Runs an agent's Python and shell commands in another process, confined to its workspace."""

from deskwork.sandbox.backends import Backend, choose_backend, survey_backends
from deskwork.sandbox.enclosure import Enclosure, Ran, Service
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.limits import Limits
from deskwork.sandbox.network import PrivateNetwork
from deskwork.sandbox.output import Output
from deskwork.sandbox.process import Lost
from deskwork.sandbox.program import Program, start_program
from deskwork.sandbox.session import Sandbox

__all__ = [
    "Backend",
    "Enclosure",
    "Limits",
    "Lost",
    "Output",
    "PrivateNetwork",
    "Program",
    "Ran",
    "Sandbox",
    "SandboxError",
    "Service",
    "choose_backend",
    "start_program",
    "survey_backends",
]
