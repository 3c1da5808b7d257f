"""What the tasks of one copy share: its Python, its database and its servers."""

import tempfile
import threading
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from deskwork.config.errors import DeskworkError
from deskwork.originals.cowork.database import Postgres
from deskwork.originals.cowork.servers import Server, servers_in
from deskwork.originals.interpreter import Interpreter
from deskwork.sandbox import PrivateNetwork
from deskwork.tasks.folders import remove_tree
from deskwork.tasks.mcp_client import Connection, ServerTool
from deskwork.tasks.origins import Origin

POOL = "tasks/finalpool"


class Checkout:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.python = Interpreter(origin)
        self.postgres = Postgres(origin.path)
        self._listed: dict[str, tuple[ServerTool, ...] | str] = {}
        self._lock = threading.Lock()

    @cached_property
    def servers(self) -> dict[str, Server]:
        return servers_in(self.origin.path, self.python)

    @cached_property
    def shared(self) -> list[Path]:
        """What set-up scripts and evaluators may read, such as a server's data. Not the files with keys."""
        found = self.origin.path.iterdir()
        return [path for path in found if path.name not in ("tasks", "env") and not path.name.startswith(".")]

    def obstacles(self, servers: list[str]) -> list[str]:
        reasons = [PrivateNetwork.obstacle(), self.postgres.obstacle]
        for name in servers:
            known = self.servers.get(name)
            reasons.append(known.obstacle if known else f"No file in configs/mcp_servers names {name}.")
        if any(reasons):
            return [reason for reason in reasons if reason]
        return [listed for name in servers if isinstance(listed := self.listed(name), str)]

    def listed(self, name: str) -> tuple[ServerTool, ...] | str:
        """A server's tools, or why it has none. It is started once to find out."""
        with self._lock:
            if name not in self._listed:
                try:
                    self._listed[name] = self._ask(self.servers[name])
                except DeskworkError as error:
                    self._listed[name] = str(error)
            return self._listed[name]

    def _ask(self, server: Server) -> tuple[ServerTool, ...]:
        with ExitStack() as held:
            folder = Path(tempfile.mkdtemp(prefix="desk-")).resolve()
            held.callback(remove_tree, folder)
            network = PrivateNetwork()
            held.callback(network.close)
            held.callback(self.postgres.start(network, folder / "postgres").close)
            workspace = folder / "workspace"
            connection = Connection(
                server.name,
                lambda: server.start(network, workspace, folder / "server", self.postgres.variables),
            )
            held.callback(connection.close)
            return connection.list_tools(workspace)
