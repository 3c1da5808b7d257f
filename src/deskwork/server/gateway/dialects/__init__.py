"""The server's side of each wire format: reading a request and writing a reply. They do no I/O."""

from collections.abc import Iterator
from typing import Protocol

from deskwork.models.messages import Json, Reply
from deskwork.models.providers import DialectName
from deskwork.server.gateway.dialects import anthropic, chat, responses
from deskwork.server.gateway.dialects.request import Asked


class ServedDialect(Protocol):
    def read_request(self, body: Json) -> Asked: ...

    def with_system(self, body: Json, text: str) -> Json:
        """The request with `text` at the end of its system prompt."""

    def write_reply(self, reply: Reply, asked: Asked, reply_id: str) -> Json: ...

    def write_events(self, body: Json) -> Iterator[Json | str]:
        """A whole reply as a stream."""


SERVED: dict[DialectName, ServedDialect] = {"chat": chat, "responses": responses, "anthropic": anthropic}
