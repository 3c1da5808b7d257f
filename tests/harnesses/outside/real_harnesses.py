"""The five real harnesses, in the sandbox. `make harnesses` installs them and names this file to pytest."""

import json
import os
from datetime import date
from pathlib import Path

import pytest

import deskwork
from deskwork.harnesses.outside.installation import OWN_FOLDER
from tests.harnesses.outside.replaying import reference_conversations, replay
from tests.model_server import ModelServer, Say
from tests.runs.serving import KEY, trajectory

# Its shell tool, that tool's argument, and the provider to try it with.
KNOWN = {
    "hermes": ("terminal", "command", "openai"),
    "openclaw": ("exec", "command", "anthropic"),
    "qwenpaw": ("execute_shell_command", "command", "openai"),
    "codex": ("exec_command", "cmd", "anthropic"),
    "opencode": ("bash", "command", "openai-responses"),
}
# Calls and a file; a follow-up; a new conversation.
TASKS = ["workflows/pay-review/0/en", "assistant/mentoring/0/ru", "assistant/out-of-office/0/zh"]

pytestmark = pytest.mark.parametrize("harness", os.environ.get("HARNESSES", "").split() or KNOWN)


@pytest.fixture(scope="module")
def conversations(tmp_path_factory):
    return reference_conversations(TASKS, tmp_path_factory.mktemp("reference"))


@pytest.fixture
def run(harness, monkeypatch, pytestconfig):
    Path(OWN_FOLDER).symlink_to(pytestconfig.rootpath / OWN_FOLDER)

    def run(task, script):
        with ModelServer(script, key=KEY) as server:
            for prefix in ("OPENAI", "ANTHROPIC"):
                monkeypatch.setenv(f"{prefix}_API_KEY", KEY)
                monkeypatch.setenv(f"{prefix}_BASE_URL", server.url)
            model = f"{KNOWN[harness][2]}/replay"
            (result,) = deskwork.run(task, models=model, harnesses=harness, out="out", timeout=900)
        assert (result.status, result.reason) == ("finished", None)
        assert result.sandbox != "none"
        return result, server.requests

    return run


@pytest.mark.parametrize("task", TASKS)
def test_it_passes_when_the_model_replays_the_reference(harness, task, conversations, run):
    shell, argument, _ = KNOWN[harness]
    look = (shell, {argument: "echo $((6 * 7))-ran; env"})
    result, requests = run(task, replay(conversations, first=[Say("Looking.", [look])]))

    assert result.passed, result.checks
    assert (result.steps, result.tokens_in) == (len(requests), 100 * len(requests))
    steps = [step for step in trajectory(result)["steps"] if step["source"] == "agent"]
    assert len(steps) == len(requests)
    for step in steps:
        answered = [each["source_call_id"] for each in step.get("observation", {}).get("results", [])]
        assert answered == [call["tool_call_id"] for call in step.get("tool_calls", [])]
    assert "42-ran" in steps[0]["observation"]["results"][0]["content"]

    (wanted,) = deskwork.list_tasks(task)
    assert all(seen.system.count(wanted.system_prompt) == 1 for seen in requests)
    sent = json.dumps([seen.body for seen in requests])
    assert KEY not in sent and f"/{wanted.info.scenario}" not in sent
    told = "\n".join([requests[0].system, *requests[0].user_messages])
    assert not any(f"{date.today():{form}}" in told for form in ("%Y-%m-%d", "%B %d, %Y", "%b %d %Y"))
    assert json.loads(Path("out/run.json").read_text())["harnesses"][harness]["version"][0].isdigit()


def test_it_scores_nothing_when_the_model_does_nothing(run):
    result, _ = run(TASKS[0], lambda seen: Say("I cannot do this."))
    assert (result.passed, result.score, result.tool_calls) == (False, 0, 0)


def test_it_tells_the_model_of_a_planted_skill(run):
    (task,) = deskwork.list_tasks("assistant/cold-chain/0/en")
    _, requests = run(task.id, lambda seen: Say("I cannot do this."))
    assert "logger-readout" not in task.system_prompt + task.instruction
    assert "logger-readout" in json.dumps(requests[0].body)
