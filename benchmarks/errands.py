"""What an errand costs to build, open and grade. Run it with `python -m benchmarks.errands`."""

import statistics
import time

import deskwork
from benchmarks.engine import median_ms
from tests.solving import solve


def measure(task):
    started = time.perf_counter()
    assert task.instruction
    built = (time.perf_counter() - started) * 1000

    def open_and_read():
        with deskwork.Episode(task) as episode:
            episode.call("profile_get" if "profile_get" in shown else "clock_now")

    shown = {tool.name for tool in task.tools}
    with deskwork.Episode(task) as episode:
        answer = solve(episode)
        assert episode.grade(answer).passed
        graded = median_ms(lambda: episode.grade(answer), 5)
        calls = [call.tool for call in episode._environment.collect(answer).calls]
    return built, median_ms(open_and_read, 5), graded, len(calls), len(set(calls))


def main():
    for task in deskwork.list_tasks("errands", seeds=3):  # Imports and schemas are paid for once.
        assert task.instruction
    built, opened, graded, calls, tools = zip(*map(measure, deskwork.list_tasks("errands")), strict=True)
    for what, times, target in [
        ("build a task, once", built, ""),
        ("open an episode, make a call and close it", opened, "(target 10)"),
        ("grade the reference's work", graded, "(target 3)"),
    ]:
        print(f"{what:42} {statistics.median(times):7.2f} ms, at most {max(times):7.1f}  {target}")
    print(f"a reference makes {statistics.mean(calls):.1f} calls to {statistics.mean(tools):.1f} tools")


if __name__ == "__main__":
    main()
