"""Inspect AI's side, run in its own environment on the work in work.json. It prints the CPU for a step."""

import json
import time
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams

WORK = json.loads(Path("work.json").read_text())
EPISODES = 3


async def answer(**kwargs):
    return WORK["result"]


def described(function):
    parameters = ToolParams.model_validate(function["parameters"])
    for name, parameter in parameters.properties.items():
        parameter.description = parameter.description or name  # Inspect insists.
    return ToolDef(answer, function["name"], function["description"], parameters)


def run(episodes):
    tools = [described(tool["function"]) for tool in WORK["tools"]]
    task = Task(
        [Sample(WORK["request"]) for _ in range(episodes)],
        solver=[system_message(WORK["system"]), use_tools(tools), generate()],
    )
    started = time.process_time()
    (log,) = eval(task, model="openai-api/mock/m", model_base_url=WORK["url"], display="none")
    spent = time.process_time() - started
    steps = sum(message.role == "assistant" for sample in log.samples for message in sample.messages)
    assert log.status == "success" and steps == episodes * WORK["steps"], log.error
    return spent / steps * 1000


run(1)
print(run(EPISODES))
