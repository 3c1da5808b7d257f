"""Building tasks again in another process: with a new world, time zone, locale and hash seed."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from deskwork.config.errors import DeskworkError
from deskwork.tasks.protocols import Provenance
from deskwork.tasks.seeded import SeededTask

_ELSEWHERE = {"TZ": "Pacific/Chatham", "LC_ALL": "C", "PYTHONHASHSEED": "4242"}


def built_elsewhere(tasks: Sequence[SeededTask]) -> list[Provenance | None]:
    """None for a task that could not be built there."""
    with tempfile.TemporaryDirectory() as cache:
        environment = (
            os.environ | _ELSEWHERE | {"DESKWORK_CACHE": cache, "PYTHONPATH": os.pathsep.join(sys.path)}
        )
        child = subprocess.run(
            [sys.executable, "-m", __name__], input=pickle.dumps(tasks), capture_output=True, env=environment
        )
    if child.returncode:
        raise DeskworkError(f"Building the tasks in another process failed: {child.stderr.decode()[-500:]}")
    found: list[Provenance | None] = pickle.loads(child.stdout)
    return found


def _provenance(task: SeededTask) -> Provenance | None:
    with suppress(Exception):  # The audit of the task itself reports why.
        return task.provenance
    return None


if __name__ == "__main__":
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    output.write(pickle.dumps([_provenance(task) for task in pickle.load(sys.stdin.buffer)]))
