from pathlib import Path

import pytest

from deskwork.analysis.loading import load_scores
from deskwork.analysis.matrix import matrix_of
from deskwork.config.errors import UsageError
from deskwork.runs.results import load
from tests.analysis.made_runs import line, report_of, write_run


@pytest.fixture
def report(tmp_path):
    return lambda lines, **more: report_of(write_run(tmp_path / "run", lines), **more)


def test_repeats_are_averaged_within_a_task_first(report):
    lines = [line("a", n < 1, repeat=n) for n in range(3)] + [line("b", True)]
    (cell,) = report(lines).cells
    assert cell.pass_rate == pytest.approx(2 / 3)
    assert cell.pass_at_k == pytest.approx([2 / 3, 2 / 3, 1])
    assert cell.pass_all_k == pytest.approx([2 / 3, 0, 0])
    assert (cell.episodes, cell.tasks, cell.flipping_tasks) == (4, 2, 1)


def test_an_error_is_a_failure_but_no_flip(report):
    (cell,) = report([line(), line("a", False, repeat=1, status="error", digest=None)]).cells
    assert (cell.pass_rate, cell.pass_rate_without_errors, cell.errors, cell.flipping_tasks) == (0.5, 1, 1, 0)


def test_the_scenario_rate_needs_all_three_default_seeds(report):
    lines = [line(name, (name, seed) != ("b", 2), seed=seed) for name in "ab" for seed in range(3)]
    assert report([*lines, line("a", False, seed=7), line("c")]).cells[0].scenario_rate == 0.5


def test_cost_and_value(report):
    lines = [
        line("a", True, cost_usd=1, minutes=60, price_usd=10),
        line("b", False, score=0.5, cost_usd=3, minutes=180, price_usd=90),
    ]
    (cell,) = report(lines).cells
    assert (cell.cost_usd, cell.cost_per_episode, cell.cost_per_solved) == (4, 2, 4)
    assert vars(cell.hours) == {"total": 4, "passed": 0.25, "by_score": 0.625}
    assert vars(cell.price_usd) == {"total": 100, "passed": 0.1, "by_score": 0.55}


def test_a_part_of_the_bill_is_no_cost(report):
    assert report([line("a", cost_usd=1), line("b", tokens_in=5)]).cells[0].cost_usd is None


def test_a_task_counts_under_each_of_its_apps(report):
    slices = report([line("a", apps=["mail", "pay"]), line("b", False)], by=["app", "complexity"]).slices
    rates = {app: found["m · tools"].pass_rate for app, found in slices["app"].items()}
    assert rates == {"mail": 0.5, "pay": 1}
    assert slices["complexity"]["L1"]["m · tools"].tasks == 2


def test_an_unknown_label_is_refused(report):
    with pytest.raises(UsageError, match="Did you mean complexity"):
        report([line()], by=["complexty"])


def test_languages_are_paired_by_scenario_and_seed(report):
    lines = [line(n, lang != "zh", lang=lang) for n in range(8) for lang in ("en", "ru", "zh")]
    ru, zh = report([*lines, line("unpaired", False, lang="ru")]).language_gaps["m · tools"]
    assert (ru.second, ru.difference, ru.tasks, ru.real) == ("ru", 0, 8, False)
    assert (zh.second, zh.difference, zh.p_value, zh.real) == ("zh", -1, 2 * 2 / 2**8, True)


def test_the_matrix_splits_the_variance_over_models_that_ran_every_harness():
    matrix = matrix_of([("a", "x", 0.8), ("a", "y", 0.6), ("b", "x", 0.4), ("b", "y", 0.2), ("c", "y", 1.0)])
    assert matrix.harness_means == pytest.approx({"x": 0.6, "y": 0.4})
    assert matrix.harness_gaps == pytest.approx({"a": 0.2, "b": 0.2})
    assert vars(matrix.variance) == pytest.approx({"model": 0.8, "harness": 0.2, "interaction": 0})
    assert matrix_of([(model, harness, 1) for model in "ab" for harness in "xy"]).variance is None


@pytest.mark.parametrize(
    ("other", "options", "warning"),
    [
        (line("b"), {}, "same tasks"),
        (line(digest="new"), {}, "digests or graders"),
        (line(grader="new"), {}, "digests or graders"),
        (line(sandbox="none"), {}, "Unconfined: m · tools (two)"),
        (line(), {"max_steps": 5}, "--max-steps"),
    ],
)
def test_unlike_runs_are_not_ranked_silently(tmp_path, other, options, warning):
    runs = write_run(tmp_path / "one", [line()]), write_run(tmp_path / "two", [other], **options)
    (found,) = report_of(*runs).warnings
    assert warning in found


def test_a_failed_set_up_is_no_other_version_of_the_task(report):
    broken = line(passed=False, model="n", status="error", world=None, digest=None, grader=None)
    assert report([line(), broken]).warnings == []


def test_the_quick_reader_drops_only_checks_and_a_torn_last_line(tmp_path):
    check = {"name": ',"checks":[{', "kind": "gate", "weight": 0, "ok": True, "detail": '"}]}'}
    lines = [line("a", False, checks=[check]), line("b", checks=[]), line("a", checks=[check])]
    run = Path(write_run(tmp_path / "run", lines))
    whole = (run / "results.jsonl").read_bytes()
    assert [dict(result) for result in load_scores(run)] == [
        dict(each) | {"checks": ()} for each in load(run)
    ]
    (run / "results.jsonl").write_bytes(whole[:-9])
    assert [result.passed for result in load_scores(run)] == [False, True]
    (run / "results.jsonl").write_bytes(whole + b"{}\n")
    with pytest.raises(UsageError, match="line 4"):
        load_scores(run)
