"""Folders of instructions and scripts, in the Agent Skills format."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from deskwork.config.errors import AuthoringError
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.work import Work
from deskwork.tasks.protocols import SKILLS
from deskwork.tasks.stage import Content, Stage

MAX_NAME, MAX_DESCRIPTION, MAX_FRONT_MATTER = 64, 1024, 20_000

_FIELDS = ("name", "description")
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|\Z)(.*)")


def skill_path(name: str, path: str = "SKILL.md") -> str:
    return f"{SKILLS}/{name}/{path}"


def plant_skill(
    stage: Stage, name: str, files: Mapping[str, Content] | None = None, /, **facts: object
) -> None:
    """Write SKILL.md from the phrases `name.description` and `name.body`, and `files` beside it."""
    front = {"name": name, "description": stage.words(f"{name}.description", **facts)}
    # Some harnesses read only keys that stand on one line.
    header = yaml.safe_dump(front, allow_unicode=True, sort_keys=False, width=MAX_FRONT_MATTER)
    text = f"---\n{header}---\n\n{stage.words(f'{name}.body', **facts)}\n"
    if fault := _fault(name, text):
        raise AuthoringError(f"The skill {name!r} has {fault}.")
    for path, content in {"SKILL.md": text, **(files or {})}.items():
        stage.file(skill_path(name, path), content)


def is_skill(name: str, *, naming: str) -> Check:
    """Its SKILL.md has valid front matter, and instructions that name one of its files."""
    path = skill_path(name)

    def test(work: Work) -> Finding:
        data = work.file(path)
        fault = "no such file" if data is None else _fault(name, data.decode("utf-8-sig", "replace"), naming)
        return Finding(not fault, fault or "such a file")

    return Check(f"{path} with its name, a description, and instructions that name {naming}", test, (path,))


def _fault(name: str, text: str, naming: str = "") -> str | None:
    parts = _FRONT_MATTER.match(text)
    if not parts or len(parts[1]) > MAX_FRONT_MATTER:
        return "no front matter"
    try:
        front: Any = yaml.load(parts[1], yaml.BaseLoader)  # It makes only text, lists and tables.
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        front = None
    if not isinstance(front, dict):
        return "front matter that is no YAML table"
    given, description = (value if isinstance(value := front.get(key), str) else "" for key in _FIELDS)
    if given != name or len(name) > MAX_NAME or not _NAME.fullmatch(name):
        return f"the name {quoted(given)}"
    if not 0 < len(description.strip()) <= MAX_DESCRIPTION:
        return f"no description of 1 to {MAX_DESCRIPTION} characters"
    return None if naming in parts[2] else f"instructions that do not name {naming}"
