"""Run folders written line by line, for figures that can be worked out by hand."""

import json

from deskwork.analysis.entries import entries_in
from deskwork.analysis.summary import report_on
from deskwork.runs.results import load


def line(scenario="a", passed=True, *, seed=0, lang="en", suite="errands", **fields):
    task = f"{suite}/{scenario}/{seed}/{lang}"
    return {
        "task": task, "id": task, "suite": suite, "scenario": str(scenario), "seed": seed, "lang": lang,
        "model": "m", "harness": "tools", "repeat": 0, "status": "finished", "passed": bool(passed),
        "score": float(passed), "path": "episodes/x", "world": "w", "digest": "d", "grader": "g",
        "sandbox": "sandlock", "deskwork": "0", "split": "test", "apps": ["mail"],
        "labels": {"complexity": "L1"}, "minutes": 30, "price_usd": 10, "value_basis": "made up",
    } | fields  # fmt: skip


def write_run(folder, lines, **options):
    folder.mkdir(parents=True)
    manifest = {"format": 1, "tasks": [], "repeats": 1, "models": {}, "harnesses": {}, "options": options}
    (folder / "run.json").write_text(json.dumps(manifest))
    (folder / "results.jsonl").write_text("".join(json.dumps(each, separators=",:") + "\n" for each in lines))
    return str(folder)


def report_of(*folders, by=()):
    return report_on(entries_in([load(folder) for folder in folders]), by)
