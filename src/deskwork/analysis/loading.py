"""Reading many results quickly, for figures that need none of their checks."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from deskwork.runs.manifest import read_manifest
from deskwork.runs.results import RESULTS, Result, Results, load


def load_scores(folder: Path) -> Results:
    """As `load`, but `checks` may be empty: they are most of a line, and half of the time to read it."""
    read_manifest(folder)
    try:
        with (folder / RESULTS).open("rb") as file:
            results = map(_without_checks, file)
            return Results(folder, tuple({result.job: result for result in results}.values()))
    except (FileNotFoundError, ValidationError):
        return load(folder)  # It passes over a torn line, and says what is wrong with any other.


@contextmanager
def collector_paused() -> Iterator[None]:
    """Every result is kept to the end, so looking for garbage among them only doubles the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _without_checks(line: bytes) -> Result:
    start = line.rfind(b',"checks":[{')
    result = Result.model_validate_json(
        line[:start] + b"}" if start > 0 and line.endswith(b'"}]}\n') else line
    )
    result.model_fields_set.clear()  # Nothing reads it, and it is half of a result's memory.
    return result
