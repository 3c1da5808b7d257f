"""An episode's tools on standard input and output, for a client that can only start a command."""

from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server
from mcp.server.stdio import stdio_server

from deskwork.config.errors import UsageError
from deskwork.config.release import __version__

CONNECT_SECONDS = 10


async def bridge(url: str) -> None:
    """Runs until standard input closes."""
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        address = httpx2.URL()
    if address.scheme not in ("http", "https") or not address.path.endswith("/mcp"):
        raise UsageError("Give an episode's `mcp_url`, such as http://127.0.0.1:8765/agent/KEY/mcp.")
    http = httpx2.AsyncClient(
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        # A proxy from the environment would look for its own loopback.
        trust_env=address.host not in ("localhost", "127.0.0.1", "::1"),
    )
    transport = streamable_http_client(url, http_client=http, keep_open_on_network_error=True)
    try:
        async with http, Client(transport, validate_tool_results=False) as episode:
            await _relay(episode, await episode.list_tools())
    except* (MCPError, httpx2.HTTPError) as failures:
        cause: Any = failures
        while isinstance(cause, ExceptionGroup):
            cause = cause.exceptions[0]
        raise UsageError(f"No episode answers at {address.netloc.decode()}: {cause}") from None


async def _relay(episode: Client, listing: types.ListToolsResult) -> None:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return listing

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await episode.call_tool(call.name, call.arguments)

    server = Server("deskwork", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
