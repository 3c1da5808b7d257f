"""Deskwork as a `verifiers` environment: the train split to learn on, and the dev split to evaluate on.

pip install verifiers
PYTHONPATH=examples vf-eval verifiers_env --model NAME --api-base-url URL --api-key-var OPENAI_API_KEY
"""

from itertools import islice

import verifiers as vf
from datasets import Dataset
from verifiers.utils.message_utils import normalize_messages

import deskwork


class DeskworkEnv(vf.MultiTurnEnv):
    def __init__(self, options, **kwargs):
        super().__init__(**kwargs)
        self.options = options

    async def setup_state(self, state):
        state["env"] = deskwork.Env(**self.options)
        state["step"] = await state["env"].areset(state["info"]["id"])
        state["prompt"] = normalize_messages(state["step"].messages)

    async def get_prompt_messages(self, state):
        """Under `search` the tools change, and a task's user may start a new conversation."""
        step = state["step"]
        state["tool_defs"] = [vf.Tool(**tool["function"]) for tool in step.tools]
        if step.starts_afresh:
            return normalize_messages(step.messages)
        return await super().get_prompt_messages(state)

    async def add_trajectory_step(self, state, trajectory_step):
        await super().add_trajectory_step(state, trajectory_step)
        said = trajectory_step["completion"][-1]
        state["step"] = await state["env"].astep(said, cut_off=trajectory_step["is_truncated"])

    async def env_response(self, messages, state, **kwargs):
        return normalize_messages(state["step"].messages)

    @vf.stop
    async def episode_over(self, state):
        return "step" in state and (state["step"].terminated or state["step"].truncated)

    @vf.cleanup
    async def grade(self, state):
        """Also when `verifiers` ended the rollout, as it does when the context is full."""
        if "step" in state:
            state["step"] = step = await state.pop("env").astop()
            if not step.valid:
                state["error"] = vf.InfraError(step.reason)


def reward(state):
    return state["step"].reward


def passed(state):
    return float(state["step"].valid and state["step"].verdict.passed)


def as_dataset(tasks):
    """Only ids are stored. A task is built when its rollout starts."""
    return Dataset.from_list([{"question": task.id, "info": {"id": task.id}} for task in tasks])


def load_environment(train_size=1000, lang="en", **options):
    """`options` are those of `deskwork.Env`."""
    return DeskworkEnv(
        options,
        dataset=as_dataset(islice(deskwork.train_tasks(lang=lang), train_size)),
        eval_dataset=as_dataset(deskwork.list_tasks(split="dev", lang=lang)),
        rubric=vf.Rubric(funcs=[reward, passed], weights=[1, 0]),
    )
