"""Attempting jobs in this process: the run's own, or one of its workers."""

import asyncio
import shutil
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.runs.attempt import attempt
from deskwork.runs.matrix import Matrix
from deskwork.runs.results import Job, Result
from deskwork.runs.saved import episode_files
from deskwork.runs.spending import Ledger, PaidModel

MIN_FREE_BYTES = 20 * 2**20


@dataclass(frozen=True)
class Done:
    result: Result
    files: Mapping[str, bytes]
    """Those of its episode folder."""


@dataclass(frozen=True)
class Station:
    matrix: Matrix
    models: Mapping[str, Model]
    ledger: Ledger
    out: Path

    async def attempt(self, job: Job) -> Done:
        model = PaidModel(self.models[job.model], job, self.ledger) if job.model else None
        made = await attempt(job, self.matrix, model, hidden=(self.out,))
        _require_room()
        # Serialising holds the GIL throughout, so a thread would not free the loop.
        return Done(made.result, episode_files(made.ending, made.outcome, made.trajectory, made.pictures))


def _require_room() -> None:
    """An agent that could not save its files had no fair chance, so its episode must not count."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < MIN_FREE_BYTES:
        raise UsageError(
            f"The disk that holds {folder} is full. Finished episodes are saved: "
            "free some space or set TMPDIR, and run the same command again."
        )


def provide_threads(episodes: int) -> None:
    # An episode can hold one thread in its sandbox while another stops it.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * episodes + 4))
