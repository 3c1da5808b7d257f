"""Calling the scripted server through the real client."""

import asyncio
import json
from dataclasses import dataclass, field

from deskwork.config.model_entry import ModelEntry
from deskwork.config.settings import Settings
from deskwork.models.client import Model
from deskwork.models.messages import Message
from deskwork.models.spec import resolve_model
from tests.model_server import ModelServer, Raw, Say, in_turn, sse

QUESTION = (Message("system", ("Be brief.",)), Message("user", ("Find the rent.",)))


@dataclass
class Tool:
    name: str = "mail_search"
    description: str = "Search the mail."
    parameters: dict = field(
        default_factory=lambda: {"type": "object", "properties": {"q": {"type": "string"}}}
    )


TOOLS = (Tool(),)


@dataclass
class Wire:
    """One dialect, streamed or not."""

    provider: str = "openai"
    stream: bool = True

    def spec(self, url, environ=(), **entry):
        usual = {
            "model": f"{self.provider}/tiny",
            "api_key_env": "KEY",
            "stream": self.stream,
            "backoff": 0.001,
        }
        models = {"tiny": ModelEntry(base_url=url, **usual | entry)}
        return resolve_model("tiny", Settings(environ={"KEY": "sk-test", **dict(environ)}, models=models))

    def ask(self, *answers, messages=QUESTION, tools=TOOLS, stall_timeout=300, **entry):
        """The reply to one request. The server's answers are given in turn."""
        self.waits = []
        with ModelServer(in_turn(*answers)) as server:
            self.requests = server.requests
            return using(
                self.spec(server.url, **entry),
                lambda model: model.complete(messages, tools, on_backoff=self.waits.append),
                stall_timeout=stall_timeout,
            )

    def echo(self, reply):
        """What the server sees when the reply is sent back and the conversation goes on."""
        results = [Message("tool", ("ok",), call_id=call.id) for call in reply.message.calls]
        self.ask(
            Say("done"), messages=[*QUESTION, reply.message, *(results or [Message("user", ("Go on.",))])]
        )
        return self.requests[-1]

    def chat_message(self, message, finish="stop", **body):
        """An answer with exactly this chat message."""
        if self.stream:
            return Raw(sse({"choices": [{"delta": message, "finish_reason": finish}], **body}, "[DONE]"))
        return Raw([json.dumps({"choices": [{"message": message, "finish_reason": finish}], **body})])


def using(spec, act, **options):
    async def run():
        async with Model(spec, **options) as model:
            return await act(model)

    return asyncio.run(run())
