"""AppWorld, through its own environment server and evaluator, in the user's own installation."""

from collections.abc import Sequence

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text
from deskwork.originals.appworld.installation import Installation
from deskwork.originals.appworld.task import AppWorldTask
from deskwork.tasks.info import Split
from deskwork.tasks.origins import Origin

SPLITS: dict[str, Split] = {
    "train": "train",
    "dev": "dev",
    "test_normal": "test",
    "test_challenge": "challenge",
}


def load(origin: Origin, seeds: Sequence[int], langs: Sequence[str]) -> list[AppWorldTask]:
    """`origin` is AppWorld's root: the folder that holds `data`."""
    installation = Installation(origin)
    lists = {split: installation.data / "datasets" / f"{name}.txt" for name, split in SPLITS.items()}
    tasks = [
        AppWorldTask(installation, line.partition(":")[0].strip(), split)  # A tag may follow the id.
        for split, path in lists.items()
        if path.is_file()
        for line in read_text(path).splitlines()
        if line.strip()
    ]
    if not tasks:
        raise UsageError(f"{origin.path} has no tasks in data/datasets. Run `appworld download data` there.")
    return tasks
