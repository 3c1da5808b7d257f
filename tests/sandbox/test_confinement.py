"""Each probe must succeed without confinement, and fail with it."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

import deskwork
from deskwork.sandbox import Output, SandboxError, access, choose_backend


@pytest.fixture
def assert_stopped(make_sandbox, confining):
    def check(*probes, **options):
        confined, control = (
            make_sandbox(confining, **options),
            make_sandbox(choose_backend("none"), **options),
        )
        for probe in probes:
            code = f"import ctypes, os, resource, socket\ntry:\n {probe}\nexcept OSError: print('stopped')"
            assert confined.python(code).text == "stopped\n", probe
            assert control.python(code) == Output("", True), probe
        return confined

    return check


def plant(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("secret")
    return path


def read(path):
    return f"open({str(path)!r}, 'rb').read()"


def test_deskwork_is_hidden(assert_stopped):
    package = Path(deskwork.__file__).parent
    libraries = Path(sysconfig.get_path("purelib"))
    traces = [*libraries.glob("deskwork-*/RECORD"), *libraries.glob("*deskwork*.pth")]
    confined = assert_stopped(*map(read, [package / "__init__.py", *traces]), f"os.listdir({str(package)!r})")
    assert "ModuleNotFoundError" in confined.python("import deskwork").text


@pytest.mark.parametrize("granted", [False, True], ids=["anywhere", "under-a-system-folder"])
def test_private_folders_are_hidden(assert_stopped, tmp_path, monkeypatch, granted):
    names = [
        "cache/world.db",
        "home/.ssh/key",
        "project/.env",
        "project/notes",
        "run/results",
        "temp/other/a",
    ]
    secrets = [plant(tmp_path / "usr" / name) for name in [*names, "a/b/pack.py", "a/b/__pycache__/pack.pyc"]]
    public = plant(tmp_path / "usr/a/b/public")
    (tmp_path / "usr/shortcut").symlink_to("run")
    monkeypatch.setenv("DESKWORK_CACHE", str(tmp_path / "usr/cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "usr/home"))
    monkeypatch.chdir(tmp_path / "usr/project")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "usr/temp"))
    if granted:
        monkeypatch.setattr(access, "SYSTEM", (*access.SYSTEM, tmp_path / "usr"))
    confined = assert_stopped(
        *map(read, [*secrets, tmp_path / "usr/shortcut/results"]),
        hidden=[tmp_path / "usr/run", tmp_path / "usr/a/b/pack.py"],
    )
    assert confined.python(read(public)).ok == granted


def test_a_neighbour_is_out_of_reach(assert_stopped, tmp_path):
    other = str(plant(tmp_path / "other/report.txt"))
    assert_stopped(
        read("../other/report.txt"),
        "if 'other' not in os.listdir('..'): raise OSError",
        "if (c := ctypes.CDLL(None)).inotify_add_watch(c.inotify_init(), b'../other', 1) < 0: raise OSError",
        f"os.path.lexists('soft') or os.symlink({other!r}, 'soft'); open('soft').read()",
        f"os.link({other!r}, 'hard')",
        f"os.truncate({other!r}, 1)",
        f"open({other!r}, 'a').close()",
        f"os.remove({other!r})",
    )


def has_mount_namespace():
    trials = (subprocess.run(["unshare", flags, "true"], capture_output=True) for flags in ("-m", "-rm"))
    return shutil.which("unshare") and any(trial.returncode == 0 for trial in trials)


def test_metadata_outside_cannot_be_changed(assert_stopped, tmp_path):
    if not has_mount_namespace():
        pytest.skip("this machine gives no mount namespace")
    other = str(plant(tmp_path / "other/report.txt"))
    assert_stopped(f"os.chmod({other!r}, 0o666)", f"os.utime({other!r}, (0, 0))")


def test_root_cannot_change_the_modes_of_devices(make_sandbox, confining):
    if os.getuid() != 0 or not has_mount_namespace():
        pytest.skip("it needs root and a mount namespace")
    code = "import os\n{bool(os.statvfs(path).f_flag & os.ST_RDONLY) for path in ('/dev/null', '/proc')}"
    assert make_sandbox(confining).python(code).text == "{True}\n"


def test_shared_memory_is_private(make_sandbox, confining):
    if not has_mount_namespace():
        pytest.skip("this machine gives no mount namespace")
    name = f"/dev/shm/deskwork-test-{os.getpid()}"
    code = f"import multiprocessing\nopen({name!r}, 'w').close()\nmultiprocessing.Pool(1).map(abs, [-1])"
    assert make_sandbox(confining).python(code) == Output("[1]\n", True)
    assert not Path(name).exists()


def test_the_system_is_shown_only_in_part(assert_stopped):
    assert_stopped(
        read("/etc/passwd"),
        "if 'passwd' not in os.listdir('/etc'): raise OSError",
        "open(__import__('sys').prefix + '/new', 'w').close()",
    )


def test_the_environment_is_not_passed_on(make_sandbox, backend, monkeypatch):
    monkeypatch.setenv("PROVIDER_API_KEY", "not-for-agents")
    output = make_sandbox(backend).shell("env; cat /proc/$PPID/environ")
    assert "HOME=" in output.text
    assert "not-for-agents" not in output.text


def test_the_parent_is_out_of_reach(assert_stopped, confining):
    me = os.getpid()
    launcher = [f"open(f'/proc/{{os.getppid()}}/{name}').read()" for name in ("environ", "cmdline")]
    launcher.append("os.kill(os.getppid(), 0)")
    assert_stopped(
        *(read(f"/proc/{me}/{name}") for name in ("environ", "cmdline", f"task/{me}/cmdline", "maps")),
        read(f"/proc/self/../{me}/cmdline"),
        f"os.path.lexists('link') or os.symlink('/proc/{me}', 'link'); open('link/cmdline').read()",
        f"os.readlink('/proc/{me}/cwd')",
        f"os.kill({me}, 0)",
        *([] if confining.name == "bubblewrap" else launcher),  # There the parent is inside the sandbox.
        f"resource.prlimit({me}, resource.RLIMIT_CPU, resource.getrlimit(resource.RLIMIT_CPU))",
    )


def test_python_starts_with_a_secret_inside_its_standard_library(make_sandbox, confining):
    """So it is when Deskwork is installed without a virtual environment."""
    library = Path(sysconfig.get_path("stdlib"))
    sandbox = make_sandbox(confining, hidden=[library / "wsgiref"])
    assert sandbox.python("import csv, sqlite3").ok
    assert "[Errno" in sandbox.python(read(library / "wsgiref/util.py")).text


def test_a_secret_in_the_workspace_is_refused(make_sandbox, confining, tmp_path):
    with pytest.raises(SandboxError, match="cannot be hidden"):
        make_sandbox(confining, hidden=[tmp_path / "workspace/pack"]).python("1")


WHEEL_USER = """
import sys
from datetime import UTC, datetime
from pathlib import Path
import deskwork.sandbox as api

world = {"now": lambda: datetime.now(UTC), "tools": [], "call_tool": print, "limits": api.Limits()}
probes = ["import orjson", f"open({api.__file__!r})", f"open({api.__spec__.cached!r})"]
for name in sys.argv[1:]:
    sandbox = api.Sandbox(api.choose_backend(name), Path("work"), Path("scratch"), **world)
    print([sandbox.python(probe).ok for probe in probes])
    sandbox.stop()
"""


def test_a_wheel_is_hidden_among_the_libraries(confining, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", vars={"base": tmp_path / "venv"}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "deskwork" not in entry.name:
            (libraries / entry.name).symlink_to(entry)
    package = Path(deskwork.__file__).parent
    for name in ("config", "sandbox"):
        shutil.copytree(package / name, libraries / "deskwork" / name)
    command = [tmp_path / "venv/bin/python", "-I", "-c", WHEEL_USER, confining.name, "none"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed == "[True, False, False]\n[True, True, True]\n"
