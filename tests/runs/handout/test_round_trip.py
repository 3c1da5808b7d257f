import json
import shutil
import unicodedata
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

import deskwork
from deskwork.runs.handout.layout import sorted_out
from deskwork.runs.handout.matching import files_by_folder
from deskwork.runs.handout.submission import Member
from deskwork.tasks.protocols import UserMessage
from deskwork.tasks.seeded import SeededTask
from tests.solving import solve

SUMMARY, STYLE = "documents/expense-summary/0/en", "documents/house-style/0/en"


def folder(task):
    return task.replace("/", "_")


def solution(task):
    """The files that the reference changes or adds."""
    with deskwork.Episode(task, sandbox="none") as episode:
        solve(episode)
        inputs, root = episode.task.preview.files, episode.workspace
        files = {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}
    return {path: data for path, data in files.items() if inputs.get(path) != data}


def scores(run="run"):
    return {result.task: result.score for result in deskwork.load(run)}


class RawName(ZipInfo):
    """A name in some code page, with no flag to say which."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("latin-1"), self.flag_bits


def test_a_handout_comes_back_as_an_ordinary_run(cli):
    status, out, error = cli("handout", SUMMARY, STYLE, "errands/settle-dinner/0", "--out", "out")
    assert status == 0 and ": 2." in out
    assert "It needs apps: " in error and "errands/settle-dinner/0/en" in error
    (task,), desk = deskwork.list_tasks(SUMMARY), Path("out", folder(SUMMARY))
    assert task.instruction in (desk / "REQUEST.txt").read_text()
    assert all((desk / path).read_bytes() == data for path, data in task.preview.files.items())
    assert cli("grade", "out", "--out", "run", "--model", "nobody")[0] == 0
    assert scores() == {SUMMARY: 0, STYLE: 0}

    for path, data in solution(SUMMARY).items():
        (desk / path).write_bytes(data)
    (desk / "answer.txt").write_bytes("Готово.".encode("utf-16"))
    (desk / "secret").symlink_to(Path("run/run.json").resolve())
    shutil.rmtree(Path("out", folder(STYLE)))
    status, out, error = cli("grade", "out", "--out", "run", "--model", "Ann")
    assert (status, scores()) == (0, {SUMMARY: 1, STYLE: 0})
    assert f"{STYLE}: nothing was handed in" in error and "'secret' is not read" in error
    passed = next(result for result in deskwork.load("run") if result.passed)
    assert json.loads(Path("run", passed.path, "outcome.json").read_text())["answers"] == ["Готово."]
    assert "0 of 4 verdicts differ" in cli("regrade", "run", "--out", "again")[1]
    assert cli("report", "run", "--why", "--html", "site")[0] == 0
    assert "already has Ann's work" in cli("grade", "out", "--out", "run", "--model", "Ann")[2]
    assert "is not empty" in cli("handout", SUMMARY, "--out", "out")[2]


@pytest.mark.parametrize(
    ("lang", "encoding", "separator", "extra"),
    [
        ("ru", "cp866", "\\", "Мой план.txt"),
        ("ru", "utf-8", "/", "Мой план.txt"),
        ("zh", "gbk", "/", "盶计划.txt"),
    ],
)
def test_a_zip_of_the_deliverables_is_read_however_it_was_packed(cli, lang, encoding, separator, extra):
    task = f"documents/expense-summary/0/{lang}"
    files = solution(task) | {extra: b"x"}
    inside = {f"работа/{folder(task)}/{path}": data for path, data in files.items()}
    litter = {f"__MACOSX/{path}": b"x" for path in inside} | {f"работа/{folder(task)}/~$a.xlsx": b"x"}
    with ZipFile("work.zip", "w") as archive:
        for path, data in (inside | litter | {"notes.txt": b"x"}).items():
            name = unicodedata.normalize(
                "NFD" if encoding == "utf-8" else "NFC", path.replace("/", separator)
            )
            archive.writestr(RawName(name.encode(encoding).decode("latin-1")), data)
    status, _, error = cli("grade", "work.zip", "--out", "run")
    assert (status, scores()) == (0, {task: 1})
    assert "no task's folder: 1, such as 'notes.txt'" in error
    assert not list(Path("run").rglob("~$*")) and list(Path("run").rglob(extra))


def test_the_tasks_own_names_settle_the_code_page(monkeypatch):
    (task,) = deskwork.list_tasks("documents/expense-summary/0/ru")
    script = replace(task.plan.script, files={"Отчёт.docx": b""})
    monkeypatch.setattr(SeededTask, "plan", replace(task.plan, script=script))
    member = Member(("work", "a", "Отчёт.docx".encode("cp1251").decode(errors="surrogateescape")), 0, None)
    assert files_by_folder([member], {"a": task}) == ({"a": {"Отчёт.docx": member}}, [])


def test_a_selector_counts_the_tasks_that_were_dropped(cli):
    cli("handout", SUMMARY, "--out", "out")
    assert cli("grade", f"out/{folder(SUMMARY)}", SUMMARY, STYLE, "--out", "run")[0] == 0
    assert scores().keys() == {SUMMARY, STYLE}


def test_a_spoilt_input_is_damage(cli):
    cli("handout", SUMMARY, "--out", "out")
    files, (task,) = solution(SUMMARY), deskwork.list_tasks(SUMMARY)
    spoilt = next(path for path in task.preview.files if path not in task.plan.rubric.paths)
    for path, data in (files | {spoilt: b"gone"}).items():
        Path("out", folder(SUMMARY), path).write_bytes(data)
    assert "failed the gate: destroys nothing" in cli("grade", "out", "--out", "run")[1]


def test_a_task_that_has_changed_or_has_two_folders_is_refused(cli):
    cli("handout", SUMMARY, "--out", "out")
    shutil.copytree(Path("out", folder(SUMMARY)), Path("out/old", folder(SUMMARY)))
    assert "are for one task" in cli("grade", "out", "--out", "run")[2]
    contents = Path("out/handout.json")
    contents.write_text(contents.read_text().replace('"digest": "', '"digest": "0'))
    assert "has changed since" in cli("grade", "out", "--out", "run")[2]
    contents.write_text("{")
    assert "handout.json is damaged" in cli("grade", "out", "--out", "run")[2]
    assert not Path("run").exists()


def test_tasks_that_need_more_than_a_folder_are_named(cli, monkeypatch):
    status, _, error = cli("handout", "errands/settle-dinner/0", "--out", "out")
    assert (status, "errands/settle-dinner/0/en" in error, Path("out").exists()) == (2, True, False)
    (task,) = deskwork.list_tasks(SUMMARY)
    script = replace(task.plan.script, messages=[*task.plan.script.messages, UserMessage("And also…")])
    monkeypatch.setattr(SeededTask, "plan", replace(task.plan, script=script))
    assert sorted_out([task]) == ([], {SUMMARY: ["The user follows up on the first answer."]})
