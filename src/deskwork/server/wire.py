"""Reading a request's body within a limit, and answering in JSON."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from deskwork.config.jsontext import dumps

MAX_JSON_BYTES = 8 * 2**20


class Json(JSONResponse):
    def render(self, content: object) -> bytes:
        return dumps(content) + b"\n"


async def read_body(request: Request, limit: int = MAX_JSON_BYTES) -> bytes:
    _refuse_over(limit, int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _refuse_over(limit, len(body))
    return bytes(body)


def _refuse_over(limit: int, size: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The body is larger than the limit of {limit // 2**20} MB.")
