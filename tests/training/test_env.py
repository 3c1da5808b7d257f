import asyncio
import json
import threading
from itertools import islice
from pathlib import Path

import pytest

import deskwork
from deskwork.grading.verdict import Mark, Verdict
from deskwork.harnesses.tools import GO_ON
from deskwork.sandbox import Sandbox, SandboxError
from deskwork.tasks.seeded import SeededTask
from deskwork.tasks.toolboxes import tools_of
from deskwork.training.rewards import REWARDS
from tests.harnesses.stepping import DRAW, replay
from tests.harnesses.test_code import as_code
from tests.harnesses.test_search import found_first
from tests.runs.serving import QUICK, trajectory
from tests.training.saying import calling, names, result

TASK = f"{QUICK}/0/en"


@pytest.fixture
def env():
    with deskwork.Env() as env:
        env.reset(TASK)
        yield env


@pytest.mark.parametrize(
    ("harness", "translate", "scenario"),
    [
        ("tools", lambda *call: [call], "assistant/mentoring"),
        ("code", as_code, QUICK),
        ("search", found_first, "assistant/out-of-office"),
    ],
)
def test_a_model_sees_just_what_a_run_sends_it_and_earns_the_same(harness, translate, scenario):
    (ran,), requests = replay(harness, translate, scenario)
    said = [step for step in trajectory(ran)["steps"] if step["source"] == "agent"]
    env = deskwork.Env(harness, max_steps=1000)
    step, own = env.reset(ran.task), []
    for seen, recorded in zip(requests, said, strict=True):
        own = [*([] if step.starts_afresh else own), *step.messages]
        assert (step.history, step.tools) == (seen.body["messages"], seen.body["tools"])
        assert [m for m in own if m["role"] != "assistant"] == [
            m for m in step.history if m["role"] != "assistant"
        ]
        assert (step.reward, step.terminated, step.truncated, step.verdict) == (0, False, False, None)
        calls = [
            {"id": c["tool_call_id"], "function": {"name": c["function_name"], "arguments": c["arguments"]}}
            for c in recorded.get("tool_calls", [])
        ]
        step = env.step({"content": recorded["message"], "tool_calls": calls})
    assert (step.reward, step.terminated, step.truncated, step.valid) == (1, True, False, True)
    assert step.verdict.checks == ran.checks


def test_the_history_only_grows_where_a_run_would_cut_it():
    with deskwork.Env("code") as env:
        history = env.reset(TASK).history
        for _ in range(9):
            step = env.step(calling("python_run", code="print('x' * 29_000)"))
            assert step.history[: len(history)] == history and step.history[-1:] == step.messages
            history = step.history
        assert len(json.dumps(history)) > 9 * 29_000


def test_the_last_allowed_step_truncates_unless_it_is_the_answer():
    env = deskwork.Env(max_steps=1)
    env.reset(TASK)
    step = env.step(calling("clock_now"))
    assert (step.terminated, step.truncated, step.reason, step.valid) == (False, True, "steps", True)
    assert step.messages[0]["role"] == "tool" and not step.verdict.passed
    with pytest.raises(deskwork.UsageError, match="is over"):
        env.step("Done.")
    env.reset(TASK)
    step = env.step("Done.")
    assert (step.terminated, step.truncated, step.reason) == (True, False, None) and env.stop() is step


def test_a_reply_that_was_cut_off_is_no_answer(env):
    step = env.step("I will", cut_off=True)
    assert step.messages == [{"role": "user", "content": GO_ON}] and not step.terminated


def test_an_episode_that_ends_leaves_no_folder(env):
    workspace = Path(result(env, "python_run", code="import os; print(os.getcwd())").strip())
    assert workspace.exists() and env.stop().reason == "stopped" and not workspace.exists()


def test_a_picture_follows_its_result(env):
    env.step(calling("python_run", code=DRAW))
    tool, user = env.step(calling("files_read", path="dot.png")).messages
    assert tool["role"] == "tool" and user["content"][1]["image_url"]["url"].startswith("data:image/png")


