"""One agent's Python prompt and shell, from the first call until they are stopped."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from deskwork.config.errors import ToolError, did_you_mean
from deskwork.config.jsontext import deeper_than
from deskwork.sandbox.access import Network
from deskwork.sandbox.backends import Backend
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.launch import Launch, make_folders, plan_launch
from deskwork.sandbox.limits import Limits
from deskwork.sandbox.output import Capture, Output
from deskwork.sandbox.process import Garbled, GuestProcess, Lost, Overdue

START_SECONDS = 60
GRACE_SECONDS = 2  # For the guest to interrupt itself at the time limit, before it is killed.
ARGUMENT_DEPTH = 32
RESTARTED = "Python restarts, so its variables are lost. Files are kept."


@dataclass(slots=True)
class Guest:
    process: GuestProcess
    launch: Launch
    greeted: bool = False
    has_variables: bool = False
    in_use: bool = False

    def discard(self) -> None:
        self.process.close()
        self.launch.discard()


class Sandbox:
    """Runs an agent's code in `workspace`, in a process that starts on first use.

    Calls block, and may come from any thread, one at a time. Whatever the code does ends in an `Output`.
    `scratch` is a private folder for the guest's home and temporary files, `now` is the world's clock,
    and `apis.APP.VERB(**arguments)` in the guest becomes `call_tool("APP_VERB", arguments)`.
    """

    def __init__(
        self,
        backend: Backend,
        workspace: Path,
        scratch: Path,
        *,
        now: Callable[[], datetime],
        tools: Sequence[str],
        call_tool: Callable[[str, dict[str, Any]], Any],
        hidden: Sequence[Path] = (),
        allow_network: bool = False,
        limits: Limits,
    ) -> None:
        self._backend = backend
        self._workspace = workspace.resolve()
        self._scratch = scratch.resolve()
        self._now = now
        self._tools = tools
        self._call_tool = call_tool
        self._hidden = hidden
        self._network = Network(unlimited=allow_network)
        self._limits = limits
        self._lock = threading.Lock()  # Held to start or end a guest, and never while its code runs.
        self._guest: Guest | None = None
        self._expects_variables = False

    def python(self, code: str) -> Output:
        """Runs code at a prompt that keeps its variables, and prints the value of a last expression."""
        return self._call("python", code)

    def shell(self, command: str) -> Output:
        """Runs a command in a new shell in the workspace."""
        return self._call("shell", command)

    def stop(self) -> None:
        """Kills every process in the sandbox, and waits. A running call fails; a later one starts afresh."""
        with self._lock:
            self._end_guest()

    def _call(self, kind: str, source: str) -> Output:
        capture = Capture(self._limits.output_bytes)
        guest = self._borrow_guest()
        notes = []
        try:
            if not guest.greeted:
                self._greet(guest, capture)
            if kind == "python":
                if self._expects_variables and not guest.has_variables:
                    notes.append("Python was restarted before this call, so earlier variables are lost.")
                self._expects_variables = guest.has_variables = True
            ok, note = self._converse(guest.process, {"run": kind, "source": source}, capture)
            guest.process.drain(capture)
        except Lost as loss:
            ok, note = False, f"{self._explain(loss, guest.process, capture)} {RESTARTED}"
            self._expects_variables = False
        except BaseException:
            self.stop()
            raise
        finally:
            self._return_guest(guest)
        return Output(capture.text(*filter(None, (*notes, note))), ok)

    def _greet(self, guest: Guest, capture: Capture) -> None:
        settings = {"tools": list(self._tools), "limits": asdict(self._limits)}
        try:
            guest.process.exchange(settings, capture, time.monotonic() + START_SECONDS)
        except Lost as loss:
            if guest.process.killed:
                raise
            guest.process.drain(capture)
            reason = capture.text().strip() or "it gave no answer"
            raise SandboxError(f"The sandbox '{self._backend.name}' did not start: {reason}") from loss
        guest.greeted = True

    def _converse(self, process: GuestProcess, message: dict[str, Any], capture: Capture) -> tuple[bool, str]:
        """Serves tool calls until the code ends. Returns whether it succeeded, and a note for the agent."""
        time_limit = time.monotonic() + self._limits.seconds
        deadline = time_limit + GRACE_SECONDS
        while True:
            now = self._now()
            clock = {"now": now.timestamp(), "zone": str(now.tzinfo)}
            match process.exchange(message | clock, capture, deadline):
                case {"id": int(number), "tool": str(name), "arguments": dict(arguments)} if (
                    not process.killed
                ):
                    in_time = time.monotonic() < time_limit
                    message = {"id": number, **self._answer(name, arguments)}
                    if in_time:  # A slow tool must not use up the guest's chance to keep its variables.
                        deadline = max(deadline, time.monotonic() + GRACE_SECONDS)
                case {"ended": "timeout"}:
                    return False, f"{self._timed_out()} Variables are kept."
                case {"ended": "python", "ok": bool(ok)}:
                    return ok, ""
                case {"ended": "exit", "code": int(code)}:
                    return code == 0, f"Exit code {code}." if code else ""
                case _:
                    raise Garbled

    def _answer(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if name not in self._tools:
            return {"error": f"There is no tool {name[:100]!r}.{did_you_mean(name, self._tools)}"}
        if deeper_than(ARGUMENT_DEPTH, arguments):
            return {"error": f"The arguments are nested more than {ARGUMENT_DEPTH} levels deep."}
        try:
            return {"result": self._call_tool(name, arguments)}
        except ToolError as error:
            return {"error": str(error)}

    def _explain(self, loss: Lost, process: GuestProcess, capture: Capture) -> str:
        """Ends a guest that was lost, and says how."""
        stopped = process.killed
        self.stop()
        process.drain(capture)
        if stopped:
            return "The sandbox was stopped."
        if isinstance(loss, Overdue):
            return self._timed_out()
        if isinstance(loss, Garbled):
            return "The code wrote to the sandbox's own pipe."
        return f"Python ended with exit code {process.exit_code}."

    def _timed_out(self) -> str:
        return f"Timed out after {self._limits.seconds:g} s."

    def _borrow_guest(self) -> Guest:
        with self._lock:
            if self._guest and self._guest.process.exit_code is not None:
                self._end_guest()
            try:
                make_folders(self._workspace, self._scratch)
                self._guest = self._guest or self._start_guest()
            except OSError as error:
                raise SandboxError(f"The sandbox '{self._backend.name}' did not start: {error}") from error
            self._guest.in_use = True
            return self._guest

    def _return_guest(self, guest: Guest) -> None:
        with self._lock:
            guest.in_use = False
            if guest is not self._guest:
                guest.discard()

    def _start_guest(self) -> Guest:
        launch = plan_launch(
            self._backend,
            "server",
            workspace=self._workspace,
            scratch=self._scratch,
            hidden=self._hidden,
            network=self._network,
            limits=self._limits,
        )
        return Guest(GuestProcess(launch), launch)

    def _end_guest(self) -> None:
        if guest := self._guest:
            guest.process.kill()
            self._guest = None
            if not guest.in_use:  # Otherwise a call still reads its pipes, and closes them when it returns.
                guest.discard()
