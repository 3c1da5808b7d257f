"""Tiny packs in the originals' formats, and a model that follows a script."""

import json
from contextlib import contextmanager
from textwrap import dedent

from tests.model_server import ModelServer

NOTE_GRADER = """
def grade(transcript, workspace_path):
    from pathlib import Path
    note = Path(workspace_path, "note.txt")
    blocks = [block for event in transcript for block in event["message"]["content"]]
    return {
        "exists": note.exists(),
        "sum": 1.0 if note.exists() and note.read_text() == "12" else 0.0,
        "looked": any(b.get("name") == "read" and b["arguments"]["path"] == "in/a.txt" for b in blocks),
        "said": 1.0 if blocks[-1].get("text") == "Done." else 0.0,
        "remark": "no number",
    }
"""
RUBRIC = """Mind the tone.

### Criterion 1: Clarity (Weight: 75%)
It is clear.

### Brevity (Weight: 25%)
It is short.
"""


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(dedent(content) if isinstance(content, str) else json.dumps(content))
    return root


def paw_task(root, name, grader=NOTE_GRADER, prompt="Add up in/a.txt into note.txt.", **front):
    inputs = [{"source": "assets/a.txt", "dest": "in/a.txt"}, {"path": "b.txt", "content": "unused"}]
    labels = {"scenario": "Office/Sums", "capabilities": ["Tool_Use"], "complexity": "L1"}
    front = {"id": f"id_{name}", "workspace_files": inputs, "labels": labels} | front
    sections = f"## Prompt\n{prompt}\n## Expected Behavior\nIt writes 12.\n## Automated Checks\n"
    text = f"---\n{json.dumps(front)}\n---\n{sections}```python\n{dedent(grader)}\n```\n## LLM Judge Rubric\n"
    write(root / "data/pawbench-v1.0", {f"tasks/{name}.md": text + RUBRIC, f"assets/id_{name}/a.txt": "5 7"})
    return f"pawbench:{root}"


@contextmanager
def models(monkeypatch, script):
    with ModelServer(script) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
        yield server
