import pytest

import deskwork
from deskwork.originals.pawbench import bench
from tests.model_server import Say, in_turn
from tests.originals.packs import models, paw_task


def test_a_model_is_graded_on_its_files_and_its_transcript(tmp_path, monkeypatch):
    script = in_turn(
        Say(calls=[("files_read", {"path": "in/a.txt"})]),
        Say(calls=[("shell_run", {"command": "printf 12 > output/note.txt"})]),
        Say("Done."),
    )
    with models(monkeypatch, script) as server:
        (result,) = deskwork.run(paw_task(tmp_path / "paw", "sum"), models="openai/m", out="run")
    assert server.requests[1].tool_results == ["5 7"]
    assert (result.passed, result.score, len(result.checks)) == (True, 1, 4)


def test_the_score_is_the_mean_of_the_graders_numbers(tmp_path):
    with deskwork.Episode(paw_task(tmp_path / "paw", "sum")) as episode:
        assert episode.grade("").score == 0
        episode.call("files_read", path="in/a.txt")
        episode.call("files_write", path="workspace/note.txt", content="13")
        verdict = episode.grade("Done.")
    assert (verdict.passed, verdict.score) == (False, 0.75)
    assert [check.name for check in verdict.checks if not check.ok] == ["sum"]


def test_a_prompt_keeps_its_own_headings(tmp_path):
    prompt = "Write:\n## Output\n```\n## Automated Checks\n```\nThat is all."
    (task,) = deskwork.list_tasks(paw_task(tmp_path, "sum", prompt=prompt))
    assert task.instruction == prompt


def test_neither_the_agent_nor_the_grader_sees_the_checkout(tmp_path):
    secret = tmp_path / "paw/data/pawbench-v1.0/tasks/sum.md"
    grader = f"""
        import os
        def grade(transcript, workspace):
            blind = not os.access({str(secret)!r}, os.R_OK)
            return {{"blind": blind, "no link": "a" not in os.listdir(workspace)}}
    """
    with deskwork.Episode(paw_task(tmp_path / "paw", "sum", grader)) as episode:
        assert "def grade" not in episode.call("shell_run", command=f"cat {secret}; ln -s b.txt a")
        assert (episode.workspace / "a").is_symlink() and episode.grade().passed


@pytest.mark.parametrize(
    ("body", "said"), [("1 / 0", "ZeroDivisionError"), ("__import__('time').sleep(600)", "ran out of time")]
)
def test_a_grader_that_gives_nothing_fails_a_gate_and_says_why(tmp_path, monkeypatch, body, said):
    if "sleep" in body:
        monkeypatch.setattr(bench, "GRADER_SECONDS", 2)
    with deskwork.Episode(paw_task(tmp_path / "paw", "sum", f"def grade(t, w): {body}")) as episode:
        verdict = episode.grade()
    assert (verdict.score, verdict.checks[0].kind, said in verdict.checks[0].detail) == (0, "gate", True)


def test_tasks_that_cannot_run_are_named_and_cost_nothing(tmp_path, cli, monkeypatch):
    root = tmp_path / "paw"
    (tmp_path / "private.txt").write_text("mine")
    paw_task(root, "asset", workspace_files=[{"source": "gone.pdf", "dest": "a.pdf"}])
    paw_task(root, "theft", workspace_files=[{"source": "../../../../private.txt", "dest": "a"}])
    paw_task(root, "escape", workspace_files=[{"path": "../a", "content": ""}])
    pack = paw_task(root, "library", "TESTS = 'import no_such_library\\ndef test_a(): pass'")
    reasons = [
        "gone.pdf is missing",
        "private.txt is missing",
        "outside the workspace",
        "install no_such_library",
    ]
    status, out, _ = cli("doctor", pack)
    assert status == 1 and "0 of 4" in out and all(reason in out for reason in reasons)

    paw_task(root, "prose", grading_type="llm_judge")
    with models(monkeypatch, in_turn(Say("Done."))) as server:
        status, _, error = cli("run", pack, "--model", "openai/m", "--out", "run")
    assert (status, server.requests, server.probes) == (2, [], [])
    assert all(reason in error for reason in [*reasons, "add --judge MODEL.\n    pawbench/prose"])


@pytest.mark.parametrize(
    ("front", "said"), [("id: [", "not valid YAML"), ("grading_type: vote", "grading_type")]
)
def test_a_damaged_file_is_named(tmp_path, front, said):
    (tmp_path / "tasks").mkdir()
    (tmp_path / "tasks/bad.md").write_text(f"---\n{front}\n---\n## Prompt\nGo.")
    with pytest.raises(deskwork.UsageError, match=rf"bad\.md.*{said}"):
        deskwork.list_tasks(f"pawbench:{tmp_path}")
