"""A model that replays each reference passes varied tasks through the real HTTP client."""

from pathlib import Path

import pytest

import deskwork
from tests.model_server import ModelServer, Say
from tests.runs.serving import KEY, trajectory
from tests.solving import VARIED

SELECTION = {"seeds": 1, "lang": "ru"}


@pytest.fixture(scope="module")
def conversations(tmp_path_factory):
    """The agent's steps in each conversation, by its first message."""
    out, found = tmp_path_factory.mktemp("reference"), {}
    for result in deskwork.run(*VARIED, **SELECTION, harnesses="reference", out=out):
        opening = True
        for step in trajectory(result, out)["steps"]:
            if step["source"] == "user" and opening:
                steps = found[step["message"]] = []
            elif step["source"] == "agent":
                steps.append(
                    Say(
                        step["message"],
                        [(c["function_name"], c["arguments"]) for c in step.get("tool_calls", [])],
                    )
                )
            opening = step["source"] == "system"
    return found


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
def test_the_tasks_pass_in_each_dialect(conversations, provider, monkeypatch):
    with ModelServer(
        lambda seen: conversations[seen.user_messages[0]][seen.assistant_turns], key=KEY
    ) as server:
        for prefix in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{prefix}_API_KEY", KEY)
            monkeypatch.setenv(f"{prefix}_BASE_URL", server.url)
        results = deskwork.run(*VARIED, **SELECTION, models=f"{provider}/replay", out="out")

    assert {r.task: (r.status, r.passed) for r in results} == {
        t.id: ("finished", True) for t in deskwork.list_tasks(*VARIED, **SELECTION)
    }
    assert all(seen.stream for seen in server.requests)
    assert sum(r.steps for r in results) == len(server.requests)
    assert all(
        (r.tokens_in, r.tokens_out, r.cost_usd) == (100 * r.steps, 20 * r.steps, None) for r in results
    )
    assert not any(KEY.encode() in path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
