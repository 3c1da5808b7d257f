"""Talking MCP to a confined server over its standard streams, from blocking code."""

import base64
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from deskwork.config.content import Picture
from deskwork.config.errors import ToolError
from deskwork.config.release import __version__
from deskwork.sandbox import Lost, Service
from deskwork.world import Result

MAX_NAME = 64
CALL_SECONDS = 120
_GREETING = {
    "protocolVersion": "2025-03-26",
    "capabilities": {},
    "clientInfo": {"name": "deskwork", "version": __version__},
}


@dataclass(frozen=True, eq=False)
class ServerTool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    writes: bool
    server: str
    own_name: str
    returns: Mapping[str, Any] = field(default_factory=lambda: {"type": "string"})
    slow: bool = True


class Connection:
    """The server starts on first use, and again after it has died or been stopped."""

    def __init__(self, name: str, start: Callable[[], Service]) -> None:
        self._name = name
        self._start = start
        self._service: Service | None = None
        self._numbers = count(1)

    @property
    def is_up(self) -> bool:
        return self._service is not None and self._service.alive

    def list_tools(self, workspace: Path) -> tuple[ServerTool, ...]:
        pages = [self._request("tools/list", {})]
        while cursor := pages[-1].get("nextCursor"):
            pages.append(self._request("tools/list", {"cursor": cursor}))
        # Harnesses take what precedes the first underscore for the app.
        app = re.sub("[^a-z0-9]", "", self._name.lower())
        return tuple(
            ServerTool(
                f"{app}_{re.sub('[^A-Za-z0-9]', '_', tool['name'])}"[:MAX_NAME],
                (tool.get("description") or tool["name"])
                .strip()
                .replace(str(workspace), "the workspace folder"),
                tool.get("inputSchema") or {"type": "object", "properties": {}},
                not (tool.get("annotations") or {}).get("readOnlyHint"),
                self._name,
                tool["name"],
            )
            for page in pages
            for tool in page.get("tools", ())
        )

    def call(self, tool: ServerTool, arguments: Mapping[str, Any]) -> Result:
        result = self._request("tools/call", {"name": tool.own_name, "arguments": dict(arguments)})
        parts = result.get("content") or ()
        texts = (part.get("text") or part.get("resource", {}).get("text") for part in parts)
        text = "\n".join(filter(None, texts))
        if result.get("isError"):
            raise ToolError(text or f"{tool.name} failed.")
        pictures = (
            Picture(base64.b64decode(p["data"]), p["mimeType"]) for p in parts if p["type"] == "image"
        )
        return Result(text, tuple(pictures))

    def stop(self) -> None:
        """It may be called while another thread waits for a result."""
        if service := self._service:
            service.kill()

    def close(self) -> None:
        service, self._service = self._service, None
        if service:
            service.close()

    def _request(self, method: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
        if self._service and not self._service.alive:
            self.close()
        fresh = self._service is None
        service = self._service = self._service or self._start()
        try:
            if fresh:
                self._exchange(service, "initialize", _GREETING)
                notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
                service.send(notice, time.monotonic() + CALL_SECONDS)
            return self._exchange(service, method, parameters)
        except Lost:
            said = service.last_words()[-500:]
            self.close()
            raise ToolError(
                f"The server {self._name} ended, or gave no answer in {CALL_SECONDS} s. {said}"
            ) from None

    def _exchange(self, service: Service, method: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
        number, deadline = next(self._numbers), time.monotonic() + CALL_SECONDS
        service.send({"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}, deadline)
        while True:
            match service.receive(deadline):
                case {"method": "ping", "id": asked}:
                    service.send({"jsonrpc": "2.0", "id": asked, "result": {}}, deadline)
                case {"method": _, "id": asked}:
                    refusal = {"code": -32601, "message": "Method not found"}
                    service.send({"jsonrpc": "2.0", "id": asked, "error": refusal}, deadline)
                case {"id": answered, "result": dict(result)} if answered == number:
                    return result
                case {"id": answered, "error": {"message": message}} if answered == number:
                    raise ToolError(f"The server {self._name} refused: {message}")
