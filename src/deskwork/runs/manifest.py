"""`run.json`: what a run is made of, and what may be added to it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError

from deskwork.config.errors import UsageError
from deskwork.config.release import __version__

MANIFEST = "run.json"
FORMAT = 1

COMPARABLE_OPTIONS = (
    "max_steps",
    "timeout",
    "max_tokens",
    "max_cost",
    "sandbox",
    "allow_network",
    "system_prompt",
    "all_apps",
    "faults",
)
"""Episodes that differ in any of these did not have the same chance."""

Json = dict[str, Any]


class Manifest(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    format: int = FORMAT
    deskwork: str = __version__
    tasks: list[str]
    repeats: int
    models: dict[str, Json]
    harnesses: dict[str, Json]
    options: Json
    origins: list[str] = []
    """Each `KIND:PATH` that tasks came from, the latest first."""
    left_out: dict[str, list[str]] = {}
    """The tasks that were selected and could not run, with the reasons."""
    judge: Json | None = None

    def joined_with(self, new: "Manifest", folder: Path) -> "Manifest":
        """The run after more work is added to it. Refuses work that could not be compared with the old."""
        old_terms, new_terms = self._terms(), new._terms()
        for name, value in new_terms.items():
            if old_terms.get(name, value) != value:
                raise UsageError(
                    f"In {folder}, {name} was {_brief(old_terms[name])}, and now it is {_brief(value)}, "
                    "so the results could not be compared. Set it as before, or choose another --out."
                )
        tasks = dict.fromkeys([*self.tasks, *new.tasks])
        return new.model_copy(
            update={
                "tasks": list(tasks),
                "origins": list(dict.fromkeys([*new.origins, *self.origins])),
                "left_out": {
                    id: why for id, why in (self.left_out | new.left_out).items() if id not in tasks
                },
                "judge": new.judge or self.judge,
                "repeats": max(self.repeats, new.repeats),
                "models": self.models | new.models,
                "harnesses": self.harnesses | new.harnesses,
            }
        )

    def _terms(self) -> Mapping[str, object]:
        terms = {f"--{name.replace('_', '-')}": self.options.get(name) or None for name in COMPARABLE_OPTIONS}
        for name, model in self.models.items():
            terms |= {f"{name}'s {key}": value for key, value in model["identity"].items()}
        for name, harness in self.harnesses.items():
            terms |= {f"the {name} harness's {key}": value for key, value in harness.items()}
        if self.judge:
            terms |= {"--judge": self.judge.get("name"), "the judge's settings": self.judge.get("identity")}
        return terms


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = orjson.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UsageError(
                f"{folder} has format {stored['format']}, from a newer Deskwork. Upgrade to read it."
            )
        return Manifest.model_validate(stored)
    except (FileNotFoundError, NotADirectoryError):
        inside = sorted(str(found.parent) for found in folder.glob(f"*/{MANIFEST}"))
        hint = f" Runs in it: {', '.join(inside[:8])}{'…' if inside[8:] else '.'}" if inside else ""
        raise UsageError(f"{folder} is not a run folder: it has no {MANIFEST}.{hint}") from None
    except (orjson.JSONDecodeError, ValidationError, KeyError, TypeError):
        raise UsageError(f"{path} is damaged, or is not Deskwork's.") from None


def _brief(value: object) -> str:
    text = "unset" if value is None else repr(value)
    return text if len(text) < 200 else f"{text[:200]}…"
