"""Auditing many tasks, a process to a core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

from deskwork.audit.digests import built_elsewhere
from deskwork.audit.trial import TaskAudit, audit_task
from deskwork.config.cores import usable_cores
from deskwork.tasks.seeded import SeededTask


def audit_tasks(
    tasks: Sequence[SeededTask], sample: int | None, on_done: Callable[[TaskAudit], None] = lambda audit: None
) -> list[TaskAudit]:
    audits = []
    workers = ProcessPoolExecutor(min(len(tasks), usable_cores()), get_context("spawn"))
    with ThreadPoolExecutor(1) as waiting:
        elsewhere = waiting.submit(built_elsewhere, tasks)
        try:
            for audit in workers.map(partial(audit_task, sample=sample), tasks):
                audits.append(audit)
                on_done(audit)
        finally:
            workers.shutdown(cancel_futures=True)
        for audit, again in zip(audits, elsewhere.result(), strict=True):
            problem = None if again == audit.provenance else f"gave {again}, and not {audit.provenance}"
            audit.note("same digest", "building it in another process and time zone", problem)
    return audits
