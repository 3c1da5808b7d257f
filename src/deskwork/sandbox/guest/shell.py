"""Makes bash the shell of the agent's Python too.

Debian's /bin/sh gives up when a signal interrupts fork, which happens to its pipelines under a
backend that counts processes.
"""

import functools
import os
import shutil
import subprocess
from typing import Any

SHELL = shutil.which("bash") or "/bin/sh"


def use_as_default() -> None:
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_in_shell(*arguments: Any, **options: Any) -> None:
        if options.get("shell") and not options.get("executable"):
            options["executable"] = SHELL
        start(*arguments, **options)

    subprocess.Popen.__init__ = start_in_shell  # type: ignore[method-assign]
    os.system = _system


def _system(command: Any) -> int:
    """Unlike the C library's, this one can be interrupted at the time limit."""
    code = subprocess.call(command, shell=True)
    return code << 8 if code >= 0 else -code
