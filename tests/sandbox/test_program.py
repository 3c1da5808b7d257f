import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import deskwork
from deskwork.sandbox import Limits
from tests.sandbox.programs import run_program, start

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can follow and count processes")
DAEMON = ["bash", "-c", "setsid bash -c 'echo begun; exec sleep 600' & read; exec yes"]
PARENT = """
import asyncio, sys
from pathlib import Path
from deskwork.sandbox import choose_backend
from tests.sandbox.programs import start

async def main(name, folder, port, *command):
    program = await start(choose_backend(name), command, Path(folder), ports=[int(port)])
    print(await program.stdout.readline(), flush=True)
    await program.wait()
asyncio.run(main(*sys.argv[1:]))
"""


def test_a_program_has_its_streams_folders_and_the_world_s_python(backend, tmp_path, monkeypatch):
    monkeypatch.setenv("PROVIDER_API_KEY", "secret")
    (tmp_path / "scratch/home").mkdir(parents=True)
    (tmp_path / "scratch/home/settings").write_text("prepared\n")
    script = """cat - ~/settings; echo "$GIVEN$PROVIDER_API_KEY" >&2; touch made $TMPDIR/made; yes | head -1
    python -c 'import datetime, openpyxl; print(datetime.date.today())'; date +%F; exit 3"""
    ran = run_program(backend, ["bash", "-c", script], tmp_path, b"asked\n", environment={"GIVEN": "given"})
    assert ran == (3, "asked\nprepared\ny\n2025-03-03\n2025-03-03\n", "given\n")
    assert (tmp_path / "workspace/made").exists() and (tmp_path / "scratch/tmp/made").exists()


def test_only_the_installation_is_shown_of_a_home(confining, tmp_path, monkeypatch):
    home = tmp_path / "user"
    monkeypatch.setenv("HOME", str(home))
    for name in ("key", "v1/data", "v1/pack/answers", "v1/harness", "v1/python"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("#!/bin/bash\ntype -p python; for f; do cat $f >/dev/null && echo $f; done")
        (home / name).chmod(0o755)
    (home / "current").symlink_to("v1")
    files = [home / "key", home / "current/pack/answers", deskwork.__file__, home / "current/data"]
    _, out, _ = run_program(
        confining,
        ["harness", *files],
        tmp_path,
        environment={"PATH": str(home / "current")},
        readable=[home / "current"],
        hidden=[home / "v1/pack"],
    )
    python, *read = out.split()
    assert Path(python).is_relative_to(tmp_path / "scratch")
    assert read == [str(home / "current/data")]


@on_linux
def test_proc_tells_a_program_of_itself_but_not_our_environment(confining, tmp_path):
    me = os.getpid()
    script = f"head -qc 5 /proc/self/status /proc/{me}/environ /proc/{me}/root{deskwork.__file__}"
    assert run_program(confining, ["bash", "-c", script], tmp_path)[1] == "Name:"


@on_linux
def test_only_nono_shows_a_program_our_command_line(confining, tmp_path):
    script = f"ln -s /proc/{os.getpid()} link; cat /proc/{os.getpid()}/cmdline link/cmdline"
    seen = run_program(confining, ["bash", "-c", script], tmp_path)[1]
    assert (Path("/proc/self/cmdline").read_text() in seen) == (confining.name == "nono")


def test_node_runs_and_fetches(confining, tmp_path, echo_port):
    if not (node := shutil.which("node")):
        pytest.skip("Node is not installed")
    code = f"""require("os").userInfo(); process.memoryUsage(); new WebAssembly.Memory({{initial: 1}});
    const line = require("child_process").execSync("echo piped");
    require("net").connect({echo_port}, "127.0.0.1").end(line).pipe(process.stdout)"""
    options = {"ports": [echo_port], "readable": [Path(node).resolve().parents[1] / "lib", Path(node)]}
    assert run_program(confining, [node, "-e", code], tmp_path, **options) == (0, "piped\n", "")


@on_linux
def test_memory_counts_when_it_is_used_and_threads_do_not_count(backend, tmp_path, monkeypatch):
    code = """import mmap, threading, time
reserved = mmap.mmap(-1, 2**30, mmap.MAP_PRIVATE)
for _ in range(20): threading.Thread(target=time.sleep, args=(600,)).start()
time.sleep(0.5); print("reserved"); used = b"x" * 150 * 2**20"""
    limits = Limits(memory_bytes=100 * 2**20, processes=3)
    monkeypatch.setattr("deskwork.sandbox.program.PROGRAM_LIMITS", limits)
    status, out, err = run_program(backend, ["python", "-c", code], tmp_path)
    assert (status, out) == (137, "reserved\n")
    assert "bytes of memory" in err


def test_a_missing_program_is_named(best, tmp_path):
    code, _, err = run_program(best, ["no-such-harness"], tmp_path)
    assert code == 1 and err.startswith("no-such-harness cannot run in the sandbox")


@on_linux
def test_stop_ends_a_daemon_and_a_flood_that_nobody_reads(backend, tmp_path, echo_port, survivors):
    async def run():
        descriptors = psutil.Process().num_fds()
        program = await start(backend, DAEMON, tmp_path, ports=[echo_port])
        assert await program.stdout.readline() == b"begun\n"
        program.stdin.write(b"\n")
        while program.stdout._transport.is_reading():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await asyncio.gather(program.stop(), program.stop())
        await program.stop()
        assert await program.wait() == 137
        assert not survivors()
        assert psutil.Process().num_fds() == descriptors

    asyncio.run(run())
    assert sorted(path.name for path in (tmp_path / "scratch").iterdir()) == ["home", "tmp"]


@on_linux
def test_a_program_dies_with_deskwork(backend, tmp_path, echo_port, pytestconfig):
    command = [sys.executable, "-c", PARENT, backend.name, tmp_path, str(echo_port), *DAEMON]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath) as parent:
        assert b"begun" in parent.stdout.readline()
        (keeper,) = psutil.Process(parent.pid).children()
        guests = keeper.children(recursive=True)
        parent.kill()
    assert len(guests) >= 2
    assert not psutil.wait_procs(guests, timeout=60)[1]
