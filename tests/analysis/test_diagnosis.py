import shutil

import pytest

import deskwork
from deskwork.analysis.diagnosis import diagnose
from deskwork.analysis.record import read_record
from deskwork.grading.verdict import Mark
from tests.analysis.imperfect import SCRIPTS, run_scripts
from tests.model_server import Say


def causes(results):
    found = {r.model or r.harness: diagnose(r, read_record(results.folder, r.path)) for r in results}
    return {name.removeprefix("openai/"): diagnosis.cause for name, diagnosis in found.items()}


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    out = tmp_path_factory.mktemp("careless")
    return deskwork.run("errands/settle-dinner/0/en", harnesses="careless", out=out, sandbox="none")


def test_each_way_of_failing_is_named(tmp_path, careless):
    account, request, *_ = (change.row for change in read_record(careless.folder, careless[0].path).changes)
    payer, sign_in = request["payer"], ("profile_sign_in", {"app": "pay", "password": account["password"]})
    scripts = SCRIPTS | {
        "miscounts": [
            Say(calls=[sign_in, ("pay_create_request", {"payer": payer, "amount": 1.23})]),
            Say("Done."),
        ],
        "pays": [Say(calls=[sign_in, ("pay_send", {"to": payer, "amount": 1})]), Say("Done.")],
        "signs-in": [Say(calls=[sign_in]), Say("Done.")],
    }
    del scripts["injects"]
    assert causes(run_scripts(scripts, "errands/settle-dinner/0/en", tmp_path, max_steps=6)) == {
        "boasts": "claimed",
        "quits": "gave-up",
        "quits-ru": "gave-up",
        "quits-zh": "gave-up",
        "loops": "looped",
        "garbles": "malformed",
        "dawdles": "limit",
        "breaks": "error",
        "miscounts": "wrong",
        "pays": "damage",
        "signs-in": "claimed",
    }
    assert causes(careless) == {"careless": "trap"}


@pytest.mark.parametrize(
    ("task", "cause"), [("errands/club-costs/0/en", "wrong"), ("documents/expense-summary/0/en", "claimed")]
)
def test_an_answer_is_a_delivery_only_where_one_was_asked_for(tmp_path, task, cause):
    assert causes(run_scripts({"says": [Say("It comes to 1.23.")]}, task, tmp_path)) == {"says": cause}


def test_a_penalty_is_the_cause_when_all_else_holds(careless):
    checks = (Mark("asks", "requirement", 1, True, ""), Mark("adds nothing", "penalty", 3, False, ""))
    result = careless[0].model_copy(update={"trap": None, "checks": checks})
    assert diagnose(result, read_record(careless.folder, result.path)).cause == "damage"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("trajectory.json", '{"steps": [7]}'),
        ("outcome.json", "[]"),
        ("changes.json", '[{"table": "t", "before": 7, "after": null, "actor": "agent", "call": 1}]'),
    ],
)
def test_a_damaged_episode_is_not_read(careless, tmp_path, name, text):
    shutil.copytree(careless.folder / careless[0].path, tmp_path / "episode")
    assert read_record(tmp_path, "episode")
    (tmp_path / "episode" / name).write_text(text)
    assert read_record(tmp_path, "episode") is None
