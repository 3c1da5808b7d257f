import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from deskwork.sandbox import Output

DAEMON = """
import os, time
ready, tell = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        os.write(tell, b".")
        time.sleep(600)
    os._exit(0)
os.wait(), os.read(ready, 1)
"""
PARENT = """
import signal, sys
from datetime import UTC, datetime
from pathlib import Path
from deskwork.sandbox import Limits, Sandbox, choose_backend

signal.signal(signal.SIGINT, lambda *_: None)
name, folder = sys.argv[1], Path(sys.argv[2])
world = {"now": lambda: datetime.now(UTC), "tools": [], "call_tool": print, "limits": Limits()}
sandbox = Sandbox(choose_backend(name), folder / "work", folder / "scratch", **world)
for line in sys.stdin:
    print(sandbox.python(eval(line)).ok, flush=True)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can follow a daemon")


def test_nothing_happens_before_the_first_call(make_sandbox, backend, tmp_path):
    make_sandbox(backend).stop()
    assert not list(tmp_path.iterdir())


def test_the_guest_outlives_the_thread_that_started_it(make_sandbox, backend):
    sandbox = make_sandbox(backend)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(sandbox.python, "kept = 1")
    assert sandbox.python("kept") == Output("1\n", True)


@on_linux
def test_stop_kills_daemons_and_a_later_call_starts_afresh(make_sandbox, backend, survivors):
    sandbox = make_sandbox(backend)
    assert sandbox.python(DAEMON).ok
    assert survivors()
    sandbox.stop()
    assert not survivors()
    assert sandbox.python("'ready' in globals()").text.startswith("False\n[Python was restarted")
    assert sandbox.python("1").text == "1\n"


def test_stop_ends_a_running_call(make_sandbox, backend):
    running = threading.Event()
    sandbox = make_sandbox(backend, call_tool=lambda *_: running.set())
    with ThreadPoolExecutor(3) as threads:
        call = threads.submit(sandbox.python, "print('begun')\napis.pay.send()\nwhile True: pass")
        assert running.wait(60)
        for stop in [threads.submit(sandbox.stop) for _ in range(2)]:
            stop.result()
        assert not call.result().ok
        assert call.result().text.startswith("begun\n[The sandbox was stopped.")


def test_a_tool_may_stop_the_sandbox(make_sandbox, best):
    sandbox = make_sandbox(best, call_tool=lambda *_: sandbox.stop())
    assert "was stopped" in sandbox.python("apis.pay.send()").text


def test_nothing_leaks(make_sandbox, backend, tmp_path):
    me = psutil.Process()
    before = me.num_fds(), me.children()
    sandbox = make_sandbox(backend)
    sandbox.python("import os; os._exit(1)")
    sandbox.shell("sleep 600 &")
    sandbox.stop()
    assert (me.num_fds(), me.children()) == before
    assert sorted(path.name for path in (tmp_path / "scratch").iterdir()) == ["home", "tmp"]


@on_linux
def test_the_guest_misses_ctrl_c_and_dies_with_its_parent(backend, tmp_path):
    command = [sys.executable, "-c", PARENT, backend.name, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, start_new_session=True) as parent:

        def succeeds(code):
            print(repr(code), file=parent.stdin, flush=True)
            return parent.stdout.readline() == "True\n"

        assert succeeds(DAEMON)
        os.killpg(parent.pid, signal.SIGINT)
        assert succeeds("ready")
        (keeper,) = psutil.Process(parent.pid).children()
        guests = keeper.children(recursive=True)
        parent.kill()
    assert guests
    assert not psutil.wait_procs(guests, timeout=60)[1]
