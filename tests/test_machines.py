"""Machines unlike the one that the tests run on."""

import shutil
import subprocess
import sys

import pytest

import deskwork

AS_ON_MACOS = """
import asyncio, ctypes, importlib, os, pkgutil, select, selectors, signal, socket, subprocess, sys, uuid
import urllib.request, zoneinfo, pypdfium2, psutil

sys.platform, sys.modules["sandlock"] = "darwin", None
only_on_linux = {
    os: "sched_getaffinity pidfd_open memfd_create O_PATH O_TMPFILE unshare setns eventfd pipe2",
    signal: "pidfd_send_signal SIGPWR SIGRTMIN",
    select: "epoll",
}
for module, names in only_on_linux.items():
    for name in set(names.split()) & set(vars(module)):
        delattr(module, name)
selectors.DefaultSelector = selectors.PollSelector

import deskwork
for found in pkgutil.walk_packages(deskwork.__path__, "deskwork."):
    if not any(part in found.name for part in ("__main__", ".launchers.", ".guest.", ".suites.")):
        importlib.import_module(found.name)
chosen = "errands/settle-dinner", "workflows/training-compliance"
assert all(r.passed for r in deskwork.run(*chosen, seeds=0, harnesses="reference", sandbox="none", out="out"))
"""


def test_nothing_that_only_linux_has_is_imported_or_needed(tmp_path):
    done = subprocess.run([sys.executable, "-c", AS_ON_MACOS], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.skipif(not shutil.which("bwrap"), reason="a small disk is made with bubblewrap")
@pytest.mark.parametrize(("full", "said"), [("out", "No space left"), ("scratch", "is full")])
def test_a_full_disk_stops_the_run_and_loses_nothing(full, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scratch").mkdir()
    work = "errands/club-costs --seeds 0-19 --harness reference --sandbox none --concurrency 2 --out out"
    script = f'TMPDIR=$PWD/scratch "$0" -m deskwork run {work}; status=$?; cp -r out kept; exit $status'
    small = ["bwrap", "--dev-bind", "/", "/", "--size", "400000", "--tmpfs", tmp_path / full]
    done = subprocess.run([*small, "sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert done.returncode == 2 and said in done.stderr and "same command again" in done.stderr
    kept = deskwork.load("kept")
    assert all(result.passed for result in kept) and (0 < len(kept) < 20 if full == "out" else not kept)
    resumed = deskwork.run(
        "errands/club-costs", seeds="0-19", harnesses="reference", sandbox="none", out="kept"
    )
    assert sum(result.passed for result in resumed) == 20 and set(map(repr, kept)) <= set(map(repr, resumed))
