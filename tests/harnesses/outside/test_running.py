"""Small harnesses from deskwork.toml, through the sandbox and the gateway."""

import json
import os
import secrets
import shutil
from pathlib import Path

import psutil
import pytest

import deskwork
from tests.harnesses.outside.replaying import reference_conversations, replay
from tests.model_server import Fail, Say, in_turn
from tests.runs.serving import KEY, QUICK, models, trajectory
from tests.sandbox.conftest import backend_or_skip

TASK = f"{QUICK}/0/en"
FOLLOWED_UP, AFRESH = "assistant/mentoring/0/en", "assistant/out-of-office/0/en"
MARK = secrets.token_hex(8)
LOOK = Say(calls=[("desk__clock_now", {})])

pytestmark = pytest.mark.filterwarnings("ignore:1 of 1 episodes")


@pytest.fixture(scope="module")
def conversations(tmp_path_factory):
    return reference_conversations([TASK, FOLLOWED_UP, AFRESH], tmp_path_factory.mktemp("reference"))


def run(script, protocol="command", fault="", task=TASK, extra="", **options):
    shutil.copy(Path(__file__).with_name("fake_harness.py"), "fake.py")
    table = f"""
        [harnesses.fake]
        protocol = "{protocol}"
        command = ["python", "{{{{folder}}}}/fake.py", "{protocol}", "{fault}"]
        readable = ["fake.py"]
        version = "7"
        environment = {{ URL = "{{{{base_url}}}}", MCP = "{{{{mcp_url}}}}", MARK = "{MARK}" }}
        {extra}
    """
    with models(script, "m", settings=table) as server:
        results = list(deskwork.run(task, models="m", harnesses="fake", out="out", probe=False, **options))
    assert not [each for each in psutil.process_iter(["cmdline"]) if MARK in (each.info["cmdline"] or ())]
    return results[0] if results else None, server.requests


def shell(command):
    return Say(calls=[("shell", {"command": command})])


@pytest.mark.parametrize("protocol", ["command", "acp"])
def test_it_is_measured_like_any_harness_and_starts_afresh(conversations, protocol):
    result, requests = run(replay(conversations, first=[shell("echo own")]), protocol, task=AFRESH)
    assert (result.status, result.passed) == ("finished", True)
    assert result.steps == result.cost_usd == len(requests) == result.tokens_in / 100
    assert len(Path("out/spending.jsonl").read_text().splitlines()) == len(requests)

    steps = [step for step in trajectory(result)["steps"] if step["source"] == "agent"]
    results = [each for step in steps for each in step.get("observation", {}).get("results", [])]
    assert len(steps) == len(requests) and len(results) == result.tool_calls + 2
    assert results[0]["content"] == "own"
    assert [seen.assistant_turns for seen in requests].count(0) == 2
    recorded = json.loads(Path("out/run.json").read_text())["harnesses"]["fake"]
    assert (recorded["version"], recorded["configuration"]["protocol"]) == ("7", protocol)


def test_an_acp_agent_keeps_its_session_for_a_follow_up(conversations):
    result, requests = run(replay(conversations), "acp", task=FOLLOWED_UP)
    assert result.passed and len(requests[-1].user_messages) == 2


def test_a_command_is_told_the_conversation_so_far():
    _, (first, second) = run(in_turn(Say("One {{api_key}}."), Say("Two.")), task=FOLLOWED_UP)
    assert f"User: {first.user_messages[0]}\n\nYou: One {{{{api_key}}}}." in second.user_messages[0]


def test_a_follow_up_command_gets_only_the_new_message():
    again = """follow_up = ["sh", "-c", 'printf "again: %s" "$1" | python "$0" command', "{{folder}}/fake.py", "{{message}}"]"""  # noqa: E501
    result, (_, second) = run(in_turn(Say("Done.")), task=FOLLOWED_UP, extra=again)
    assert second.user_messages == [f"again: {trajectory(result)['steps'][3]['message']}"]


