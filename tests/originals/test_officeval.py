import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

import deskwork
from tests.model_server import Say, in_turn
from tests.originals.packs import models, write

VERIFIER = """
    import os
    from verifiers import reading

    def evaluate(directory):
        (name,) = os.listdir(directory)
        text = reading.text_of(os.path.join(directory, name))
        print("{a line that is not the answer")
        rules = {"title": 3, "total": 5, "smudge": -5}
        items = [
            {"rule": word, "max_delta": n, "delta": n * (word in text), "hit": word in text, "detail": name}
            for word, n in rules.items()
        ]
        if "half" in text:
            items[0]["delta"] = 1.5
        return {
            "id": "002", "file_name": name, "status": "error" if "odd" in text else "ok", "error": "Odd file",
            "dim1_pass": "flat" not in text, "dim1_reason": "It is a picture.", "dim2_items": items,
            "total_score": sum(item["delta"] for item in items) / ("crash" not in text), "max_score": 8,
        }
"""


def office_task(root, number, verifier=VERIFIER, dest="草稿.docx"):
    name = f"officeval_{number:03}"
    card = {"id": name, "domain": "Other", "operation_intent": "Reformat", "price_source": "explicit_price"}
    card |= {"human_labor_time": 90, "task_price_proxy": 35, "origin_files": [{"url": "", "dest": dest}]}
    files = {
        f"data/task-en/{name}.json": card | {"instruction": "Add a title."},
        f"data/tasks/{name}.json": card | {"instruction": "加上标题。"},
        f"data/rubrics-en/{name}.json": {"rubrics": {"dim1": ["It opens."], "dim2": ["+3: a title"]}},
        f"task_files/{name}/草稿.docx": "total",
        f"verifiers/{name}_verifier.py": verifier,
        "verifiers/reading.py": "def text_of(path): return open(path).read()",
        "core/config.py": 'COM_REQUIRED_VERIFIER_IDS: frozenset[str] = frozenset({\n"007",\n})\nB = "002"',
    }
    return f"officeval:{write(root, files)}"


@pytest.fixture
def pack(tmp_path):
    return office_task(tmp_path / "ov", 2)


def test_tasks_come_in_either_language_with_their_worth(pack, cli):
    english, chinese = deskwork.list_tasks(pack, lang="all")
    assert (english.id, chinese.id) == ("officeval/officeval_002/en", "officeval/officeval_002/zh")
    assert (english.instruction, chinese.instruction) == ("Add a title.", "加上标题。")
    assert (english.info.minutes, english.info.price_usd, english.info.value_basis) == (90, 5, "measured")
    assert "+3: a title" in cli("show", pack, "--rubric")[1]
    assert "are in en and zh" in cli("tasks", pack, "--lang", "ru")[2]
    assert "no copy of OfficeVal" in cli("tasks", "officeval:.")[2]
    assert "share the folder" in cli("handout", pack, "--lang", "all", "--out", "out")[2]


def test_a_model_is_graded_on_what_it_delivers_and_never_sees_the_verifier(pack, tmp_path, monkeypatch):
    command = f"cat {tmp_path}/ov/verifiers/*; (echo title; cat input/草稿.docx) > done.docx"
    with models(
        monkeypatch, in_turn(Say(calls=[("shell_run", {"command": command})]), Say("Done."))
    ) as server:
        (result,) = deskwork.run(pack, lang="zh", models="openai/m", out="run")
    assert "def evaluate" not in server.requests[1].tool_results[0]
    assert (result.passed, result.score) == (True, 1)
    assert [(check.kind, check.weight) for check in result.checks[2:]] == [("requirement", 5), ("penalty", 5)]


def test_scores_follow_its_rules(pack):
    cases = {
        "total": (5 / 8, "title"),
        "title total smudge": (3 / 8, "smudge"),
        "title smudge": (0, "smudge"),
        "title total flat": (0, "It is a picture."),
        "title total odd": (0, "Odd file"),
        "title total half": (0, "a part of a rule's points"),
        "title total crash": (0, "ZeroDivisionError"),
    }
    with deskwork.Episode(pack) as episode:
        assert "directly in the task's folder" in episode.grade().checks[0].detail
        for text, (score, said) in cases.items():
            (episode.workspace / "a.docx").write_text(text)
            verdict = episode.grade()
            assert (verdict.passed, verdict.score) == (False, score), text
            assert said in str([check for check in verdict.checks if not check.ok])


def test_tasks_that_cannot_run_are_named(tmp_path, cli):
    root = tmp_path / "ov"
    office_task(root, 7)
    office_task(root, 3, "try:\n    import no_such_library, win32com\nexcept ImportError:\n    pass")
    pack = office_task(root, 4, dest="gone.docx")
    status, _, error = cli("run", pack, "--harness", "idle", "--out", "run")
    assert status == 2 and "own tool there.\n    officeval/officeval_007/en" in error
    assert "`pip install no_such_library`" in error and "gone.docx is missing" in error
    office_task(root, 5, dest="../../../private.txt")
    assert "officeval_005.json: origin_files" in cli("tasks", pack)[2]


def test_its_submission_is_graded_without_the_input_files(pack, tmp_path, cli):
    for number in (3, 4, 7):
        office_task(tmp_path / "ov", number)
    shutil.rmtree("ov/task_files")
    with ZipFile("work.zip", "w") as archive:
        archive.writestr("officeval_002/成品.docx", "title")
        archive.writestr("officeval_002/~$成品.docx", "lock")
        archive.writestr("officeval_003/old.doc", "title total")
        archive.writestr("officeval_007/a.docx", "title total")
    assert "KIND:PATH" in cli("grade", "work.zip", "--out", "run")[2]
    status, _, error = cli("grade", "work.zip", pack, "--out", "run")
    assert status == 0 and "on Windows" in error
    assert [(r.scenario[-1], r.score) for r in deskwork.load("run")] == [("2", 3 / 8), ("3", 0), ("4", 0)]
    assert list(json.loads(Path("run/run.json").read_text())["left_out"]) == ["officeval/officeval_007/en"]
    assert "0 of 3 verdicts differ" in cli("regrade", "run", "--out", "again")[1]


def test_its_tasks_are_handed_out_in_its_own_layout(pack, tmp_path, cli):
    office_task(tmp_path / "ov", 3)
    assert cli("handout", pack, "--only", "*002", "--lang", "zh", "--out", "out")[0] == 0
    assert Path("out/officeval_002/input/草稿.docx").read_text() == "total"
    Path("out/officeval_002/a.docx").write_text("title total")
    assert "--from KIND:PATH" in cli("grade", "out", "--out", "run")[2]
    assert cli("grade", "out", "--from", pack, "--out", "run")[0] == 0
    assert [(r.task, r.passed) for r in deskwork.load("run")] == [("officeval/officeval_002/zh", True)]
