"""Reading a TOML file that a person wrote, and saying what is wrong with it."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.text_files import read_text

M = TypeVar("M", bound=BaseModel)

_CURLY_QUOTES = "“”‘’«»"


class TomlTable(BaseModel):
    """What a table may hold. Any other key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.{_advice(text, str(error))}") from None


def validated(model: type[M], data: object, path: Path) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise UsageError(f"{path}: {explain(error, model)}") from None


def refuse_newer(data: dict[str, Any], known: int, path: Path) -> None:
    if isinstance(stamp := data.get("format"), int) and stamp > known:
        raise UsageError(
            f"{path} has format {stamp}, but this release reads format {known}. Upgrade Deskwork."
        )


def explain(error: ValidationError, model: type[BaseModel], within: Sequence[str] = ()) -> str:
    """Names the key but never its value, which may be a secret."""
    # A misspelt key also leaves a required one missing, and the misspelling is the better clue.
    mistake = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
    steps = [f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in (*within, *mistake["loc"])]
    key = "".join(steps).removeprefix(".")
    if mistake["type"] == "missing":
        beside = (m["loc"] for m in error.errors() if m["type"] == "missing" and m != mistake)
        others = [str(place[-1]) for place in beside if place[:-1] == mistake["loc"][:-1]]
        return f"{key} is missing." + (f" Also missing: {', '.join(others)}." if others else "")
    if mistake["type"] in ("model_type", "dict_type"):
        return f"{key} should be a table."
    if mistake["type"] != "extra_forbidden":
        return f"{key} {mistake['msg'].removeprefix('Input ').removeprefix('Value error, ')}."
    *outer, wrong = mistake["loc"]
    valid = _keys_at(model, outer)
    if near := did_you_mean(str(wrong).lower(), valid):
        return f"{key} is not a setting.{near}"
    hint = f" The keys here are {', '.join(valid)}."
    if outer[:1] == ["models"] and len(outer) == 2 and isinstance(mistake["input"], dict):
        hint += ' A name with a dot needs quotes, as in [models."qwen3.5"].'
    return f"{key} is not a setting.{hint}"


def _keys_at(model: type[BaseModel], place: Sequence[int | str]) -> list[str]:
    is_entry = False
    for step in place:
        field = None if is_entry else model.model_fields.get(str(step))
        is_entry = False
        if field:
            model = next(_models_in(field.annotation), model)
            is_entry = getattr(field.annotation, "__origin__", None) in (list, dict)
    return sorted(field.alias or name for name, field in model.model_fields.items())


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)


def _advice(text: str, problem: str) -> str:
    number = problem.partition("at line ")[2].partition(",")[0]
    line = text.split("\n")[int(number) - 1] if number.isdecimal() else ""
    if line.partition("=")[2].lstrip(" [{").startswith(tuple(_CURLY_QUOTES)):
        return ' Use straight quotes (").'
    if any(space in line for space in "\u00a0\u3000"):
        return " It holds a no-break or full-width space: type the line again."
    return " In a path, write / for each \\." if "\\" in line else ""