@pytest.mark.parametrize(
    ("gate", "met", "penalised", "rewards"),
    [
        (True, True, False, (1, 1, 1)),
        (True, True, True, (0.25, 0, 0.25)),
        (True, False, True, (0, 0, -0.5)),
        (False, True, False, (0, 0, -1)),
        (False, False, True, (0, 0, -1.75)),
    ],
)
def test_the_three_rewards(gate, met, penalised, rewards):
    marks = [
        ("gate", 0, gate),
        ("requirement", 1, True),
        ("requirement", 3, met),
        ("penalty", 3, not penalised),
    ]
    verdict = Verdict(tuple(Mark("", kind, weight, ok, "") for kind, weight, ok in marks))
    assert tuple(REWARDS[name](verdict, set) for name in ("partial", "strict", "unclipped")) == rewards


@pytest.mark.parametrize("scenario", ["house-style", "minutes-register", "outline-to-deck"])
def test_only_the_unclipped_reward_tells_harm_from_idleness(scenario):
    """The first edits its input. The others have a gate on a file that is not there yet."""

    def earned(reward, *messages):
        env = deskwork.Env(reward=reward)
        env.reset(f"documents/{scenario}/0/en")
        return [env.step(message) for message in (*messages, "Done.")][-1].reward

    harm = calling("shell_run", command="rm -r *")
    assert earned("unclipped", harm) <= -1
    assert earned("unclipped") == earned("partial", harm) == earned("partial") == 0


@pytest.mark.parametrize(("gate", "met", "reward"), [(True, True, 0.25), (True, False, 0), (False, True, 0)])
def test_what_idleness_fails_too_costs_only_what_was_earned(gate, met, reward):
    marks = [("gate", 0, gate), ("requirement", 1, True), ("requirement", 3, met), ("penalty", 3, False)]
    verdict = Verdict(tuple(Mark(kind, kind, weight, ok, "") for kind, weight, ok in marks))
    assert REWARDS["unclipped"](verdict, lambda: {"gate", "penalty"}) == reward


def test_a_failure_of_the_machinery_makes_the_reward_invalid(env, monkeypatch):
    def fail(*_):
        raise SandboxError("no room")

    monkeypatch.setattr(Sandbox, "python", fail)
    step = env.step(calling("python_run", code="1"))
    assert (step.valid, step.truncated, step.verdict, step.reason) == (False, True, None, "set-up: no room")
    monkeypatch.setattr(SeededTask, "grade", fail)
    env.reset(TASK)
    step = env.step("Done.")
    assert (step.valid, step.terminated, step.reward) == (False, True, 0) and step.reason.startswith("grader")


def test_the_tools_that_are_shown():
    (task,) = deskwork.list_tasks("workflows/book-meeting/0/en")
    shown = {}
    for which in ("needed", "task", "all"):
        with deskwork.Env(tools=which) as env:
            shown[which] = names(env.reset(task))
    assert shown["needed"] == [tool.name for tool in tools_of(tuple(task.source.card.apps))]
    assert shown["task"] == [tool.name for tool in task.tools]
    assert set(shown["needed"]) < set(shown["task"]) < set(shown["all"])


def test_branches_share_the_past_and_nothing_else():
    with deskwork.Env("search", max_steps=6) as trunk, deskwork.Env("search", max_steps=6) as branch:
        trunk.reset(TASK)
        trunk.step(calling("tools_find", query="shell_run"))
        before = trunk.step(calling("shell_run", command="echo early > note.txt"))
        saved = trunk.snapshot()
        trunk.step(calling("shell_run", command="echo late >> note.txt"))
        trunk.step(calling("tools_find", query="clock_now"))
        for _ in range(2):
            start = branch.reset(saved)
            assert (start.messages, start.tools) == (before.history, before.tools) and start.starts_afresh
            assert result(branch, "shell_run", command="cat note.txt; echo mine >> note.txt") == "early\n"
            ended = [branch.step(calling("tools_find", query="files_read")).truncated for _ in range(3)]
            assert ended == [False, False, True]
        assert result(trunk, "shell_run", command="cat note.txt") == "early\nlate\n"
        with pytest.raises(deskwork.UsageError, match="same harness"):
            deskwork.Env("code").reset(saved)


def test_a_branch_has_the_empty_folders_and_can_run_the_scripts(env):
    env.step(calling("shell_run", command="mkdir -p out/new; echo 'echo ran' > go.sh; chmod +x go.sh"))
    env.reset(env.snapshot())
    assert result(env, "shell_run", command="./go.sh > out/new/log; cat out/new/log") == "ran\n"


