"""Runs in the sandbox: given TASK and EXPERIMENT, writes what AppWorld's evaluator finds to `report.json`."""

import json
import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    task, experiment = sys.argv[1:]
    import_module("appworld.task").Task.load(task)
    Path("loaded").touch()  # Nothing of the agent's has been read so far.
    tests = import_module("appworld").evaluate_task(task, experiment, suppress_errors=True, save_report=False)
    Path("report.json").write_text(json.dumps(tests.to_dict()))