def test_what_an_acp_agent_says_on_the_way_is_not_its_answer():
    result, _ = run(in_turn(Say("Looking.", LOOK.calls), Say("Done.")), "acp")
    assert [step["message"] for step in trajectory(result)["steps"][2:]] == ["Looking.", "Done."]


@pytest.mark.parametrize("sandbox", ["bubblewrap", "sandlock"])
def test_it_sees_neither_the_key_nor_the_task_and_reaches_only_the_gateway(sandbox):
    backend_or_skip(sandbox)

    def script(seen):
        if seen.tool_results:
            return Say("Done.")
        reach = f"import socket; socket.create_connection(('127.0.0.1', {seen.headers['host'][10:]})); print(6 * 7)"  # noqa: E501
        secret = " ".join(map(str, [Path(".env").absolute(), Path("out/run.json").absolute(), __file__]))
        return shell(
            f'env; pwd; cat ~/settings.json {secret} /proc/{os.getpid()}/cmdline; python -c "{reach}"'
        )

    result, requests = run(
        script, sandbox=sandbox, extra='files."settings.json" = { size = "{{context_tokens}}" }'
    )
    (seen,) = requests[-1].tool_results
    assert result.status == "finished" and '{"size":128000}' in seen and seen.endswith(("refused", "denied"))
    assert KEY not in seen and "club-costs" not in seen and "def test_" not in seen
    assert "\0" not in seen  # Deskwork's command line names the tasks.


@pytest.mark.parametrize(
    ("protocol", "fault", "status", "reason"),
    [
        ("command", "children", "finished", ""),
        ("acp", "children", "finished", ""),
        ("command", "crash", "crashed", "status 1. Its last output: It went wrong."),
        ("acp", "crash", "crashed", "before it had answered. Its last output: It went wrong."),
        ("command", "flood", "crashed", "more than 64 MB"),
        ("acp", "flood-errors", "crashed", "more than 64 MB"),
        ("acp", "flood", "crashed", "flooded"),
        ("acp", "flood-lines", "crashed", "flooded"),
    ],
)
def test_a_harness_that_misbehaves_is_stopped_and_graded_as_it_stands(
    conversations, protocol, fault, status, reason
):
    result, _ = run(replay(conversations), protocol, fault)
    assert result.status == status and reason in (result.reason or "")
    assert result.checks and result.tool_calls


@pytest.mark.parametrize("protocol", ["command", "acp"])
def test_a_harness_that_hangs_runs_out_of_time(protocol):
    result, _ = run(in_turn(Say("Done.")), protocol, "hang", timeout=3)
    assert (result.status, result.reason) == ("limit", "time") and result.checks


@pytest.mark.parametrize(
    ("answer", "options", "status", "reason", "steps"),
    [
        (LOOK, {"max_steps": 2}, "limit", "steps", 2),
        (LOOK, {"max_cost": 3}, "limit", "cost", 3),
        (Fail(400, "This model's maximum context length is 10 tokens."), {}, "limit", "context", 0),
        (Fail(400, "Unknown field."), {}, "crashed", "The harness sent a request that was refused", 0),
        (Fail(500), {}, "error", "provider: ", 0),
    ],
)
def test_limits_and_the_provider_end_it_as_they_end_any_harness(answer, options, status, reason, steps):
    result, _ = run(in_turn(answer), "acp", **options)
    assert (result.status, result.steps) == (status, steps) and result.reason.startswith(reason)


def test_the_budget_leaves_the_episode_pending():
    with pytest.warns(UserWarning, match="budget is spent"):
        result, requests = run(in_turn(LOOK), budget=2)
    assert result is None and len(requests) == 2


def test_a_harness_that_never_asks_the_model_does_not_pass_for_a_bad_model():
    with models(in_turn(LOOK), "m", settings='[harnesses.mute]\ncommand = ["echo", "Log in first."]'):
        (result,) = deskwork.run(TASK, models="m", harnesses="mute", out="out", probe=False)
    assert result.status == "crashed" and "'Log in first.' without asking the model" in result.reason
