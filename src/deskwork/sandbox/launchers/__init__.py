"""Scripts that stand between Deskwork and the guest. To start fast, they import nothing from Deskwork."""

import sys
from pathlib import Path


def launcher(name: str) -> list[str]:
    """The command for one script, deaf to the environment and to files in the workspace."""
    return [sys.executable, "-I", "-S", str(Path(__file__).with_name(f"{name}.py"))]
