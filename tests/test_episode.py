import os
import re
import threading
from pathlib import Path

import pytest

import deskwork
from deskwork.apps import APPS
from deskwork.tasks.workplace import ToolCrash
from tests.solving import solve

TASK = "errands/settle-dinner/0/en"


@pytest.fixture
def episode():
    with deskwork.Episode(TASK) as episode:
        yield episode


def test_it_offers_the_request_the_tools_and_a_workspace_that_goes_with_it():
    with deskwork.Episode(deskwork.list_tasks("documents/expense-summary", seeds=5, lang="ru")[0]) as episode:
        assert "summary.xlsx" in episode.instruction and "10 июня 2026" in episode.system_prompt
        assert (episode.workspace / "claims" / "2026-04.csv").is_file()
        writes = {tool.name: tool.writes for tool in episode.tools}
        assert (writes["files_read"], writes["python_run"]) == (False, True)
        workspace = episode.workspace
    assert not workspace.parent.exists()
    with pytest.raises(deskwork.UsageError, match="closed"):
        episode.call("files_list")


def test_a_tool_outside_the_task_does_not_exist(episode):
    with pytest.raises(deskwork.ToolError, match=r"no tool 'mail_serch'\. Did you mean mail_search"):
        episode.call("mail_serch")
    with pytest.raises(deskwork.ToolError, match="no tool 'hr_list_employees'"):
        episode.call("hr_list_employees")


def test_code_keeps_its_variables_and_its_calls_are_graded(episode):
    episode.execute("found = apis.mail.search(page_size=1)")
    assert episode.execute("print(found['total'])").strip() == str(episode.call("mail_search")["total"])
    assert "not signed in to pay" in episode.execute("apis.pay.send(to='x@y.example', amount=1)")
    episode.execute("apis.mail.create_draft(subject='x')")
    assert "a new mail" in episode.grade("").checks[-1].detail


def test_code_sees_neither_the_answers_nor_the_task_nor_the_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    with deskwork.Episode("errands/settle-dinner/424242/en") as episode, deskwork.Episode(TASK) as other:
        (other.workspace / "theirs.txt").write_text("theirs")
        seen = episode.call("shell_run", command="env; pwd; ls -aR ..; cat /proc/*/cmdline /proc/*/environ")
        assert "HOME=" in seen and not any(word in seen for word in ("very-secret", "424242", "settle"))
        assert "ModuleNotFoundError" in episode.execute("import deskwork")
        for path in (
            deskwork.__file__,
            other.workspace / "theirs.txt",
            os.environ["DESKWORK_CACHE"] + "/worlds/en.lock",
        ):
            assert Path(path).exists()
            assert re.search("PermissionError|FileNotFoundError", episode.execute(f"open({str(path)!r})"))


def test_a_snapshot_restores_apps_clock_and_files_again_and_again(episode):
    episode.call("files_write", path="a.txt", content="1")
    saved, before = episode.snapshot(), episode.call("clock_now")
    for _ in range(2):
        assert episode.grade(solve(episode)).passed
        episode.execute("kept = open('b.txt', 'w')")
        episode.restore(saved)
        assert (episode.grade("").score, episode.call("clock_now")) == (0, before)
        assert [path.name for path in episode.workspace.iterdir()] == ["a.txt"]
        assert "NameError" in episode.execute("kept")
    with (
        deskwork.Episode("errands/settle-dinner/1/en") as other,
        pytest.raises(deskwork.UsageError, match="not a snapshot"),
    ):
        other.restore(saved)


def test_follow_ups_come_in_order_and_say_when_they_start_afresh(episode):
    assert episode.reply("done") is None
    with deskwork.Episode("assistant/out-of-office/0/en") as two_turns:
        assert "out-of-office" in two_turns.reply("noted") and two_turns.starts_afresh
        assert two_turns.reply("done") is None


def test_a_colleague_answers_whoever_asks_once_time_has_passed():
    with deskwork.Episode("errands/new-account-manager/0/en") as episode:
        colleague = episode.task.plan.script.said[0]["colleague"]
        address = episode.call("contacts_search_directory", query=colleague)["items"][0]["email"]
        episode.call("mail_send", to=[address], subject="?", body="Any words at all")
        assert episode.call("mail_search", sender=address, since="2026-06-10")["total"] == 0
        episode.call("clock_wait")
        assert "Since Monday" in episode.call("mail_search", sender=address)["items"][0]["preview"]


def test_a_bug_in_a_tool_is_a_refusal_and_not_the_end(episode, monkeypatch):
    def half_done(ctx, **_):
        ctx.db.all("DELETE FROM mail_messages")
        raise KeyError("bug")

    tool = next(tool for tool in APPS["mail"].tools if tool.name == "mail_clear_auto_reply")
    assert tool.parameters
    monkeypatch.setattr(tool, "_function", half_done)
    with pytest.raises(ToolCrash):
        episode.call(tool.name)
    assert episode.grade(solve(episode)).passed


def test_closing_stops_code_that_is_running_and_clears_an_awkward_workspace():
    episode = deskwork.Episode(TASK)
    workspace = episode.workspace
    code = "import os, time\nos.mkdir('locked', 0)\nopen('started', 'w')\n"
    code += "for _ in range(1500): os.mkdir('d'); os.chdir('d')\ntime.sleep(600)"
    running = threading.Thread(target=episode.execute, args=[code])
    running.start()
    while running.is_alive() and not (workspace / "started").exists():
        running.join(0.02)
    episode.close()
    running.join()
    assert not workspace.parent.exists()
