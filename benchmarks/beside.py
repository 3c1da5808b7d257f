"""Deskwork beside Inspect AI, AppWorld and a bare loop. `make bench` installs them and runs this."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from itertools import product
from pathlib import Path

import deskwork
from benchmarks.engine import TASK, list_call, list_calls, median_ms, open_episode
from benchmarks.step_servers import SERVERS, STEPS, model_server

ROOT = Path(__file__).parents[1]
APPWORLD = "appworld_side.py"
CROWDED = "workflows/book-meeting/0/en"
# The peers' tool only returns a ready text. The first is as near to that as Deskwork has.
CALLS = {"clock_now": {}, "mail_search": {"page_size": 5}}
EPISODES, CONCURRENCY, ROUNDS = 40, 8, 3


def describe_work(url, tool):
    Path("deskwork.toml").write_text(f'[models.m]\nmodel = "openai/gpt-4o"\nbase_url = "{url}"\n')
    with deskwork.Episode(CROWDED) as episode:
        functions = [
            {"name": each.name, "description": each.description, "parameters": each.parameters}
            for each in episode.tools
        ]
        work = {
            "system": episode.system_prompt,
            "request": episode.instruction,
            "tools": [{"type": "function", "function": function} for function in functions],
            "result": json.dumps(episode.call(tool, **CALLS[tool]), separators=(",", ":")),
        }
    sizes = {"url": url, "steps": STEPS, "episodes": EPISODES, "concurrency": CONCURRENCY}
    Path("work.json").write_text(json.dumps(work | sizes))
    return len(functions)


def own_step(episodes=EPISODES):
    """A whole run: streaming, pricing, the real tool, grading and saving."""
    options = {"repeats": episodes, "concurrency": CONCURRENCY, "workers": 1, "probe": False}
    started = time.process_time()
    results = deskwork.run(CROWDED, models="m", out=tempfile.mkdtemp(dir="."), **options)
    spent = time.process_time() - started
    assert [result.steps for result in results] == [STEPS] * episodes
    return spent / (STEPS * episodes) * 1000


def peer(name, script, *arguments):
    python = ROOT / ".peers" / name / "bin" / "python" if name else sys.executable
    private = {"MOCK_API_KEY": "none", "APPWORLD_CACHE": str(Path.cwd()), "XDG_DATA_HOME": str(Path.cwd())}
    command = [python, ROOT / "benchmarks" / "peers" / script, *arguments]
    printed = subprocess.run(command, env=os.environ | private, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed.splitlines()[-1]) if printed else None


def first_episode():
    code = f"import deskwork; deskwork.Episode({TASK!r}).call('mail_search')"
    return median_ms(lambda: subprocess.run([sys.executable, "-c", code], check=True), 3)


def steps():
    own_step(1)  # Each peer warms up with one episode too.
    step = own_step()
    yield "CPU for a step, against a bare loop", step, peer(None, "bare_loop.py"), "at most 3.5"
    yield "CPU for a step, against Inspect AI", step, peer("inspect", "inspect_side.py"), "at most 1/50"


def episodes():
    theirs = peer("appworld", APPWORLD, "measure")
    yield "open an errand, against AppWorld", open_episode(), theirs["open"], "at most 1/10"
    lists = list(list_calls()), theirs["lists"]
    medians, counts = list(map(statistics.median, lists)), " and ".join(str(len(side)) for side in lists)
    yield f"list 20 records, medians of {counts}", *medians, "at most 1/100"
    yield "list 20 mails, against that median", list_call(), medians[1], "at most 1/100"
    yield "list 20 records, the slowest of each", *map(max, lists), "none"
    cold = median_ms(lambda: peer("appworld", APPWORLD, "first"), 1)
    yield "import and first episode, against AppWorld", first_episode(), cold, "at most 1/5"


def compare(pairs):
    """Each pair is measured back to back, since a shared host's speed drifts."""
    for rounds in zip(*(list(pairs()) for _ in range(ROUNDS)), strict=True):
        what, _, _, target = rounds[0]
        ours, theirs = (statistics.median(row[side] for row in rounds) for side in (1, 2))
        ratios = sorted(row[1] / row[2] for row in rounds)
        shown = ", ".join(f"{ratio:.1f}" if ratio > 1 else f"1/{1 / ratio:.1f}" for ratio in ratios)
        print(f"{what:44} {ours:8.2f} {theirs:8.2f}  {shown}  (target {target})", flush=True)


def main():
    print(f"Medians of {ROUNDS} rounds, in ms.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for pace, (tool, arguments) in product(SERVERS, CALLS.items()):
            with model_server(pace, (tool, arguments)) as url:
                print(f"A {pace} server. Each step shows {describe_work(url, tool)} tools and calls {tool}:")
                compare(steps)
        print("Episodes:")
        peer("appworld", APPWORLD, "prepare")
        compare(episodes)


if __name__ == "__main__":
    main()
