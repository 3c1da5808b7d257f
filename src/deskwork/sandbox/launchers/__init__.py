"""Scripts that stand between Deskwork and the guest. To start fast, they import nothing from Deskwork."""

import sys
from collections.abc import Sequence
from pathlib import Path


def launcher(name: str) -> list[str]:
    """The command for one script, deaf to the environment and to files in the workspace."""
    return [sys.executable, "-I", "-S", str(_script(name))]


def inner_launcher(name: str, python: Path) -> list[str]:
    """The same inside a sandbox, where the script's file is hidden."""
    return [str(python), "-I", "-S", "-c", _script(name).read_text()]


def hardened(
    command: Sequence[str], read_only: str, writable: Sequence[Path] = (), seccomp: bytes = b""
) -> list[str]:
    return [*launcher("harden"), read_only, seccomp.hex(), *map(str, writable), "--", *command]


def _script(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.py")
