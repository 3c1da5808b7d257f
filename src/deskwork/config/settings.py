"""The user's settings: deskwork.toml, .env and the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from deskwork.config.env_file import variables_in
from deskwork.config.model_entry import ModelEntry
from deskwork.config.toml_files import TomlTable, read_toml, refuse_newer, validated

FORMAT = 1
SETTINGS_FILE = "deskwork.toml"


@dataclass(frozen=True, slots=True)
class Settings:
    folder: Path = Path()
    environ: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The real environment over the values from .env."""
    models: Mapping[str, ModelEntry] = field(default_factory=dict)
    harnesses: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    """Each `[harnesses.NAME]` table as written. The harness checks its own keys."""

    @property
    def path(self) -> Path:
        return self.folder / SETTINGS_FILE


class _Document(TomlTable):
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    models: dict[str, ModelEntry] = Field(default={})
    harnesses: dict[str, dict[str, Any]] = Field(default={})


def load_settings(folder: Path) -> Settings:
    """Read deskwork.toml and .env in `folder`. Both are optional, and `os.environ` is left as it is."""
    folder = folder.absolute()
    toml_path = folder / SETTINGS_FILE
    document = _read_document(toml_path) if toml_path.exists() else _Document()
    return Settings(folder, variables_in(folder), document.models, document.harnesses)


def _read_document(path: Path) -> _Document:
    data = read_toml(path)
    refuse_newer(data, FORMAT, path)
    return validated(_Document, data, path)
