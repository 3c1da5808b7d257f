"""A Strands agent takes a task from `deskwork serve`, over MCP. It reads OPENAI_API_KEY and OPENAI_BASE_URL.

pip install 'strands-agents[openai]'
DESKWORK_TOKEN=secret deskwork serve --out runs/strands --harness strands --model MODEL &
DESKWORK_TOKEN=secret python examples/strands_agent.py http://127.0.0.1:8765 MODEL errands/club-costs/0/en
"""

import os
import sys

import httpx
from strands import Agent
from strands.models.openai import OpenAIModel
from strands.tools.mcp import MCPClient


def main(server: str, model_name: str, task: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['DESKWORK_TOKEN']}"}
    operator = httpx.Client(base_url=server, headers=headers, timeout=120)

    def post(path: str, **body: str) -> dict:
        return operator.post(path, json=body).raise_for_status().json()

    episode = post("/episodes", task=task)
    path, model = f"/episodes/{episode['id']}", OpenAIModel(model_id=model_name)
    with MCPClient(url=episode["mcp_url"]) as desk:
        tools = desk.list_tools_sync()
        turn = {"message": episode["instruction"], "afresh": True}
        while turn["message"] is not None:
            if turn["afresh"]:
                agent = Agent(
                    model, tools=tools, system_prompt=episode["system_prompt"], callback_handler=None
                )
            turn = post(f"{path}/reply", answer=str(agent(turn["message"])))
    verdict = post(f"{path}/grade")
    operator.delete(path)
    print(f"passed: {verdict['passed']}, score: {verdict['score']:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
