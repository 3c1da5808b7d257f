"""Runs in the sandbox: gives a task's folder to its verifier, and writes what that says to `answer.json`."""

import importlib
import json
import sys
from pathlib import Path


def main() -> None:
    here, task = Path.cwd(), sys.argv[1]
    sys.path[:] = [str(here / "verifiers"), str(here), *filter(None, sys.path)]
    answer = importlib.import_module(f"{task}_verifier").evaluate(str(here / task))
    (here / "answer.json").write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
