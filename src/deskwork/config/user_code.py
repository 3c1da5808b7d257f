"""Running the user's own Python."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deskwork.config.errors import UsageError


@contextmanager
def reported(what: str, folder: Path) -> Iterator[None]:
    """A failure of the code in a folder as one line, with its place."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise UsageError(f"{what}: {type(error).__name__}: {error}{place_of(error, folder)}") from error


def place_of(error: BaseException, folder: Path) -> str:
    """The last line that ran of the code in a folder, to append to a message; empty when none did."""
    package = Path(__file__).parents[1]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if (file := Path(frame.filename)).is_relative_to(folder) and not file.is_relative_to(package)
        if "-packages" not in str(file.relative_to(folder))
    ]
    return f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
