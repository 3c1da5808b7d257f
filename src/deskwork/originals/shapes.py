"""Reading an original's settings, with errors that name the file."""

from pathlib import Path
from typing import TypeVar

import orjson
import yaml
from pydantic import BaseModel

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text
from deskwork.config.toml_files import validated

Shape = TypeVar("Shape", bound=BaseModel)


def from_yaml(shape: type[Shape], text: str, path: Path) -> Shape:
    try:
        return validated(shape, yaml.safe_load(text) or {}, path)
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def from_json(shape: type[Shape], path: Path) -> Shape:
    try:
        return validated(shape, orjson.loads(read_text(path)), path)
    except orjson.JSONDecodeError as error:
        raise UsageError(f"{path} is not valid JSON: {error}.") from None
