"""How many workers a run gets, and what they are told."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack
from math import ceil
from pathlib import Path

from deskwork.config.cores import usable_cores
from deskwork.config.release import sources_digest
from deskwork.config.settings import load_settings
from deskwork.models.client import Model
from deskwork.runs.matrix import Matrix
from deskwork.runs.spending import Purse
from deskwork.runs.workers.cluster import joined, start_actor
from deskwork.runs.workers.crew import Crew, Hire
from deskwork.runs.workers.messages import Briefing
from deskwork.runs.workers.process import start_process

LARGE_RUN = 200
"""Episodes. With fewer, starting workers costs about what they save."""


async def crew_for(
    matrix: Matrix, pending: int, models: Mapping[str, Model], purse: Purse, connections: AsyncExitStack
) -> Crew | None:
    """None when the run had better do the work itself."""
    size, hire = await _staff(matrix, pending, connections)
    return Crew(size, hire, _briefing(matrix, models, purse.folder.path, size), purse) if size else None


async def _staff(matrix: Matrix, pending: int, connections: AsyncExitStack) -> tuple[int, Hire]:
    options = matrix.options
    most = min(options.concurrency, pending)
    if options.ray and pending:
        cores = await asyncio.to_thread(connections.enter_context, joined(options.ray))
        return min(options.workers or cores, most), start_actor
    # A harness of the user's own may hold what must not be copied, such as a model on a GPU.
    spreads = pending >= LARGE_RUN and not any(":" in name for name in matrix.harnesses)
    workers = min(options.workers or (usable_cores() if spreads else 1), most)
    return workers if workers > 1 else 0, start_process


def _briefing(matrix: Matrix, models: Mapping[str, Model], out: Path, workers: int) -> Briefing:
    recipes = load_settings(Path.cwd()).harnesses
    return Briefing(
        release=sources_digest(),
        options=matrix.options,
        models={name: model.spec for name, model in models.items()},
        vision={name: model.vision for name, model in models.items()},
        harnesses=matrix.manifest().harnesses,
        recipes={name: recipe for name, recipe in recipes.items() if name in matrix.harnesses},
        origins=list(dict.fromkeys(task.origin for task in matrix.tasks.values() if task.origin)),
        out=out.resolve(),
        episodes=ceil(matrix.options.concurrency / workers),
    )
