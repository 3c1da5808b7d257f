"""What the terminal says of episodes that crashed, failed or were kept."""

import json
import sys
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.runs.folder import SPENDING, RunFolder
from tests.analysis.made_runs import line, write_run
from tests.runs.serving import QUICK, gives_up, lines, models

RUN = "run", f"{QUICK}/0", "--model", "m", "--out", "out"
FAULTY = """from deskwork.authoring import Message
class Typo:
    name, version, configuration = "mine", "1", {}
    def start(self, desk): return desk.sytem_prompt
class Bare(Typo):
    def start(self, desk): return Message("system", desk.system_prompt)
class Blocking(Typo):
    def start(self, desk): return self
    def send(self, message): return "Done."
"""


def test_crashes_are_shown_with_their_reasons_and_said_to_be_kept(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("faulty.py").write_text(FAULTY)
    harnesses = [f"--harness=faulty:{name}" for name in ("Typo", "Bare", "Blocking")]
    with models(gives_up, "m"):
        status, out, err = cli(*RUN, *harnesses)
        again = cli(*RUN, *harnesses)[2]
    assert status == 0 and "crashed" in out.splitlines()[0] and "3 crashed" in err and "kept" not in err
    for said in ("1 crashed in faulty:Typo", "faulty.py, line 4", "(text,)", "`async def`", "show out"):
        assert said in err
    (typo,) = (Path("out", each["path"], "traceback.txt") for each in lines() if "Typo" in each["harness"])
    assert str(typo) in err and "desk.sytem_prompt" in typo.read_text()
    assert "kept from before: 3. Nothing new ran" in again and "another --out" in again


def test_an_outside_harness_that_cannot_see_its_file_is_told_why(cli):
    Path("agent.py").write_text("")
    with models(gives_up, "m", settings='[harnesses.a]\ncommand = ["python", "{{folder}}/agent.py"]'):
        status, _, err = cli(*RUN, "--harness", "a")
    assert status == 2 and "harnesses.a.readable" in err and not Path("out").exists()
    with models(gives_up, "m", settings='[harnesses.a]\ncommand = ["python", "agent.py"]'):
        err = cli(*RUN, "--harness", "a")[2]
    assert "1 crashed in a" in err and "starts in the workspace" in err and "can't open file" in err


def test_show_lists_the_failed_checks_of_a_run(cli):
    cli("run", "errands/settle-dinner/0", "--harness", "reference", "--harness", "careless", "--out", "out")
    assert "deskwork show RUN" in cli("report", "out", "--why")[1]
    status, out, _ = cli("show", "out", "--only", "settle-dinner")
    assert status == 0 and "careless: fell for a trap" in out and "1 of 2 episodes failed" in out
    assert "that come to amount 21.50. Found: amount 20.50" in " ".join(out.split())
    assert "Did you mean settle-dinner" in cli("show", "out", "--only", "setle-dinner")[2]


def test_an_agents_text_cannot_drive_the_terminal(cli):
    out = cli("show", write_run(Path("out"), [line(passed=False, status="crashed", reason="a\x1b[2Jb")]))[1]
    assert "crashed: a [2Jb" in out


def test_a_payment_is_named_like_a_result_and_one_that_cannot_be_written_is_no_crash(cli, monkeypatch):
    append = RunFolder.append

    def fill_up(folder, name, record):
        append(folder, name, record)
        if name == SPENDING:
            raise UsageError("The disk is full.")

    monkeypatch.setattr(RunFolder, "append", fill_up)
    with models(gives_up, "m"):
        assert cli(*RUN, "--no-probe") == (2, "", "deskwork: The disk is full.\n")
    assert not Path("out/results.jsonl").exists()
    assert json.loads(Path("out", SPENDING).read_text())["tokens_estimated"] is False
