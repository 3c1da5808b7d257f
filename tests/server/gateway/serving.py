"""A gateway in front of a scripted model, and requests to it."""

import asyncio
from contextlib import closing

import aiohttp

from deskwork.config.model_entry import ModelEntry
from deskwork.config.settings import Settings
from deskwork.models.client import Model
from deskwork.models.spec import resolve_model
from deskwork.server.gateway.service import open_gateway
from deskwork.tasks.catalogue import find_task
from deskwork.tasks.desk import Desk
from deskwork.tasks.limits import Limits
from deskwork.tasks.protocols import Confinement
from tests.model_server import ModelServer
from tests.runs.serving import QUICK

PROVIDERS = {"chat": "openai", "responses": "openai-responses", "anthropic": "anthropic"}
PROMPT = "You work at a desk."


def client(dialect, url, name, **entry):
    table = ModelEntry(model=f"{PROVIDERS[dialect]}/{name}", base_url=url, retries=0, **entry)
    return Model(resolve_model("m", Settings(environ={"KEY": "sk-test"}, models={"m": table})))


def through_gateway(script, dialect, act, limits=None, omitted=(), **entry):
    """What `act(gateway)` returns, the desk, and the requests that the model saw."""
    task = find_task(f"{QUICK}/0/en")

    async def run(server, environment):
        async with client(dialect, server.url, "real", api_key_env="KEY", **entry) as model:
            desk = Desk(PROMPT, task.tools, environment, model, limits or Limits())
            async with open_gateway(desk, omitted) as gateway:
                return await gateway.watch(act(gateway)), desk, server.requests

    with ModelServer(script) as server, closing(task.open(Confinement())) as environment:
        return asyncio.run(run(server, environment))


async def post(url, body, **headers):
    headers |= {"Accept": "application/json, text/event-stream"}
    async with aiohttp.ClientSession() as session, session.post(url, json=body, headers=headers) as response:
        return response.status, await response.json()


async def call(gateway, name, /, **arguments):
    asked = {"name": name, "arguments": arguments}
    _, body = await post(
        gateway.mcp_url, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": asked}
    )
    return body["result"]["content"][0]["text"]
