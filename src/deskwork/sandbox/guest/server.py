"""Answers the host's requests to run Python or a shell command, each within the time limit."""

import io
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from . import clock
from .apis import build_apis
from .host import Host, ToolError
from .limits import lower_limits
from .prompt import Prompt
from .shell import SHELL, use_as_default

# The command comes on stdin, since an argument has a size limit and cannot hold NUL.
RUN_STDIN = 'eval "$(cat)" </dev/null'


class TimeLimit(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""

    __module__ = "builtins"


class Server:
    def __init__(self, host: Host, tools: list[str], seconds: float) -> None:
        self._seconds = seconds
        self._workspace = os.getcwd()  # noqa: PTH109
        self._environment = dict(os.environ)
        self._printed = os.dup(2)
        variables = vars(sys.modules["__main__"])
        variables.update(apis=build_apis(tools, host.call_tool), ToolError=ToolError)
        self._prompt = Prompt(variables, self._workspace)

    def python(self, source: str) -> dict[str, Any]:
        self._reset_streams()
        if not os.access(".", os.X_OK) or os.stat(".").st_nlink == 0:  # noqa: PTH116
            os.chdir(self._workspace)
        try:
            with self._time_limit():
                self._prompt.run(source)
        except SystemExit as stop:
            if isinstance(stop.code, int | None):
                return {"ended": "exit", "code": (stop.code or 0) % 256}
            self._reset_streams()
            print(stop.code, file=sys.stderr)
            return {"ended": "exit", "code": 1}
        except BaseException as error:
            self._reset_streams()
            self._prompt.print_error(error)
            return {"ended": "timeout" if isinstance(error, TimeLimit) else "python", "ok": False}
        finally:
            self._reset_streams()
        return {"ended": "python", "ok": True}

    def shell(self, command: str) -> dict[str, Any]:
        try:
            shell = subprocess.Popen(
                [SHELL.rpartition("/")[2], "-c", RUN_STDIN],
                executable=SHELL,
                stdin=subprocess.PIPE,
                stdout=self._printed,
                stderr=self._printed,
                cwd=self._workspace,
                env=self._environment | {name: os.environ[name] for name in (clock.OFFSET, "TZ")},
                process_group=0,
            )
        except OSError as error:
            os.write(self._printed, f"The shell did not start: {error}\n".encode())
            return {"ended": "exit", "code": 126}
        try:
            with self._time_limit():
                shell.communicate(command.encode(errors="replace"))
        except TimeLimit:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
            return {"ended": "timeout"}
        return {
            "ended": "exit",
            "code": shell.returncode if shell.returncode >= 0 else 128 - shell.returncode,
        }

    @contextmanager
    def _time_limit(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            raise TimeLimit

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, self._seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _reset_streams(self) -> None:
        """Code may close or replace them; `exit()` closes stdin."""
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        os.dup2(self._printed, 1)
        os.dup2(self._printed, 2)
        sys.stdin = io.StringIO() if sys.stdin is None or sys.stdin.closed else sys.stdin
        sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)


def _unbuffered(descriptor: int) -> io.TextIOWrapper:
    raw = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


def main() -> None:
    host = Host()
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    settings = host.settings()
    limits = settings["limits"]
    lower_limits(limits["file_bytes"], limits["memory_bytes"])
    server = Server(host, settings["tools"], limits["seconds"])
    use_as_default()
    sys.path.insert(0, "")
    report: dict[str, Any] = {}
    while not host.forked:
        request = host.next_request(report)
        report = (server.python if request["run"] == "python" else server.shell)(request["source"])
    os._exit(0)
