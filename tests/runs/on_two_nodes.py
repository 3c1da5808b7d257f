"""Runs on a Ray cluster of two nodes, one of which is killed. test_ray.py starts it with only loopback."""

import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

import deskwork
from tests.model_server import Say
from tests.runs.serving import QUICK, models

ADDRESS = "127.0.0.1:26379"
CHOSEN = QUICK, "errands/fridge-note", "workflows/probation-letter"
BASELINES = {"harnesses": ["reference", "careless", "idle"], "seeds": 0, "sandbox": "none"}


def start_node(*arguments):
    """It cannot see the run's folder, its deskwork.toml or its .env."""
    apart = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", Path.cwd(), "--chdir", "/"]
    ray = [Path(sys.executable).with_name("ray"), "start", "--block", "--disable-usage-stats"]
    sizes = ["--num-cpus=1", "--object-store-memory=80000000", "--node-ip-address=127.0.0.1"]
    return subprocess.Popen([*apart, *ray, *sizes, *arguments], stdout=subprocess.DEVNULL)


def main():
    assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == ["lo"]
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(), RAY_USAGE_STATS_ENABLED="0")
    import ray

    start_node("--head", "--port=26379", "--include-dashboard=false")
    second = psutil.Process(start_node(f"--address={ADDRESS}").pid)
    ray.init(ADDRESS, logging_level="error")
    while ray.cluster_resources().get("CPU", 0) < 2:
        time.sleep(0.2)
    ray.shutdown()

    deskwork.run(*CHOSEN, out="one", workers=1, **BASELINES)
    deskwork.run(*CHOSEN, out="ray", ray=ADDRESS, **BASELINES)

    def kills_a_node_at_work(seen):
        if second.is_running() and second.status() != psutil.STATUS_ZOMBIE:
            family = second.children(recursive=True)
            peers = {link.raddr.port for child in family for link in child.net_connections() if link.raddr}
            if server.port in peers:
                for process in [second, *family]:
                    process.kill()
                Path("killed").touch()
        return Say("No.", delay=0.5)

    with models(kills_a_node_at_work, "m") as server:
        deskwork.run(QUICK, models="m", seeds="0-39", out="out", ray=ADDRESS, sandbox="none", probe=False)


if __name__ == "__main__":
    main()
