"""Keeping web pages out. A page can send requests to any address that its reader's browser reaches."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from deskwork.server.wire import Json


class NoWebPages:
    def __init__(self, app: ASGIApp, host_names: Collection[str]) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in host_names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        objection = self._objection(Headers(scope=scope))
        await (Json({"error": objection}, 403) if objection else self._app)(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "The Host header is not a name of this server. Add the name with --allow-host."
        foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
        # A page's plain GET has no Origin.
        if foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "A web page may not call this server."
        return None

    def _is_ours(self, host: str) -> bool:
        """A page can have its own name resolve to this machine. It cannot do that with a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False
