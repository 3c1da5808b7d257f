"""The engine's speed. Run it with `python -m benchmarks.engine`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import deskwork
from deskwork.apps import base_world
from deskwork.language.codes import LANGS
from deskwork.world.world import World

TASK = "errands/settle-dinner/0/en"


def median_ms(action, times):
    def once():
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    action()
    return statistics.median(once() for _ in range(times)) * 1000


def fork():
    """With a first query, since SQLite reads the schema only then."""
    state = base_world("en").state

    def fork_and_read():
        world = World(state)
        world.db.value("SELECT count(*) FROM people_offices")
        world.close()

    return median_ms(fork_and_read, 500)


def build_seconds():
    """The slowest language, in a new process with an empty cache."""

    def build(lang):
        with tempfile.TemporaryDirectory() as cache:
            code = f"from deskwork.apps import base_world; base_world({lang!r})"
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", code], env=os.environ | {"DESKWORK_CACHE": cache}, check=True
            )
            return time.perf_counter() - started

    return max(map(build, LANGS))


def open_episode():
    """With a first call, since the database is opened only then."""
    (task,) = deskwork.list_tasks(TASK)

    def open_and_call():
        with deskwork.Episode(task) as episode:
            episode.call("mail_search", page_size=1)

    return median_ms(open_and_call, 500)


def list_call():
    with deskwork.Episode(TASK) as episode:
        assert len(episode.call("mail_search")["items"]) == 20
        return median_ms(lambda: episode.call("mail_search"), 2000)


def list_calls():
    """Of each tool that gives 20 records when asked for a page of 20, and needs nothing but a login."""
    with deskwork.Episode(TASK, all_apps=True) as episode:
        for saved in episode.call("profile_list_passwords"):
            episode.call("profile_sign_in", **saved)
        for tool in episode.tools:
            call = partial(episode.call, tool.name, page_size=20)
            with suppress(deskwork.ToolError):
                if "page_size" in tool.parameters["properties"] and len(call().get("items", ())) == 20:
                    yield median_ms(call, 100)


def help_seconds():
    command = [Path(sys.executable).with_name("deskwork"), "--help"]
    return median_ms(lambda: subprocess.run(command, check=True, capture_output=True), 15) / 1000


def main():
    for what, measure, unit, target in [
        ("build a base world", build_seconds, "s", 15),
        ("fork the world", fork, "ms", 3),
        ("deskwork --help", help_seconds, "s", 0.3),
    ]:
        print(f"{what:42} {measure():7.3f} {unit:2}  (target {target})", flush=True)


if __name__ == "__main__":
    main()
