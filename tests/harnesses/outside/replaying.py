"""A scripted model that makes the reference's calls, under whatever names a harness gives the tools."""

import deskwork
from tests.model_server import Say
from tests.runs.serving import trajectory


def reference_conversations(tasks, out):
    """The agent's steps in each conversation, by its first message."""
    found = {}
    for result in deskwork.run(*tasks, harnesses="reference", out=out):
        opening = True
        for step in trajectory(result, out)["steps"]:
            if step["source"] == "user" and opening:
                steps = found[step["message"]] = []
            elif step["source"] == "agent":
                calls = [(call["function_name"], call["arguments"]) for call in step.get("tool_calls", [])]
                steps.append(Say(step["message"], calls))
            opening = step["source"] == "system"
    return found


def replay(conversations, first=()):
    """`first` are steps to take before the reference's."""

    def script(seen):
        heard = "\n".join(seen.user_messages)
        (steps,) = (steps for opening, steps in conversations.items() if opening in heard)
        step = [*first, *steps][seen.assistant_turns]
        return Say(step.text, [as_offered(*call, seen) for call in step.calls])

    return script


def as_offered(name, arguments, seen):
    for offered in seen.tool_names:
        if offered == name or offered.endswith((f"desk_{name}", f"desk__{name}")):
            return offered, arguments
    # The tools are behind a search, and one tool calls them all.
    if "terminal" in seen.tool_names:
        return "tool_call", {"name": f"mcp__desk__{name}", "arguments": arguments}
    return "tool_call", {"id": f"desk__{name}", "args": arguments}
