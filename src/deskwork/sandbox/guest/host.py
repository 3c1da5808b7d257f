"""The guest's end of the pipes."""

import json
import os
import threading
from datetime import date, time
from decimal import Decimal
from typing import Any

from . import MESSAGE_BYTES, clock


class ToolError(Exception):
    """A tool refused a call and changed nothing."""

    __module__ = "builtins"  # Tracebacks then show the name that the agent can catch.


class Host:
    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        self._pid = os.getpid()
        self._turn = threading.Lock()
        self._calls = 0
        self._now = 0.0

    @property
    def forked(self) -> bool:
        return os.getpid() != self._pid

    def settings(self) -> Any:
        return json.loads(self._requests.readline())

    def next_request(self, report: dict[str, Any]) -> dict[str, Any]:
        """Reports on the last request. Until the next one comes, other threads' tool calls wait."""
        with self._turn:
            request = self._exchange(_encode(report), None)
            self._set_clock(request)
        return request

    def call_tool(self, name: str, arguments: dict[str, Any]) -> Any:
        if self.forked:
            raise RuntimeError("apis works only in the main process. Use threads instead.")
        with self._turn:
            self._calls += 1
            line = _encode({"id": self._calls, "tool": name, "arguments": arguments})
            if len(line) > MESSAGE_BYTES:
                raise ToolError(f"The arguments take more than {MESSAGE_BYTES:,} bytes.")
            answer = self._exchange(line, self._calls)
            if answer["now"] != self._now:
                self._set_clock(answer)
        if "error" in answer:
            raise ToolError(answer["error"])
        return answer["result"]

    def _exchange(self, line: bytes, number: int | None) -> dict[str, Any]:
        self._replies.write(line)
        self._replies.flush()
        # An interrupted call leaves its answer behind, or the tail of it.
        for received in self._requests:
            try:
                message = json.loads(received)
            except ValueError:
                continue
            if isinstance(message, dict) and message.get("id") == number:
                return message
        os._exit(1)

    def _set_clock(self, message: dict[str, Any]) -> None:
        self._now = message["now"]
        clock.set_to(message["now"], message["zone"])


def _encode(message: dict[str, Any]) -> bytes:
    return json.dumps(message, default=_plain, allow_nan=False, ensure_ascii=False).encode() + b"\n"


def _plain(value: object) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if hasattr(value, "tolist"):  # Numbers and arrays from numpy and pandas.
        return value.tolist()
    raise TypeError(f"A tool cannot take a {type(value).__name__}. Pass text, numbers, lists or dicts.")
