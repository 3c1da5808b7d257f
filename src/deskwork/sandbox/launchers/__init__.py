"""Scripts that stand between Deskwork and the guest. To start fast, they import nothing from Deskwork."""

import sys
from pathlib import Path


def launcher(name: str) -> list[str]:
    """The command for one script, deaf to the environment and to files in the workspace."""
    return [sys.executable, "-I", "-S", str(_script(name))]


def inner_launcher(name: str, python: Path) -> list[str]:
    """The same inside a sandbox, where the script's file is hidden."""
    return [str(python), "-I", "-S", "-c", _script(name).read_text()]


def _script(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.py")
