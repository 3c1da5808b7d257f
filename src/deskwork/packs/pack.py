"""A pack's folder: its pack.toml, and its Python modules."""

import hashlib
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from pydantic import Field, field_validator

from deskwork.config.errors import AuthoringError, UsageError
from deskwork.config.toml_files import TomlTable, read_toml, refuse_newer, validated
from deskwork.config.user_code import reported
from deskwork.language.codes import Lang
from deskwork.tasks.catalogue import reserved_names

FORMAT = 1
MANIFEST = "pack.toml"
NAME = re.compile("[a-z][a-z0-9]*(-[a-z0-9]+)*")
NAMED_SO = "small Latin letters, digits and hyphens, starting with a letter"


class ServerEntry(TomlTable):
    command: list[str] = Field(min_length=1)
    dump: str
    """The server's tool that gives all its rows. The agent does not see it."""
    tables: dict[str, str] = Field(min_length=1)
    """The columns of each, in SQL."""
    env: dict[str, str] = Field(default={})
    readable: list[str] = Field(default=[])


class Manifest(TomlTable):
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    name: str
    languages: list[Lang] = Field(default=["en"], min_length=1)
    servers: dict[str, ServerEntry] = Field(default={})

    @field_validator("name")
    @classmethod
    def _usable(cls, name: str) -> str:
        if not NAME.fullmatch(name):
            raise ValueError(f"should be {NAMED_SO}")
        if name in reserved_names():
            raise ValueError("is one that Deskwork uses itself")
        return name


@dataclass(frozen=True)
class Pack:
    folder: Path
    edition: str
    """It changes with the files, so that a long-lived process sees an edit."""

    @classmethod
    def at(cls, folder: Path) -> "Pack":
        written = (path for part in ("tasks", "scenarios", "apps") for path in (folder / part).rglob("*"))
        paths = [path for path in (folder / MANIFEST, *written) if path.is_file() and path.suffix != ".pyc"]
        stamps = sorted((str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in paths)
        return cls(folder, hashlib.blake2b(ascii(stamps).encode(), digest_size=6).hexdigest())

    @cached_property
    def manifest(self) -> Manifest:
        path = self.folder / MANIFEST
        if not path.exists():
            raise UsageError(f"{self.folder} is no pack: it has no {MANIFEST}. See `deskwork new --help`.")
        data = read_toml(path)
        refuse_newer(data, FORMAT, path)
        return validated(Manifest, data, path)

    def module(self, path: Path) -> ModuleType:
        """The pack is a package of its own, so its modules can import each other with leading dots."""
        package = f"_deskwork_pack_{self.edition}"
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(self.folder)]
            sys.modules[package] = module_from_spec(spec)
        if not path.is_file():
            raise AuthoringError(f"{path} is missing.")
        invalidate_caches()
        with reported(f"{path} could not be imported", self.folder):
            return import_module(".".join([package, *path.relative_to(self.folder).with_suffix("").parts]))


def is_litter(path: Path) -> bool:
    """What editors, Office and file managers leave in a folder."""
    return path.name.startswith((".", "~$", "__")) or path.name.lower() in ("thumbs.db", "desktop.ini")
