"""A pack's own MCP server, as an app. Its rows are copied into tables of the world after every call.

So the journal knows what each call changed, and the checks on records, the rules on damage and the audit all
apply to it.
"""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import apsw
import orjson

from deskwork.config.errors import AuthoringError, ToolError, UsageError, did_you_mean
from deskwork.packs.pack import MANIFEST, Pack
from deskwork.sandbox import Backend, Enclosure, choose_backend
from deskwork.tasks.mcp_client import Connection, ServerTool
from deskwork.tasks.plan import Plan
from deskwork.tasks.protocols import Confinement
from deskwork.tasks.simulation import Simulation
from deskwork.world import App, Context, Result, Row, Table, Tool
from deskwork.world.columns import stored
from deskwork.world.database import Database


class ServerApp(App):
    def __init__(self, name: str, pack: Pack) -> None:
        super().__init__(name, f"The {name} server.")
        self._pack, self._entry = pack, pack.manifest.servers[name]
        self._place = f"{pack.folder / MANIFEST}: servers.{name}"
        for key, columns in self._entry.tables.items():
            table = self.table(Table(f"{name}_{key}", f"row of {key}", columns))
            try:
                _ = table.column_names
            except apsw.Error as error:
                raise AuthoringError(f"{self._place}.tables.{key} is no list of columns: {error}.") from None
        with self._trusted("") as (connection, folder):
            listed = {tool.own_name: tool for tool in connection.list_tools(folder)}
        if self._entry.dump not in listed:
            raise AuthoringError(
                f"{self._place}.dump is no tool of it.{did_you_mean(self._entry.dump, listed)}"
            )
        self._dump = listed.pop(self._entry.dump)
        self.tools += [_Forwarded(tool, self) for tool in listed.values()]

    def connect(self, folder: Path, task_id: str, backend: Backend, *, allow_network: bool) -> Connection:
        """The server runs in its own copy of its folder, so whatever it keeps in files starts afresh."""
        original, copy = self._pack.folder / "servers" / self.name, folder / f"server-{self.name}"
        if original.is_dir():
            shutil.copytree(original, copy)
        enclosure = Enclosure(
            backend,
            copy,
            folder / f"scratch-{self.name}",
            readable=[self._pack.folder / Path(path).expanduser() for path in self._entry.readable],
            environment={**self._entry.env, "DESKWORK_TASK": task_id},
            allow_network=allow_network,
        )
        return Connection(self.name, partial(enclosure.start, self._entry.command))

    def take_first_dump(self, ctx: Context, task_id: str) -> None:
        with self._trusted(task_id) as (connection, _):
            self.mirror(connection, ctx.db)

    def mirror(self, connection: Connection, db: Database) -> None:
        try:
            dumped = orjson.loads(connection.call(self._dump, {}).data)
            for table in self.tables:
                _make_equal(db, table, dumped[table.name.removeprefix(f"{self.name}_")])
        except (ValueError, LookupError, TypeError, apsw.Error) as error:
            raise ToolError(f"Its dump must be JSON with a list of rows for each table: {error!r}.") from None

    @contextmanager
    def _trusted(self, task_id: str) -> Iterator[tuple[Connection, Path]]:
        """No agent has a say in these calls, so they need no sandbox, and a refusal is the pack's fault."""
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            with closing(self.connect(folder, task_id, choose_backend("none"), allow_network=True)) as server:
                try:
                    yield server, folder
                except ToolError as error:
                    raise AuthoringError(f"{self._place}: {error}") from None


class _Forwarded(Tool):
    def __init__(self, remote: ServerTool, app: ServerApp) -> None:
        super().__init__(remote.name, self._refuse, writes=remote.writes, slow=True)
        self.remote, self.app = remote, app
        self.description, self.parameters = remote.description, dict(remote.parameters)
        self.returns = dict(remote.returns)

    def _refuse(self, ctx: Context, **arguments: object) -> None:
        raise ToolError(f"{self.name} can be called only by the agent itself.")


class ServerSimulation(Simulation):
    def __init__(self, plan: Plan, confinement: Confinement) -> None:
        self._connections: dict[ServerApp, Connection] = {}
        super().__init__(plan, confinement)

    def restore(self, snapshot: object) -> None:
        if any(isinstance(tool, _Forwarded) for tool in self._tools.values()):
            raise UsageError("A snapshot does not hold the state of a pack's MCP server.")
        super().restore(snapshot)

    def halt(self) -> None:
        for connection in list(self._connections.values()):
            connection.stop()
        super().halt()

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
        super().close()

    def _run(self, tool: Tool, arguments: Mapping[str, Any]) -> Result:
        if not isinstance(tool, _Forwarded):
            return super()._run(tool, arguments)
        app, db = tool.app, self._world.db
        if app not in self._connections:
            allow_network = self.confinement.allow_network
            self._connections[app] = app.connect(
                self.folder, self._plan.task_id, self.backend, allow_network=allow_network
            )
        connection, db.call = self._connections[app], self._running or 0
        if not connection.is_up:
            with db.transaction():  # What differs at its start is not the agent's doing.
                app.mirror(connection, db)
        try:
            return connection.call(tool.remote, arguments)
        finally:
            # Also after a refusal, which need not have left things as they were.
            if connection.is_up:
                with db.transaction(), db.acting("agent"):
                    app.mirror(connection, db)


def _make_equal(db: Database, table: Table, rows: list[Row]) -> None:
    columns = table.column_names
    names = ", ".join(f'"{name}"' for name in columns)
    others = ", ".join(f'"{name}" = excluded."{name}"' for name in columns)
    upsert = f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(columns))})"
    for row in rows:
        db.all(f"{upsert} ON CONFLICT DO UPDATE SET {others}", *(stored(row.get(name)) for name in columns))
    kept = [row[table.key] for row in rows]
    db.all(f"DELETE FROM {table.name} WHERE {table.key} NOT IN (SELECT value FROM json_each(?))", kept)
