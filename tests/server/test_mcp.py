import base64
import io
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from PIL import Image

from tests.server.serving import DESKWORK, OPERATOR, ok, send

HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@contextmanager
def connected(episode, transport="http", mode="auto"):
    """The official client, as one blocking function."""
    bridge = StdioServerParameters(command=DESKWORK[0], args=[*DESKWORK[1:], "mcp", episode.mcp_url])
    unopened = Client(bridge if transport == "stdio" else episode.mcp_url, mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(unopened) as client:
        yield lambda method, *arguments: portal.call(getattr(client, method), *arguments)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_the_official_client_passes_a_task(episode, transport, mode):
    Image.new("RGB", (7, 5)).save(Path(episode.workspace, "a.png"))
    with connected(episode, transport, mode) as client:
        listed = {tool.name: tool for tool in client("list_tools").tools}
        assert list(listed) == ok("GET", episode.url)["tools"]
        assert listed["mail_search"].annotations.read_only_hint

        refused = client("call_tool", "mail_read", {})
        assert refused.is_error and "`mail_id` is required" in refused.content[0].text

        _, picture = client("call_tool", "files_read", {"path": "a.png"}).content
        assert Image.open(io.BytesIO(base64.b64decode(picture.data))).size == (7, 5)
        Path(episode.workspace, "a.png").unlink()

        def data(*call):
            text = client("call_tool", *call).content[0].text
            return json.loads(text) if text[0] in "[{" else text

        solution = episode.solution(data)
        assert episode.operate("grade", answer=solution.next_answer())["passed"]
        assert "over" in client("call_tool", "clock_now").content[0].text

        ok("DELETE", episode.operator_url, headers=OPERATOR)
        with pytest.raises(MCPError, match="no such episode"):
            client("call_tool", "clock_now")


def test_each_url_has_its_own_tools_and_world(server):
    first, second = server.open(), server.open("errands/club-costs/0/en")
    with connected(first) as one, connected(second) as other:
        assert not one("call_tool", "files_write", {"path": "mine.txt", "content": "1"}).is_error
        assert other("call_tool", "files_read", {"path": "mine.txt"}).is_error
        assert "mail_search" in {tool.name for tool in one("list_tools").tools}
        assert "mail_search" not in {tool.name for tool in other("list_tools").tools}
        assert other("call_tool", "mail_search").is_error


@pytest.mark.parametrize("query", ["[" * 50 + "]" * 50, "[" * 50_000 + "]" * 50_000, "}"], ids=len)
def test_deep_or_broken_json_is_refused(episode, query):
    call = {"name": "mail_search", "arguments": {"query": "?"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    status, content = send("POST", episode.mcp_url, body.replace('"?"', query), HEADERS)
    assert status == 400 or content["result"]["isError"]


def test_the_bridge_says_why_it_cannot_start(server):
    for url, said in {"nonsense": "mcp_url", f"{server.url}/agent/gone/mcp": "no such episode"}.items():
        ended = subprocess.run([*DESKWORK, "mcp", url], input="", capture_output=True, text=True)
        assert (ended.returncode, ended.stdout, len(ended.stderr.splitlines())) == (2, "", 1)
        assert said in ended.stderr
