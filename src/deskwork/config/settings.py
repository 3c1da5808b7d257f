"""The user's settings: deskwork.toml, .env and the environment."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from deskwork.config.env_file import read_env_file
from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.model_entry import ModelEntry, Prices, Table
from deskwork.config.text_files import read_text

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


class _Document(Table):
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    models: dict[str, ModelEntry] = Field(default={})
    harnesses: dict[str, dict[str, Any]] = Field(default={})


def load_settings(folder: Path) -> Settings:
    """Read deskwork.toml and .env in `folder`. Both are optional, and `os.environ` is left as it is."""
    folder = folder.absolute()
    toml_path, env_path = folder / SETTINGS_FILE, folder / ".env"
    document = _read_document(toml_path) if toml_path.exists() else _Document()
    # A folder named .env is somebody's virtual environment.
    saved = read_env_file(env_path, os.environ) if env_path.exists() and not env_path.is_dir() else {}
    return Settings(folder, {**saved, **os.environ}, document.models, document.harnesses)


def _read_document(path: Path) -> _Document:
    try:
        data = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    stamp = data.get("format")
    if isinstance(stamp, int) and stamp > FORMAT:
        raise UsageError(
            f"{path} has format {stamp}, but this release reads format {FORMAT}. Upgrade Deskwork."
        )
    try:
        return _Document.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{path}: {explain(error)}") from None


def explain(error: ValidationError, entry: type[Table] = ModelEntry, within: tuple[str, ...] = ()) -> str:
    """Names the key but never its value, which may be a secret."""
    # A misspelt key also leaves a required one missing, and the misspelling is the better clue.
    mistake = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
    place = [*within, *map(str, mistake["loc"])]
    key = ".".join(place)
    if mistake["type"] == "missing":
        return f"{key} is missing."
    if mistake["type"] in ("model_type", "dict_type"):
        return f"{key} should be a table."
    if mistake["type"] != "extra_forbidden":
        return f"{key} {mistake['msg'].removeprefix('Input ')}."
    tables: dict[int, type[Table]] = {1: _Document, 3: entry, 4: Prices}
    valid = sorted(tables[len(place)].model_fields)
    hint = did_you_mean(place[-1].lower(), valid) or f" The keys here are {', '.join(valid)}."
    if len(place) == 3 and entry is ModelEntry and isinstance(mistake["input"], dict):
        hint += ' A name with a dot needs quotes, as in [models."qwen3.5"].'
    return f"{key} is not a setting.{hint}"
