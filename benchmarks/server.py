"""500 live episodes on one `deskwork serve`: whether any sees another's work, and the server's CPU per call.

Run it with `python benchmarks/server.py`. CPU time holds on a busy machine, and calls a second do not.
"""

import asyncio
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import aiohttp
import orjson
import psutil

EPISODES = 500
SEEDS = 50
ROUNDS = 4
CALLS_A_ROUND = 3
AT_ONCE = 50

Json = dict[str, Any]
Caller = Callable[[Json, str, Json], Awaitable[Any]]


async def post(http: aiohttp.ClientSession, url: str, body: Json, headers: dict[str, str]) -> Any:
    async with http.post(url, json=body, headers=headers, raise_for_status=True) as response:
        return await response.json(loads=orjson.loads)


async def over_rest(http: aiohttp.ClientSession, episode: Json, tool: str, arguments: Json) -> Any:
    return await post(http, f"{episode['url']}/tools/{tool}", arguments, {})


async def over_mcp(
    http: aiohttp.ClientSession, revision: str, episode: Json, tool: str, arguments: Json
) -> Any:
    headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": revision}
    params: Json = {"name": tool, "arguments": arguments}
    if revision >= "2026-07-28":
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return orjson.loads(
        (await post(http, episode["mcp_url"], request, headers))["result"]["content"][0]["text"]
    )


async def sees_only_its_own(call: Caller, episode: Json, mark: str) -> bool:
    """Every episode adds contacts under the same mark, reads each back, and searches for the mark."""
    own, intact = [], True
    for number in range(ROUNDS):
        own.append(f"{mark} {episode['id']} {number}")
        added = await call(episode, "contacts_create", {"name": own[-1]})
        read = await call(episode, "contacts_get", {"contact_id": added["id"]})
        found = await call(episode, "contacts_search", {"query": mark})
        intact &= read["name"] == own[-1] and sorted(item["name"] for item in found["items"]) == own
    return intact


def cpu_seconds(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


async def measure(server: psutil.Process, url: str, token: str) -> int:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=AT_ONCE)) as http:

        async def open_episode(number: int) -> Any:
            task = {"task": f"errands/settle-dinner/{number % SEEDS}/en"}
            return await post(http, f"{url}/episodes", task, {"Authorization": f"Bearer {token}"})

        episodes = [await open_episode(0)]  # The first one also loads the world.
        memory, cpu = server.memory_info().rss, cpu_seconds(server)
        episodes += await asyncio.gather(*map(open_episode, range(1, EPISODES)))
        print(
            f"opened {EPISODES} episodes: {(cpu_seconds(server) - cpu) / EPISODES * 1000:.1f} ms of CPU each"
        )

        callers: dict[str, Caller] = {
            "MCP 2026-07-28": partial(over_mcp, http, "2026-07-28"),
            "MCP 2025-11-25": partial(over_mcp, http, "2025-11-25"),
            "REST": partial(over_rest, http),
        }
        calls, crossed = EPISODES * ROUNDS * CALLS_A_ROUND, 0
        for position, (name, call) in enumerate(callers.items()):
            cpu, started = cpu_seconds(server), time.perf_counter()
            intact = await asyncio.gather(*(sees_only_its_own(call, e, f"mark{position}") for e in episodes))
            crossed += intact.count(False)
            print(
                f"{name:15} {calls} calls: {(cpu_seconds(server) - cpu) / calls * 1000:.2f} ms of CPU each, "
                f"{calls / (time.perf_counter() - started):.0f} a second, "
                f"{intact.count(False)} episodes with cross-talk"
            )
        now = server.memory_info().rss
        print(f"memory: {now / 2**20:.0f} MB, of which {(now - memory) / EPISODES / 2**20:.2f} MB an episode")
        return crossed


def main() -> int:
    token = secrets.token_hex(16)
    # No code is run, so no sandbox would be started anyway.
    command = [sys.executable, "-m", "deskwork", "serve", "--port", "0", "--sandbox", "none"]
    environment = os.environ | {"DESKWORK_TOKEN": token}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            return 1 if asyncio.run(measure(psutil.Process(server.pid), url, token)) else 0
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
