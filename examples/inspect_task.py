"""Deskwork's tasks as an Inspect AI task.

pip install inspect-ai openai
inspect eval examples/inspect_task.py --model openai/NAME -T selector=smoke -T harness=code

For a server that has only chat completions, add -M responses_api=false.
"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model, messages_from_openai
from inspect_ai.scorer import Score, mean, scorer, stderr
from inspect_ai.solver import solver
from inspect_ai.tool import ToolInfo

import deskwork


def as_chat(message):
    calls = [
        {"id": call.id, "name": call.function, "arguments": "{" if call.parse_error else call.arguments}
        for call in message.tool_calls or ()
    ]
    return {"content": message.text, "tool_calls": calls}


@solver
def desk_agent(harness):
    async def solve(state, generate):
        async with deskwork.Env(harness) as env:
            step = await env.areset(state.sample_id)
            try:
                while not (step.terminated or step.truncated):
                    heard = await messages_from_openai(step.messages)
                    state.messages = heard if step.starts_afresh else [*state.messages, *heard]
                    tools = [ToolInfo(**tool["function"]) for tool in step.tools]
                    state.output = await get_model().generate(state.messages, tools)
                    if state.output.stop_reason == "model_length":
                        break
                    state.messages.append(state.output.message)
                    cut_off = state.output.stop_reason == "max_tokens"
                    step = await env.astep(as_chat(state.output.message), cut_off=cut_off)
            finally:
                # One of Inspect's own limits may have ended the loop. The work is graded as it stands.
                step = env.stop()
                if step.valid:
                    state.store.set("marks", {"passed": int(step.verdict.passed), "score": step.reward})
                    state.store.set("failed", [check.name for check in step.verdict.checks if not check.ok])
        if not step.valid:
            raise RuntimeError(f"The agent had no fair chance. {step.reason}")
        return state

    return solve


@scorer(metrics={"passed": [mean(), stderr(cluster="scenario")], "score": [mean()]})
def verdict():
    async def score(state, target):
        return Score(value=state.store.get("marks"), explanation="\n".join(state.store.get("failed")))

    return score


@task
def desk_work(selector="standard", seeds=None, lang="en", harness="tools"):
    samples = [
        Sample(id=each.id, input=each.id, metadata={"scenario": each.info.scenario})
        for each in deskwork.list_tasks(selector, seeds=seeds, lang=lang)
    ]
    return Task(dataset=samples, solver=desk_agent(harness), scorer=verdict())
