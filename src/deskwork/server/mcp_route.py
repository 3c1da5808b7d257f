"""One stateless MCP server for all episodes. The key in the URL says whose tools a request means."""

from base64 import b64encode
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from deskwork.config.content import Part
from deskwork.config.release import __version__
from deskwork.models.messages import Message
from deskwork.server.wire import MAX_JSON_BYTES, Json
from deskwork.tasks.desk import Desk
from deskwork.world import Tool, listings

_Context = ServerRequestContext[Any, Any]


class Served(Protocol):
    desk: Desk

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[Message, object]: ...


class McpRoute:
    """It answers while `sessions.run()` is entered."""

    def __init__(self, by_key: Callable[[str], Served]) -> None:
        self._by_key = by_key
        server = Server(
            "deskwork",
            version=__version__,
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
            # No argument travels in a header. Without this, the SDK lists all tools on each call to find out.
            get_tool_input_schema=lambda name: None,
        )
        server.middleware.clear()  # Its tracing, which nothing here reads.
        self.sessions = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=MAX_JSON_BYTES
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope["episode"] = self._by_key(scope["path_params"]["key"])
        except HTTPException as gone:
            # Clients show an error's message only when it comes in this shape.
            error = {"code": types.INVALID_REQUEST, "message": gone.detail}
            await Json({"jsonrpc": "2.0", "id": None, "error": error}, gone.status_code)(scope, receive, send)
        else:
            await self.sessions.handle_request(scope, receive, send)


async def _list_tools(context: _Context, _: object) -> types.ListToolsResult:
    return _listing(tuple(_episode(context).desk.tools))


async def _call_tool(context: _Context, call: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        message, _ = await _episode(context).call(call.name, call.arguments or {})
    except HTTPException as refusal:
        return types.CallToolResult(content=[_block(f"Error: {refusal.detail}")], is_error=True)
    return types.CallToolResult(content=[_block(part) for part in message.content], is_error=message.is_error)


def _episode(context: _Context) -> Served:
    request: Any = context.request
    episode: Served = request.scope["episode"]
    return episode


@lru_cache(maxsize=256)
def _listing(tools: tuple[Tool, ...]) -> types.ListToolsResult:
    return types.ListToolsResult.model_validate(listings.mcp(tools))


def _block(part: Part) -> types.ContentBlock:
    if isinstance(part, str):
        return types.TextContent(text=part)
    return types.ImageContent(data=b64encode(part.data).decode(), mime_type=part.media_type)
