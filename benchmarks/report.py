"""How long a report on 100,000 results takes, and a site for 5,000 episodes to build and to open.

Run it with `python benchmarks/report.py [FOLDER]`; a folder that is given keeps the runs and the site.
The episodes are the baselines' own, copied under the names of simulated models. It needs `chromium`.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import product
from math import ceil
from pathlib import Path
from random import Random

import orjson
from playwright.sync_api import sync_playwright

import deskwork
from deskwork.runs.results import Results

MODELS = {"simulated-large": (0.66, 0.09), "simulated-medium": (0.52, 0.021), "simulated-small": (0.3, 0.004)}
"""Each one's chance of passing, and its dollars per episode."""
HARNESSES = {"code": (0.07, 0.65), "tools": (0.0, 1.0)}
"""What each adds to that chance, and its share of that cost."""
LANGUAGES = ("en", "ru", "zh")


def simulate(source: Results, folder: Path, count: int, *, episodes: bool) -> None:
    """Each line is that of the reference, the careless or the idle baseline, by chance."""
    random, lines = Random(0), []
    played = {(result.task, result.harness): result.model_dump(mode="json") for result in source}
    tasks = sorted({result.task for result in source})
    hardness = {task: random.uniform(-0.3, 0.3) for task in tasks}
    folder.mkdir()
    shutil.copy(source.folder / "run.json", folder)
    each_seed = list(product(LANGUAGES, tasks, MODELS, HARNESSES))
    for seed, (lang, task, model, harness) in product(range(ceil(count / len(each_seed))), each_seed):
        (skill, price), (gain, thrift) = MODELS[model], HARNESSES[harness]
        passes = random.random() < skill + gain + hardness[task]
        line = played[task, "reference" if passes else random.choice(["careless"] * 3 + ["idle"])]
        name, path = f"{line['suite']}/{line['scenario']}/{seed}/{lang}", f"episodes/{len(lines)}"
        if episodes:
            _copy_episode(source.folder / line["path"], folder / path)
        own = {"task": name, "id": name, "seed": seed, "lang": lang, "model": model, "harness": harness}
        spent = {"cost_usd": price * thrift * random.uniform(0.5, 1.5), "tokens_in": int(40_000 * thrift)}
        lines.append(
            orjson.dumps(line | own | spent | {"path": path, "seconds": random.uniform(9, 90) * thrift})
        )
    (folder / "results.jsonl").write_bytes(b"\n".join(lines) + b"\n")
    print(f"{len(lines):,} results from {len(tasks)} scenarios, {sum(map(len, lines)) / 2**20:,.0f} MB")


def _copy_episode(source: Path, target: Path) -> None:
    shutil.copytree(source, target)
    # No two agents deliver the same bytes, so no preview may be reused. This sets the ZIP's comment.
    for file in (target / "workspace").glob("*.???x"):
        file.write_bytes(file.read_bytes()[:-2] + b"\x08\x00" + os.urandom(4).hex().encode())


def timed(name: str, *arguments: object) -> None:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, "-m", "deskwork", *map(str, arguments)], check=True, capture_output=True)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - started
    print(f"  {name}: {wall:.1f} s, {sum(after[:2]) - sum(before[:2]):.1f} s of CPU", flush=True)


def open_pages(site: Path) -> None:
    largest = [
        max((site / kind).iterdir(), key=lambda p: p.stat().st_size) for kind in ("scenarios", "episodes")
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for path in [site / "index.html", site / "tasks.html", *largest]:
            started = time.perf_counter()
            page.goto(path.resolve().as_uri())
            page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
            print(f"  {path.relative_to(site)} opens in {time.perf_counter() - started:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        source = deskwork.run("smoke", harnesses=["reference", "careless", "idle"], out=folder / "baselines")
        simulate(source, folder / "large", 100_000, episodes=False)
        timed("report", "report", folder / "large")
        timed("report --json --by app", "report", folder / "large", "--json", "--by", "app")
        timed("compare", "compare", folder / "large")
        simulate(source, folder / "medium", 5_000, episodes=True)
        timed("site", "report", folder / "medium", "--html", folder / "site", "--title", "Simulated results")
        open_pages(folder / "site")


if __name__ == "__main__":
    main()
