"""The page of each episode."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from deskwork.analysis.diagnosis import Diagnosis, delivered_files, diagnose
from deskwork.analysis.entries import grouped
from deskwork.analysis.record import Record, read_record
from deskwork.config.cores import usable_cores
from deskwork.config.errors import ToolError
from deskwork.config.jsontext import valid_text
from deskwork.report.pages import Pages, page_id
from deskwork.report.previews import Preview, kept_picture, preview_of
from deskwork.runs.results import Result
from deskwork.world.workspace import Workspace

MAX_FILES = 40
MAX_PREVIEWS = 6
MAX_WORKERS = 8
EPISODES_PER_WORKER = 250


@dataclass(frozen=True)
class Attempt:
    entry: str
    folder: Path
    result: Result

    @property
    def id(self) -> str:
        return page_id(self.entry, self.result.task, self.result.repeat)


class Seen(NamedTuple):
    """What the other pages need from an episode's folder."""

    diagnosis: Diagnosis | None
    request: str


class _File(NamedTuple):
    name: str
    size: int
    address: str
    preview: Preview | None


def write_episodes(attempts: Sequence[Attempt], pages: Pages) -> list[list[tuple[Attempt, Seen]]]:
    """Task by task, on several cores when there are enough episodes to pay for starting them."""
    tasks = list(grouped(attempts, lambda attempt: attempt.result.task).values())
    workers = min(usable_cores(), MAX_WORKERS, len(attempts) // EPISODES_PER_WORKER)
    if workers > 1:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            seen = list(pool.map(_write_task, tasks, repeat(pages)))
    else:
        seen = [_write_task(task, pages) for task in tasks]
    return [list(zip(*both, strict=True)) for both in zip(tasks, seen, strict=True)]


def _write_task(attempts: Sequence[Attempt], pages: Pages) -> list[Seen]:
    @cache
    def preview(name: str, data: bytes) -> Preview:
        return preview_of(name, data, pages)

    seen = []
    ids = [(attempt.id, attempt) for attempt in attempts]
    for own_id, attempt in ids:
        result = attempt.result
        saved = read_record(attempt.folder, result.path)
        record = saved or Record()
        request = next((step.text for step in record.steps if step.source == "user"), "")
        seen.append(Seen(None if result.passed else diagnose(result, saved), request))
        delivered = delivered_files(result, record)[:MAX_PREVIEWS]
        files = [
            _File(name, len(data), pages.keep(name, data), preview(name, data) if path in delivered else None)
            for path in list(dict.fromkeys([*delivered, *record.files]))[:MAX_FILES]
            for name, data in [(valid_text(path), record.files[path])]
        ]
        pages.write(
            f"episodes/{own_id}.html",
            "episode.html",
            attempt=attempt,
            result=result,
            record=record,
            missing=saved is None,
            seen=seen[-1],
            files=files,
            tools={call.number: call.tool for call in record.calls},
            pictures=_pictures(attempt, record, pages),
            others=[(other_id, other) for other_id, other in ids if other is not attempt],
        )
    return seen


def _pictures(attempt: Attempt, record: Record, pages: Pages) -> dict[str, str]:
    """The addresses of those that the agent was shown, by their paths in the trajectory."""
    addresses = {}
    for step in record.steps:
        for path in (path for call in [None, *(step.tool_calls or ())] for path in step.pictures(call)):
            with suppress(ToolError):
                data = Workspace(attempt.folder.resolve()).read(f"{attempt.result.path}/{path}")
                if address := kept_picture(data, pages):
                    addresses[path] = address
    return addresses
