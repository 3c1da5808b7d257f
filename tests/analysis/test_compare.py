import json

import pytest

from deskwork.cli import main
from tests.analysis.made_runs import line, write_run


@pytest.fixture
def run(tmp_path):
    def written(name, failing=(), count=20, **fields):
        return write_run(tmp_path / name, [line(n, n not in failing, **fields) for n in range(count)])

    return written


def test_a_real_regression_fails_the_job_only_when_asked(run, capsys):
    before, after = run("before", [19]), run("after", range(10))
    assert main(["compare", before, after]) == 0
    out = capsys.readouterr().out
    assert "m · tools (before) is 45.0 points ahead of m · tools (after), and the difference is real." in out
    assert "better  errands/19/0/en" in out
    assert "(after) is better on 1 and worse on 10 of 20 tasks" in out
    assert main(["compare", before, after, "--fail-on-regression"]) == 1
    assert main(["compare", after, before, "--fail-on-regression"]) == 0


def test_noise_is_no_regression(run, capsys):
    assert main(["compare", run("a", [0]), run("b", [1, 2, 3]), "--fail-on-regression"]) == 0
    assert "could be chance" in capsys.readouterr().out


def test_many_seeds_of_one_scenario_prove_nothing(tmp_path, capsys):
    lines = [
        line("a", model == "good", seed=seed, model=model) for seed in range(50) for model in ("good", "bad")
    ]
    assert main(["compare", write_run(tmp_path / "run", lines)]) == 0
    assert "at least 6 scenarios" in " ".join(capsys.readouterr().out.split())


def test_a_run_equals_itself(run, capsys):
    same = run("same")
    assert main(["compare", same, same, "--fail-on-regression"]) == 0
    assert "pass equally often" in capsys.readouterr().out


def test_pairs_are_corrected_for_their_number(tmp_path, capsys):
    lines = [line(n, model == "a", model=model) for n in range(6) for model in "abc"]
    main(["compare", write_run(tmp_path / "run", lines), "--json"])
    found = json.loads(capsys.readouterr().out)["differences"]
    assert [(each["p_value"], each["real"]) for each in found] == [
        (3 / 32, False),
        (3 / 32, False),
        (1, False),
    ]


def test_only_shared_and_unchanged_tasks_are_paired(run, tmp_path, capsys):
    later = write_run(tmp_path / "later", [line(0), line(1, False, grader="new"), line("extra", False)])
    main(["compare", run("earlier"), later, "--json"])
    shown = json.loads(capsys.readouterr().out)
    assert [(each["tasks"], each["difference"]) for each in shown["differences"]] == [(1, 0)]
    assert len(shown["warnings"]) == 2


def test_a_shared_baseline_does_not_hide_the_models(tmp_path, capsys):
    runs = [write_run(tmp_path / m, [line(model=m), line(model=None, harness="idle")]) for m in "ab"]
    main(["compare", *runs, "--json"])
    (found,) = json.loads(capsys.readouterr().out)["differences"]
    assert (found["first"], found["second"]) == ("a · tools", "b · tools")


def test_what_cannot_be_compared_is_refused(run, capsys):
    one = run("one")
    for arguments, reason in [
        ([one], "nothing to compare"),
        ([one, run("regraded", grader="new")], "deskwork regrade"),
        ([one, "--fail-on-regression"], "needs two runs"),
    ]:
        assert main(["compare", *arguments]) == 2
        assert reason in capsys.readouterr().err


@pytest.mark.parametrize(
    ("models", "gains", "ties", "said"),
    [
        ("ab", [1] * 5, 1, "and here 5 do. With so few, the interval is too rough to go by. Add scenarios"),
        ("abc", [1] * 6, 0, "The interval leaves out 0, but it is not corrected for the number of pairs"),
        ("ab", [1] * 9 + [-1] * 2, 0, "The interval leaves out 0, but it is approximate"),
        ("ab", [0.25] * 6, 0, "is real. The interval includes 0 because"),
    ],
)
def test_an_interval_that_seems_to_contradict_the_verdict_is_explained(
    tmp_path, capsys, models, gains, ties, said
):
    lines = [
        line(n, seed < 4 * (gain if model == "a" else -gain), seed=seed, model=model)
        for n, gain in enumerate(gains + [0] * ties)
        for seed in range(4)
        for model in models
    ]
    main(["compare", write_run(tmp_path / "run", lines)])
    assert said in " ".join(capsys.readouterr().out.split())
