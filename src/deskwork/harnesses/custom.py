"""The user's own harness, named as `module:Class`."""

import sys
from collections.abc import Iterator, Mapping
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import cast

import orjson

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.jsontext import dumps
from deskwork.config.user_code import reported
from deskwork.tasks.desk import Harness


def load_harness(name: str) -> Harness:
    module_name, _, class_name = name.partition(":")
    if module_name.endswith(".py") or not all(map(str.isidentifier, [*module_name.split("."), class_name])):
        raise UsageError(f"{name!r} is not module:Class. For Mine in agents/own.py, write agents.own:Mine.")
    # Last, so that a stray file in the folder shadows no library.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    invalidate_caches()
    with reported(
        f"{module_name} could not be imported, from {Path.cwd()} or the installed packages", Path.cwd()
    ):
        module = import_module(module_name)
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        where = getattr(module, "__file__", None) or module_name
        raise UsageError(f"{where} has no class {class_name}.{did_you_mean(class_name, classes)}")
    with reported(f"{class_name}() failed", Path.cwd()):
        harness = classes[class_name]()
        lacking = list(_lacks(harness))
    if lacking:
        raise UsageError(f"{name} is not a harness: it needs {'; '.join(lacking)}. See docs/harnesses.md.")
    return cast(Harness, harness)


def _lacks(harness: object) -> Iterator[str]:
    for attribute in ("name", "version"):
        if not isinstance(getattr(harness, attribute, None), str):
            yield f"`{attribute}`, a string"
    # A run resumes only if what it saved reads back as equal.
    saved = getattr(harness, "configuration", None)
    if not isinstance(saved, Mapping) or orjson.loads(dumps(dict(saved))) != dict(saved):
        yield "`configuration`, a dict of plain JSON data"
    if not isinstance(getattr(harness, "fewest_tools", 0), int):
        yield "`fewest_tools`, if it has one, to be a whole number"
    if not callable(getattr(harness, "start", None)):
        yield "a method `start(desk)`"
