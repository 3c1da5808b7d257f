"""Reading a `.env` file."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream
from dotenv.variables import parse_variables

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text

_WINDOWS_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+(?=\w)|\$env:)", re.IGNORECASE | re.MULTILINE)
_QUOTED_WINDOWS_PATH = re.compile(r'(?<==)[ \t]*"([A-Za-z]:\\[^"\'\n]*)"')
_NAME = re.compile(r"[\w.-]+")


def variables_in(folder: Path) -> dict[str, str]:
    """The real environment over the values from the folder's .env, if it has one."""
    path = folder / ".env"
    # A folder named .env is somebody's virtual environment.
    saved = read_env_file(path, os.environ) if path.exists() and not path.is_dir() else {}
    return {**saved, **os.environ}


def variable(name: str) -> str | None:
    """From the real environment, or else from .env in the current folder."""
    return os.environ[name] if name in os.environ else variables_in(Path()).get(name)


def read_env_file(path: Path, environ: Mapping[str, str]) -> dict[str, str]:
    """The file's variables. `${NAME}` is filled in from `environ`, or else from an earlier line."""
    text = _WINDOWS_PREFIX.sub("", read_text(path))
    # In double quotes, the \t of C:\tools would be read as a tab.
    text = _QUOTED_WINDOWS_PATH.sub(r"'\1'", text)
    values: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and not _NAME.fullmatch(binding.key)):
            source = binding.original.string
            line = binding.original.line + source.removesuffix(source.lstrip()).count("\n")
            # The line is not quoted, because it may hold a key.
            raise UsageError(f"{path}, line {line}: expected NAME=value, with any quotes closed.")
        if binding.key and binding.value is not None:
            known = {**values, **environ}
            values[binding.key] = "".join(atom.resolve(known) for atom in parse_variables(binding.value))
    return values
