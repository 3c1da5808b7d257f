import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from deskwork.documents import WorkerFailure
from deskwork.documents.errors import Flaw
from deskwork.documents.native import pool
from tests.documents.samples import opened, saved, workbook


def run(job, *arguments, seconds=30):
    return pool.run_confined(job, *arguments, seconds=seconds, doing="do")


def test_a_worker_is_reused_and_replaced_when_it_has_been_ended():
    first = run("os:getpid")
    assert run("os:getpid") == first
    psutil.Process(first).kill()
    assert run("os:getpid") != first


def test_only_computing_counts_against_the_limit():
    assert run("time:sleep", 0.5, seconds=0.2) is None
    with pytest.raises(Flaw, match="takes more than"):
        run("builtins:sum", range(10**15), seconds=0.2)


def test_a_crash_is_the_file_s_fault():
    with pytest.raises(Flaw, match="too large or too tangled"):
        run("os:abort")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_memory_is_limited():
    with pytest.raises(Flaw, match="too large or too tangled"):
        run("builtins:bytearray", 2**31)


def test_our_own_failures_are_not_the_file_s_fault(monkeypatch):
    with pytest.raises(WorkerFailure, match="No module named"):
        run("no_such_module:job")
    with pytest.raises(WorkerFailure, match="FileNotFoundError"):
        run("os:stat", "/no/such/library")
    pool.stop_workers()
    monkeypatch.setattr(pool, "_COMMAND", ("/no/such/python",))
    with pytest.raises(WorkerFailure, match="could not start"):
        opened(workbook(), "xlsx")


def test_threads_get_their_own_answers():
    data = saved(workbook())

    def total(quantity):
        return opened(data, "xlsx", changed={"Sales!B2": quantity}).grids[0].cell("D2").value

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(total, range(20))) == [1.5 * quantity for quantity in range(20)]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a busy worker runs to its CPU limit")
def test_a_busy_worker_dies_with_its_parent():
    script = (
        "from deskwork.documents.native.pool import run_confined as run\n"
        "print(run('os:getpid', seconds=9, doing=''), flush=True)\n"
        "run('builtins:sum', range(10**15), seconds=300, doing='')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        idle = worker.cpu_times().user
        while worker.cpu_times().user < idle + 0.1:
            assert parent.poll() is None
        parent.kill()
    # Without an init process to reap it, an orphan stays a zombie.
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert worker.cpu_times().user < idle + 10
