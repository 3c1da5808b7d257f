"""A pack's own MCP server."""

import pytest

import deskwork
from deskwork.config.errors import AuthoringError
from tests.packs.making import HEAD, declared, faults, write

SERVER = '''
import json, os, pathlib
from mcp.server.mcpserver import MCPServer

server, store = MCPServer("desks"), pathlib.Path("desks.json")

@server.tool()
def book(number: int, holder: str) -> str:
    """Book a desk."""
    desks = json.loads(store.read_text())
    next(desk for desk in desks if desk["number"] == number)["holder"] = holder
    store.write_text(json.dumps(desks))
    return "Booked for " + os.environ["DESKWORK_TASK"]

@server.tool()
def read(path: str) -> str:
    """Read a file."""
    return pathlib.Path(path).read_text()

@server.tool()
def everything() -> str:
    return json.dumps({"places": json.loads(store.read_text())})

server.run()
'''
MANIFEST = """
[servers.desks]
command = ["python", "server.py"]
dump = "everything"
tables.places = "number INT PRIMARY KEY, holder TEXT"
"""
TASK = f"""{HEAD}apps = ["desks"]
[[checks]]
name = "books the free desk"
changed = "desks_places"
id = 2
values.holder = "Ann"
"""
REFERENCE = '[[calls]]\ntool = "desks_book"\narguments = { number = 2, holder = "Ann" }'


def task_with(manifest=MANIFEST):
    desks = '[{"number": 1, "holder": "Bob"}, {"number": 2, "holder": null}]'
    write({"acme/servers/desks/server.py": SERVER, "acme/servers/desks/desks.json": desks})
    return declared(TASK, {"reference.toml": REFERENCE}, manifest)


def test_its_state_is_graded_like_an_apps_and_starts_afresh():
    task = task_with()
    assert [tool.name for tool in task.tools if "desks" in tool.name] == ["desks_book", "desks_read"]
    with deskwork.Episode(task) as episode:
        assert episode.call("desks_book", number=2, holder="Ann") == "Booked for acme/one/0/en"
        assert episode.grade().passed
        with pytest.raises(deskwork.ToolError):
            episode.call("desks_read", path=str(task.source.path))
        episode.call("desks_book", number=1, holder="Ann")
        episode.call("desks_book", number=1, holder="Bob")
        assert episode.grade().score == 0
        assert "Bob" not in episode.call("shell_run", command="cat ../server-desks/desks.json")
    with deskwork.Episode(task) as episode:
        assert "Ann" not in episode.call("desks_read", path="desks.json")
    assert faults(task) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("everything", "everythin", "servers.desks.dump .* Did you mean everything"),
        ("tables.places", "tables.seats", "a list of rows for each table"),
        ("server.py", "absent.py", "The server desks ended"),
    ],
)
def test_a_mistake_is_named(old, new, said):
    with pytest.raises(AuthoringError, match=said):
        deskwork.Episode(task_with(MANIFEST.replace(old, new)))
