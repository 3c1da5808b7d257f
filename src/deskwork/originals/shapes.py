"""Reading an original's settings, with errors that name the file."""

from pathlib import Path
from typing import TypeVar

import orjson
import yaml
from pydantic import BaseModel, ValidationError

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text

Shape = TypeVar("Shape", bound=BaseModel)


def from_yaml(shape: type[Shape], text: str, path: Path) -> Shape:
    try:
        return _checked(shape, yaml.safe_load(text) or {}, path)
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def from_json(shape: type[Shape], path: Path) -> Shape:
    try:
        return _checked(shape, orjson.loads(read_text(path)), path)
    except orjson.JSONDecodeError as error:
        raise UsageError(f"{path} is not valid JSON: {error}.") from None


def _checked(shape: type[Shape], data: object, path: Path) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(": ".join([str(path), *map(str, first["loc"]), f"{first['msg']}."])) from None
