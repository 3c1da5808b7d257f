"""An assistant's messages, as a trainer would hand them over."""

import json


def calling(tool, /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": "call_0", "type": "function", "function": function}]}


def result(env, tool, /, **arguments):
    return env.step(calling(tool, **arguments)).messages[0]["content"]


def names(step):
    return [tool["function"]["name"] for tool in step.tools]
