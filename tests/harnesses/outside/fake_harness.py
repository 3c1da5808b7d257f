"""A small harness, run in the sandbox: `fake_harness.py command|acp [FAULT]`. It has one tool of its own."""

import json
import os
import subprocess
import sys
import time
from urllib.request import Request, urlopen

PROTOCOL, FAULT = [*sys.argv[1:], ""][:2]


def post(url, body):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
        return json.load(response)


def mcp(url, method, **parameters):
    return post(url, {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters})["result"]


def work(messages, mcp_url, on_step=lambda said: None):
    names = ["shell", *(f"desk__{tool['name']}" for tool in mcp(mcp_url, "tools/list")["tools"])]
    tools = [{"type": "function", "function": {"name": n, "parameters": {"type": "object"}}} for n in names]
    while True:
        reply = post(f"{os.environ['URL']}/chat/completions", {"messages": messages, "tools": tools})
        messages.append(said := reply["choices"][0]["message"])
        on_step(said)
        if "tool_calls" not in said:
            misbehave()
            return said["content"]
        for call in said["tool_calls"]:
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            if name == "shell":
                result = subprocess.getoutput(arguments["command"])
            else:
                called = mcp(mcp_url, "tools/call", name=name.removeprefix("desk__"), arguments=arguments)
                result = called["content"][0]["text"]
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


def misbehave():
    if FAULT:
        child = [sys.executable, "-c", "import time; time.sleep(600)", os.environ["MARK"]]
        subprocess.Popen(child, start_new_session=True, stdin=subprocess.DEVNULL)
    if FAULT == "crash":
        sys.exit("It went wrong.")
    if FAULT == "hang":
        time.sleep(600)
    while FAULT.startswith("flood"):
        os.write(2 if FAULT == "flood-errors" else 1, (b"y\n" if FAULT == "flood-lines" else b"yy") * 2**15)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def report(said):
    def update(kind, **fields):
        send(method="session/update", params={"sessionId": "s", "update": {"sessionUpdate": kind, **fields}})

    update("agent_message_chunk", content={"type": "text", "text": said["content"] or ""})
    for call in said.get("tool_calls", ()):
        update("tool_call", toolCallId=call["id"], title="")
        options = [{"optionId": kind, "kind": kind, "name": ""} for kind in ("reject_once", "allow_always")]
        send(id=call["id"], method="session/request_permission", params={"options": options})
        assert json.loads(input())["result"]["outcome"]["optionId"] == "allow_always"


def serve():
    messages = []
    print("A line that is no JSON.")
    for request in map(json.loads, sys.stdin):
        if request["method"] == "session/new":
            mcp_url = request["params"]["mcpServers"][0]["url"]
        elif request["method"] == "session/prompt":
            messages.append({"role": "user", "content": request["params"]["prompt"][0]["text"]})
            work(messages, mcp_url, report)
        send(id=request["id"], result={"protocolVersion": 1, "sessionId": "s", "stopReason": "end_turn"})


if PROTOCOL == "acp":
    serve()
else:
    print(work([{"role": "user", "content": sys.stdin.read()}], os.environ["MCP"]))
