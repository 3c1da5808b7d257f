"""Runs scripts on a list of cases, each in a fork of this process, and prints a line of JSON for each.

It is told the inputs and never the right answers, so the scripts gain nothing by subverting it.
"""

import atexit
import gc
import io
import json
import os
import resource
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from .limits import lower_limits

# Imported once, and not by every fork.
_USUAL = ("argparse", "calendar", "csv", "decimal", "sqlite3")


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[1]).unlink()
    for name in _USUAL:
        with suppress(ImportError):
            import_module(name)
    gc.freeze()
    for case in job["cases"]:
        _lay_out(Path(job["folder"]), case)
        with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
            if (child := os.fork()) == 0:
                _become(case["command"], printed, errors, job)
                return  # It ends as any script does, after its threads and exit handlers.
            code = _wait(child, job["seconds"])
            report = {
                "code": code,
                "printed": _text(printed, job["bytes"]),
                "errors": _text(errors, job["bytes"])[-300:],
                "files": _files(case["outputs"], job["bytes"]),
            }
        print(json.dumps(report), flush=True)
        if code is None:  # Or code that hangs would take its full time for every case.
            return


def _lay_out(folder: Path, case: dict[str, Any]) -> None:
    if not case["goes_on"]:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    for name, content in case["files"].items():
        path = folder / name
        if content is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bytes.fromhex(content))


def _become(command: list[str], printed: IO[bytes], errors: IO[bytes], job: dict[str, Any]) -> None:
    os.setpgid(0, 0)
    os.dup2(printed.fileno(), 1)
    os.dup2(errors.fileno(), 2)
    lower_limits(job["file_bytes"])
    resource.setrlimit(resource.RLIMIT_CPU, (job["cpu_seconds"], job["cpu_seconds"]))
    script = Path(command[0]).absolute()
    sys.argv = command
    sys.path.insert(0, str(script.parent))
    atexit.register(_flush_open_files)
    variables = vars(sys.modules["__main__"])
    variables["__file__"] = str(script)
    exec(compile(script.read_bytes(), script, "exec"), variables)


def _flush_open_files() -> None:
    """Whether Python itself does so depends on the order in which it collects them."""
    for item in gc.get_objects():
        with suppress(Exception):
            if isinstance(item, io.TextIOWrapper | io.BufferedWriter):
                item.flush()


def _wait(child: int, seconds: float) -> int | None:
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, seconds)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    signal.setitimer(signal.ITIMER_REAL, 0)
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    return code if code >= 0 else None


def _files(paths: list[str], limit: int) -> dict[str, str]:
    found = {}
    for path in filter(Path.is_file, map(Path, paths)):
        with suppress(OSError), path.open("rb") as file:
            found[str(path)] = _text(file, limit)
    return found


def _text(file: IO[bytes], limit: int) -> str:
    file.seek(0)
    text = file.read(limit).decode("utf-8-sig", "replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
    return text + "\n[cut short]" if file.read(1) else text
