"""What a task costs to build, open and grade. Run it with `python -m benchmarks.suites`."""

import statistics
import time

import deskwork
from benchmarks.engine import median_ms
from tests.solving import solve


def once_ms(action):
    started = time.perf_counter()
    assert action()
    return (time.perf_counter() - started) * 1000


def errand(task):
    def open_and_read():
        with deskwork.Episode(task) as episode:
            episode.call("profile_get" if "profile_get" in shown else "clock_now")

    built, shown = once_ms(lambda: task.instruction), {tool.name for tool in task.tools}
    with deskwork.Episode(task) as episode:
        answer = solve(episode)
        assert episode.grade(answer).passed
        graded = median_ms(lambda: episode.grade(answer), 5)
        calls = [call.tool for call in episode.collect(answer).calls]
    return built, median_ms(open_and_read, 5), graded, len(calls), len(set(calls))


def long_job(task):
    """It is graded once, since files that were read are remembered."""
    built = once_ms(lambda: task.instruction)
    with deskwork.Episode(task) as episode:
        answer = solve(episode)
        return built, once_ms(lambda: episode.grade(answer).passed)


def measured(measure, suite, seeds):
    for task in deskwork.list_tasks(suite, seeds=3):  # Imports and schemas are paid for once.
        assert task.instruction
    return zip(*map(measure, deskwork.list_tasks(suite, seeds=seeds)), strict=True)


def show(what, times, target=None):
    aim = f"(target {target})" if target else ""
    print(f"{what:42} {statistics.median(times):7.2f} ms, at most {max(times):7.1f}  {aim}", flush=True)


def main():
    built, opened, graded, calls, tools = measured(errand, "errands", range(3))
    show("build an errand, once", built)
    show("open an episode, make a call and close it", opened, 10)
    show("grade the reference's work", graded, 3)
    print(f"a reference makes {statistics.mean(calls):.1f} calls to {statistics.mean(tools):.1f} tools")
    built, graded = measured(long_job, "documents", 0)
    show("build a task of documents, once", built, 1000)
    show("grade the reference's files", graded, 500)


if __name__ == "__main__":
    main()
