"""The guest's process and its pipes. Nothing read from them is trusted, and every wait has a deadline."""

import json
import os
import select
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from deskwork.sandbox.guest import MESSAGE_BYTES
from deskwork.sandbox.launch import Launch
from deskwork.sandbox.output import Capture

READ_BYTES = 1024**2  # The most that a pipe can hold, so one read empties it.
KILL_SECONDS = 10


class Lost(Exception):
    """The guest can no longer be talked to."""


class Exited(Lost):
    pass


class Overdue(Lost):
    pass


class Garbled(Lost):
    pass


class Oversized(Garbled):
    """Unlike after any other garbled line, the next one cannot be found."""


class GuestProcess:
    """Messages are lines of JSON on the guest's stdin and stdout. What it prints comes on its stderr."""

    def __init__(self, launch: Launch) -> None:
        watched, held = os.pipe()
        self._lifeline = os.fdopen(held, "wb", buffering=0)
        try:
            self._keeper = subprocess.Popen(
                launch.command(watched),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=launch.workspace,
                env=launch.environment,
                pass_fds=[watched],
                start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
            )
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(watched)
        assert self._keeper.stdin and self._keeper.stdout and self._keeper.stderr
        self._pipes = (self._keeper.stdin, self._keeper.stdout, self._keeper.stderr)
        self._requests, self._replies, self._printed = (pipe.fileno() for pipe in self._pipes)
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
        self._unread = bytearray()
        self.killed = False

    @property
    def exit_code(self) -> int | None:
        return self._keeper.poll()

    def exchange(self, message: Mapping[str, Any], capture: Capture, deadline: float) -> dict[str, Any]:
        """Sends a message and returns the next one, while what the guest prints goes to `capture`."""
        self.send(message, capture, deadline)
        return self.receive(capture, deadline)

    def send(self, message: Mapping[str, Any], capture: Capture, deadline: float) -> None:
        unsent = memoryview(json.dumps(message).encode() + b"\n")
        while unsent:
            self._wait_for(self._requests, select.POLLOUT, capture, deadline)
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BrokenPipeError:
                raise Exited from None

    def receive(self, capture: Capture, deadline: float, limit: int = MESSAGE_BYTES) -> dict[str, Any]:
        while (end := self._unread.find(b"\n", 0, limit)) < 0:
            if len(self._unread) >= limit:
                raise Oversized
            self._wait_for(self._replies, select.POLLIN, capture, deadline)
            if not (data := os.read(self._replies, READ_BYTES)):
                raise Exited
            self._unread += data
        line = self._unread[:end]
        del self._unread[: end + 1]
        # orjson refuses what tools could choke on: lone surrogates, NaN and endless nesting.
        with suppress(orjson.JSONDecodeError):
            if isinstance(reply := orjson.loads(line), dict):
                return reply
        raise Garbled

    def finish(self, capture: Capture, deadline: float) -> int:
        """Waits for the exit code, while both of the guest's streams go to `capture`."""
        self._pipes[0].close()
        poll, streams = select.poll(), {self._replies, self._printed}
        for stream in streams:
            poll.register(stream, select.POLLIN)
        while streams:
            if (left := deadline - time.monotonic()) <= 0:
                raise Overdue
            for stream, _ in poll.poll(left * 1000):
                capture.add(data := os.read(stream, READ_BYTES))
                if not data:
                    poll.unregister(stream)
                    streams.remove(stream)
        return self._keeper.wait()

    def drain(self, capture: Capture) -> None:
        """Takes what has been printed so far, without waiting for those who may print more."""
        with suppress(BlockingIOError):
            capture.add(os.read(self._printed, READ_BYTES))

    def kill(self) -> None:
        """Returns when every process is gone. It may be called during another thread's exchange."""
        self.killed = True
        # Closing would not do: a fork of this process may hold the pipe too.
        with suppress(BrokenPipeError):
            self._lifeline.write(b".")
        try:
            self._keeper.wait(KILL_SECONDS)
        except subprocess.TimeoutExpired:
            self._keeper.kill()
            self._keeper.wait()

    def close(self) -> None:
        for pipe in (self._lifeline, *self._pipes):
            pipe.close()

    def _wait_for(self, pipe: int, event: int, capture: Capture, deadline: float) -> None:
        poll = select.poll()
        poll.register(pipe, event)
        poll.register(self._printed, select.POLLIN)
        while not self.killed:
            if (left := deadline - time.monotonic()) <= 0:
                raise Overdue
            ready = dict(poll.poll(min(left, 1) * 1000))
            if self._printed in ready:
                if not (data := os.read(self._printed, READ_BYTES)):
                    raise Exited
                capture.add(data)
            if pipe in ready:
                return
        raise Exited
