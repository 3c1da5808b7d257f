"""Showing how far a run has got: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as rich
from rich.console import Console

from deskwork.cli.printing import note
from deskwork.report.figures import money
from deskwork.runs.runner import Progress, Watcher

LOG_EVERY_SECONDS = 30


@contextmanager
def progress_display() -> Iterator[Watcher]:
    if not sys.stderr.isatty():
        yield _Log()
        return
    columns = rich.BarColumn(24), rich.TextColumn("{task.description} ·"), rich.TimeRemainingColumn(), "left"
    with rich.Progress(
        *columns, console=Console(stderr=True), transient=True, speed_estimate_period=600
    ) as bar:

        def show(progress: Progress) -> None:
            if not bar.task_ids:
                bar.add_task("", total=progress.total, completed=progress.done)
            bar.update(bar.task_ids[0], completed=progress.done, description=summary(progress))

        yield show


def summary(progress: Progress) -> str:
    parts = (
        f"{progress.done}/{progress.total} done" + (f" ({progress.kept} kept)" if progress.kept else ""),
        f"{progress.passed} passed",
        f"{progress.crashes} crashed" if progress.crashes else "",
        f"{progress.errors} errors",
        money(progress.cost_usd) + (" in all" if progress.kept else "") if progress.cost_usd else "",
    )
    return " · ".join(filter(None, parts))


class _Log:
    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()
        self._done_before: int | None = None

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if self._done_before is None:
            self._done_before = progress.done
        elif now - self._shown >= LOG_EVERY_SECONDS:
            self._shown = now
            each = (now - self._started) / (progress.done - self._done_before)
            note(f"{summary(progress)} · about {each * (progress.total - progress.done) / 60:.0f} min left")
