"""PawBench: a Markdown file for each task, with its prompt, its grader and its judge's rubric."""

from collections.abc import Sequence

from deskwork.config.errors import UsageError
from deskwork.originals.interpreter import Interpreter
from deskwork.originals.pawbench.sheet import read_sheet
from deskwork.originals.pawbench.task import PawTask
from deskwork.tasks.origins import Origin

DATA_SET = "data/pawbench-v1.0"


def load(origin: Origin, seeds: Sequence[int], langs: Sequence[str]) -> list[PawTask]:
    """`origin` is a checkout, or a data set's own folder."""
    folder = origin.path / DATA_SET if (origin.path / DATA_SET).is_dir() else origin.path
    python = Interpreter(origin)
    sheets = (read_sheet(path) for path in sorted(folder.glob("tasks/*.md")))
    tasks = [PawTask(origin, sheet, folder / "assets", python) for sheet in sheets if sheet]
    if not tasks:
        raise UsageError(f"{origin.path} is no copy of PawBench: it has no {DATA_SET}/tasks/*.md.")
    return tasks
