"""Driving a built-in harness: from outside with no model, or with a model that replays the reference."""

from contextlib import closing, contextmanager

import deskwork
from deskwork.harnesses.context import STEPS_REMOVED
from deskwork.models.messages import Message, Reply, ToolCall, Usage
from deskwork.tasks.desk import Desk
from deskwork.tasks.limits import Limits
from deskwork.tasks.protocols import Confinement
from tests.model_server import Say
from tests.runs.serving import QUICK, models, trajectory

DRAW = "from PIL import Image; Image.new('RGB', (8, 8), 'green').save('dot.png')"


class Stepper:
    def __init__(self, harness, desk):
        self.desk, self.loop = desk, harness.start(desk)

    @property
    def offered(self):
        return [tool.name for tool in self.loop.toolbox.tools]

    def call(self, tool, /, **arguments):
        said = Message("assistant", calls=(ToolCall(f"call{self.desk.steps}", tool, arguments),))
        return self.loop.step(Reply(said, Usage())).messages[0]


@contextmanager
def stepping(harness, max_tools=None):
    task = deskwork.list_tasks(QUICK, seeds=0)[0].with_all_apps()
    with closing(task.open(Confinement())) as environment:
        desk = Desk(task.system_prompt, task.tools, environment, limits=Limits(1000), max_tools=max_tools)
        stepper = Stepper(harness, desk)
        stepper.loop.hear(task.instruction)
        yield stepper


def reference_conversations(selectors, translate):
    """The reference's steps by each conversation's first message. `translate` turns a call into calls."""
    found = {}
    for result in deskwork.run(*selectors, seeds=1, harnesses="reference", out="reference"):
        opening = True
        for step in trajectory(result, "reference")["steps"]:
            if step["source"] == "user" and opening:
                steps = found[step["message"]] = []
            elif step["source"] == "agent":
                calls = [(call["function_name"], call["arguments"]) for call in step.get("tool_calls", [])]
                steps += [Say(calls=[c]) for c in translate(*calls[0])] if calls else [Say(step["message"])]
            opening = step["source"] == "system"
    return found


def replay(harness, translate, *selectors, settings="", **options):
    """The results, and the requests that the model saw."""
    scripts = {first: iter(steps) for first, steps in reference_conversations(selectors, translate).items()}

    def script(seen):
        first = seen.user_messages[0].removesuffix(f"\n{STEPS_REMOVED}")
        return next(scripts[first], Say("The reference has no more steps."))

    with models(script, "m", settings=settings) as server:
        options |= {"seeds": 1, "max_steps": 1000, "out": "out"}
        return deskwork.run(*selectors, models="m", harnesses=harness, **options), server.requests
