"""A CAMEL agent takes a task from `deskwork serve`, over MCP. It reads OPENAI_API_KEY and OPENAI_BASE_URL.

pip install camel-ai 'mcp<2'  # in an environment of its own, since Deskwork needs mcp 2
DESKWORK_TOKEN=secret deskwork serve --out runs/camel --harness camel --model MODEL &
DESKWORK_TOKEN=secret python examples/camel_agent.py http://127.0.0.1:8765 MODEL errands/club-costs/0/en
"""

import asyncio
import os
import sys

import httpx
from camel.agents import ChatAgent
from camel.models import OpenAICompatibleModel
from camel.toolkits import MCPToolkit
from camel.utils import BaseTokenCounter


class RoughCounter(BaseTokenCounter):
    """CAMEL's own counter downloads a vocabulary."""

    def count_tokens_from_messages(self, messages: list) -> int:
        return len(str(messages)) // 4

    def encode(self, text: str) -> list[int]:
        return [ord(character) for character in text]

    def decode(self, token_ids: list[int]) -> str:
        return "".join(map(chr, token_ids))


async def main(server: str, model_name: str, task: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['DESKWORK_TOKEN']}"}
    operator = httpx.AsyncClient(base_url=server, headers=headers, timeout=120)

    async def post(path: str, **body: str) -> dict:
        return (await operator.post(path, json=body)).raise_for_status().json()

    key, url = os.environ["OPENAI_API_KEY"], os.environ.get("OPENAI_BASE_URL")
    model = OpenAICompatibleModel(model_name, api_key=key, url=url, token_counter=RoughCounter())
    episode = await post("/episodes", task=task)
    path = f"/episodes/{episode['id']}"
    servers = {"mcpServers": {"desk": {"url": episode["mcp_url"]}}}
    async with MCPToolkit(config_dict=servers) as desk:
        turn = {"message": episode["instruction"], "afresh": True}
        while turn["message"] is not None:
            if turn["afresh"]:
                agent = ChatAgent(episode["system_prompt"], model, tools=desk.get_tools())
            response = await agent.astep(turn["message"])
            turn = await post(f"{path}/reply", answer=response.msgs[0].content)
        verdict = await post(f"{path}/grade")
        await operator.delete(path)
    print(f"passed: {verdict['passed']}, score: {verdict['score']:.2f}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
