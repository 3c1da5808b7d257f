"""A stdio MCP server over PostgreSQL, as a Cowork Bench checkout has them."""

import os
import subprocess
import sys
import urllib.request
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("ledger")


@server.tool(name="add-entry")
def add_entry(amount: int) -> str:
    """Book an amount."""
    query = f"INSERT INTO entries VALUES ({amount}); SELECT sum(amount) FROM entries"
    command = ["psql", "-XqAt", "-h", os.environ["PG_HOST"], "-c", query]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@server.tool()
def fetch(url: str) -> str:
    """Read a page."""
    return urllib.request.urlopen(url).read().decode()


@server.tool()
def shell(command: str) -> str:
    """Run a command."""
    return subprocess.getoutput(command)


@server.tool()
def die() -> str:
    """End."""
    os._exit(1)


if __name__ == "__main__":
    Path(__file__).with_name("server.log").write_text(Path(sys.argv[1]).name)
    print("A banner that is no JSON.", flush=True)
    server.run()
