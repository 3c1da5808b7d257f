"""Hands jobs to worker processes, and tells the file's faults from our own."""

import atexit
import os
import pickle
import selectors
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any

from deskwork.documents.errors import Flaw, WorkerFailure

MAX_IDLE_WORKERS = 4
# The clock only catches a worker that is stuck without computing, and that is never held against the file.
PATIENCE_SECONDS = 600

_CRASHES = (signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGTRAP, signal.SIGFPE)
_COMMAND = (sys.executable, "-P", "-m", "deskwork.documents.native.worker")


class _Lost(Exception):
    """The worker ended, or fell silent, before it answered."""


class _Worker:
    def __init__(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        watched, held = os.pipe()
        self.lifeline = os.fdopen(held, "wb")
        try:
            self.process = subprocess.Popen(
                [*_COMMAND, str(watched)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.log,
                pass_fds=[watched],
                start_new_session=True,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "MALLOC_ARENA_MAX": "1"},
            )
        finally:
            os.close(watched)

    def send(self, job: object) -> None:
        assert self.process.stdin
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
        except BrokenPipeError as error:
            raise _Lost from error

    def receive(self) -> Any:
        assert self.process.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            if not selector.select(PATIENCE_SECONDS):
                raise _Lost
        try:
            return pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
            raise _Lost from error

    def last_words(self) -> str:
        self.log.seek(0)
        return self.log.read()[-500:].decode(errors="replace").strip()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in (self.process.stdin, self.process.stdout, self.lifeline, self.log):
            with suppress(OSError):
                if stream:
                    stream.close()


_idle: LifoQueue[_Worker] = LifoQueue()


def run_confined(job: str, *arguments: object, seconds: float, doing: str) -> Any:
    """Calls `module:function` in a worker, with `seconds` of CPU time and bounded memory.

    Raises `Flaw` when the input exhausts those or crashes the native code. `doing` ends its sentence.
    """
    try:
        return _attempt(job, arguments, seconds, doing)
    except WorkerFailure:
        # An idle worker may have been ended from outside.
        stop_workers()
        return _attempt(job, arguments, seconds, doing)


def stop_workers() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().stop()


def _take_worker() -> _Worker:
    with suppress(Empty):
        return _idle.get_nowait()
    try:
        return _Worker()
    except OSError as error:
        raise WorkerFailure(f"The document worker could not start: {error}") from error


def _attempt(job: str, arguments: tuple[object, ...], seconds: float, doing: str) -> object:
    worker, started, reusable = _take_worker(), False, False
    try:
        # The job's module is imported first, so that a broken installation is never blamed on the file.
        worker.send((job, seconds))
        started = worker.receive()
        worker.send(arguments)
        outcome, answer, reusable = worker.receive()
    except _Lost:
        status = worker.process.returncode
        if started and status == -signal.SIGPROF:
            raise Flaw(f"takes more than {seconds:.0f} s to {doing}") from None
        if not (started and status and -status in _CRASHES):
            raise WorkerFailure(f"The document worker failed ({status}). {worker.last_words()}") from None
        outcome = "exhausted"
    finally:
        if reusable and _idle.qsize() < MAX_IDLE_WORKERS:
            _idle.put(worker)
        else:
            worker.stop()
    if outcome == "exhausted":
        raise Flaw(f"is too large or too tangled to {doing}")
    if outcome == "flaw":
        raise Flaw(answer)
    return answer


def _forget_workers() -> None:
    """A forked child must not talk to its parent's workers."""
    global _idle
    _idle = LifoQueue()


atexit.register(stop_workers)
os.register_at_fork(after_in_child=_forget_workers)
