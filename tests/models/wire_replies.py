"""The scripted server's replies. Each dialect gives the whole body, and the same as a list of events."""

import json
from dataclasses import dataclass, field


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """(name, arguments) pairs. Arguments given as a string are sent as they are."""
    cut_off: bool = False
    delay: float = 0.0
    reasoning: str = ""
    tokens_in: int = 100
    tokens_out: int = 20
    tokens_cached: int = 0
    tokens_cache_written: int = 0
    tokens_reasoning: int = 0


def _calls(say, seen):
    for number, (name, arguments) in enumerate(say.calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        yield f"call_{seen.assistant_turns}_{number}", name, text


def _halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def chat(say, seen):
    message = {"role": "assistant", "content": say.text or None, "refusal": None}
    deltas = [{"role": "assistant", "content": ""}]
    if say.reasoning:
        message["reasoning_content"] = say.reasoning
    deltas += [{"reasoning_content": half} for half in _halves(say.reasoning)]
    deltas += [{"content": half} for half in _halves(say.text)]
    for index, (call_id, name, text) in enumerate(_calls(say, seen)):
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}
        message.setdefault("tool_calls", []).append(call)
        deltas.append({"tool_calls": [call | {"index": index, "function": {"name": name, "arguments": ""}}]})
        deltas += [
            {"tool_calls": [{"index": index, "function": {"arguments": half}}]} for half in _halves(text)
        ]
    finish = "length" if say.cut_off else "tool_calls" if say.calls else "stop"
    usage = {
        "prompt_tokens": say.tokens_in,
        "completion_tokens": say.tokens_out,
        "total_tokens": say.tokens_in + say.tokens_out,
        "prompt_tokens_details": _cache_details(say),
        "completion_tokens_details": {"reasoning_tokens": say.tokens_reasoning},
    }
    head = {"id": "chatcmpl-1", "created": 1, "model": seen.model, "object": "chat.completion.chunk"}
    events = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    events.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if seen.body.get("stream_options", {}).get("include_usage"):
        events.append(head | {"choices": [], "usage": usage})
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    return head | {"object": "chat.completion", "choices": choices, "usage": usage}, [*events, "[DONE]"]


def _cache_details(say):
    return {"cached_tokens": say.tokens_cached, "cache_write_tokens": say.tokens_cache_written}


def responses(say, seen):
    items, turn = [], seen.assistant_turns
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        sealed = "sealed" if "reasoning.encrypted_content" in seen.body.get("include", ()) else None
        items.append(
            {"type": "reasoning", "id": f"rs_{turn}", "summary": summary, "encrypted_content": sealed}
        )
    if say.text:
        content = [{"type": "output_text", "text": say.text, "annotations": []}]
        items.append(
            {
                "type": "message",
                "id": f"msg_{turn}",
                "role": "assistant",
                "status": "completed",
                "content": content,
            }
        )
    for call_id, name, text in _calls(say, seen):
        items.append(
            {
                "type": "function_call",
                "id": f"fc_{call_id}",
                "call_id": call_id,
                "name": name,
                "arguments": text,
            }
        )
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": seen.model}
    head |= {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    body = head | {
        "status": "incomplete" if say.cut_off else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if say.cut_off else None,
        "output": items,
        "usage": {
            "input_tokens": say.tokens_in,
            "output_tokens": say.tokens_out,
            "total_tokens": say.tokens_in + say.tokens_out,
            "input_tokens_details": _cache_details(say),
            "output_tokens_details": {"reasoning_tokens": say.tokens_reasoning},
        },
    }
    events = [{"type": "response.created", "response": head | {"status": "in_progress", "output": []}}]
    for index, item in enumerate(items):
        events += [event | {"output_index": index} for event in _item_events(item)]
    events.append({"type": f"response.{body['status']}", "response": body})
    return body, [event | {"sequence_number": number} for number, event in enumerate(events)]


def _item_events(item):
    blank = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(item["type"], {})
    yield {"type": "response.output_item.added", "item": item | blank}
    for half in _halves(item.get("arguments", "")):
        yield {"type": "response.function_call_arguments.delta", "item_id": item["id"], "delta": half}
    for part in item.get("content", ()):
        place = {"item_id": item["id"], "content_index": 0}
        yield {"type": "response.content_part.added", "part": part | {"text": ""}, **place}
        for half in _halves(part["text"]):
            yield {"type": "response.output_text.delta", "delta": half, "logprobs": [], **place}
    yield {"type": "response.output_item.done", "item": item}


def anthropic(say, seen):
    blocks = []  # the whole block, what it lacks when it opens, and its deltas
    if say.reasoning:
        deltas = [{"type": "thinking_delta", "thinking": half} for half in _halves(say.reasoning)]
        deltas.append({"type": "signature_delta", "signature": "signed"})
        block = {"type": "thinking", "thinking": say.reasoning, "signature": "signed"}
        blocks.append((block, {"thinking": "", "signature": ""}, deltas))
    if say.text:
        deltas = [{"type": "text_delta", "text": half} for half in _halves(say.text)]
        blocks.append(({"type": "text", "text": say.text}, {"text": ""}, deltas))
    for (call_id, name, text), (_, arguments) in zip(_calls(say, seen), say.calls, strict=True):
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in ["", *_halves(text)]]
        blocks.append(
            ({"type": "tool_use", "id": call_id, "name": name, "input": arguments}, {"input": {}}, deltas)
        )
    usage = {
        "input_tokens": say.tokens_in - say.tokens_cached - say.tokens_cache_written,
        "cache_read_input_tokens": say.tokens_cached,
        "cache_creation_input_tokens": say.tokens_cache_written,
    }
    spent = {
        "output_tokens": say.tokens_out,
        "output_tokens_details": {"thinking_tokens": say.tokens_reasoning},
    }
    stop = {"stop_reason": "max_tokens" if say.cut_off else "tool_use" if say.calls else "end_turn"}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": seen.model}
    events = [
        {"type": "message_start", "message": head | {"content": [], "usage": usage | {"output_tokens": 1}}},
        {"type": "ping"},
    ]
    for index, (block, blank, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block | blank})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": stop, "usage": spent}, {"type": "message_stop"}]
    return head | stop | {"content": [block for block, _, _ in blocks], "usage": usage | spent}, events


REPLIES = {"chat": chat, "responses": responses, "anthropic": anthropic}
