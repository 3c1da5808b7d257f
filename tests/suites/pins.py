"""The world, digest and grader of every default task. `make pins` writes them after a deliberate change."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from pathlib import Path

import deskwork

PINS = Path(__file__).with_name("pins.txt")


def pin(task):
    return " ".join([task.id, *astuple(task.provenance)])


if __name__ == "__main__":
    with ProcessPoolExecutor() as workers:
        pins = workers.map(pin, deskwork.list_tasks(lang="all"), chunksize=9)
        PINS.write_text("".join(f"{line}\n" for line in pins))
