"""What the holder of the token can do: open, answer for, grade and free episodes."""

from secrets import compare_digest
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from deskwork.server.agent_routes import agent_url
from deskwork.server.episode import LiveEpisode
from deskwork.server.registry import Registry
from deskwork.server.wire import Json, read_body


class _Opening(BaseModel):
    model_config = ConfigDict(extra="forbid")
    task: str = Field(max_length=1000)


class _Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    answer: str | None = None


Body = TypeVar("Body", bound=BaseModel)


class OperatorRoutes:
    def __init__(self, registry: Registry, token: str) -> None:
        self._registry = registry
        self._token = token.encode()
        self.routes = [
            Route("/episodes", self._open, methods=["POST"]),
            Route("/episodes/{id}/reply", self._reply, methods=["POST"]),
            Route("/episodes/{id}/grade", self._grade, methods=["POST"]),
            Route("/episodes/{id}", self._delete, methods=["DELETE"]),
        ]

    async def _open(self, request: Request) -> Response:
        self._authorise(request)
        episode = await self._registry.open((await _parsed(request, _Opening)).task)
        url = agent_url(request, episode)
        return Json(
            {
                "id": episode.id,
                "system_prompt": episode.desk.system_prompt,
                "instruction": episode.message.text,
                "workspace": str(episode.files.root),
                "url": url,
                "mcp_url": f"{url}/mcp",
            }
        )

    async def _reply(self, request: Request) -> Response:
        episode = self._episode(request)
        follow_up = await episode.reply((await _parsed(request, _Answer)).answer or "")
        return Json({"message": follow_up and follow_up.text, "afresh": bool(follow_up and follow_up.afresh)})

    async def _grade(self, request: Request) -> Response:
        episode = self._episode(request)
        verdict = await episode.grade((await _parsed(request, _Answer)).answer)
        return Json({name: getattr(verdict, name) for name in ("passed", "score", "trap", "checks")})

    async def _delete(self, request: Request) -> Response:
        episode = self._episode(request)
        await self._registry.free(episode)
        return Json({"deleted": episode.id})

    def _episode(self, request: Request) -> LiveEpisode:
        self._authorise(request)
        return self._registry.by_id(request.path_params["id"])

    def _authorise(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not compare_digest(token.encode("latin-1"), self._token):
            raise HTTPException(
                401, "Send `Authorization: Bearer` with DESKWORK_TOKEN.", {"WWW-Authenticate": "Bearer"}
            )


async def _parsed(request: Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(await read_body(request) or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{''.join(f'`{step}`: ' for step in first['loc'])[:100]}{first['msg']}"
        expected = ", ".join(shape.model_fields)
        raise HTTPException(400, f"The body must be a JSON object with `{expected}`. {problem}.") from None
