"""The least that an agent loop can do, on the work in work.json. It prints the CPU for a step.

It streams, as Deskwork does, and saves its messages. Its tool does nothing, and nothing is priced or graded.
"""

import asyncio
import time
from pathlib import Path

import aiohttp
import orjson

WORK = orjson.loads(Path("work.json").read_bytes())


async def reply_to(session, messages):
    body = orjson.dumps({"model": "m", "stream": True, "messages": messages, "tools": WORK["tools"]})
    text, calls = "", {}
    async with session.post(f"{WORK['url']}/chat/completions", data=body) as response:
        async for line in response.content:
            for choice in orjson.loads(line[6:])["choices"] if line.startswith(b"data: {") else ():
                text += choice["delta"].get("content") or ""
                for piece in choice["delta"].get("tool_calls") or ():
                    if (call := calls.setdefault(piece.pop("index"), piece)) is not piece:
                        call["function"]["arguments"] += piece["function"]["arguments"]
    return {"role": "assistant", "content": text} | ({"tool_calls": list(calls.values())} if calls else {})


async def episodes(session, numbers):
    for number in numbers:
        messages = [
            {"role": "system", "content": WORK["system"]},
            {"role": "user", "content": WORK["request"]},
        ]
        while True:
            messages.append(reply := await reply_to(session, messages))
            for call in reply.get("tool_calls", ()):
                orjson.loads(call["function"]["arguments"])
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": WORK["result"]})
            if "tool_calls" not in reply:
                break
        assert len(messages) == 2 * WORK["steps"] + 1
        await asyncio.to_thread(Path(f"bare-{number}.json").write_bytes, orjson.dumps(messages))


async def main():
    async with aiohttp.ClientSession(headers={"Content-Type": "application/json"}) as session:
        await episodes(session, [0])
        numbers, started = iter(range(WORK["episodes"])), time.process_time()
        await asyncio.gather(*(episodes(session, numbers) for _ in range(WORK["concurrency"])))
        print((time.process_time() - started) / (WORK["episodes"] * WORK["steps"]) * 1000)


asyncio.run(main())
