"""The wire formats, a module each. They translate and do no I/O."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from deskwork.models.dialects import anthropic, chat, responses
from deskwork.models.messages import Json, Message, Reply, Usage
from deskwork.models.providers import DialectName
from deskwork.models.spec import ModelSpec


class Stream(Protocol):
    """Puts events together into the body that the server would have sent without streaming."""

    body: Json
    complete: bool
    """The reply is whole, though its usage may still follow."""
    ended: bool

    def add(self, event: Json) -> None: ...


class Dialect(Protocol):
    PATH: str
    CALL_ID: re.Pattern[str]

    @property
    def Stream(self) -> Callable[[], Stream]: ...

    def write_headers(self, key: str) -> dict[str, str]: ...

    def write_options(self, spec: ModelSpec) -> Json: ...

    def write_tool(self, name: str, description: str, parameters: Json) -> Json: ...

    def write_messages(self, messages: Sequence[Message]) -> Json: ...

    def read_reply(self, body: Json) -> Reply: ...

    def read_usage(self, body: Json) -> Usage: ...


DIALECTS: dict[DialectName, Dialect] = {"chat": chat, "responses": responses, "anthropic": anthropic}
