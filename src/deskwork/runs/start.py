"""Starting a run from Python."""

import asyncio
import warnings
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.runs.matrix import build_matrix
from deskwork.runs.options import Options
from deskwork.runs.readiness import notice
from deskwork.runs.results import Results, load
from deskwork.runs.runner import Progress, run_matrix
from deskwork.tasks.catalogue import list_tasks


def run(
    *selectors: str,
    out: str | PathLike[str],
    models: str | Sequence[str] = (),
    harnesses: str | Sequence[str] = ("tools",),
    seeds: str | int | Iterable[int] | None = None,
    lang: str | Iterable[str] = "en",
    split: str | None = None,
    labels: Mapping[str, str] | None = None,
    only: str | Iterable[str] = (),
    sample: int | None = None,
    **options: Any,
) -> Results:
    """Run or resume the matrix, as `deskwork run` does. `options` are its flags, such as `budget=5`."""
    known = [field.name for field in fields(Options)]
    for name in options:
        if name not in known:
            raise UsageError(f"There is no option {name!r}.{did_you_mean(name, known)}")
    tasks = list_tasks(
        *selectors or ["standard"],
        seeds=seeds,
        lang=lang,
        split=split,
        labels=labels,
        only=only,
        sample=sample,
    )
    matrix = build_matrix(tasks, _listed(models), _listed(harnesses), Options(**options))
    if matrix.left_out:
        warnings.warn(notice(matrix.left_out), stacklevel=2)
    for warning in _to_completion(run_matrix(matrix, Path(out))).warnings:
        warnings.warn(warning, stacklevel=2)
    return load(out)


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _to_completion(work: Coroutine[Any, Any, Progress]) -> Progress:
    """On a loop and thread of its own, since a notebook's thread has a loop. An interrupt stops it."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
