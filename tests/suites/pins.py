"""The world, digest and grader of every default task. `make pins` writes them after a deliberate change."""

from dataclasses import astuple
from pathlib import Path

import deskwork

PINS = Path(__file__).with_name("pins.txt")


def pin(task):
    return " ".join([task.id, *astuple(task.provenance)])


if __name__ == "__main__":
    PINS.write_text("".join(f"{pin(task)}\n" for task in deskwork.list_tasks(lang="all")))
