"""What the holder of an episode's URL can do. Nothing here names the task, or leads to another episode."""

from contextlib import suppress
from itertools import islice
from typing import Any

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from deskwork.config.errors import ToolError, did_you_mean
from deskwork.server.episode import LiveEpisode, off_loop
from deskwork.server.registry import Registry
from deskwork.server.wire import Json, read_body
from deskwork.tasks.protocols import ToolSpec
from deskwork.world import listings
from deskwork.world.workspace import MAX_FILE_BYTES

PREFIX = "/agent/{key}"
MAX_LISTED = 10_000
MAX_BROKEN_BYTES = 2000

# The agent wrote these bytes, so no browser may take them for a page.
_DOWNLOAD = {"Content-Type": "application/octet-stream", "X-Content-Type-Options": "nosniff"}


def agent_url(request: Request, episode: LiveEpisode) -> str:
    return str(request.base_url).rstrip("/") + PREFIX.format(key=episode.key)


class AgentRoutes:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.routes = [
            Route(PREFIX, self._briefing),
            Route(PREFIX + "/tools", self._tools),
            Route(PREFIX + "/tools/{name}", self._call, methods=["POST"]),
            Route(PREFIX + "/tools/{name}", self._tool),
            Route(PREFIX + "/openapi.json", self._openapi),
            Route(PREFIX + "/files", self._files),
            Route(PREFIX + "/files/", self._files),
            Route(PREFIX + "/files/{path:path}", self._download),
            Route(PREFIX + "/files/{path:path}", self._upload, methods=["PUT"]),
            Route(PREFIX + "/pictures/{name}", self._picture),
        ]

    async def _briefing(self, request: Request) -> Response:
        episode = self._episode(request)
        url = agent_url(request, episode)
        return Json(
            {
                "system_prompt": episode.desk.system_prompt,
                "instruction": episode.message.text,
                "afresh": episode.message.afresh,
                "how_to": {
                    "read about the tools": f"GET {url}/tools for all, or GET {url}/tools/NAME for one",
                    "call a tool": f"POST {url}/tools/NAME with the arguments as a JSON object. "
                    'The response is the result, or a 4xx with {"error": ...} when nothing was changed.',
                    "list the workspace": f"GET {url}/files",
                    "download a file": f"GET {url}/files/PATH",
                    "upload a file": f"PUT {url}/files/PATH with its bytes as the body",
                    "finish": "Give your answer to whoever gave you this URL. "
                    "If the user writes again, `instruction` here becomes their new message.",
                },
                "tools": [tool.name for tool in episode.task.tools],
            }
        )

    async def _tools(self, request: Request) -> Response:
        return Json([_described(tool) for tool in self._episode(request).task.tools])

    async def _tool(self, request: Request) -> Response:
        tools, name = {t.name: t for t in self._episode(request).task.tools}, request.path_params["name"]
        if name not in tools:
            raise HTTPException(404, f"There is no tool {name[:100]!r}.{did_you_mean(name, tools)}")
        return Json(_described(tools[name]) | {"returns": tools[name].returns})

    async def _openapi(self, request: Request) -> Response:
        episode = self._episode(request)
        document = await off_loop(listings.openapi, episode.task.tools)
        return Json(document | {"servers": [{"url": agent_url(request, episode)}]})

    async def _call(self, request: Request) -> Response:
        episode, name = self._episode(request), request.path_params["name"]
        _, result = await episode.call(name, *_arguments(await read_body(request)))
        if isinstance(result, ToolError):
            known = any(tool.name == name for tool in episode.task.tools)
            raise HTTPException(400 if known else 404, str(result))
        if not result.pictures:
            return Json(result.data)
        paths = {data: path for path, data in episode.desk.trajectory.pictures.items()}
        links = [f"{agent_url(request, episode)}/{paths[picture.data]}" for picture in result.pictures]
        return Json({"result": result.data, "pictures": links})

    async def _picture(self, request: Request) -> Response:
        data = self._episode(request).desk.trajectory.pictures.get(f"pictures/{request.path_params['name']}")
        if data is None:
            raise HTTPException(404, "No tool has given this picture.")
        return Response(data, headers=_DOWNLOAD)

    async def _files(self, request: Request) -> Response:
        files = self._episode(request).files
        entries = await off_loop(lambda: list(islice(files.walk(), MAX_LISTED)))
        return Json([{"path": entry.shown, "size": entry.size} for entry in entries if entry.kind == "file"])

    async def _download(self, request: Request) -> Response:
        files, path = self._episode(request).files, request.path_params["path"]
        try:
            return Response(await off_loop(files.read, path), headers=_DOWNLOAD)
        except ToolError as error:
            raise HTTPException(400 if files.exists(path) else 404, str(error)) from None

    async def _upload(self, request: Request) -> Response:
        episode = self._episode(request)
        data = await read_body(request, MAX_FILE_BYTES)
        return Json({"path": await episode.upload(request.path_params["path"], data), "size": len(data)})

    def _episode(self, request: Request) -> LiveEpisode:
        return self._registry.by_key(request.path_params["key"])


def _described(tool: ToolSpec) -> dict[str, Any]:
    return {name: getattr(tool, name) for name in ("name", "description", "parameters", "writes")}


def _arguments(body: bytes) -> tuple[dict[str, Any], str | None]:
    """The arguments, or else the text that was sent in their place."""
    with suppress(orjson.JSONDecodeError):
        if isinstance(arguments := orjson.loads(body or b"{}"), dict):
            return arguments, None
    return {}, body[:MAX_BROKEN_BYTES].decode(errors="replace")
