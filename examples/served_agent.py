"""Take one task from `deskwork serve` over MCP. Put your own agent in `work_on`.

DESKWORK_TOKEN=secret deskwork serve --out runs/mine &
DESKWORK_TOKEN=secret python examples/served_agent.py http://127.0.0.1:8765
"""

import asyncio
import os
import sys

import httpx2
from mcp import Client

TASK = "assistant/out-of-office/0/en"


async def work_on(history: list[str], mcp_url: str) -> str:
    """This agent only looks at the clock, and so fails the task."""
    async with Client(mcp_url) as desk:
        tools = (await desk.list_tools()).tools
        now = await desk.call_tool("clock_now", {})
    return f"I have {len(tools)} tools, and the clock says {now.content[0].text}."


async def main(server: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['DESKWORK_TOKEN']}"}
    async with httpx2.AsyncClient(base_url=server, headers=headers, timeout=120) as operator:

        async def post(path: str, **body: str) -> dict:
            return (await operator.post(path, json=body)).raise_for_status().json()

        episode = await post("/episodes", task=TASK)
        path = f"/episodes/{episode['id']}"
        turn = {"message": episode["instruction"], "afresh": True}
        while turn["message"] is not None:
            if turn["afresh"]:
                history = [episode["system_prompt"]]
            history.append(turn["message"])
            answer = await work_on(history, episode["mcp_url"])
            history.append(answer)
            print(f"User: {turn['message']}\nAgent: {answer}\n")
            turn = await post(f"{path}/reply", answer=answer)
        verdict = await post(f"{path}/grade")
        await operator.delete(path)
    print(f"passed: {verdict['passed']}, score: {verdict['score']:.2f}")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
