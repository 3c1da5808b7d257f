"""How to run a harness: a table in recipes.toml, or a `[harnesses.NAME]` table in deskwork.toml."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import Field, JsonValue, ValidationError

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.jsontext import dumps
from deskwork.config.settings import Settings
from deskwork.config.toml_files import TomlTable, explain

# Wider than any blank's name, so that a mistyped one is refused and not passed on.
_BLANK = re.compile(r"\{\{([\w -]+)\}\}")
_BLANKS = (
    *("base_url", "origin_url", "api_key", "model", "context_tokens", "mcp_url"),
    *("workspace", "skills", "home", "folder"),
)
_COMMAND_BLANKS = (*_BLANKS, "message", "conversation")


class Recipe(TomlTable):
    extends: str | None = None
    protocol: Literal["command", "acp"] = "command"
    command: list[str] = Field(min_length=1)
    follow_up: list[str] | None = Field(default=None, min_length=1)
    environment: dict[str, str] = Field(default={})
    files: dict[str, JsonValue] = Field(default={})
    """By their paths in `HOME`. A table is written as JSON, which is also YAML."""
    skills_link: str | None = None
    """Where in `HOME` it looks for skills. That becomes a link to a task's."""
    skills_manifest: str | None = None
    """A file in `HOME` that must list them as enabled."""
    readable: list[str] = Field(default=[])
    omit: list[re.Pattern[str]] = Field(default=[])
    """Text to take out of its requests."""
    own_tools: int = Field(default=0, ge=0)
    finds_tools: bool = False
    """It offers the model a search when the task has many tools."""
    context_tokens: int = Field(default=128_000, gt=0)
    sandboxes: list[str] | None = None
    """Those that it can run in, if not all."""
    package: str | None = None
    version: str | None = None
    install: str | None = None


def recipe_names(settings: Settings) -> list[str]:
    return list({**_built_in(), **settings.harnesses})


def read_recipe(name: str, settings: Settings) -> Recipe:
    table, where = dict(settings.harnesses.get(name, {})), f"{settings.path}: harnesses.{name}"
    base = table.get("extends", name)
    if "extends" in table and not (isinstance(base, str) and base in _built_in()):
        hint = did_you_mean(str(base), _built_in())
        raise UsageError(f"{where}.extends should be one of {', '.join(_built_in())}.{hint}")
    try:
        recipe = Recipe.model_validate(_merged(_built_in().get(base, {}), table))
    except ValidationError as error:
        raise UsageError(f"{settings.path}: {explain(error, Recipe, ('harnesses', name))}") from None
    for key in ("command", "follow_up", "environment", "files"):
        known = _COMMAND_BLANKS if key in ("command", "follow_up") else _BLANKS
        for blank in _BLANK.findall(dumps(getattr(recipe, key)).decode()):
            if blank not in known or (blank == "message" and recipe.protocol == "acp"):
                hint = did_you_mean(blank, set(known) - {blank}) or f" It can hold {', '.join(_BLANKS)}."
                raise UsageError(f"{where}.{key} cannot hold {{{{{blank}}}}}.{hint}")
    for key, path in _paths_in_home(recipe):
        if path.is_absolute() or ".." in path.parts or not path.name:
            raise UsageError(f"{where}.{key} names {str(path)!r}, which is not a path inside HOME.")
    for text in recipe.readable:
        if not (settings.folder / Path(text).expanduser()).exists():
            raise UsageError(f"{where}.readable names {text!r}, which does not exist.")
    return recipe


def paths_in_folder(recipe: Recipe) -> list[str]:
    """Those that its commands name as `{{folder}}/PATH`."""
    words = [*recipe.command, *(recipe.follow_up or ())]
    return [path for word in words if (path := word.partition("{{folder}}/")[2])]


def filled(template: Any, values: Mapping[str, str | int]) -> Any:
    """In one pass, so that a blank in a message stays text."""
    if isinstance(template, dict):
        return {filled(key, values): filled(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    whole = _BLANK.fullmatch(template)
    return values[whole[1]] if whole else _BLANK.sub(lambda found: str(values[found[1]]), template)


def _paths_in_home(recipe: Recipe) -> list[tuple[str, PurePosixPath]]:
    named = [("skills_link", recipe.skills_link), ("skills_manifest", recipe.skills_manifest)]
    named += [("files", path) for path in recipe.files]
    return [(key, PurePosixPath(path)) for key, path in named if path is not None]


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    return {**base} | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


@cache
def _built_in() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("recipes.toml").read_text(encoding="utf-8"))
