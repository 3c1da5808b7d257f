import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import deskwork
from tests.runs.serving import QUICK, lines, verdicts


@pytest.mark.skipif(not shutil.which("bwrap"), reason="Ray is only started in a network namespace")
def test_a_cluster_gives_the_verdicts_of_one_process_and_survives_a_node(pytestconfig):
    # Ray looks for an outside address whatever it is told. The namespaces also end all that it starts.
    alone = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc"]
    done = subprocess.run(
        [*alone, "--die-with-parent", "--tmpfs", "/dev/shm", sys.executable, "-m", "tests.runs.on_two_nodes"],
        env=os.environ | {"PYTHONPATH": str(pytestconfig.rootpath), "RAY_TMPDIR": "/dev/shm"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert verdicts("one") == verdicts("ray") and sum(line["passed"] for line in lines("ray")) == 3
    assert Path("killed").exists()
    assert sorted((line["seed"], line["status"]) for line in lines()) == [(n, "finished") for n in range(40)]
    assert all(Path("out", line["path"], "trajectory.json").exists() for line in lines())


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(deskwork.UsageError, match="`ray` extra"):
        deskwork.run(QUICK, harnesses="idle", ray="127.0.0.1:26379", out="out")