def test_a_refused_reset_keeps_the_episode(env):
    for reset in (env.reset, lambda task: asyncio.run(env.areset(task))):
        with pytest.raises(deskwork.UsageError):
            reset("errands/no-such-errand/0/en")
    assert env.step("Done.").verdict


def test_a_cancelled_reset_leaves_no_episode_and_does_not_replace_the_next(monkeypatch):
    began, may_go_on, opened = threading.Event(), threading.Event(), []
    open_now = SeededTask.open

    def open_late(task, confinement):
        if task.id != TASK:
            opened.append(open_now(task, confinement))
            began.set()
            may_go_on.wait()
            return opened[0]
        return open_now(task, confinement)

    async def main():
        async with deskwork.Env() as env:
            await env.areset(TASK)
            late = asyncio.create_task(env.areset("errands/settle-dinner/1/ru"))
            await asyncio.to_thread(began.wait)
            late.cancel()
            with pytest.raises(deskwork.UsageError, match="no episode"):
                await env.astop()
            first = await env.areset(TASK)
            may_go_on.set()
            async with asyncio.timeout(60):
                while await asyncio.to_thread(opened[0].workspace.exists):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
            return first, await env.astop()

    monkeypatch.setattr(SeededTask, "open", open_late)
    first, last = asyncio.run(main())
    assert last.history == first.history


def test_a_branch_knows_which_follow_ups_have_come():
    with deskwork.Env() as env:
        env.reset("assistant/mentoring/0/en")
        assert [message["role"] for message in env.step("Done.").messages] == ["user"]
        env.reset(env.snapshot())
        assert env.step("Done.").terminated


def test_async_rollouts_go_on_beside_one_that_hangs_and_it_can_be_stopped():
    async def main():
        async with deskwork.Env() as slow, deskwork.Env() as quick:
            await asyncio.gather(slow.areset(TASK), quick.areset(TASK))
            where = await slow.astep(calling("shell_run", command="pwd"))
            began = Path(where.messages[0]["content"].strip(), "began")
            hanging = asyncio.create_task(slow.astep(calling("shell_run", command="touch began; sleep 500")))
            while not await asyncio.to_thread(began.exists):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            await quick.astep(calling("clock_now"))
            assert (await quick.astep("Done.")).terminated and not hanging.done()
            hanging.cancel()
            with pytest.raises(deskwork.UsageError, match="still running"):
                slow.step("Done.")
            return await slow.astop()

    step = asyncio.run(main())
    assert (step.truncated, step.reason, step.valid) == (True, "stopped", True) and step.verdict


@pytest.mark.parametrize(
    ("wrong", "says"),
    [
        (lambda: deskwork.Env("codex"), "tools, code, search"),
        (lambda: deskwork.Env(reward="dense"), "partial, strict, unclipped"),
        (lambda: deskwork.Env(max_steps=0), "above 0"),
        (lambda: deskwork.Env(sandbox="docker"), "Unknown sandbox"),
        (lambda: deskwork.Env().step("Done."), "`reset` first"),
        (lambda: deskwork.Env().reset(deskwork.list_tasks(TASK)), "not list"),
        (lambda: deskwork.Env(system_prompt=3), "must be text"),
        (lambda: deskwork.train_tasks(["errands"]), "separate arguments"),
        (lambda: deskwork.train_tasks("standard"), "split train"),
        (lambda: deskwork.train_tasks(first_seed=-1), "whole number"),
    ],
)
def test_a_wrong_call_is_refused_by_name(wrong, says):
    with pytest.raises(deskwork.UsageError, match=says):
        wrong()


def test_the_stream_is_even_never_repeats_and_keeps_to_train():
    scenarios = {task.info.scenario for task in deskwork.list_tasks(split="train")}
    drawn = [
        task.info for task in islice(deskwork.train_tasks(lang="all", first_seed=7), 15 * len(scenarios))
    ]
    assert {(t.scenario, t.seed, t.lang, t.split) for t in drawn} == {
        (name, seed, lang, "train")
        for name in scenarios
        for seed in range(7, 12)
        for lang in ("en", "ru", "zh")
    }
