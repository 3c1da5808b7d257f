"""Runs in the sandbox: gives `case.json` to its own grader, and writes the numbers to `scores.json`."""

import json
import sys
from pathlib import Path
from typing import Any


def main() -> None:
    here = Path.cwd()
    sys.path[:] = filter(None, sys.path)
    case = json.loads((here / "case.json").read_bytes())
    (here / "case.json").unlink()  # Some graders run the agent's code.
    namespace: dict[str, Any] = {}
    exec(case["code"], namespace)
    scores = namespace["grade"](case["transcript"], case["workspace"])
    numbers = {str(name): float(value) for name, value in scores.items() if isinstance(value, int | float)}
    (here / "scores.json").write_text(json.dumps(numbers))


if __name__ == "__main__":
    main()
