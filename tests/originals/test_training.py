import json
import shutil
from dataclasses import replace

import pytest

import deskwork
from deskwork.sandbox import access
from deskwork.tasks.origins import Origin
from tests.model_server import Say, in_turn
from tests.originals.packs import models, paw_task, write
from tests.training.saying import result

DONE = {"role": "assistant", "content": "Done."}


def test_the_grader_reads_the_whole_conversation_with_the_workspace_filled_in(tmp_path):
    grader = """
        def grade(transcript, workspace):
            messages = [event["message"] for event in transcript]
            said = [(m["role"], block.get("text")) for m in messages for block in m["content"]]
            return {
                "request": said[0][0] == "user" and said[0][1].startswith("Work in /"),
                "aside": ("assistant", "Looking.") in said,
            }
    """
    call = {"id": "1", "type": "function", "function": {"name": "files_list", "arguments": "{}"}}
    with deskwork.Env() as env:
        start = env.reset(paw_task(tmp_path / "paw", "sum", grader, prompt="Work in ${workspace}"))
        place = start.messages[-1]["content"].removeprefix("Work in ")
        assert result(env, "shell_run", command="pwd").strip() == place
        env.step({"role": "assistant", "content": "Looking.", "tool_calls": [call]})
        assert env.step(DONE).reward == 1


@pytest.mark.parametrize("kind", ["pawbench", "seeded"])
def test_answers_are_hidden_even_in_a_folder_that_the_sandbox_shows(tmp_path, monkeypatch, kind):
    shown = write(tmp_path / "share", {"notice.txt": "for all", "copy/answers.txt": "twelve"})
    monkeypatch.setattr(access, "SYSTEM", (*access.SYSTEM, str(shown)))
    if kind == "pawbench":
        task = paw_task(shown / "copy", "sum")
    else:
        (task,) = deskwork.list_tasks("errands/settle-dinner/0")
        task = replace(task, source=replace(task.source, origin=Origin("pack", shown / "copy")))
    with deskwork.Env() as env:
        env.reset(task)
        seen = result(env, "shell_run", command=f"cat {shown}/notice.txt {shown}/copy/answers.txt")
    assert "for all" in seen and "twelve" not in seen


@pytest.mark.parametrize(
    "begin", [lambda t: deskwork.Env(faults=0.1).reset(t), lambda t: deskwork.Episode(t, faults=0.1)]
)
def test_faults_are_refused(tmp_path, begin):
    with pytest.raises(deskwork.UsageError, match="is for the simulated apps"):
        begin(paw_task(tmp_path / "paw", "sum"))


def test_an_export_finds_the_tools_of_an_originals_task(tmp_path, monkeypatch, cli):
    with models(monkeypatch, in_turn(Say("Done."))):
        deskwork.run(paw_task(tmp_path / "paw", "sum"), models="openai/m", out="run")

    def tools(*more):
        return json.loads(cli("export", "run", "--format", "chat", *more)[1])["tools"]

    found = tools()
    assert "shell_run" in [tool["function"]["name"] for tool in found]
    shutil.move("paw", "moved")
    assert (tools(), tools("--from", "pawbench:moved")) == (None, found)
