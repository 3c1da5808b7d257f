"""The engine's speed and memory. Run it with `python -m benchmarks.engine`."""

import asyncio
import gc
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import psutil

import deskwork
from deskwork.apps import APPS, base_world
from deskwork.config.settings import load_settings
from deskwork.harnesses.tools import ToolLoop
from deskwork.language.codes import LANGS
from deskwork.models.client import Model
from deskwork.models.spec import resolve_model
from deskwork.runs.folder import RunFolder
from deskwork.runs.results import Job
from deskwork.runs.saved import Ending, save_episode
from deskwork.runs.spending import PaidModel, Purse
from deskwork.tasks.desk import Desk
from deskwork.tasks.protocols import Confinement
from deskwork.tasks.simulation import Simulation
from deskwork.world.world import World
from tests.model_server import ModelServer, Say

TASK = "errands/settle-dinner/0/en"
LIVE_EPISODES = 1000
TOOLS, STEPS, EPISODES = 120, 20, 20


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
    (task,) = deskwork.list_tasks(TASK)
    return median_ms(lambda: deskwork.Episode(task).close(), 500)


def list_call():
    with deskwork.Episode(TASK) as episode:
        assert len(episode.call("mail_search")["items"]) == 20
        return median_ms(lambda: episode.call("mail_search"), 2000)


def live_episode_mb():
    (task,) = deskwork.list_tasks(TASK)

    def used():
        episode = deskwork.Episode(task)
        found = episode.call("mail_search", query="dinner")["items"][0]
        episode.call("mail_reply", mail_id=found["id"], body="Thank you.")
        episode.call("contacts_search")
        return episode

    used().close()
    gc.collect()
    before = psutil.Process().memory_info().rss
    episodes = [used() for _ in range(LIVE_EPISODES)]
    grown = psutil.Process().memory_info().rss - before
    for episode in episodes:
        episode.close()
    return grown / LIVE_EPISODES / 2**20


def serve(pipe):
    def script(seen):
        return (
            Say(calls=[("mail_search", {"page_size": 5})])
            if seen.assistant_turns < STEPS - 1
            else Say("Done.")
        )

    with ModelServer(script, key=None) as server:
        pipe.send(server.url)
        pipe.recv()


def step_cpu():
    """The client's CPU alone: streaming, pricing, the tool call, and saving the episode."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=[theirs])
    server.start()
    try:
        with tempfile.TemporaryDirectory() as name:
            return asyncio.run(_steps(ours.recv(), Path(name)))
    finally:
        ours.send("stop")
        server.join()


async def _steps(url, folder):
    (folder / "deskwork.toml").write_text(f'[models.m]\nmodel = "openai/gpt-4o"\nbase_url = "{url}"\n')
    (task,) = deskwork.list_tasks(TASK)
    plan = replace(
        task.plan, tools=tuple(islice((tool for app in APPS.values() for tool in app.tools), TOOLS))
    )
    assert len(plan.tools) == TOOLS

    async def episode(model, out):
        simulation = Simulation(plan, Confinement())
        paid = PaidModel(model, Job(TASK, "m", "tools", 0), Purse(out, None, 0))
        desk = Desk(plan.system_prompt, plan.tools, simulation, paid)
        outcome = simulation.collect(await ToolLoop(desk).send(task.instruction))
        task.grade(outcome)
        save_episode(
            out.path / "episode", Ending("finished"), outcome, desk.trajectory.to_json({}, desk.usage, {}), {}
        )
        simulation.close()
        assert desk.steps == STEPS

    with RunFolder(folder / "out") as out:
        async with Model(resolve_model("m", load_settings(folder))) as model:
            await episode(model, out)
            started = time.process_time()
            await asyncio.gather(*(episode(model, out) for _ in range(EPISODES)))
            return (time.process_time() - started) / (STEPS * EPISODES) * 1000


def help_seconds():
    command = [Path(sys.executable).with_name("deskwork"), "--help"]
    return median_ms(lambda: subprocess.run(command, check=True, capture_output=True), 15) / 1000


def main():
    for what, measure, unit, target in [
        ("build a base world", build_seconds, "s", 15),
        ("fork the world", fork, "ms", 3),
        ("open and close an episode", open_episode, "ms", 10),
        ("list 20 mails", list_call, "ms", 0.45),
        (f"memory for each of {LIVE_EPISODES} live episodes", live_episode_mb, "MB", 4),
        (f"CPU for an agent's step with {TOOLS} tools", step_cpu, "ms", 4),
        ("deskwork --help", help_seconds, "s", 0.3),
    ]:
        print(f"{what:42} {measure():7.3f} {unit:2}  (target {target})", flush=True)


if __name__ == "__main__":
    main()
