"""Many episodes at once, many in a row, and two workers. Run it with `python -m benchmarks.scale`."""

import gc
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

import deskwork
from benchmarks.engine import TASK

LIVE, SANDBOXED, IN_A_ROW = 1000, 256, 20_000
TIMED_CALLS = """
import statistics, time
def once():
    started = time.perf_counter()
    apis.mail.search(page_size=5)
    return time.perf_counter() - started
print(statistics.median(once() for _ in range(200)) * 1000)
"""


def used(task):
    episode = deskwork.Episode(task)
    found = episode.call("mail_search", query="dinner")["items"][0]
    episode.call("mail_reply", mail_id=found["id"], body="Thank you.")
    episode.call("contacts_search")
    return episode


def megabytes():
    """Of this process and all below it, with shared pages divided among those that share them."""
    gc.collect()
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(process.memory_full_info().pss for process in family) / 2**20


def live(task):
    before = megabytes()
    with ExitStack() as episodes:
        for _ in range(LIVE):
            episodes.enter_context(used(task))
        total = megabytes()
    print(f"{LIVE} live episodes: {total:.0f} MB in all, {(total - before) / LIVE:.2f} each  (target 4,000)")


def sandboxed(task):
    with ExitStack() as stack:
        episodes = [stack.enter_context(used(task)) for _ in range(SANDBOXED)]
        for episode in episodes:
            assert episode.execute("print(len(apis.mail.search()['items']))").strip() == "20"
        call = statistics.median(float(episode.execute(TIMED_CALLS)) for episode in episodes[::16])
        print(f"{SANDBOXED} with a Python prompt: {megabytes():.0f} MB in all  (target 8,000)")
        print(f"an apis call among them: {call:.2f} ms  (target 1)")


def in_a_row(_):
    """A new task for every 40 episodes, and one episode in 200 runs code."""
    errands = deskwork.train_tasks("errands")
    for number in range(IN_A_ROW + 1):
        if number % 40 == 0:
            task = next(errands)
        if number % (IN_A_ROW // 8) == 0:
            process, folders = psutil.Process(), len(list(Path(tempfile.gettempdir()).iterdir()))
            held = f"{process.num_fds()} files, {len(process.children())} processes, {folders} folders"
            print(f"after {number:6} episodes: {megabytes():4.0f} MB, {held}", flush=True)
        with deskwork.Episode(task) as episode:
            episode.call("files_write", path="note.txt", content="Scratch.")
            if number % 200 == 0:
                assert episode.execute("print(1 + 1)").strip() == "2"
            episode.grade("Done.")


def solved_by(workers):
    """The seconds that 610 errands take, and the cores that were busy meanwhile."""
    work = ["errands", "--seeds", "0-9", "--harness", "reference", "--workers", str(workers)]
    with tempfile.TemporaryDirectory() as out:
        started, idle = time.perf_counter(), psutil.cpu_times().idle
        subprocess.run(
            [sys.executable, "-m", "deskwork", "run", *work, "--out", out], check=True, capture_output=True
        )
        seconds = time.perf_counter() - started
        return seconds, psutil.cpu_count() - (psutil.cpu_times().idle - idle) / seconds


def two_workers(_):
    """In turns, since a shared host's speed drifts."""
    ratios = []
    for _ in range(3):
        (one, few), (two, more) = solved_by(1), solved_by(2)
        print(f"one worker: {one:.1f} s on {few:.2f} cores; two: {two:.1f} s on {more:.2f}", flush=True)
        ratios.append(one / two)
    print(f"two workers against one: {', '.join(f'{ratio:.2f}' for ratio in sorted(ratios))}  (target 1.7)")


def main():
    measures = {measure.__name__: measure for measure in (in_a_row, live, sandboxed, two_workers)}
    (task,) = deskwork.list_tasks(TASK)
    used(task).close()
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        for name in sys.argv[1:] or measures:
            measures[name](task)


if __name__ == "__main__":
    main()
