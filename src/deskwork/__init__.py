"""Deskwork: a benchmark for LLM agents that do desk work.

The names below and those in `deskwork.authoring` are public, as docs/api.md says. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deskwork.config.errors import DeskworkError, ToolError, UsageError
    from deskwork.episode import Episode
    from deskwork.grading.verdict import Verdict
    from deskwork.runs.results import Results, load
    from deskwork.runs.start import run
    from deskwork.tasks.catalogue import list_tasks
    from deskwork.tasks.protocols import Task
    from deskwork.training.env import Env
    from deskwork.training.rollout import Step
    from deskwork.training.stream import train_tasks

__all__ = [
    "DeskworkError", "Env", "Episode", "Results", "Step", "Task", "ToolError", "UsageError", "Verdict",
    "list_tasks", "load", "run", "train_tasks",
]  # fmt: skip

# Each is imported on first use, so that the command line starts quickly.
_HOMES = {
    "DeskworkError": "config.errors",
    "Env": "training.env",
    "Episode": "episode",
    "Results": "runs.results",
    "Step": "training.rollout",
    "Task": "tasks.protocols",
    "ToolError": "config.errors",
    "UsageError": "config.errors",
    "Verdict": "grading.verdict",
    "__version__": "config.release",
    "list_tasks": "tasks.catalogue",
    "load": "runs.results",
    "run": "runs.start",
    "train_tasks": "training.stream",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'deskwork' has no attribute {name!r}")
        return getattr(import_module(f"deskwork.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(_HOMES)
